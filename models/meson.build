recipes = [
  'adapt',
  'street',
]

embedded_files = ''
foreach name : recipes
  embedded_files += '<file>recipes/@0@.recipe</file>'.format(name)
endforeach
