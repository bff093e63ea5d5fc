lib_deps += [dependency('libzstd'), dependency('zlib')]
lib_sources += files(
  'fingerprint.c',
  'journal.c',
  'json-lines.c',
  'packing.c',
  'player.c',
  'recorder.c',
  'recording.c',
)
