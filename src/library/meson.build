sources = files(
  'rv-import.c',
  'rv-library.c',
  'rv-mat.c',
  'rv-pairs.c',
  'rv-retrieval.c',
  'rv-starter.c',
)
library_dep = declare_dependency(
  link_with: static_library(
    'library',
    sources,
    include_directories: config_include,
    dependencies: [kernels_dep, media_dep, networks_dep, scenes_dep, system['matio'], system['sqlite3']],
  ),
  include_directories: '.',
  dependencies: [kernels_dep, media_dep, networks_dep, scenes_dep],
)
