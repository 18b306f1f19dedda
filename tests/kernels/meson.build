test('kernels/pool', executable('test-pool', 'test-pool.c', dependencies: [kernels_dep, core_dep]), kwargs: test_options)
