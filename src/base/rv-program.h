/* What both programs do first. */
#pragma once

/* Sets up the locale, translations, the environment and the allocator. */
void rv_program_init(void);

/* A folder of the program's own data, wherever it has been put: @installed under the prefix, or @built in the
 * build tree. */
char *rv_program_find(const char *installed, const char *built);
