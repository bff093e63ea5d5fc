# What `meson devenv` would set, as these tests run the product the way its users do.
project_env = environment(gst_test_env)
project_env.prepend('PATH', meson.project_build_root() / 'tools')
foreach folder : ['lib', 'gst']
  project_env.prepend('GI_TYPELIB_PATH', meson.project_build_root() / folder)
  project_env.prepend('LD_LIBRARY_PATH', meson.project_build_root() / folder)
endforeach
project_env.set('HGM_BUILD', meson.project_build_root())

project_tests = ['layout']
if introspection.found() and has_street_model
  project_tests += ['docs', 'install', 'locale', 'pipelines', 'python', 'recording', 'tracking']
endif

foreach name : project_tests
  test('project-' + name, python, args: [pytest_args, files('test_@0@.py'.format(name))],
       env: project_env, depends: [product, examples, test_models], suite: 'project', timeout: 600)
endforeach
