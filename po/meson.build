i18n.gettext('relievo', preset: 'glib', args: ['--no-location'])
