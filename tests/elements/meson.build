element_tests = [
  'drawing',
  'formats',
  'geometry',
  'live',
  'meta',
  'publish',
  'replay',
  'stages',
  'swap',
  'testsrc',
  'threads',
]

# The tests link the elements statically, so they can call hidden functions too.
harness_deps = [hgm_static_dep, gst_deps, dependency('gstreamer-check-1.0')]
harness_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('glib-order.c') : [],
  link_with: static_library('harness', 'frames.c', 'harness.c', '../support/scenes.c',
                            objects: libgsthgm.get_static_lib().extract_all_objects(recursive: true),
                            include_directories: [support_include, gst_include],
                            dependencies: harness_deps),
  include_directories: [support_include, gst_include],
  dependencies: harness_deps,
)

# No plugin file, which GStreamer's scanner could not load if it was built with a sanitizer.
harness_env = environment({
  'GST_PLUGIN_PATH_1_0': '',
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
  'HGM_MODEL_PATH': test_model_folder,
})

foreach name : element_tests
  test(name, executable('test-' + name, name + '.c', dependencies: harness_dep),
       env: harness_env, depends: test_models, suite: 'elements', timeout: 300)
endforeach

executable('soak', 'soak.c', dependencies: harness_dep)
