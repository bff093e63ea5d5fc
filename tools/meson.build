hgm_command = executable('hgm',
  files(
    'datasets.c',
    'eval.c',
    'hgm.c',
    'info.c',
    'options.c',
    'progress.c',
    'results.c',
  ),
  include_directories: '..',
  dependencies: [hgm_dep, dependency('json-glib-1.0')],
  install: true,
)
