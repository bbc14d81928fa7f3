/* What both programs do first. */
#pragma once

/* Sets up the locale, translations and the allocator. */
void rv_program_init(void);
