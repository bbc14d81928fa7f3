# scripts/update-translations makes the template, because the lessons need a pass of their own.
i18n.gettext('relievo')
