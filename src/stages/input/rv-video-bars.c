#include "rv-video-bars.h"

#include "rv-bars.h"
#include "rv-plan.h"
#include "rv-video-samples.h"

enum { FARTHEST_NEIGHBOUR = 9 };

/* As a fraction of the picture. */
static const float noise = 0.02f;

gboolean rv_bars_differ(RvRegion a, RvRegion b)
{
    return rv_max(rv_max(fabsf(a.left - b.left), fabsf(a.right - b.right)),
                  rv_max(fabsf(a.top - b.top), fabsf(a.bottom - b.bottom))) > noise;
}

static const RvDetailsType prevailing_type = {.size = sizeof(RvBars)};

static RvResult *sample_bars(const RvRun *run, float black)
{
    const int samples = rv_count_video_samples(run->source);
    int found[RV_N_BAR_PAIRS] = {0};
    RvResult *result = rv_result_new(0);
    RvBars *bars = rv_result_add_details(result, &prevailing_type);
    *bars = (RvBars){{{1, 1}, {1, 1}}};
    for (int sample = 0; sample < samples; sample++) {
        g_autoptr(RvPicture) frame = rv_video_sample(run, sample);
        const RvBars seen = frame ? rv_bars_look(frame, black).seen : (RvBars){0};
        for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++) {
            if (seen.thickness[pair][0] == 0)
                continue;
            found[pair]++;
            for (int side = 0; side < 2; side++)
                bars->thickness[pair][side] = rv_min(bars->thickness[pair][side], seen.thickness[pair][side]);
        }
    }
    for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++)
        if (2 * found[pair] <= samples)
            memset(bars->thickness[pair], 0, sizeof bars->thickness[pair]);
    return result;
}

/* Those that most of the video has. */
static gboolean find_prevailing_bars(const RvRun *run, float black, RvBars *bars, GError **error)
{
    const RvRun at_start = rv_run_at(run, 0);
    RvKey key = rv_key_for_work("prevailing bars", run->source);
    rv_key_add(&key, &black, sizeof black);
    if (!rv_run_claim(run, key, error))
        return FALSE;
    g_autoptr(RvResult) result = rv_run_recall_stored(&at_start, key, &prevailing_type, RV_KEEP_ON_DISK);
    if (!result)
        result = rv_run_remember(&at_start, key, sample_bars(run, black), RV_KEEP_ON_DISK, error);
    rv_run_release(run, key);
    if (result)
        *bars = *(const RvBars *)rv_result_details(result, &prevailing_type);
    return result != NULL;
}

typedef enum { NO_ANSWER, HAS_NONE, HAS_BARS } Answer;

/* In a dark frame the edges do not show, but they may in one nearby. @direction is 1 or -1. */
static Answer ask_neighbours(RvSource *source, float black, int frame, int direction,
                             const RvPicture *picture, RvBarPair pair, float thickness[2])
{
    for (int distance = 1; distance <= FARTHEST_NEIGHBOUR; distance *= 3) {
        const int other = frame + direction * distance;
        g_autoptr(RvPicture) neighbour =
            other >= 0 && other < source->extent.frames ? rv_source_stored_frame(source, other, NULL) : NULL;
        if (!neighbour)
            break;
        const RvBarSighting sighting = rv_bars_look(neighbour, black);
        if (!sighting.is_dark[pair])
            return HAS_NONE;
        if (rv_bars_could_be(picture, black, &sighting.seen, pair)) {
            memcpy(thickness, sighting.seen.thickness[pair], sizeof sighting.seen.thickness[pair]);
            return HAS_BARS;
        }
    }
    return NO_ANSWER;
}

/* Fills in @thickness if a neighbour shows it. FALSE if the frames on both sides have no bars. */
static gboolean neighbours_allow_bars(RvSource *source, float black, int frame, const RvPicture *picture,
                                      RvBarPair pair, float thickness[2])
{
    const Answer before = ask_neighbours(source, black, frame, -1, picture, pair, thickness);
    return before == HAS_BARS ||
           ask_neighbours(source, black, frame, 1, picture, pair, thickness) != HAS_NONE ||
           before != HAS_NONE;
}

gboolean rv_find_frame_bars(const RvRun *run, float black, RvRegion *inside, GError **error)
{
    g_autoptr(RvPicture) picture = rv_source_stored_frame(run->source, run->frame, error);
    if (!picture)
        return FALSE;
    const RvBarSighting sighting = rv_bars_look(picture, black);
    RvBars bars = sighting.seen;
    for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++) {
        float *own = bars.thickness[pair];
        if (!sighting.is_dark[pair] ||
            (own[0] == 0 && !neighbours_allow_bars(run->source, black, run->frame, picture, pair, own)))
            continue;
        RvBars prevailing;
        if (!find_prevailing_bars(run, black, &prevailing, error))
            return FALSE;
        /* The video's own are taken where they fit, so that noise does not move an edge between frames. */
        const float *usual = prevailing.thickness[pair];
        const gboolean is_thicker = rv_min(own[0] - usual[0], own[1] - usual[1]) > noise;
        if (!is_thicker && rv_bars_could_be(picture, black, &prevailing, pair))
            memcpy(own, usual, sizeof bars.thickness[pair]);
    }
    const float *pillars = bars.thickness[RV_PILLARS], *letterbox = bars.thickness[RV_LETTERBOX];
    *inside = (RvRegion){pillars[0], letterbox[0], 1 - pillars[1], 1 - letterbox[1]};
    return rv_check_not_cancelled(error);
}
