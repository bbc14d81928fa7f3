sources = files(
  'rv-exr.c',
  'rv-map-file.c',
  'rv-map-film.c',
  'rv-picture-file.c',
  'rv-png.c',
  'rv-source.c',
  'rv-still.c',
  'rv-video-index.c',
  'rv-video-look.c',
  'rv-video.c',
)
media_dep = declare_dependency(
  link_with: static_library(
    'media',
    sources,
    dependencies: [base_dep, system['gdk-pixbuf-2.0'], ffmpeg, codecs],
  ),
  include_directories: '.',
  dependencies: [base_dep, system['gdk-pixbuf-2.0']],
)
