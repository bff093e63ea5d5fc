# tests/fuzz/run sets up a build with clang and libFuzzer. Any other build only compiles these.
pictures = {'sources': ['pictures.c'], 'wraps': ['hgm_picture_check_size', 'png_read_info']}
sealed = {'sources': ['models.c', 'sealed.c'], 'wraps': ['hgm_unseal']}
fuzz_targets = {
  'checkpoint': sealed,
  'exif': pictures,
  'label-image': pictures,
  'labelmap': {},
  'labelme': pictures,
  'model': sealed,
  'photo': pictures,
  'recipe': {},
  'record': {'sources': ['models.c', 'scenes.c']},
  'recording': {'sources': ['models.c', 'scenes.c'], 'wraps': ['crc32_z']},
}

fuzz_sources = ['../support/streets.c', 'models.c', 'pictures.c', 'scenes.c', 'sealed.c', 'target.c']
foreach name : fuzz_targets.keys()
  fuzz_sources += name + '.c'
endforeach
fuzz_objects = static_library('fuzz', fuzz_sources,
                              include_directories: support_include, dependencies: [hgm_static_dep, check_dep])

if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  fuzzers = []
  foreach name, needs : fuzz_targets
    link_args = ['-fsanitize=fuzzer']
    foreach symbol : needs.get('wraps', [])
      link_args += '-Wl,--wrap=' + symbol
    endforeach
    sources = [name + '.c', 'target.c', '../support/streets.c'] + needs.get('sources', [])
    fuzzers += executable('fuzz-' + name, objects: fuzz_objects.extract_objects(sources),
                          link_args: link_args, dependencies: [hgm_static_dep, check_dep])
  endforeach
  alias_target('fuzzers', fuzzers)
endif
