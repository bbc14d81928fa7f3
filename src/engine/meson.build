sources = files(
  'rv-cache.c',
  'rv-evaluate.c',
  'rv-export.c',
  'rv-film-export.c',
  'rv-numbered-sink.c',
  'rv-plan.c',
  'rv-score.c',
  'rv-settings.c',
  'rv-stage.c',
  'rv-video-sink.c',
  'rv-worker.c',
)
engine_dep = declare_dependency(
  link_with: static_library(
    'engine',
    sources,
    include_directories: config_include,
    dependencies: [base_dep, media_dep],
  ),
  include_directories: '.',
  dependencies: [base_dep, media_dep],
)
