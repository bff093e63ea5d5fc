lib_deps += dependency('json-glib-1.0')
lib_sources += files(
  'cityscapes.c',
  'dataset.c',
  'evaluation.c',
  'labelmap.c',
  'labelme.c',
  'loader.c',
  'polygon.c',
  'score.c',
  'survey.c',
  'truth.c',
)
lib_sources += files('examples.c', 'trainer.c', 'trial.c', 'tuning.c')
