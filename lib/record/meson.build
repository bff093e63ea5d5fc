lib_sources += files(
  'outline.c',
)
