lib_sources += files(
  'basic.c',
  'colour.c',
  'feature-sets.c',
  'filters.c',
  'grey.c',
  'level-runs.c',
  'moments.c',
  'orientations.c',
  'peucker.c',
  'sift.c',
  'summary.c',
  'walsh.c',
  'windows.c',
)
kernel_sources += files('texture-kernels.c')
orc_sources += files('pixels.orc')
if onednn.found()
  lib_sources += files('network.c')
endif
