sources = files(
  'rv-exhibits.c',
  'rv-illusions.c',
  'rv-material.c',
  'rv-props.c',
  'rv-render.c',
  'rv-scene.c',
  'rv-tracer.c',
)
scenes_dep = declare_dependency(
  link_with: static_library(
    'scenes',
    sources,
    include_directories: config_include,
    dependencies: [base_dep],
  ),
  include_directories: '.',
  dependencies: [base_dep],
)
