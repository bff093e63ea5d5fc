lib_deps += cc.find_library('yuv', has_headers: 'libyuv.h')
lib_sources += files(
  'analysis.c',
  'blob.c',
  'layout.c',
  'orient.c',
  'scale.c',
  'tone.c',
)
kernel_sources += files('image-kernels.c')
