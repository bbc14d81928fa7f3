sources = files(
  'rv-lesson-scene.c',
  'rv-lesson.c',
  'rv-project.c',
)
project_dep = declare_dependency(
  link_with: static_library(
    'project',
    sources,
    include_directories: config_include,
    dependencies: [export_dep],
  ),
  include_directories: '.',
  dependencies: [export_dep],
)
