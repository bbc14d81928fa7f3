sources = files(
  'convert.c',
  'layers.c',
  'main.c',
  'parameters.c',
  'render.c',
  'rv-batch.c',
  'rv-cli.c',
)
cli = executable(
  'relievo-cli',
  sources,
  include_directories: config_include,
  dependencies: stages_dep,
  install: true,
)
