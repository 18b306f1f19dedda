test('core/diff', executable('test-diff', 'test-diff.c', dependencies: fixture_dep), kwargs: test_options)
