sample_generator = executable(
  'make-samples',
  'pl-sample-cnn.c',
  'pl-sample-transformer.c',
  'pl-sample.c',
  dependencies: onnx_schema_dep,
)

samples = custom_target(
  output: ['small-cnn.onnx', 'small-transformer.onnx'],
  command: [sample_generator, '@OUTPUT@'],
  build_by_default: true,
  install: true,
  install_dir: get_option('datadir') / 'passlens/samples',
)
