test('core/diff', executable('test-diff', 'test-diff.c', dependencies: fixture_dep), kwargs: test_options)
test('core/match', executable('test-match', 'test-match.c', dependencies: fixture_dep), kwargs: test_options)
