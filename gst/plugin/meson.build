plugin = shared_module('gsthgm', 'plugin.c',
  dependencies: gsthgm_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_rpath: '$ORIGIN/..',
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)

plugin_folder = meson.current_build_dir()
devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', plugin_folder)
meson.add_devenv(devenv)
