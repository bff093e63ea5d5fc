lib_deps += dependency('pangocairo')
lib_sources += files(
  'street-canvas.c',
  'street-furniture.c',
  'street-plots.c',
  'street-traffic.c',
  'street.c',
)
