lib_sources += files(
  'segments.c',
)
orc_sources += files('scale-space.orc')
lib_sources += files(
  'segmenters.c',
  'superpixels.c',
)
kernel_sources += files(
  'superpixels-kernels.c',
)
