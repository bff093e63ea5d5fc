lib_deps += [dependency('json-glib-1.0'), dependency('libzip')]
lib_sources += files(
  'archive.c',
  'cityscapes.c',
  'cvat.c',
  'dataset.c',
  'evaluation.c',
  'json.c',
  'labelmap.c',
  'labelme.c',
  'loader.c',
  'polygon.c',
  'score.c',
  'survey.c',
  'truth.c',
)
lib_sources += files('examples.c', 'trainer.c', 'trial.c', 'tuning.c')
