sources = files(
  'rv-card-net.c',
  'rv-depth-model.c',
  'rv-device.c',
  'rv-download.c',
  'rv-graphs.c',
  'rv-model-input.c',
  'rv-models.c',
  'rv-net-pool.c',
  'rv-net.c',
  'rv-networks.c',
  'rv-ort.c',
  'rv-placement.c',
  'rv-sam.c',
  'rv-tensor.c',
  'rv-verdicts.c',
)
models = gnome.compile_resources(
  'rv-model-resources',
  meson.project_source_root() / 'data/models/models.gresource.xml',
  source_dir: meson.project_source_root() / 'data/models',
  c_name: 'rv_models',
)
networks_dep = declare_dependency(
  link_with: static_library(
    'networks',
    sources,
    models,
    c_args: '-Wno-overlength-strings',
    dependencies: [base_dep, dependency('dl'), system['libcurl'], system['openvino']],
  ),
  include_directories: '.',
  dependencies: base_dep,
)
