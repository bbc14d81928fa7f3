#include "rv-converter.h"
#include "rv-output-details.h"
#include "rv-plate-borrow.h"
#include "rv-stages.h"

enum { NEARNESS, PICTURE };

/* A video's plate has the size of its views, up to half of 1080p. A larger one would cost more than scaling
 * it does. */
static const double most_plate_pixels = 1e6, most_unscaled_pixels = 960 * 1080;

/* A photo's is searched for at random, so it must be the same for every size. */
void rv_choose_plate_size(const RvSource *source, RvExtent *size)
{
    if (!rv_source_has_motion(source))
        *size = source->extent;
    else if ((double)size->width * size->height <= most_unscaled_pixels)
        return;
    rv_fit_area(&size->width, &size->height, most_plate_pixels);
}

static gboolean is_whole(const RvRect *place, int width, int height)
{
    return !place || (place->width == width && place->height == height);
}

RvPicture *rv_picture_between_bars(const RvPicture *picture, const RvRect *place)
{
    g_autoptr(RvPicture) rgb = rv_picture_own_as_rgb(picture);
    return is_whole(place, picture->width, picture->height)
               ? g_steal_pointer(&rgb)
               : rv_picture_cut(rgb, place->x, place->y, place->width, place->height);
}

RvImage *rv_map_between_bars(const RvImage *map, const RvRect *place)
{
    return is_whole(place, map->width, map->height) ? rv_image_ref(map) : rv_image_cut(map, *place);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return rv_source_has_motion(planning->source) ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no other frames"));
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvPicture *seen = run->pictures[PICTURE];
    const RvRect *place = rv_depth_place_of(run->inputs[NEARNESS]);
    g_autoptr(RvImage) nearness = rv_map_between_bars(run->images[NEARNESS], place);
    RvResult *result = run->result;
    result->region = place ? rv_rect_region(*place, seen->width, seen->height) : RV_WHOLE;
    result->images[RV_GLIMPSE_COVER] = rv_find_cover(nearness);
    result->pictures[RV_GLIMPSE_PICTURE] = rv_picture_between_bars(seen, place);
    return TRUE;
}

const RvStageClass rv_glimpse_class = {
    .id = "glimpse",
    .title = N_("Background for other frames"),
    .summary = N_("What the frames nearby need of this one to borrow its background: its colours, and where "
                  "near things cover them."),
    .inputs = (const RvInput[]){{"depth.nearness"}, {"source.picture"}, {0}},
    .outputs = (const RvOutput[]){{"cover", N_("The nearest within a few pixels"), RV_KIND_NEARNESS},
                                  {"picture", N_("Picture"), RV_KIND_COLOUR},
                                  {0}},
    .choose_size = rv_choose_plate_size,
    .plan = plan,
    .run = run,
};
