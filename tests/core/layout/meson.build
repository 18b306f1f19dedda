foreach name : ['diagram', 'layered']
  test('core/' + name, executable('test-' + name, 'test-' + name + '.c', dependencies: fixture_dep), kwargs: test_options)
endforeach
