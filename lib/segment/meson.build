lib_sources += files(
  'grid.c',
  'meanshift-filter.c',
  'meanshift.c',
  'scale-space.c',
  'segmenters.c',
  'segments.c',
  'superpixels.c',
  'watershed.c',
)
kernel_sources += files(
  'meanshift-kernels.c',
  'superpixels-kernels.c',
)
orc_sources += files('scale-space.orc')
