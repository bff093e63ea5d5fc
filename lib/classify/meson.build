classifiers = {
  'hgm_forest': files('forest.c'),
  'hgm_gaussians': files('gaussians.c'),
  'hgm_logistic': files('perceptron.c'),
  'hgm_perceptron': files('perceptron.c'),
}
tables += [['hgm_classifiers', 'HgmClassifier', 'classify/classifier.h', classifiers]]

lib_sources += files('classifier.c', 'forest-training.c', 'parametric.c', 'tree.c')
kernel_sources += files('forest-kernels.c')
