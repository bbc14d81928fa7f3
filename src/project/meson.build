sources = files(
  'rv-contest.c',
  'rv-lesson-append.c',
  'rv-lesson-scene.c',
  'rv-lesson.c',
  'rv-migration.c',
  'rv-project.c',
  'rv-retired.c',
  'rv-standings.c',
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
