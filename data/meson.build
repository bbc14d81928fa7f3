schemas = gnome.compile_schemas(depend_files: application_id + '.gschema.xml', build_by_default: true)
