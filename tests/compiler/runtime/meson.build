foreach name : [
  'inputs',
]
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_graph_dep)
  test('compiler/runtime/' + name, program, kwargs: test_options)
endforeach
