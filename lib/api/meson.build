lib_sources += files(
  'cells.c',
  'frame-size.c',
  'labeller.c',
  'labels.c',
  'objects.c',
  'regions.c',
)
