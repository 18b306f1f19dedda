#pragma once

/* Sets the locale and finds the translations, wherever the program was built or installed. */
void pl_locale_init (void);
