lib_sources += files(
  'blobs.c',
  'bp.c',
  'energy.c',
  'expansion.c',
  'gibbs.c',
  'graph.c',
  'icm.c',
  'max-flow.c',
  'move.c',
  'pattern.c',
  'sampler.c',
  'solver.c',
  'swap.c',
  'temporal.c',
  'trws.c',
)
kernel_sources += files('graph-kernels.c')
lib_sources += files(
  'auto-model.c',
  'boundary.c',
  'contrast.c',
  'inferrer.c',
  'interaction.c',
  'label-patterns.c',
  'location.c',
  'objects.c',
  'parent-table.c',
  'potentials.c',
  'pseudo-likelihood.c',
  'structures.c',
  'tables.c',
)
kernel_sources += files(
  'score-kernels.c',
)
