test_graph_lib = static_library('passlens-test-graph', 'pl-test-graph.c', dependencies: compiler_dep)
test_graph_dep = declare_dependency(link_with: test_graph_lib, dependencies: compiler_dep)

subdir('backends')
subdir('onnx')
subdir('ops')
subdir('passes')
subdir('runtime')
