lib_include = include_directories('.')
public_deps = [dependency('gobject-2.0', version: '>= 2.74')]
lib_deps = public_deps + [dependency('gio-2.0'), cc.find_library('m')]
lib_args = ['-DG_LOG_DOMAIN="hgm"']

# Each folder adds to these, and to lib_deps. Kernels are built once for each instruction set.
lib_sources = []
kernel_sources = []

# Each kind of method has a table: its name in C, the type and header of its rows, and the rows,
# from a method's name in C to its file.
tables = []

# Each name.orc in orc_sources is compiled, and its functions are declared in "name-orc.h".
lib_deps += dependency('orc-0.4')
orcc = find_program('orcc')
orc_options = ['--include', 'glib.h', '--compat', '0.4.33', '-o', '@OUTPUT@', '@INPUT@']
orc_code = generator(orcc, output: '@BASENAME@-orc.c', arguments: ['--implementation'] + orc_options)
orc_header = generator(orcc, output: '@BASENAME@-orc.h', arguments: ['--header'] + orc_options)
orc_sources = []

subdir('base')
subdir('image')
subdir('network')
subdir('segment')
subdir('features')
subdir('classify')
subdir('track')
subdir('infer')
subdir('model')
subdir('train')
subdir('render')
subdir('record')
subdir('api')

foreach table : tables
  methods = table[3].keys()
  foreach method : methods
    lib_sources += table[3][method]
  endforeach
  lib_sources += configure_file(input: 'base/table.c.in', output: table[0] + '.c', configuration: {
    'TABLE': table[0],
    'TYPE': table[1],
    'HEADER': table[2],
    'METHODS': ', '.join(methods),
    'ADDRESSES': ', &'.join(methods),
  })
endforeach
lib_sources += [orc_code.process(orc_sources), orc_header.process(orc_sources)]

instruction_sets = {'plain': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl',
                      '-mprefer-vector-width=512'],
  }
endif

kernel_libraries = []
foreach isa, flags : instruction_sets
  kernel_libraries += static_library('hgm-kernels-' + isa, kernel_sources,
    c_args: lib_args + flags + ['-DHGM_KERNEL_ISA=' + isa],
    dependencies: lib_deps,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

libhgm = both_libraries('hgm-1.0', lib_sources,
  c_args: lib_args,
  dependencies: lib_deps,
  link_whole: kernel_libraries,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

hgm_dep = declare_dependency(
  link_with: libhgm.get_shared_lib(),
  include_directories: lib_include,
  dependencies: public_deps,
)

# Gives the hidden functions too.
hgm_static_dep = declare_dependency(
  link_with: libhgm.get_static_lib(),
  include_directories: lib_include,
  dependencies: lib_deps,
)

public_headers = files('hgm/api.h', 'hgm/classes.h', 'hgm/error.h', 'hgm/frame.h', 'hgm/hgm.h',
                       'hgm/labeller.h', 'hgm/model.h', 'hgm/objects.h', 'hgm/regions.h',
                       'hgm/scene.h')
install_headers(public_headers, subdir: 'hgm-1.0/hgm')
pkgconfig.generate(libhgm,
  name: 'hgm',
  filebase: 'hgm-1.0',
  description: 'Labels every pixel of street pictures',
  requires: public_deps,
  subdirs: 'hgm-1.0',
)
pkgconfig.generate(
  name: 'hgm, static',
  filebase: 'hgm-static-1.0',
  description: 'libhgm, linked into the application',
  libraries: ['${libdir}/libhgm-1.0.a', lib_deps],
  subdirs: 'hgm-1.0',
)

typelibs = []
if introspection.found()
  hgm_gir = gnome.generate_gir(libhgm.get_shared_lib(),
    sources: public_headers,
    namespace: 'Hgm',
    nsversion: '1.0',
    header: 'hgm/hgm.h',
    export_packages: 'hgm-1.0',
    includes: 'GObject-2.0',
    fatal_warnings: get_option('werror'),
    install: true,
  )
  typelibs += hgm_gir[1]
endif
