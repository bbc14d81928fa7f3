# Each folder is a static library that sees only the folders it names, so a wrong include fails to build.
system = {}
foreach name, version : {
  'gio-2.0': '2.74',
  'vips': '8.14',
  'libexif': '0.6.22',
  'libheif': '1.15',
  'exempi-2.0': '2.6',
  'libass': '0.17',
  'libraw_r': '0.20',
  'lcms2': '2',
  'libavcodec': '59',
  'libavfilter': '8',
  'libavformat': '59',
  'libavutil': '57',
  'libcurl': '7.85',
  'libpng': '1.6',
  'libwebp': '1.2',
  'libwebpdemux': '1.2',
  'libxxhash': '0.8',
  'libzstd': '1.5',
  'pangocairo': '1.50',
  'sdl2': '2.26',
  'json-glib-1.0': '1.6',
  'matio': '1.5',
  'openvino': '2024',
  'sqlite3': '3.35',
  'OpenEXR': '3.1',
  'zimg': '3.0',
  'epoxy': '1.5',
  'gtk4': '4.8',
  'libadwaita-1': '1.2',
}
  system += {name: dependency(name, version: '>= ' + version, include_type: 'system')}
endforeach
math = cc.find_library('m')
ffmpeg = [system['libavcodec'], system['libavfilter'], system['libavformat'], system['libavutil']]
codecs = []
foreach name : ['vips', 'libexif', 'libheif', 'exempi-2.0', 'libass', 'libraw_r', 'lcms2', 'libpng', 'libwebp', 'libwebpdemux', 'OpenEXR', 'zimg']
  codecs += system[name]
endforeach

# Where an OpenVINO that the system lacks is installed, and how the programs find it there.
private_libraries = 'lib/relievo'
private_rpath = '$ORIGIN/..' / private_libraries

subdir('base')
subdir('kernels')
subdir('media')
subdir('networks')
subdir('scenes')
subdir('library')
subdir('engine')
subdir('stages')
subdir('export')
subdir('project')
subdir('view')
subdir('cli')
subdir('app')
