sources = files(
  'rv-application.c',
  'rv-brush-bar.c',
  'rv-candidate-strip.c',
  'rv-canvas.c',
  'rv-document.c',
  'rv-example-grid.c',
  'rv-export-actions.c',
  'rv-file-actions.c',
  'rv-inspector.c',
  'rv-job-bar.c',
  'rv-job.c',
  'rv-legend.c',
  'rv-library-window.c',
  'rv-models-window.c',
  'rv-paint.c',
  'rv-parameter-row.c',
  'rv-preview.c',
  'rv-recovery.c',
  'rv-scrubber.c',
  'rv-stage-list.c',
  'rv-viewer.c',
  'rv-widgets.c',
  'rv-window.c',
)
resources = gnome.compile_resources(
  'rv-resources',
  meson.project_source_root() / 'ui/relievo.gresource.xml',
  source_dir: [meson.project_source_root() / 'ui', meson.project_source_root() / 'data'],
  c_name: 'rv_app',
)
toolkit = [system['gtk4'], system['libadwaita-1']]
app_dep = declare_dependency(
  # Whole, because nothing refers to the resources by name.
  link_whole: static_library(
    'app',
    sources,
    resources,
    c_args: '-Wno-overlength-strings',
    include_directories: config_include,
    dependencies: [stages_dep, view_dep, toolkit],
  ),
  include_directories: '.',
  dependencies: [stages_dep, view_dep, toolkit],
)
app = executable('relievo', 'main.c', dependencies: app_dep, install: true)
