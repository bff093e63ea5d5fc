hgm_command = executable('hgm',
  files(
    'colour-range.c',
    'datasets.c',
    'encoder.c',
    'eval.c',
    'hgm.c',
    'info.c',
    'interrupt.c',
    'label.c',
    'masks.c',
    'options.c',
    'photos.c',
    'pipeline.c',
    'progress.c',
    'report.c',
    'results.c',
    'slides.c',
    'train.c',
    'video.c',
  ),
  dependencies: [
    gsthgm_dep,
    dependency('gstreamer-app-1.0'),
    dependency('json-glib-1.0'),
    dependency('zlib'),
  ],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)

install_man('hgm.1')
install_data('hgm.bash', rename: 'hgm',
             install_dir: get_option('datadir') / 'bash-completion/completions')
