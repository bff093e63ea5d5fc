recipes = [
  'adapt',
  'drf',
  'logistic',
  'mcrf',
  'mrf',
  'street',
  'yang2011-meanshift',
  'yang2011-watershed',
]

embedded_files = ''
foreach name : recipes
  embedded_files += '<file>recipes/@0@.recipe</file>'.format(name)
endforeach
