lib_tests = [
  'analysis',
  'api',
  'forest',
  'graph-cuts',
  'hierarchy',
  'json-lines',
  'lasting-ids',
  'lattice-models',
  'lattice-parts',
  'masks',
  'pictures',
  'recipes',
  'recordings',
  'solvers',
  'thesis-features',
  'thesis-recipes',
  'thesis-segmenters',
  'tracking',
  'training',
]

if onednn.found()
  lib_tests += ['backprop', 'network']
endif

lib_test_env = {
  'HGM_MODEL_PATH': test_model_folder,
  'HGM_STORED': meson.project_source_root() / 'tests/stored',
}
lib_test_programs = {}
foreach name : lib_tests
  program = executable('test-' + name, name + '.c', dependencies: support_dep)
  lib_test_programs += {name: program}
  test(name, program, env: lib_test_env, depends: test_models,
       suite: 'lib', timeout: 300)
endforeach

# ORC's C fallback, which runs where it cannot compile for the processor.
foreach name : ['thesis-features', 'thesis-segmenters']
  test(name + '-without-orc', lib_test_programs[name],
       env: {'ORC_CODE': 'backup'}, suite: 'lib', timeout: 300)
endforeach

# The kernels that enlarge labels, on each lower instruction set.
foreach isa : ['plain', 'avx2']
  test('masks-' + isa, lib_test_programs['masks'], env: {'HGM_ISA': isa}, suite: 'lib', timeout: 300)
endforeach
