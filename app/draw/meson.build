draw_deps = [core_dep, dependency('pangocairo', version: '>= 1.50'), dependency('cairo-svg')]
draw_lib = static_library('passlens-draw', 'pl-graph-drawing.c', 'pl-heat-scale.c', dependencies: draw_deps)
draw_dep = declare_dependency(link_with: draw_lib, dependencies: draw_deps)
