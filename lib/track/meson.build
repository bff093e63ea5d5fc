lib_sources += files(
  'matching.c',
  'motion.c',
  'tracker.c',
)
