segmenters = {
  'hgm_superpixels': files('superpixels.c'),
  'hgm_watershed': files('watershed.c'),
  'hgm_meanshift': files('meanshift.c'),
  'hgm_grid': files('grid.c'),
}
tables += [['hgm_segmenters', 'HgmSegmenter', 'segment/segmenter.h', segmenters]]

lib_sources += files('meanshift-filter.c', 'scale-space.c', 'segments.c')
kernel_sources += files('meanshift-kernels.c', 'superpixels-kernels.c')
orc_sources += files('scale-space.orc')
