kernels_lib = static_library(
  'passlens-kernels',
  'pl-fft.c',
  'pl-pool.c',
  'pl-roi.c',
  include_directories: top_include,
  dependencies: [math_dep, threads_dep],
)
kernels_dep = declare_dependency(link_with: kernels_lib, dependencies: [math_dep, threads_dep])
