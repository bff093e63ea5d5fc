support_include = include_directories('..')
support_sources = files(
  'check-main.c',
  'energies.c',
  'images.c',
  'methods.c',
)
support_dep = declare_dependency(
  link_with: static_library('support', support_sources,
                            include_directories: support_include,
                            dependencies: [hgm_static_dep, check_dep]),
  include_directories: support_include,
  dependencies: [hgm_static_dep, check_dep],
)
