gst_include = include_directories('..')
gst_dep = dependency('gstreamer-1.0', version: '>= 1.22')
gst_deps = [gst_dep, dependency('gstreamer-base-1.0'), dependency('gstreamer-video-1.0'),
            dependency('gio-2.0'), cc.find_library('m')]

analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.26', required: false,
                           method: 'pkg-config')
if analytics_dep.found()
  gst_deps += declare_dependency(compile_args: '-DHAVE_GST_ANALYTICS', dependencies: analytics_dep)
endif

gst_sources = files(
  'elements.c',
  'errors.c',
  'export.c',
  'features.c',
  'forest.c',
  'frame.c',
  'hgm/meta.c',
  'infer.c',
  'label.c',
  'mask.c',
  'orientation.c',
  'overlay.c',
  'pacer.c',
  'publish.c',
  'replay.c',
  'segment.c',
  'settings.c',
  'stage.c',
  'testsrc.c',
  'times.c',
  'track.c',
)

libgsthgm = both_libraries('gsthgm-1.0', gst_sources,
  include_directories: gst_include,
  dependencies: [hgm_dep, gst_deps],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

gsthgm_dep = declare_dependency(
  link_with: libgsthgm.get_shared_lib(),
  include_directories: gst_include,
  dependencies: [hgm_dep, gst_deps],
)

gst_headers = files('hgm/gsthgm.h', 'hgm/meta.h', 'hgm/register.h')
install_headers(gst_headers, subdir: 'hgm-1.0/gst/hgm')
pkgconfig.generate(libgsthgm,
  name: 'GStreamer hgm',
  filebase: 'gstreamer-hgm-1.0',
  description: 'The hgm elements, and the labels on their buffers',
  requires: ['hgm-1.0', gst_dep],
  subdirs: 'hgm-1.0',
)
pkgconfig.generate(
  name: 'GStreamer hgm, static',
  filebase: 'gstreamer-hgm-static-1.0',
  description: 'The hgm elements, linked into the application',
  libraries: ['${libdir}/libgsthgm-1.0.a', gst_deps],
  requires: 'hgm-static-1.0',
  subdirs: 'hgm-1.0',
)

if introspection.found()
  typelibs += gnome.generate_gir(libgsthgm.get_shared_lib(),
    sources: gst_headers,
    namespace: 'GstHgm',
    nsversion: '1.0',
    symbol_prefix: ['gst_hgm', 'gst'],
    header: 'gst/hgm/gsthgm.h',
    export_packages: 'gstreamer-hgm-1.0',
    includes: ['Gst-1.0', hgm_gir[0]],
    include_directories: gst_include,
    dependencies: hgm_dep,
    extra_args: '--add-init-section=extern void gst_init(void *, void *);' +
                'g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE); gst_init(NULL, NULL);',
    fatal_warnings: get_option('werror'),
    install: true,
  )[1]
endif

# In a folder of its own, so that GStreamer scans nothing else.
subdir('plugin')
