#include "rv-logos.h"
#include "rv-overlays.h"
#include "rv-plan.h"
#include "rv-stages.h"
#include "rv-title-card.h"
#include "rv-video-samples.h"
#include "rv-writing.h"

/* 960 by 540, at which a subtitle's strokes are still two pixels wide. */
static const double searched_pixels = 518400;

enum { MOST_LOGOS = 6, MOST_IN_A_PHOTO = 24 };

static const RvDetailsType found_type = {.size = sizeof(RvOverlays)};

const RvOverlays *rv_overlays_found_by(const RvResult *search)
{
    return rv_result_details(search, &found_type);
}

static RvImage *reduce(const RvPicture *frame)
{
    int width = frame->width, height = frame->height;
    rv_fit_area(&width, &height, searched_pixels);
    g_autoptr(RvPicture) seen = rv_picture_over_grey(frame, RV_BACKDROP_LEVEL);
    return rv_picture_to_image(seen, RV_WHOLE, width, height, RV_FILTER_LINEAR);
}

/* An image for each, and their places as details. */
static RvResult *learn_logos(const RvRun *run)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    for (int i = 0; run->source->is_video && i < rv_count_video_samples(run->source); i++) {
        g_autoptr(RvPicture) frame = rv_video_sample(run, i);
        if (frame)
            g_ptr_array_add(frames, reduce(frame));
    }
    g_autoptr(GArray) logos = g_array_new(FALSE, FALSE, sizeof(RvPatch));
    rv_learn_logos((const RvImage *const *)frames->pdata, (int)frames->len, logos);
    RvResult *result = rv_result_new((int)logos->len);
    RvOverlays *found = rv_result_add_details(result, &found_type);
    found->count = logos->len <= MOST_LOGOS ? (int)logos->len : 0;
    for (int i = 0; i < (int)logos->len; i++)
        result->images[i] = g_array_index(logos, RvPatch, i).image;
    for (int i = 0; i < found->count; i++)
        found->places[i] = g_array_index(logos, RvPatch, i).place;
    return result;
}

static RvResult *find_logos(const RvRun *run, GError **error)
{
    const RvRun at_start = rv_run_at(run, 0);
    const RvKey key = rv_key_for_work("logos", run->source);
    if (!rv_run_claim(run, key, error))
        return NULL;
    RvResult *result = rv_run_recall_stored(&at_start, key, &found_type, RV_KEEP_ON_DISK);
    if (!result) {
        RvResult *learnt = learn_logos(run);
        /* A logo's image is a piece of the picture. */
        const RvKeeping keeping = learnt->n_outputs > 0 ? RV_KEEP_LONG : RV_KEEP_ON_DISK;
        result = rv_run_remember(&at_start, key, learnt, keeping, error);
    }
    rv_run_release(run, key);
    return result;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) logos = find_logos(run, error);
    g_autoptr(RvPicture) frame = logos ? rv_source_stored_frame(run->source, run->frame, error) : NULL;
    if (!frame)
        return FALSE;
    const RvOverlays *known = rv_overlays_found_by(logos);
    g_autoptr(RvImage) colour = reduce(frame);
    g_autoptr(RvImage) mask = rv_image_new_like(colour, 1);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(RvRect));
    RvOverlays *found = rv_result_add_details(run->result, &found_type);
    found->is_card = rv_looks_like_title_card(colour);
    for (int i = 0; i < known->count; i++)
        rv_find_logo(&(RvPatch){logos->images[i], known->places[i]}, colour, mask, places);
    const RvImage green = rv_image_view(colour, 1);
    rv_find_writing(&green, mask, places);

    /* A picture that is full of writing is a picture of writing. */
    const guint most = run->source->is_video ? RV_MOST_OVERLAYS : MOST_IN_A_PHOTO;
    found->count = places->len <= most ? (int)places->len : 0;
    for (int i = 0; i < found->count; i++)
        found->places[i] = rv_rect_region(g_array_index(places, RvRect, i), mask->width, mask->height);
    run->result->images[0] = found->count > 0 ? rv_image_ref(mask) : rv_image_new(1, 1, 1);
    return TRUE;
}

const RvStageClass rv_overlay_search_class = {
    .id = "overlay-search",
    .title = N_("Search for overlays"),
    .summary =
        N_("Looks for writing and logos in one frame. In a video it runs on every sixth, and between those "
           "only where they differ."),
    .outputs =
        (const RvOutput[]){{"mask", N_("Subtitles, titles and logos"), RV_KIND_MASK, .is_stored = TRUE}, {0}},
    .details = &found_type,
    .plan = rv_plan_reading_frame,
    .run = run,
};
