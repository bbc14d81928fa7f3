# It is not given GTK, so that it can be tested without a display.
sources = files(
  'rv-batch-state.c',
  'rv-course.c',
  'rv-document.c',
  'rv-editor.c',
  'rv-history.c',
  'rv-idle-work.c',
  'rv-live-frame.c',
  'rv-measured-script.c',
  'rv-player.c',
  'rv-preferences.c',
  'rv-preparer.c',
  'rv-preview.c',
  'rv-properties.c',
  'rv-recovery.c',
  'rv-reel.c',
  'rv-speaker.c',
  'rv-thumbnails.c',
  'rv-tracking.c',
  'rv-view-state.c',
  'rv-work.c',
)
model_dep = declare_dependency(
  link_with: static_library('model', sources, include_directories: config_include, dependencies: [project_dep, system['sdl2']]),
  include_directories: '.',
  dependencies: project_dep,
)
