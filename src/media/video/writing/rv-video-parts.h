/* Pieces of encoded video, and the label by which a finished part says what it is. */
#pragma once

#include "rv-source.h"
#include "rv-video-format.h"

typedef struct {
    char *path;
    int first, last; /* The source's frames. */
} RvPiece;

/* An array of RvPiece that owns their paths. */
GArray *rv_pieces_new(void);
/* Sorts them, and fails unless they hold each of the source's frames once. */
gboolean rv_pieces_check_complete(GArray *pieces, const RvSource *source, GError **error);

/* What all parts of one video have in common. */
typedef struct {
    RvVideoLayout layout; /* Of one that has been read, only the id is known. */
    RvKey recipe;         /* Stands for the settings, and is the same on every machine. */
    gboolean is_tagged;
    int drawn_subtitles; /* The subtitle track, counted from 1, that is in the pictures already. Or 0. */
    int step;            /* It holds the frames whose numbers are multiples of this. */
} RvPartKind;

/* How many multiples of @step lie before @frame. */
static inline int rv_steps_before(int frame, int step)
{
    return (frame + step - 1) / step;
}

/* What a video carries, so that it can later be joined with others. */
char *rv_part_label(const RvSource *source, RvPartKind kind, int first, int last);

/* Gives @options what the part's source was opened with, where they say nothing themselves. */
void rv_part_read_options(const char *path, RvSourceOptions *options);

/* Adds a video that rv_video_join() has written to @pieces. @kind starts zeroed, and receives that of the
 * first. Without @force, a part of another video or of other settings is RV_ERROR_DOUBTFUL. Errors name
 * @path.
 */
gboolean rv_pieces_add_part(GArray *pieces, const char *path, const RvSource *source, RvPartKind *kind,
                            gboolean force, GError **error);
