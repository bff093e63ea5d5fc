onednn = cc.find_library('dnnl', has_headers: 'dnnl.h', required: get_option('onednn'))
if not onednn.found()
  subdir_done()
endif

lib_deps += [onednn, dependency('openmp')]
lib_sources += files(
  'augment.c',
  'backprop.c',
  'convolution.c',
  'course.c',
  'exercises.c',
  'input.c',
  'learner.c',
  'loss.c',
  'network.c',
  'optimiser.c',
  'quantise.c',
  'topology.c',
  'view.c',
)
kernel_sources += files('pooling-kernels.c', 'tensor-kernels.c')
