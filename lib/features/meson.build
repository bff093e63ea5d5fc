lib_sources += files(
  'feature-sets.c',
  'summary.c',
)
