sources = files(
  'rv-import.c',
  'rv-library.c',
  'rv-mat.c',
  'rv-material.c',
  'rv-pairs.c',
  'rv-props.c',
  'rv-render.c',
  'rv-retrieval.c',
  'rv-scene.c',
  'rv-starter.c',
  'rv-tracer.c',
)
library_dep = declare_dependency(
  link_with: static_library(
    'library',
    sources,
    dependencies: [kernels_dep, media_dep, networks_dep, system['matio'], system['sqlite3']],
  ),
  include_directories: '.',
  dependencies: [kernels_dep, media_dep, networks_dep],
)
