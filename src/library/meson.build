sources = files(
  'rv-material.c',
  'rv-props.c',
  'rv-render.c',
  'rv-scene.c',
  'rv-tracer.c',
)
library_dep = declare_dependency(
  link_with: static_library(
    'library',
    sources,
    dependencies: [kernels_dep, media_dep],
  ),
  include_directories: '.',
  dependencies: [kernels_dep, media_dep],
)
