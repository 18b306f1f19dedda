program = executable('test-engine', 'test-engine.c', dependencies: core_dep)
test('core/rewrite/engine', program, kwargs: test_options)
