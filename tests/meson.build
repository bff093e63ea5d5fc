check_dep = dependency('check')

# For tests that run GStreamer: the plugin just built, and a registry that is not the user's.
gst_test_env = environment({
  'GST_PLUGIN_PATH_1_0': plugin_folder,
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
})

subdir('support')
subdir('lib')
subdir('elements')
subdir('cli')
