foreach name : ['builder', 'npy']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: onnx_schema_dep)
  test('compiler/onnx/' + name, program, kwargs: test_options)
endforeach
