sources = files(
  'convert.c',
  'evaluate.c',
  'join.c',
  'layers.c',
  'library.c',
  'main.c',
  'models.c',
  'parameters.c',
  'project.c',
  'render.c',
  'rv-batch.c',
  'rv-cli.c',
  'rv-film-choices.c',
  'rv-object-options.c',
)
cli = executable(
  'relievo-cli',
  sources,
  include_directories: config_include,
  dependencies: [project_dep, system['json-glib-1.0']],
  install: true,
  install_rpath: private_rpath,
)
