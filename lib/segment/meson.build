lib_sources += files(
  'segments.c',
)
orc_sources += files('scale-space.orc')
