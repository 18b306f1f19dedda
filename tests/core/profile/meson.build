test('core/profile', executable('test-profile', 'test-profile.c', dependencies: fixture_dep), kwargs: test_options)
