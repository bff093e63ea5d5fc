check_dep = dependency('check')

subdir('support')
subdir('lib')
subdir('elements')
subdir('cli')
