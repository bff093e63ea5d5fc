lib_sources += files(
  'frame-size.c',
)
