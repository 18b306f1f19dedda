test('core/tree', executable('test-tree', 'test-tree.c', dependencies: fixture_dep), kwargs: test_options)
