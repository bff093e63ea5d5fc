lib_sources += files(
  'classifiers.c',
  'forest-training.c',
  'forest.c',
  'gaussians.c',
  'parametric.c',
  'perceptron.c',
  'tree.c',
)
kernel_sources += files(
  'forest-kernels.c',
)
