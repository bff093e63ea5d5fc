cli_tests = ['datasets', 'evaluation', 'manual', 'photos', 'thesis', 'training', 'video']
if has_street_model
  cli_tests += 'street'
endif

foreach name : cli_tests
  test('cli-' + name, python,
       args: ['-B', '-m', 'pytest', '-q', '-rs', '-p', 'no:cacheprovider', files('test_@0@.py'.format(name)),
              '--hgm', hgm_command, onednn.found() ? [] : ['-k', 'not network']],
       env: gst_test_env, depends: [plugin, test_models], suite: 'cli', timeout: 600)
endforeach
