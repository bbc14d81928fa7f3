sources = files(
  'rv-colour-map.c',
  'rv-error.c',
  'rv-estimator.c',
  'rv-image.c',
  'rv-key.c',
  'rv-layer.c',
  'rv-litter.c',
  'rv-output-file.c',
  'rv-parallel.c',
  'rv-paths.c',
  'rv-picture.c',
  'rv-program.c',
  'rv-resample.c',
  'rv-srgb.c',
  'rv-statistics.c',
  'rv-text-file.c',
)
base_dep = declare_dependency(
  link_with: static_library(
    'base',
    sources,
    include_directories: config_include,
    dependencies: [system['gio-2.0'], math, system['libxxhash']],
  ),
  include_directories: '.',
  dependencies: [system['gio-2.0'], math],
)
