lib_tests = [
  'analysis',
  'graph-cuts',
  'solvers',
]

foreach name : lib_tests
  test(name, executable('test-' + name, name + '.c', dependencies: support_dep),
       suite: 'lib', timeout: 300)
endforeach
