/* The options that say which frames are written, and how. */
#pragma once

#include "rv-video-export.h"

typedef struct {
    char *frames, *codec, *chroma, *type;
    int quality;
    gboolean untagged;
    const RvContainer *container; /* Set by reading, if the type is a video's. */
} RvVideoChoices;

/* clang-format off */
#define RV_NO_TAGS_OPTION(flag) \
    {"no-tags", 0, 0, G_OPTION_ARG_NONE, flag, N_("Leave the stereo tags out of a video"), NULL}
/* clang-format on */

void rv_video_choices_add_options(RvVideoChoices *choices, GOptionContext *context);
/* The last frame may lie past the source's end. Fails with RV_ERROR_USAGE. */
gboolean rv_video_choices_read(RvVideoChoices *choices, RvFrameRun *video, GError **error);
/* Takes "A-B", "A-" or "A". */
gboolean rv_read_frames(const char *text, int *first, int *last, GError **error);
/* Fails with RV_ERROR_USAGE if a choice cannot apply to a picture of that name. */
gboolean rv_video_choices_check_picture(const RvVideoChoices *choices, const char *path, GError **error);
void rv_video_choices_clear(RvVideoChoices *choices);
