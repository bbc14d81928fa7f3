/* Makes one film from pieces of encoded video, with the timing and all other tracks of their source. */
#pragma once

#include "rv-film-format.h"
#include "rv-source.h"

typedef struct {
    char *path;
    int first, last; /* The source's frames. */
} RvPiece;

/* An array of RvPiece that owns their paths. */
GArray *rv_pieces_new(void);

/* Adds a film that rv_film_join() has written to @pieces. @layout receives its layout. Errors name @path. */
gboolean rv_pieces_add_part(GArray *pieces, const char *path, const RvSource *source,
                            const RvFilmLayout **layout, GError **error);
/* Sorts them, and fails unless they hold each of the source's frames once. */
gboolean rv_pieces_check_complete(GArray *pieces, const RvSource *source, GError **error);

typedef struct {
    const RvSource *source;
    const GArray *pieces; /* In order, with no gaps. */
    const RvFilmLayout *layout;
    gboolean tagged;
    const RvProgress *progress;
    GPtrArray *notes; /* Receives a sentence on whatever is changed or left out. */
} RvJoin;

/* Nothing is encoded again but tracks that the container cannot hold. The file is made under a hidden name in
 * the folder @scratch, which must be on the same disk, and appears whole or not at all. */
gboolean rv_film_join(const RvJoin *join, const char *scratch, const char *path, gboolean overwrite,
                      GError **error);
