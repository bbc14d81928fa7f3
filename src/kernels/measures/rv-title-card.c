#include "rv-title-card.h"

#include "rv-statistics.h"

enum { SAMPLES = 499 };

/* Differences from the ground, from 0 to 1. */
static const float most_in_ground = 0.04f, least_in_ink = 0.25f;

static float difference_at(const RvImage *colour, gsize pixel, const float ground[3])
{
    float most = 0;
    for (int c = 0; c < 3; c++)
        most = rv_max(most, fabsf(rv_image_plane(colour, c)[pixel] - ground[c]));
    return most;
}

/* From a few pixels, which rules out nearly every picture at once. */
static gboolean find_plain_ground(const RvImage *colour, float ground[3])
{
    const gsize area = rv_image_area(colour);
    float samples[SAMPLES];
    for (int c = 0; c < 3; c++) {
        for (gsize i = 0; i < SAMPLES; i++)
            samples[i] = rv_image_plane(colour, c)[i * area / SAMPLES];
        ground[c] = rv_quantile(samples, SAMPLES, 0.5f);
    }
    int plain = 0;
    for (gsize i = 0; i < SAMPLES; i++)
        plain += difference_at(colour, i * area / SAMPLES, ground) < most_in_ground;
    return plain > SAMPLES * 2 / 3;
}

typedef struct {
    int marked, inked; /* Pixels that are not ground, and those of them that are clearly not. */
    int strokes;       /* Runs of the second kind. */
} Tally;

static Tally tally_row(const RvImage *colour, int y, const float ground[3])
{
    Tally tally = {0};
    gboolean was_ink = FALSE;
    for (int x = 0; x < colour->width; x++) {
        const float difference = difference_at(colour, (gsize)y * colour->width + x, ground);
        const gboolean is_ink = difference > least_in_ink;
        tally.marked += difference > 2 * most_in_ground;
        tally.inked += is_ink;
        tally.strokes += is_ink && !was_ink;
        was_ink = is_ink;
    }
    return tally;
}

gboolean rv_looks_like_title_card(const RvImage *colour)
{
    float ground[3];
    if (!find_plain_ground(colour, ground))
        return FALSE;
    Tally all = {0};
    int line_height = 0, inked_rows = 0;
    for (int y = 0; y < colour->height; y++) {
        const Tally row = tally_row(colour, y, ground);
        all = (Tally){all.marked + row.marked, all.inked + row.inked, all.strokes + row.strokes};
        inked_rows += row.inked > 0;
        /* A thing before a plain ground is taller than a line of writing. */
        line_height = row.inked > 0 ? line_height + 1 : 0;
        if (line_height > colour->height / 4)
            return FALSE;
    }
    const gboolean has_letters = all.strokes >= 4 * inked_rows && inked_rows > 0;
    const gboolean is_thin = (float)all.inked < (float)all.strokes * rv_image_length(colour, 2.5f);
    return has_letters && is_thin && all.marked < 3 * all.inked;
}
