executable('stage-time', 'stage-time.c', dependencies: hgm_dep)
executable('shift-bias', 'shift-bias.c', dependencies: hgm_static_dep)
meson.add_devenv({'PATH': meson.current_build_dir()}, method: 'prepend')
if onednn.found()
  executable('stage-accuracy', 'stage-accuracy.c', dependencies: hgm_static_dep)
endif
