lib_deps += [
  cc.find_library('yuv', has_headers: 'libyuv.h'),
  dependency('libjpeg'),
  dependency('libpng'),
]
lib_sources += files(
  'analysis.c',
  'blob.c',
  'colorimetry.c',
  'exif.c',
  'jpeg.c',
  'layout.c',
  'orient.c',
  'picture.c',
  'png.c',
  'run-deflate.c',
  'scale.c',
  'tone.c',
)
kernel_sources += files('image-kernels.c')
