records_proto = custom_target(
  input: 'document/records.proto',
  output: ['records.pb-c.c', 'records.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@/document', '--c_out=@OUTDIR@', '@INPUT@'],
)

core_sources = files(
  'document/pl-channel.c',
  'document/pl-delta.c',
  'ir/pl-node.c',
  'ir/pl-origins.c',
  'ir/pl-stage.c',
  'ir/pl-text-parse.c',
  'ir/pl-text-print.c',
  'ir/pl-type-text.c',
  'ir/pl-type.c',
  'pl-error.c',
  'pl-locale.c',
  'pl-string.c',
  'readers/pl-listing-assembly.c',
  'readers/pl-listing-llvm.c',
  'readers/pl-listing-opencl.c',
  'readers/pl-listing.c',
  'rewrite/pl-commit.c',
  'rewrite/pl-graph.c',
  'rewrite/pl-log.c',
  'rewrite/pl-pass.c',
)

core_deps = [gio_dep, protobuf_dep, math_dep]
core_lib = static_library(
  'passlens-core',
  core_sources,
  records_proto,
  include_directories: top_include,
  dependencies: core_deps,
)
core_dep = declare_dependency(
  link_with: core_lib,
  sources: records_proto[1],
  include_directories: top_include,
  dependencies: core_deps,
)
