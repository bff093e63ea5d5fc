executable('picture', 'picture.c', dependencies: hgm_dep)
executable('capture', 'capture.c', dependencies: [gsthgm_dep, dependency('gstreamer-app-1.0')])
