lib_deps += dependency('pangocairo')
lib_sources += files(
  'enlarge.c',
  'mask.c',
  'street-canvas.c',
  'street-furniture.c',
  'street-plots.c',
  'street-traffic.c',
  'street.c',
)
