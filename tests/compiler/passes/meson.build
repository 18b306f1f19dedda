foreach name : [
  'graph-passes',
  'loop-passes',
  'random-graphs',
]
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_graph_dep)
  test('compiler/passes/' + name, program, kwargs: test_options)
endforeach
