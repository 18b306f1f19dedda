# `ninja -C build passlens-pot` writes the template. `./dev format` keeps POTFILES up to date.
import('i18n').gettext('passlens', preset: 'glib')
