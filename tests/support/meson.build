support_include = include_directories('..')
support_sources = files(
  'check-main.c',
  'energies.c',
  'images.c',
  'methods.c',
  'scenes.c',
  'streets.c',
)
support_dep = declare_dependency(
  link_with: static_library('support', support_sources,
                            include_directories: support_include,
                            dependencies: [hgm_static_dep, check_dep]),
  include_directories: support_include,
  dependencies: [hgm_static_dep, check_dep],
)

make_model = executable('make-model', 'make-model.c', dependencies: support_dep)
test_models = []
foreach name : ['drawn', 'sky']
  test_models += custom_target(name + '.hgm', input: name + '.recipe', output: name + '.hgm',
                               command: [make_model, '@INPUT@', '@OUTPUT@'])
endforeach
