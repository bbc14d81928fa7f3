#include "rv-head-depth.h"

#include "rv-align.h"
#include "rv-filters.h"
#include "rv-networks.h"
#include "rv-resample.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { SURROUNDING_CELLS = 36 };

/* The head learnt its error on the pictures that it was fitted on, and cannot know what it has never seen. */
static void doubt_more(const RvImage *maps, RvImage sign_of_trouble, float least, float power)
{
    const gsize area = rv_image_area(maps);
    g_autoptr(RvImage) sign = rv_gaussian(&sign_of_trouble, rv_image_length(maps, 2));
    const float typical = rv_mean(sign->data, area) + least;
    for (gsize i = 0; i < area; i++)
        maps->data[i] += power * logf((sign->data[i] + least) / typical);
}

void rv_doubt_by_size(const RvImage *log_error, const RvImage *sizes, float power)
{
    doubt_more(log_error, *sizes, 0.3f * rv_mean(sizes->data, rv_image_area(sizes)) + 1e-9f, power);
}

static void share_with_surroundings(const RvImage *maps, float share)
{
    const RvImage log_error = rv_image_view(maps, RV_HEAD_LOG_ERROR);
    /* Blurring at full size would give the outermost pixels half the say near the borders. */
    g_autoptr(RvImage) cells = rv_image_shrink(&log_error, SURROUNDING_CELLS);
    g_autoptr(RvImage) smooth = rv_gaussian(cells, 1);
    g_autoptr(RvImage) around = rv_image_resize_like(smooth, maps);
    for (gsize i = 0; i < rv_image_area(maps); i++)
        log_error.data[i] = rv_mix(log_error.data[i], around->data[i], share);
}

RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvHeadOptions *options,
                       float *roll, GError **error)
{
    g_auto(RvHeadAnswer) answer = {0};
    if (!rv_head(features, colour, &answer, error))
        return NULL;
    RvImage *doubts = answer.doubts;
    doubt_more(doubts, rv_image_view(doubts, RV_HEAD_WAVERING), 0.01f, options->wavering);
    doubt_more(doubts, rv_image_view(doubts, RV_HEAD_DISCORD), 0.03f, options->discord);
    share_with_surroundings(doubts, options->surroundings);
    doubts->channels = 1;
    g_autoptr(RvImage) small = rv_image_resize_like(answer.nearness, doubts);
    g_autoptr(RvImage) gradient = rv_gradient(small, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    rv_doubt_by_size(doubts, slope, options->steepness);

    RvImage *opinion = rv_image_new_like(colour, RV_OPINION_CHANNELS);
    for (int c = 0; c < RV_OPINION_CHANNELS; c++) {
        g_autoptr(RvImage) map =
            rv_image_resize_like(c == RV_OPINION_NEARNESS ? answer.nearness : doubts, colour);
        memcpy(rv_image_plane(opinion, c), map->data, rv_image_area(map) * sizeof(float));
    }
    if (roll)
        *roll = answer.roll;
    return opinion;
}

float rv_opinion_error(const RvImage *opinion)
{
    return expf(rv_mean(rv_image_plane(opinion, RV_OPINION_LOG_ERROR), rv_image_area(opinion)));
}

/* A head predicts the scale b of a Laplace distribution, whose variance is 2b². */
RvImage *rv_opinion_variance(const RvImage *opinion, float gain)
{
    RvImage *variance = rv_image_copy_channel(opinion, RV_OPINION_LOG_ERROR);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] =
            rv_min(2 * rv_square(RV_LEVELS * gain * expf(variance->data[i])), RV_SILENT_VARIANCE);
    return variance;
}
