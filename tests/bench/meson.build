# `./dev bench window` runs it. It is no test, since its verdict depends on the machine.
executable(
  'bench-window',
  'bench-window.c',
  'pl-bench-models.c',
  'pl-stopwatch.c',
  '../ui/pl-driver.c',
  dependencies: [window_dep, onnx_schema_dep],
)
