executable('stage-time', 'stage-time.c', dependencies: hgm_dep)
meson.add_devenv({'PATH': meson.current_build_dir()}, method: 'prepend')
