test('core/interim', executable('test-interim', 'test-interim.c', dependencies: core_dep), kwargs: test_options)
