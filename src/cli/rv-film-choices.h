/* The options that say which frames are written, and how. */
#pragma once

#include "rv-film-export.h"

typedef struct {
    char *frames, *codec, *chroma, *type;
    int quality;
    gboolean untagged;
    const RvContainer *container; /* Set by reading, if the type is a video's. */
} RvFilmChoices;

/* clang-format off */
#define RV_NO_TAGS_OPTION(flag) \
    {"no-tags", 0, 0, G_OPTION_ARG_NONE, flag, N_("Leave the stereo tags out of a video"), NULL}
/* clang-format on */

void rv_film_choices_add_options(RvFilmChoices *choices, GOptionContext *context);
/* The last frame may lie past the source's end. Fails with RV_ERROR_USAGE. */
gboolean rv_film_choices_read(RvFilmChoices *choices, RvFilm *film, GError **error);
/* Takes "A-B", "A-" or "A". */
gboolean rv_read_frames(const char *text, int *first, int *last, GError **error);
/* Fails with RV_ERROR_USAGE if a choice cannot apply to a picture of that name. */
gboolean rv_film_choices_check_picture(const RvFilmChoices *choices, const char *path, GError **error);
void rv_film_choices_clear(RvFilmChoices *choices);
