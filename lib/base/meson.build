lib_sources += files(
  'classes.c',
  'corpus.c',
  'cpu.c',
  'descent.c',
  'draft.c',
  'error.c',
  'files.c',
  'hierarchy.c',
  'image.c',
  'labelling.c',
  'matrix.c',
  'method.c',
  'parallel.c',
  'pieces.c',
  'scene.c',
  'sealed.c',
  'standard.c',
  'training.c',
  'workspace.c',
)
kernel_sources += files('dense-kernels.c')
kernel_sources += files('pieces-kernels.c')
