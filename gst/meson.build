gst_include = include_directories('..')
gst_dep = dependency('gstreamer-1.0', version: '>= 1.22')
gst_deps = [gst_dep, dependency('gstreamer-base-1.0'), dependency('gstreamer-video-1.0'),
            dependency('gio-2.0'), cc.find_library('m')]

gst_sources = files(
  'elements.c',
  'errors.c',
  'frame.c',
  'hgm/meta.c',
)

libgsthgm = both_libraries('gsthgm-1.0', gst_sources,
  include_directories: gst_include,
  dependencies: [hgm_dep, gst_deps],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

gsthgm_dep = declare_dependency(
  link_with: libgsthgm.get_shared_lib(),
  include_directories: gst_include,
  dependencies: [hgm_dep, gst_deps],
)

# In a folder of its own, so that GStreamer scans nothing else.
subdir('plugin')
