sources = files(
  'colour.c',
  'defocus.c',
  'depth.c',
  'flow.c',
  'fusion.c',
  'height.c',
  'motion.c',
  'reliability.c',
  'rv-methods.c',
  'rv-pipeline.c',
  'source.c',
  'stereo.c',
  'working.c',
)
stages_dep = declare_dependency(
  link_with: static_library(
    'stages',
    sources,
    dependencies: [engine_dep, library_dep],
  ),
  include_directories: '.',
  dependencies: [engine_dep, library_dep],
)
