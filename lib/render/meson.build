lib_deps += dependency('pangocairo')
lib_sources += files(
  'enlarge.c',
  'ink.c',
  'lettering.c',
  'mask.c',
  'overlay.c',
  'stamp.c',
  'street-canvas.c',
  'street-furniture.c',
  'street-plots.c',
  'street-traffic.c',
  'street.c',
  'tint.c',
)
orc_sources += files('blend.orc')
kernel_sources += files('enlarge-kernels.c')
