project('hgm', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=3', 'debug=true'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
pkgconfig = import('pkgconfig')
introspection = find_program('g-ir-scanner', required: get_option('introspection'))

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DHGM_VERSION="@0@"'.format(meson.project_version()),
  '-fopenmp-simd',
  '-fno-math-errno',
  '-fno-trapping-math',
  '-ffp-contract=off', # every instruction set then rounds alike
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wvla',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  language: 'c',
)

doc_folder = get_option('datadir') / 'doc/hgm'

subdir('models')
subdir('lib')
subdir('gst')
subdir('tools')
subdir('pipelines')

product = [hgm_command, plugin, typelibs]
alias_target('product', product)
install_subdir('docs', install_dir: doc_folder)

if get_option('tests')
  subdir('tests')
endif
