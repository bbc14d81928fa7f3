sources = files(
  'rv-bench-sample.c',
  'rv-bench-summary.c',
  'rv-bench.c',
  'rv-lesson-edit.c',
  'rv-lesson-scene.c',
  'rv-lesson-text.c',
  'rv-lesson.c',
  'rv-migration.c',
  'rv-project.c',
  'rv-retired.c',
)
project_dep = declare_dependency(
  link_with: static_library(
    'project',
    sources,
    include_directories: config_include,
    dependencies: [export_dep, system['json-glib-1.0']],
  ),
  include_directories: '.',
  dependencies: [export_dep, system['json-glib-1.0']],
)
