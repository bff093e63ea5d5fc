lib_sources += files(
  'bp.c',
  'energy.c',
  'graph.c',
  'icm.c',
  'solver.c',
  'trws.c',
)
kernel_sources += files('graph-kernels.c')
