feature_sets = {
  'hgm_basic_features': files('basic.c'),
  'hgm_colour_features': files('colour.c'),
  'hgm_peucker_features': files('peucker.c'),
  'hgm_walsh_features': files('walsh.c'),
  'hgm_sift_features': files('sift.c'),
  'hgm_summary_features': files('summary.c'),
  'hgm_filter_features': files('filters.c'),
  'hgm_orientation_features': files('orientations.c'),
}
if onednn.found()
  feature_sets += {'hgm_network_features': files('network.c')}
endif
tables += [['hgm_feature_sets', 'HgmFeatureSet', 'features/feature-set.h', feature_sets]]

lib_sources += files('grey.c', 'level-runs.c', 'moments.c', 'windows.c')
kernel_sources += files('texture-kernels.c')
orc_sources += files('pixels.orc')
