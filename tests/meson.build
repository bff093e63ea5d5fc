check_dep = dependency('check')
python = import('python').find_installation()
pytest_args = ['-B', '-m', 'pytest', '-q', '-rs', '-p', 'no:cacheprovider']
test_model_folder = meson.current_build_dir() / 'support' # has the models `drawn` and `sky`

# For tests that run GStreamer: the plugin just built, and a registry that is not the user's.
gst_test_env = {
  'GST_PLUGIN_PATH_1_0': plugin_folder,
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
  'HGM_MODEL_PATH': test_model_folder,
}

subdir('support')
subdir('lib')
subdir('elements')
subdir('cli')
subdir('project')
subdir('bench')
subdir('fuzz')
