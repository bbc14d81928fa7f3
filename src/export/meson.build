sources = files(
  'rv-audience.c',
  'rv-export-account.c',
  'rv-export-tags.c',
  'rv-export.c',
  'rv-film-export.c',
  'rv-mesh-export.c',
  'rv-numbered-sink.c',
  'rv-output-names.c',
  'rv-overscan.c',
  'rv-pages.c',
  'rv-queue.c',
  'rv-recipe.c',
  'rv-script-plot.c',
  'rv-summary.c',
  'rv-video-sink.c',
  'rv-views-export.c',
)
export_dep = declare_dependency(
  link_with: static_library(
    'export',
    sources,
    include_directories: config_include,
    dependencies: [stages_dep, system['pangocairo']],
  ),
  include_directories: '.',
  dependencies: [stages_dep, system['pangocairo']],
)
