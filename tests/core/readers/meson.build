program = executable('test-listing', 'test-listing.c', dependencies: core_dep)
test('core/readers/listing', program, kwargs: test_options)
