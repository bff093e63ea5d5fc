examples = [
  executable('picture', 'picture.c', dependencies: hgm_dep),
  executable('capture', 'capture.c', dependencies: [gsthgm_dep, dependency('gstreamer-app-1.0')]),
]
install_subdir('../pipelines', install_dir: doc_folder, exclude_files: 'meson.build')
