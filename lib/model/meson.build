lib_sources += files(
  'built-in.c',
  'key-file.c',
  'model-file.c',
  'model.c',
  'params.c',
  'part.c',
  'recipe.c',
  'stages.c',
)

resource_list = configure_file(input: 'resources.xml.in', output: 'resources.xml',
                               configuration: {'FILES': embedded_files})
lib_sources += gnome.compile_resources('resources', resource_list,
  source_dir: '../../models',
  c_name: 'hgm',
)
