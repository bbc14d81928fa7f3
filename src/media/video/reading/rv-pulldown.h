/* Hard telecine: film whose every four frames were spread over ten fields before they were encoded. */
#pragma once

#include <glib.h>
#include <libavutil/frame.h>

enum { RV_STORED_CYCLE = 5, RV_FILM_CYCLE = 4 };

/* The filters that rebuild the film's frames. They count cycles from the first frame that they get.
 * With two inputs, fieldmatch keeps deep samples but loses the last frame. */
#define RV_PULLDOWN_FILTERS                                                                                  \
    "tpad=stop_mode=clone:stop=1,split[a][b];[a]format=yuv420p[c];[c][b]fieldmatch=ppsrc=1:combmatch=full,"  \
    "bwdif=mode=send_frame:deint="                                                                           \
    "interlaced,"                                                                                            \
    "decimate,tpad=stop_mode=clone:stop=1"

/* How much each field changes, by its place in the cycle. It starts zeroed. */
typedef struct {
    double changes[2][RV_STORED_CYCLE];
    int frames;
} RvCadence;

/* For each of a run of frames, of a whole number of cycles. */
void rv_cadence_add(RvCadence *cadence, const AVFrame *previous, const AVFrame *frame);

typedef enum { RV_CADENCE_STILL, RV_CADENCE_FILM, RV_CADENCE_VIDEO, RV_N_CADENCES } RvCadenceKind;

RvCadenceKind rv_cadence_judge(const RvCadence *cadence);
