#include "rv-film-samples.h"
#include "rv-filters.h"
#include "rv-logos.h"
#include "rv-overlays.h"
#include "rv-plan.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-writing.h"

/* 960 by 540, at which a subtitle's strokes are still two pixels wide. */
static const double searched_pixels = 518400;

enum { MOST_LOGOS = 6 };

typedef struct {
    gboolean detect;
    float lead;
} Parameters;

typedef struct {
    RvOverlays found;
    float lead;
} Details;

static const RvParameter parameters[] = {
    {"detect", N_("Find overlays"),
     N_("Keeps subtitles, titles and logos out of the estimate, and sets each on one plane."),
     RV_FIELD(SWITCH, detect)},
    {"lead", N_("Lead"), N_("How much nearer that plane is than all that it covers."), RV_FIELD(NUMBER, lead),
     RV_RANGE(8, 0, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

static const RvDetailsType details_type = {.size = sizeof(Details)};

const RvOverlays *rv_overlays_of(const RvResult *overlays)
{
    return rv_result_details(overlays, &details_type);
}

void rv_flatten_overlays(const RvResult *overlays, RvImage *nearness)
{
    const Details *details = rv_result_details(overlays, &details_type);
    const RvImage *mask = details ? overlays->images[0] : NULL;
    for (int i = 0; details && i < details->found.count; i++) {
        const RvRect place = rv_region_pixels(details->found.places[i], nearness->width, nearness->height);
        g_autoptr(RvImage) covered = rv_image_cut(nearness, place);
        const float plane =
            rv_min(rv_quantile(covered->data, rv_image_area(covered), 0.995f) + details->lead, 1);
        const float across = (float)mask->width / (float)nearness->width,
                    down = (float)mask->height / (float)nearness->height;
        for (int y = place.y; y < place.y + place.height; y++)
            for (int x = place.x; x < place.x + place.width; x++)
                if (rv_image_sample(mask, 0, ((float)x + 0.5f) * across - 0.5f,
                                    ((float)y + 0.5f) * down - 0.5f) > 0.5f)
                    rv_image_row(nearness, 0, y)[x] = plane;
    }
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return ((const Parameters *)planning->parameters)->detect ||
           rv_fail(error, RV_ERROR_ABSENT, _("Overlays are not looked for"));
}

static RvImage *reduce(const RvPicture *frame)
{
    int width = frame->width, height = frame->height;
    rv_fit_area(&width, &height, searched_pixels);
    g_autoptr(RvPicture) seen = rv_picture_over_grey(frame, 160);
    return rv_picture_to_image(seen, RV_WHOLE, width, height, RV_FILTER_LINEAR);
}

/* An image for each, and their places as details. */
static RvResult *learn_logos(const RvRun *run, GError **error)
{
    const RvKey key = rv_key_for_work("logos", run->source);
    RvResult *result = rv_run_recall_stored(run, key, &details_type);
    if (result)
        return result;
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    for (int i = 0; run->source->is_video && i < rv_count_film_samples(run->source); i++) {
        g_autoptr(RvPicture) frame = rv_film_sample(run, i);
        if (frame)
            g_ptr_array_add(frames, reduce(frame));
    }
    g_autoptr(GArray) logos = g_array_new(FALSE, FALSE, sizeof(RvPatch));
    rv_learn_logos((const RvImage *const *)frames->pdata, (int)frames->len, logos);
    result = rv_result_new((int)logos->len);
    RvOverlays *found = rv_result_add_details(result, &details_type);
    found->count = logos->len <= MOST_LOGOS ? (int)logos->len : 0;
    for (int i = 0; i < (int)logos->len; i++)
        result->images[i] = g_array_index(logos, RvPatch, i).image;
    for (int i = 0; i < found->count; i++)
        found->places[i] = g_array_index(logos, RvPatch, i).place;
    /* A logo's image is a piece of the picture. */
    return rv_run_remember(run, key, result, logos->len > 0 ? RV_KEEP_LONG : RV_KEEP_ON_DISK, error);
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) logos = learn_logos(run, error);
    g_autoptr(RvPicture) frame = logos ? rv_source_frame(run->source, run->frame, error) : NULL;
    if (!frame)
        return FALSE;
    g_autoptr(RvImage) colour = reduce(frame);
    g_autoptr(RvImage) mask = rv_image_new_like(colour, 1);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(RvRect));
    for (int i = 0; i < rv_overlays_of(logos)->count; i++)
        rv_find_logo(&(RvPatch){logos->images[i], rv_overlays_of(logos)->places[i]}, colour, mask, places);
    const RvImage green = rv_image_view(colour, 1);
    rv_find_writing(&green, mask, places);

    /* A picture that is full of writing is a picture of writing. */
    const gboolean has_some = places->len > 0 && places->len <= RV_MOST_OVERLAYS;
    run->result->images[0] = has_some ? rv_image_ref(mask) : rv_image_new(1, 1, 1);
    if (!has_some)
        return TRUE;
    Details *details = rv_result_add_details(run->result, &details_type);
    *details = (Details){.found.count = (int)places->len,
                         .lead = ((const Parameters *)run->parameters)->lead / RV_LEVELS};
    for (guint i = 0; i < places->len; i++)
        details->found.places[i] =
            rv_rect_region(g_array_index(places, RvRect, i), mask->width, mask->height);
    return TRUE;
}

const RvStageClass rv_overlays_class = {
    .id = "overlays",
    .title = N_("Overlays"),
    .summary = N_("Finds burned-in subtitles, titles and logos. The cues do not see them, and each is set on "
                  "one plane before what it covers."),
    .weakness = N_("Writing must be level and bright. A logo must stay through the whole film, while the "
                   "scene behind it changes."),
    .outputs =
        (const RvOutput[]){{"mask", N_("Subtitles, titles and logos"), RV_KIND_MASK, .is_stored = TRUE}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .details = &details_type,
    .plan = plan,
    .run = run,
};
