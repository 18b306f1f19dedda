program = executable(
  'test-cli',
  'test-cli.c',
  dependencies: [fixture_dep, onnx_schema_dep, dependency('json-glib-1.0')],
)
test('app/cli', program, kwargs: test_options)
