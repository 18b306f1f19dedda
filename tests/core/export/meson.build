program = executable('test-export', 'test-export.c', dependencies: [fixture_dep, dependency('json-glib-1.0')])
test('core/export', program, kwargs: test_options)
