/* Looks through a whole video in the background, for thumbnails and cuts. */
#pragma once

#include "rv-pipeline.h"
#include "rv-settings.h"

enum { RV_SCAN_THUMBNAILS = 24 };

typedef struct RvFilmScan RvFilmScan;

/* @widget is drawn again as the scan goes on. */
RvFilmScan *rv_film_scan_start(const RvSource *source, const RvSettings *settings, gpointer widget);
void rv_film_scan_stop(RvFilmScan *scan);
/* The scan gives way while the preview works. */
void rv_film_scan_set_paused(RvFilmScan *scan, gboolean paused);

/* They stand evenly along the film. NULL until it is there. */
RvPicture *rv_film_scan_ref_thumbnail(RvFilmScan *scan, int index);
/* The first frames of the shots found so far, and as the last item the first frame not yet looked at. */
GArray *rv_film_scan_copy_cuts(RvFilmScan *scan);
/* An array of int: the frames in fades. */
GArray *rv_film_scan_copy_fades(RvFilmScan *scan);
/* The frames of the shot around @frame. FALSE if the scan has not reached its end yet. */
gboolean rv_film_scan_find_shot(RvFilmScan *scan, int frame, int *first, int *last);
