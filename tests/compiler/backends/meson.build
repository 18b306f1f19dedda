foreach name : [
  'object-cache',
  'opencl',
]
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_graph_dep)
  test('compiler/backends/' + name, program, kwargs: test_options)
endforeach
