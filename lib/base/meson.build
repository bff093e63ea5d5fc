lib_sources += files(
  'corpus.c',
  'cpu.c',
  'error.c',
  'image.c',
  'matrix.c',
  'parallel.c',
  'workspace.c',
)
