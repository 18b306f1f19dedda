foreach name : ['origins', 'stage', 'text', 'types']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: core_dep)
  test('core/ir/' + name, program, kwargs: test_options)
endforeach
