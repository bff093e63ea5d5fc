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
has_street_model = get_option('street-model') and get_option('onednn').allowed()
if has_street_model
  embedded_files += '<file>street.hgm</file>'
endif
foreach name : recipes
  embedded_files += '<file>recipes/@0@.recipe</file>'.format(name)
endforeach
