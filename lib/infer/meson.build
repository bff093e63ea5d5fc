potentials = {
  'hgm_boundary_potential': files('boundary.c'),
  'hgm_contrast_potential': files('contrast.c'),
  'hgm_location_potential': files('location.c'),
  'hgm_parent_contrast_potential': files('contrast.c'),
  'hgm_parent_table_potential': files('parent-table.c'),
  'hgm_auto_model_potential': files('auto-model.c'),
  'hgm_interaction_potential': files('interaction.c'),
  'hgm_patterns_potential': files('label-patterns.c'),
}
tables += [['hgm_potentials', 'HgmPotential', 'infer/potential.h', potentials]]

solvers = {
  'hgm_icm': files('icm.c'),
  'hgm_bp': files('bp.c'),
  'hgm_trws': files('trws.c'),
  'hgm_expansion': files('expansion.c'),
  'hgm_swap': files('swap.c'),
  'hgm_gibbs': files('gibbs.c'),
}
tables += [['hgm_solvers', 'HgmSolver', 'infer/solver-table.h', solvers]]

lib_sources += files(
  'blobs.c',
  'energy.c',
  'graph.c',
  'inferrer.c',
  'max-flow.c',
  'move.c',
  'objects.c',
  'pattern.c',
  'pseudo-likelihood.c',
  'sampler.c',
  'solver.c',
  'structures.c',
  'tables.c',
  'temporal.c',
)
kernel_sources += files('graph-kernels.c', 'score-kernels.c')
