#include "rv-sighting.h"

#include "rv-filters.h"
#include "rv-footage.h"
#include "rv-models.h"
#include "rv-plan.h"
#include "rv-silhouette.h"

/* In the network's pixels. To follow an object it is shown only that object's surroundings, which takes far
 * fewer. */
enum { PHOTO_SIDE = 1024, VIEW_SIDE = 448, CELL = 32, MOST_TRIES = 3, LARGEST_SPECK = 10 };
static const float video_pixels = 864 * 576;

static void archive_sighting(RvArchive *archive, gpointer details)
{
    rv_archive_bytes(archive, details, offsetof(RvSighting, mask));
    rv_packed_mask_archive(archive, &((RvSighting *)details)->mask);
}

static void clear_sighting(gpointer details)
{
    rv_packed_mask_clear(&((RvSighting *)details)->mask);
}

const RvDetailsType rv_sighting_type = {
    .size = sizeof(RvSighting), .archive = archive_sighting, .clear = clear_sighting};

gboolean rv_plan_using_sam(RvPlanning *planning, GError **error)
{
    g_autoptr(GError) fault = NULL;
    rv_plan_reading_frame(planning, NULL);
    return rv_model_check_usable(&rv_models[RV_SAM], &fault) ||
           rv_fail(error, RV_ERROR_FAILED, "%s", fault->message);
}

/* The network has learnt on pictures squeezed to a square. A video's are squeezed only part of the way, which
 * keeps more of them for the same work. */
static RvExtent choose_size(const RvSource *source)
{
    if (!source->is_video)
        return (RvExtent){PHOTO_SIDE, PHOTO_SIDE};
    const float aspect =
        rv_clamp(powf((float)source->extent.width / (float)source->extent.height, 0.7f), 0.5f, 2);
    return (RvExtent){CELL * rv_round(sqrtf(video_pixels * aspect) / CELL),
                      CELL * rv_round(sqrtf(video_pixels / aspect) / CELL)};
}

static RvResult *encode(const RvPicture *picture, RvRegion part, RvExtent size, GError **error)
{
    g_autoptr(RvPicture) seen = rv_picture_over_grey(picture, 160);
    g_autoptr(RvImage) colour = rv_picture_to_image(seen, part, size.width, size.height, RV_FILTER_CUBIC);
    g_autoptr(RvResult) maps = rv_result_new(RV_SAM_MAPS);
    return rv_sam_encode(colour, size.width, size.height, maps->images, error) ? g_steal_pointer(&maps)
                                                                               : NULL;
}

static RvResult *encode_whole(RvSource *source, const void *frame, GError **error)
{
    g_autoptr(RvPicture) picture = rv_source_small_frame(
        source, *(const int *)frame, source->is_video ? RV_FOOTAGE_PIXELS : INFINITY, error);
    GThread *loader = source->is_video ? rv_sam_preload_memory() : NULL;
    RvResult *maps = picture ? encode(picture, RV_WHOLE, choose_size(source), error) : NULL;
    g_clear_pointer(&loader, g_thread_join);
    return maps;
}

RvResult *rv_encode_frame(const RvRun *run, int frame, GError **error)
{
    static const RvSharedWork encoding = {
        .id = "encoded frame", .arguments_size = sizeof frame, .keeping = RV_KEEP_LONG, .make = encode_whole};
    return rv_run_share(run, &encoding, &frame, error);
}

static RvResult *encode_view(const RvPicture *picture, RvRect view, const RvImage *mask, GError **error)
{
    return encode(picture, rv_rect_region(view, mask->width, mask->height), (RvExtent){VIEW_SIDE, VIEW_SIDE},
                  error);
}

static void widen(int *start, int *length, int least, int room)
{
    const int wider = MIN(MAX(*length, least), room);
    *start = CLAMP(*start - (wider - *length) / 2, 0, room - wider);
    *length = wider;
}

/* The object with room to move in, and not far from square. The whole picture if it is not there. */
static RvRect view_around(const RvImage *mask)
{
    const RvRect box = rv_silhouette_bounds(mask, 0, 0);
    if (box.width == 0)
        return (RvRect){0, 0, mask->width, mask->height};
    const int margin = (int)(rv_image_length(mask, 4) + 0.1f * (float)MAX(box.width, box.height)) + 1;
    RvRect view = rv_silhouette_bounds(mask, 0, margin);
    const int least = MAX(MAX(view.width, view.height) * 2 / 3, (int)rv_image_length(mask, 25));
    widen(&view.x, &view.width, least, mask->width);
    widen(&view.y, &view.height, least, mask->height);
    return view;
}

/* How well the mask's own box matches the one that the user has drawn, from 0 to 1. */
static float fit_to_box(const RvImage *logits, const RvSamPoint corners[2])
{
    const RvRegion own = rv_rect_region(rv_silhouette_bounds(logits, 0, 0), logits->width, logits->height);
    const float across = rv_min(own.right, corners[1].x) - rv_max(own.left, corners[0].x);
    const float down = rv_min(own.bottom, corners[1].y) - rv_max(own.top, corners[0].y);
    const float shared = rv_max(across, 0) * rv_max(down, 0);
    return shared / ((own.right - own.left) * (own.bottom - own.top) +
                     (corners[1].x - corners[0].x) * (corners[1].y - corners[0].y) - shared + 1e-9f);
}

static float share_of_clicks_obeyed(const RvImage *logits, const RvSamPrompt *prompt)
{
    int obeyed = 0;
    for (const RvSamPoint *point = prompt->points; point < prompt->points + prompt->n_points; point++) {
        const float logit = rv_image_sample(logits, 0, point->x * (float)logits->width - 0.5f,
                                            point->y * (float)logits->height - 0.5f);
        obeyed += point->label > RV_SAM_INSIDE || (logit > 0) == (point->label == RV_SAM_INSIDE);
    }
    return (float)obeyed / (float)MAX(prompt->n_points, 1);
}

/* The network is often surest of a part, such as a scooter without its rider. So all else that is known has a
 * say: the clicks, the box, how crisp a mask is, that one click means a whole thing, and the mask @expected,
 * which may be NULL. */
static int choose_mask(const RvSamAnswer *answer, const RvSamPrompt *prompt, const RvImage *expected)
{
    const gboolean is_clear = prompt->n_points > 1 || prompt->hint;
    g_autoptr(RvImage) likely = expected ? rv_image_resize_like(expected, answer->logits) : NULL;
    float areas[RV_SAM_MASKS], largest = 1;
    for (int i = 0; i < RV_SAM_MASKS; i++) {
        const RvImage logits = rv_image_view(answer->logits, i);
        largest = rv_max(largest, areas[i] = (float)rv_silhouette_area(&logits, 0));
    }
    float best = -INFINITY;
    int chosen = 0;
    for (int i = is_clear ? 0 : 1; i < RV_SAM_MASKS; i++) {
        const RvImage logits = rv_image_view(answer->logits, i);
        float merit = answer->scores[i] + (i == 0 ? 0.05f : 0) + 2 * share_of_clicks_obeyed(&logits, prompt);
        if (prompt->n_points > 1 && prompt->points[0].label == RV_SAM_TOP_LEFT)
            merit += 2 * fit_to_box(&logits, prompt->points);
        if (prompt->n_points > 0)
            merit += (float)rv_silhouette_area(&logits, 1) / (float)(rv_silhouette_area(&logits, -1) + 1);
        if (prompt->n_points == 1 && !likely)
            merit += 0.8f * areas[i] / largest;
        if (likely)
            merit += rv_silhouette_overlap(&logits, likely, 0);
        chosen = merit > best ? i : chosen;
        best = rv_max(best, merit);
    }
    return chosen;
}

/* Where the network wavers, its last layers leave a chequered pattern, and specks. */
static void calm(RvImage *logits)
{
    g_autoptr(RvImage) smooth = rv_gaussian(logits, 1.5f);
    g_autoptr(RvImage) sizes = rv_image_new_like(logits, 1);
    for (gsize i = 0; i < rv_image_area(logits); i++)
        sizes->data[i] = fabsf(logits->data[i]);
    g_autoptr(RvImage) sureness = rv_gaussian(sizes, 2);
    for (gsize i = 0; i < rv_image_area(logits); i++)
        logits->data[i] = rv_mix(smooth->data[i], logits->data[i], rv_smoothstep(1, 2.5f, sureness->data[i]));
    rv_silhouette_tidy(logits, LARGEST_SPECK, RV_SURE_LOGIT / 2);
}

static RvResult *decode(const RvRun *run, int frame, const RvResult *maps, const RvSamPrompt *prompt,
                        const RvRect *view, const RvImage *expected, GError **error)
{
    RvSamAnswer answer;
    if (!rv_sam_decode(maps->images, prompt, &answer, error))
        return NULL;
    g_autoptr(RvImage) masks = answer.logits;
    const int chosen = choose_mask(&answer, prompt, expected);
    RvImage quarter = rv_image_view(masks, chosen);
    calm(&quarter);
    g_autoptr(RvImage) logits = rv_mask_new(run->source);
    const RvRect place = view ? *view : (RvRect){0, 0, logits->width, logits->height};
    const gboolean is_prompted = prompt->n_points > 0, is_there = is_prompted || answer.presence > 0;
    g_autoptr(RvImage) part = rv_image_resize(&quarter, place.width, place.height, RV_FILTER_CUBIC);
    if (is_there)
        for (int y = 0; y < place.height; y++)
            memcpy(rv_image_row(logits, 0, place.y + y) + place.x, rv_image_row(part, 0, y),
                   place.width * sizeof(float));
    RvResult *result = rv_result_new(0);
    RvSighting *sighting = rv_result_add_details(result, &rv_sighting_type);
    const float uncertainty_of_presence = 2 / (1 + expf(fabsf(answer.presence)));
    *sighting = (RvSighting){
        .frame = frame,
        .is_prompted = is_prompted,
        .uncertainty =
            is_prompted ? 0 : rv_max(is_there ? 1 - answer.scores[chosen] : 0, uncertainty_of_presence),
        .view = view ? *view : view_around(logits),
        .mask = rv_mask_pack(logits)};
    memcpy(sighting->pointer, answer.pointers[chosen], sizeof sighting->pointer);
    return result;
}

static GArray *list_points(const RvPrompt *prompts, int count)
{
    static const RvSamLabel labels[RV_N_PROMPT_KINDS] = {RV_SAM_TOP_LEFT, RV_SAM_INSIDE, RV_SAM_OUTSIDE};
    GArray *points = g_array_new(FALSE, FALSE, sizeof(RvSamPoint));
    for (const RvPrompt *prompt = prompts; prompt < prompts + count; prompt++) {
        g_array_append_vals(points, &(RvSamPoint){prompt->point.x, prompt->point.y, labels[prompt->kind]}, 1);
        if (prompt->kind == RV_PROMPT_BOX)
            g_array_append_vals(points,
                                &(RvSamPoint){prompt->corner.x, prompt->corner.y, RV_SAM_BOTTOM_RIGHT}, 1);
    }
    return points;
}

static void keep_rest(RvSighting *sighting, const RvImage *before, gboolean adds, const RvSource *source)
{
    g_autoptr(RvImage) logits = rv_mask_unpack(&sighting->mask, source);
    for (gsize i = 0; i < rv_image_area(logits); i++)
        logits->data[i] = (adds ? rv_max : rv_min)(logits->data[i], before->data[i]);
    rv_packed_mask_clear(&sighting->mask);
    sighting->mask = rv_mask_pack(logits);
    sighting->view = view_around(logits);
}

RvResult *rv_sight_by_prompts(const RvRun *run, const RvPrompt *prompts, int count, const RvImage *before,
                              GError **error)
{
    g_autoptr(GArray) points = list_points(prompts, count);
    g_autoptr(RvResult) maps = rv_encode_frame(run, prompts->frame, error);
    const RvImage *hint = before && rv_silhouette_area(before, 0) > 0 ? before : NULL;
    const RvSamPrompt prompt = {
        .points = (gconstpointer)points->data, .n_points = (int)points->len, .hint = hint};
    RvResult *result = maps ? decode(run, prompts->frame, maps, &prompt, NULL, hint, error) : NULL;
    if (result && before)
        keep_rest(result->details, before, prompts[count - 1].kind == RV_PROMPT_ADD, run->source);
    return result;
}

static RvResult *memorise(const RvRun *run, const RvSighting *sighting, const RvResult *known_maps,
                          GError **error)
{
    g_autoptr(RvImage) logits = rv_mask_unpack(&sighting->mask, run->source);
    g_autoptr(RvPicture) picture =
        known_maps ? NULL : rv_source_small_frame(run->source, sighting->frame, RV_FOOTAGE_PIXELS, error);
    g_autoptr(RvResult) maps = NULL;
    if (known_maps)
        maps = rv_result_ref(known_maps);
    else if (picture)
        maps = encode_view(picture, sighting->view, logits, error);
    else
        maps = NULL;
    g_autoptr(RvImage) seen = rv_image_cut(logits, sighting->view);
    g_autoptr(RvResult) memory = rv_result_new(1);
    if (maps)
        memory->images[0] = rv_sam_memorise(maps->images[RV_SAM_FEATURES], seen, sighting->is_prompted,
                                            sighting->mask.box.width > 0, error);
    return memory->images[0] ? g_steal_pointer(&memory) : NULL;
}

/* A memory is many times the size of its sighting, so it is only cached, and made again if need be. */
static RvResult *find_memory(const RvRun *run, const RvSighting *sighting, const RvResult *known_maps,
                             GError **error)
{
    RvKey key = rv_key_for_work("memory", run->source);
    rv_key_add(&key, sighting, offsetof(RvSighting, mask));
    rv_key_add(&key, sighting->mask.bytes->data, sighting->mask.bytes->len);
    RvResult *known = rv_run_recall(run, key);
    return known ? known
                 : rv_run_remember(run, key, memorise(run, sighting, known_maps, error), RV_KEEP_LONG, error);
}

static RvImage *remind(const RvRun *run, const RvResult *maps, const RvResult *const *earlier, GError **error)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)rv_result_unref);
    RvSamMemory memories[RV_MOST_MEMORIES];
    for (; *earlier; earlier++) {
        const RvSighting *sighting = rv_sighting_of(*earlier);
        RvResult *memory = find_memory(run, sighting, NULL, error);
        if (!memory)
            return NULL;
        memories[held->len] =
            (RvSamMemory){memory->images[0], sighting->pointer, sighting->is_prompted ? 0 : 1};
        g_ptr_array_add(held, memory);
    }
    return rv_sam_remind(maps->images[RV_SAM_FEATURES], memories, (int)held->len, error);
}

/* Whether the object lies clear of the view's edges, but for those of the picture, and fills enough of it. */
static gboolean suits_view(const RvImage *mask, RvRect view)
{
    const RvRect box = rv_silhouette_bounds(mask, 0, 1), wanted = view_around(mask);
    if (box.width == 0)
        return view.width == mask->width && view.height == mask->height;
    return box.x >= view.x && box.y >= view.y && box.x + box.width <= view.x + view.width &&
           box.y + box.height <= view.y + view.height &&
           3 * wanted.width * wanted.height > view.width * view.height;
}

RvResult *rv_sight_by_memory(const RvRun *run, int frame, const RvPicture *picture, const RvImage *expected,
                             const RvResult *const *earlier, GError **error)
{
    g_autoptr(RvImage) mask = rv_image_ref(expected);
    for (int tries = 1;; tries++) {
        const RvRect view = view_around(mask);
        g_autoptr(RvResult) maps = encode_view(picture, view, mask, error);
        g_autoptr(RvImage) reminded = maps ? remind(run, maps, earlier, error) : NULL;
        g_autoptr(RvImage) likely = rv_image_cut(expected, view);
        g_autoptr(RvResult) sighting =
            reminded ? decode(run, frame, maps, &(RvSamPrompt){.reminded = reminded}, &view, likely, error)
                     : NULL;
        if (!sighting)
            return NULL;
        rv_image_replace(&mask, rv_mask_unpack(&rv_sighting_of(sighting)->mask, run->source));
        if (tries < MOST_TRIES && !suits_view(mask, view))
            continue;
        /* Now, while the maps are at hand. */
        g_autoptr(RvResult) memory = find_memory(run, rv_sighting_of(sighting), maps, error);
        return memory ? g_steal_pointer(&sighting) : NULL;
    }
}
