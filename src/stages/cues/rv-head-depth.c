#include "rv-head-depth.h"

#include "rv-align.h"
#include "rv-filters.h"
#include "rv-networks.h"
#include "rv-resample.h"
#include "rv-statistics.h"

enum { NEARNESS, LOG_ERROR, WAVERING, DISCORD };

/* The head learnt its error on the pictures that it was fitted on, and cannot know what it has never seen. */
static void doubt_more(const RvImage *maps, RvImage sign_of_trouble, float least, float power)
{
    const gsize area = rv_image_area(maps);
    g_autoptr(RvImage) sign = rv_gaussian(&sign_of_trouble, rv_image_length(maps, 2));
    const float typical = rv_mean(sign->data, area) + least;
    for (gsize i = 0; i < area; i++)
        rv_image_plane(maps, LOG_ERROR)[i] += power * logf((sign->data[i] + least) / typical);
}

static void doubt_by_size(const RvImage *maps, const RvImage *sizes, float power)
{
    doubt_more(maps, *sizes, 0.3f * rv_mean(sizes->data, rv_image_area(sizes)) + 1e-9f, power);
}

static void share_with_surroundings(const RvImage *maps, float share)
{
    const RvImage log_error = rv_image_view(maps, LOG_ERROR);
    g_autoptr(RvImage) around = rv_gaussian(&log_error, rv_image_length(maps, 10));
    for (gsize i = 0; i < rv_image_area(maps); i++)
        log_error.data[i] = rv_mix(log_error.data[i], around->data[i], share);
}

/* The second look is too coarse to help with edges, so only its large shapes are mixed in. */
static gboolean look_again(const RvImage *maps, const RvImage *colour, const RvImage *mirrored,
                           const RvHeadOptions *options, GError **error)
{
    g_autoptr(RvImage) reflection = rv_image_mirror(colour);
    g_autoptr(RvImage) seen = rv_head(mirrored, reflection, error);
    if (!seen)
        return FALSE;
    seen->channels = 1;
    g_autoptr(RvImage) righted = rv_image_mirror(seen);
    g_autoptr(RvImage) difference = rv_image_resize_like(righted, maps);
    const RvAlignment fit = rv_align(difference, maps, NULL);
    for (gsize i = 0; i < rv_image_area(maps); i++)
        difference->data[i] = difference->data[i] * fit.gain + fit.offset - maps->data[i];
    g_autoptr(RvImage) shapes = rv_gaussian(difference, rv_image_length(maps, 3));
    for (gsize i = 0; i < rv_image_area(maps); i++) {
        maps->data[i] += options->second_say * shapes->data[i];
        difference->data[i] = fabsf(difference->data[i]);
    }
    doubt_by_size(maps, difference, options->dissent);
    return TRUE;
}

RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvImage *mirrored,
                       const RvHeadOptions *options, GError **error)
{
    g_autoptr(RvImage) maps = rv_head(features, colour, error);
    if (!maps)
        return NULL;
    doubt_more(maps, rv_image_view(maps, WAVERING), 0.01f, options->wavering);
    doubt_more(maps, rv_image_view(maps, DISCORD), 0.03f, options->discord);
    share_with_surroundings(maps, options->surroundings);
    g_autoptr(RvImage) gradient = rv_gradient(maps, NEARNESS);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    doubt_by_size(maps, slope, options->steepness);
    if (mirrored && !look_again(maps, colour, mirrored, options, error))
        return NULL;
    maps->channels = LOG_ERROR + 1;
    return g_steal_pointer(&maps);
}
