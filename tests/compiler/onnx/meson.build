foreach name : ['builder', 'import', 'npy', 'testdata']
  program = executable(
    'test-' + name,
    'test-@0@.c'.format(name),
    c_args: '-DPL_KNOWN_FAILURES="@0@"'.format(meson.current_source_dir() / 'known-failures.txt'),
    dependencies: test_graph_dep,
  )
  test('compiler/onnx/' + name, program, kwargs: test_options)
endforeach
