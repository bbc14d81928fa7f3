/* Writing layers for a run of frames, as videos or numbered pictures. */
#pragma once

#include "rv-export.h"
#include "rv-film-format.h"

/* An interruption costs at most this many frames of a video. */
enum { RV_PIECE_FRAMES = 100 };

typedef struct {
    int first, last;
    RvFilmOptions options;
    const char *picture_ending;
    gboolean force;   /* Goes on with a source that is damaged or tagged as stereo. */
    GPtrArray *notes; /* Receives a sentence on whatever is changed or left out. */
    GArray *script;   /* Optional: a depth script, which receives the frames that are made in stereo. */
} RvFilm;

/* Each of the @count exports names a video, or numbered pictures. After a failure or a
 * cancellation, the same call goes on where this one stopped. Progress is reported as @activity. */
gboolean rv_export_film(const RvEvaluator *evaluator, const RvPlan *plan, const RvExport *exports, int count,
                        const RvFilm *film, const char *activity, GError **error);

/* Whether a film that is written to @path becomes numbered pictures: it ends in "/", or is a picture's name
 * with a place for a number. */
gboolean rv_film_is_numbered(const char *path);
/* The file that @frame then gets. It has the number of a sequence's own. */
char *rv_film_frame_path(const char *path, const RvFilm *film, const RvSource *source, int frame);

/* Fails if the file has changed, or is doubtful and the film is not forced. */
gboolean rv_film_check_source(const RvFilm *film, RvSource *source, GError **error);
