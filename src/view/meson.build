sources = files(
  'rv-gl-program.c',
  'rv-gl-warp.c',
  'rv-renderer.c',
)
shaders = gnome.compile_resources(
  'rv-shaders',
  meson.project_source_root() / 'shaders/shaders.gresource.xml',
  source_dir: meson.project_source_root() / 'shaders',
  c_name: 'rv_shaders',
)
view_dep = declare_dependency(
  link_with: static_library(
    'view',
    sources,
    shaders,
    c_args: '-Wno-overlength-strings',
    dependencies: [base_dep, kernels_dep, system['epoxy']],
  ),
  include_directories: '.',
  dependencies: [base_dep, kernels_dep, system['epoxy']],
)
