schemas = gnome.compile_schemas(depend_files: application_id + '.gschema.xml', build_by_default: true)

share = get_option('datadir')
install_data(application_id + '.gschema.xml', install_dir: share / 'glib-2.0/schemas')
install_data('icons' / application_id + '.svg', install_dir: share / 'icons/hicolor/scalable/apps')
install_data('icons' / application_id + '-symbolic.svg', install_dir: share / 'icons/hicolor/symbolic/apps')
install_data(application_id + '.mime.xml', install_dir: share / 'mime/packages', rename: application_id + '.xml')
install_data('relievo-cli.bash', install_dir: share / 'bash-completion/completions', rename: 'relievo-cli')
install_data('../COPYING', install_dir: share / 'doc/relievo')
install_subdir('lessons', install_dir: share / 'relievo')
custom_target(
  output: 'manual.html',
  depfile: 'manual.d',
  command: [find_program('../scripts/make-manual'), '@OUTPUT@', '@DEPFILE@'],
  install: true,
  install_dir: share / 'doc/relievo',
)
install_man('relievo.1', 'relievo-cli.1')

foreach ending, kind : {'.desktop': ['desktop', 'applications'], '.metainfo.xml': ['xml', 'metainfo']}
  i18n.merge_file(
    input: application_id + ending + '.in',
    output: application_id + ending,
    type: kind[0],
    po_dir: '../po',
    install: true,
    install_dir: share / kind[1],
  )
endforeach

# Set only by the OpenVINO that scripts/setup.sh fetches, which the system does not have.
foreach file : system['openvino'].get_variable(pkgconfig: 'bundled_libraries', default_value: '').split()
  install_data(
    system['openvino'].get_variable(pkgconfig: 'prefix') / 'libs' / file,
    install_dir: private_libraries,
  )
endforeach
licences = system['openvino'].get_variable(pkgconfig: 'bundled_licences', default_value: '')
if licences != ''
  install_subdir(licences, install_dir: share / 'doc/relievo/openvino', strip_directory: true)
endif

# The runtime for graphics cards, if scripts/setup.sh has fetched it by then.
meson.add_install_script(
  'sh',
  '-c',
  '[ ! -d "$0" ] || { mkdir -p "$MESON_INSTALL_DESTDIR_PREFIX/$1" && cp -r "$0" "$MESON_INSTALL_DESTDIR_PREFIX/$1"; }',
  meson.project_source_root() / '.deps/card',
  private_libraries,
)

gnome.post_install(glib_compile_schemas: true)
