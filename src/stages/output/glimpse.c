#include "rv-filters.h"
#include "rv-output-details.h"
#include "rv-plate-borrow.h"
#include "rv-stages.h"

enum { NEARNESS, PICTURE };

/* Enough for a first guess at the background's motion. */
static const double luminance_pixels = 2e4;

static gboolean is_whole(const RvRect *place, int width, int height)
{
    return !place || (place->width == width && place->height == height);
}

RvPicture *rv_picture_between_bars(const RvPicture *picture, const RvRect *place)
{
    return is_whole(place, picture->width, picture->height)
               ? rv_picture_ref(picture)
               : rv_picture_cut(picture, place->x, place->y, place->width, place->height);
}

RvImage *rv_map_between_bars(const RvImage *map, const RvRect *place)
{
    return is_whole(place, map->width, map->height) ? rv_image_ref(map) : rv_image_cut(map, *place);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return planning->source->extent.frames > 1 ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no other frames"));
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvPicture *seen = run->pictures[PICTURE];
    const RvRect *place = rv_depth_place_of(run->inputs[NEARNESS]);
    g_autoptr(RvImage) nearness = rv_map_between_bars(run->images[NEARNESS], place);
    RvResult *result = run->result;
    result->region = place ? rv_rect_region(*place, seen->width, seen->height) : RV_WHOLE;
    int width = nearness->width, height = nearness->height;
    rv_fit_area(&width, &height, luminance_pixels);
    g_autoptr(RvImage) colour = rv_picture_to_image(seen, result->region, width, height, RV_FILTER_LINEAR);
    result->images[RV_GLIMPSE_COVER] = rv_find_cover(nearness);
    result->images[RV_GLIMPSE_LUMINANCE] = rv_luminance(colour);
    result->pictures[RV_GLIMPSE_PICTURE] = rv_picture_between_bars(rv_picture_own(seen), place);
    return TRUE;
}

const RvStageClass rv_glimpse_class = {
    .id = "glimpse",
    .title = N_("Glimpse"),
    .summary = N_("What the frames nearby need of this one to borrow its background: its colours, and where "
                  "near things cover them."),
    .inputs = (const RvInput[]){{"depth.nearness", .lingers = RV_FARTHEST_BORROWING},
                                {"source.picture", .lingers = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"cover", N_("The nearest within a few pixels"), RV_KIND_NEARNESS},
                                  {"picture", N_("Picture"), RV_KIND_COLOUR},
                                  {"luminance", N_("Luminance"), RV_KIND_MASK},
                                  {0}},
    .input_pixels = RV_PLATE_PIXELS,
    .plan = plan,
    .run = run,
};
