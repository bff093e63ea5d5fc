element_tests = [
  'meta',
]

# The tests link the elements statically, so they can call hidden functions too.
harness_deps = [hgm_static_dep, gst_deps, dependency('gstreamer-check-1.0')]
harness_dep = declare_dependency(
  link_with: static_library('harness', 'harness.c',
                            objects: libgsthgm.get_static_lib().extract_all_objects(recursive: true),
                            include_directories: [support_include, gst_include],
                            dependencies: harness_deps),
  include_directories: [support_include, gst_include],
  dependencies: harness_deps,
)

foreach name : element_tests
  test(name, executable('test-' + name, name + '.c', dependencies: harness_dep),
       env: gst_test_env, suite: 'elements', timeout: 300)
endforeach
