sources = files(
  'rv-anaglyph.c',
  'rv-filters.c',
  'rv-flow-refine.c',
  'rv-flow.c',
  'rv-posterior.c',
  'rv-stereo.c',
  'rv-suppress.c',
  'rv-upsample.c',
  'rv-warp.c',
)
kernels_dep = declare_dependency(
  link_with: static_library(
    'kernels',
    sources,
    dependencies: [base_dep],
  ),
  include_directories: '.',
  dependencies: [base_dep],
)
