project(
  'relievo',
  ['c', 'cpp'],
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3', 'werror=true'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')
application_id = 'org.relievo.Relievo'

add_project_arguments(
  '-D_DEFAULT_SOURCE',
  '-DG_LOG_DOMAIN="relievo"',
  # The floor is Debian 12; later libraries must not warn about what it has.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wfloat-conversion',
    '-Wformat=2',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Translated formats are not literals, and tables leave their last fields to be zero.
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    # These let loops vectorise without changing what NaN and infinity do.
    '-fno-math-errno',
    '-fno-trapping-math',
    '-fopenmp-simd',
    # Strict C11 would forbid fused multiply-adds.
    '-ffp-contract=fast',
    # GCC would otherwise merge the passes of an outer loop, after which the inner one stays scalar.
    '-fno-loop-unroll-and-jam',
  ),
  language: 'c',
)

configure_file(
  output: 'config.h',
  configuration: {
    'VERSION': '"@0@"'.format(meson.project_version()),
    'APPLICATION_ID': '"@0@"'.format(application_id),
    'GETTEXT_PACKAGE': '"relievo"',
  },
)
config_include = include_directories('.')

subdir('src')
subdir('data')
subdir('po')
subdir('tests')
