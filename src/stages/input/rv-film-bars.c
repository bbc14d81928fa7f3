#include "rv-film-bars.h"

#include "rv-film-samples.h"

enum { FARTHEST_NEIGHBOUR = 9 };

/* As a fraction of the picture. */
static const float noise = 0.02f;

gboolean rv_bars_differ(RvRegion a, RvRegion b)
{
    return rv_max(rv_max(fabsf(a.left - b.left), fabsf(a.right - b.right)),
                  rv_max(fabsf(a.top - b.top), fabsf(a.bottom - b.bottom))) > noise;
}

gboolean rv_find_prevailing_bars(const RvRun *run, RvBarRules *rules, GError **error)
{
    const int samples = rv_count_film_samples(run->source);
    int found[RV_N_BAR_PAIRS] = {0};
    rules->prevailing = (RvBars){{{1, 1}, {1, 1}}};
    for (int sample = 0; sample < samples; sample++) {
        g_autoptr(RvPicture) frame = rv_film_sample(run, sample);
        const RvBars seen = frame ? rv_bars_look(frame, rules->black).seen : (RvBars){0};
        for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++) {
            float *prevailing = rules->prevailing.thickness[pair];
            found[pair] += seen.thickness[pair][0] > 0;
            for (int side = 0; side < 2 && seen.thickness[pair][0] > 0; side++)
                prevailing[side] = rv_min(prevailing[side], seen.thickness[pair][side]);
        }
    }
    for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++)
        if (2 * found[pair] <= samples)
            memset(rules->prevailing.thickness[pair], 0, sizeof rules->prevailing.thickness[pair]);
    return rv_check_not_cancelled(error);
}

typedef enum { NO_ANSWER, HAS_NONE, HAS_BARS } Answer;

/* In a dark frame the edges do not show, but they may in one nearby. @direction is 1 or -1. */
static Answer ask_neighbours(RvSource *source, const RvBarRules *rules, int frame, int direction,
                             const RvPicture *picture, RvBarPair pair, float thickness[2])
{
    for (int distance = 1; distance <= FARTHEST_NEIGHBOUR; distance *= 3) {
        const int other = frame + direction * distance;
        g_autoptr(RvPicture) neighbour =
            other >= 0 && other < source->extent.frames ? rv_source_stored_frame(source, other, NULL) : NULL;
        if (!neighbour)
            break;
        const RvBarSighting sighting = rv_bars_look(neighbour, rules->black);
        if (!sighting.is_dark[pair])
            return HAS_NONE;
        if (rv_bars_could_be(picture, rules->black, &sighting.seen, pair)) {
            memcpy(thickness, sighting.seen.thickness[pair], sizeof sighting.seen.thickness[pair]);
            return HAS_BARS;
        }
    }
    return NO_ANSWER;
}

/* Fills in @thickness if a neighbour shows it. FALSE if the frames on both sides have no bars. */
static gboolean neighbours_allow_bars(RvSource *source, const RvBarRules *rules, int frame,
                                      const RvPicture *picture, RvBarPair pair, float thickness[2])
{
    const Answer before = ask_neighbours(source, rules, frame, -1, picture, pair, thickness);
    return before == HAS_BARS ||
           ask_neighbours(source, rules, frame, 1, picture, pair, thickness) != HAS_NONE ||
           before != HAS_NONE;
}

gboolean rv_find_frame_bars(RvSource *source, const RvBarRules *rules, int frame, const RvPicture *picture,
                            RvRegion *inside, GError **error)
{
    const RvBarSighting sighting = rv_bars_look(picture, rules->black);
    RvBars bars = sighting.seen;
    for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++) {
        float *own = bars.thickness[pair];
        const float *prevailing = rules->prevailing.thickness[pair];
        if (!sighting.is_dark[pair] ||
            (own[0] == 0 && !neighbours_allow_bars(source, rules, frame, picture, pair, own)))
            continue;
        /* The film's own are taken where they fit, so that noise does not move an edge between frames. */
        const gboolean is_thicker = rv_min(own[0] - prevailing[0], own[1] - prevailing[1]) > noise;
        if (!is_thicker && rv_bars_could_be(picture, rules->black, &rules->prevailing, pair))
            memcpy(own, prevailing, sizeof bars.thickness[pair]);
    }
    const float *pillars = bars.thickness[RV_PILLARS], *letterbox = bars.thickness[RV_LETTERBOX];
    *inside = (RvRegion){pillars[0], letterbox[0], 1 - pillars[1], 1 - letterbox[1]};
    return rv_check_not_cancelled(error);
}
