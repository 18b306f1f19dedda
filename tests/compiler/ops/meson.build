foreach name : [
  'attention',
  'basics',
  'control',
  'flops',
  'fused',
  'image',
  'quantize',
  'random',
  'recurrent',
  'selection',
  'signal',
  'table',
]
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_graph_dep)
  test('compiler/ops/' + name, program, kwargs: test_options)
endforeach
