#include "rv-sighting.h"

#include "rv-models.h"
#include "rv-plan.h"

enum { PHOTO_SIDE = 1024, CELL = 32 };
static const float film_pixels = 672 * 448;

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

/* The network has learnt on pictures squeezed to a square. A film's are squeezed only part of the way, which
 * keeps more of them for the same work. */
static RvExtent choose_size(const RvSource *source)
{
    if (!source->is_video)
        return (RvExtent){PHOTO_SIDE, PHOTO_SIDE};
    const float aspect =
        rv_clamp(powf((float)source->extent.width / (float)source->extent.height, 0.7f), 0.5f, 2);
    return (RvExtent){CELL * rv_round(sqrtf(film_pixels * aspect) / CELL),
                      CELL * rv_round(sqrtf(film_pixels / aspect) / CELL)};
}

static RvResult *encode(RvSource *source, int frame, const RvPicture *known, GError **error)
{
    g_autoptr(RvPicture) picture = known              ? rv_picture_ref(known)
                                   : source->is_video ? rv_source_medium_frame(source, frame, error)
                                                      : rv_source_frame(source, frame, error);
    if (!picture)
        return NULL;
    const RvExtent size = choose_size(source);
    g_autoptr(RvPicture) seen = rv_picture_over_grey(picture, 160);
    g_autoptr(RvImage) colour = rv_picture_to_image(seen, RV_WHOLE, size.width, size.height, RV_FILTER_CUBIC);
    g_autoptr(RvResult) maps = rv_result_new(RV_SAM_MAPS);
    return rv_sam_encode(colour, size.width, size.height, maps->images, error) ? g_steal_pointer(&maps)
                                                                               : NULL;
}

RvResult *rv_encode_frame(const RvRun *run, int frame, const RvPicture *picture, GError **error)
{
    RvKey key = rv_key_for_work("encoded frame", run->source);
    rv_key_add_number(&key, frame);
    RvResult *known = rv_run_recall(run, key);
    /* One that is asked for by itself is being clicked on, and the clicks' own results must not push it out.
     */
    return known ? known
                 : rv_run_remember(run, key, encode(run->source, frame, picture, error),
                                   picture ? RV_KEEP_BRIEFLY : RV_KEEP_LONG, error);
}

static RvResult *decode(const RvRun *run, int frame, const RvResult *maps, const RvSamPrompt *prompt,
                        GError **error)
{
    RvSamMask answer;
    if (!rv_sam_decode(maps->images, prompt, &answer, error))
        return NULL;
    g_autoptr(RvImage) quarter = answer.logits;
    g_autoptr(RvImage) logits = rv_mask_new(run->source);
    const gboolean is_prompted = prompt->n_points > 0, is_there = is_prompted || answer.presence > 0;
    if (is_there)
        rv_image_replace(&logits, rv_image_resize(quarter, logits->width, logits->height, RV_FILTER_CUBIC));
    RvResult *result = rv_result_new(0);
    RvSighting *sighting = rv_result_add_details(result, &rv_sighting_type);
    const float doubt_of_presence = 2 / (1 + expf(fabsf(answer.presence)));
    *sighting =
        (RvSighting){.frame = frame,
                     .is_prompted = is_prompted,
                     .doubt = is_prompted ? 0 : rv_max(is_there ? 1 - answer.score : 0, doubt_of_presence),
                     .mask = rv_mask_pack(logits)};
    memcpy(sighting->pointer, answer.pointer, sizeof answer.pointer);
    return result;
}

/* Of several boxes on the frame, the last counts. */
static GArray *list_points(const GArray *prompts, int frame)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(RvSamPoint));
    const RvPrompt *box = NULL;
    for (guint i = 0; i < prompts->len; i++) {
        const RvPrompt *prompt = &g_array_index(prompts, RvPrompt, i);
        const RvSamPoint point = {prompt->point.x, prompt->point.y,
                                  prompt->kind == RV_PROMPT_ADD ? RV_SAM_INSIDE : RV_SAM_OUTSIDE};
        if (prompt->frame == frame && prompt->kind == RV_PROMPT_BOX)
            box = prompt;
        else if (prompt->frame == frame)
            g_array_append_val(points, point);
    }
    if (box) {
        const RvSamPoint corners[] = {{box->point.x, box->point.y, RV_SAM_TOP_LEFT},
                                      {box->corner.x, box->corner.y, RV_SAM_BOTTOM_RIGHT}};
        g_array_prepend_vals(points, corners, G_N_ELEMENTS(corners));
    }
    return points;
}

RvResult *rv_sight_by_prompts(const RvRun *run, int frame, const GArray *prompts, const RvImage *hint,
                              GError **error)
{
    g_autoptr(GArray) points = list_points(prompts, frame);
    g_autoptr(RvResult) maps = rv_encode_frame(run, frame, NULL, error);
    const RvSamPrompt prompt = {
        .points = (gconstpointer)points->data, .n_points = (int)points->len, .hint = hint};
    return maps ? decode(run, frame, maps, &prompt, error) : NULL;
}

static RvResult *memorise(const RvRun *run, const RvSighting *sighting, const RvResult *known_maps,
                          GError **error)
{
    g_autoptr(RvResult) maps =
        known_maps ? rv_result_ref(known_maps) : rv_encode_frame(run, sighting->frame, NULL, error);
    g_autoptr(RvImage) logits = rv_mask_unpack(&sighting->mask, run->source);
    g_autoptr(RvResult) memory = rv_result_new(1);
    if (maps)
        memory->images[0] = rv_sam_memorise(maps->images[RV_SAM_FEATURES], logits, sighting->is_prompted,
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

RvResult *rv_sight_by_memory(const RvRun *run, int frame, const RvPicture *picture,
                             const RvResult *const *earlier, GError **error)
{
    g_autoptr(RvResult) maps = rv_encode_frame(run, frame, picture, error);
    g_autoptr(RvImage) reminded = maps ? remind(run, maps, earlier, error) : NULL;
    g_autoptr(RvResult) sighting =
        reminded ? decode(run, frame, maps, &(RvSamPrompt){.reminded = reminded}, error) : NULL;
    /* Now, while the frame's maps are at hand. */
    g_autoptr(RvResult) memory = sighting ? find_memory(run, rv_sighting_of(sighting), maps, error) : NULL;
    return memory ? g_steal_pointer(&sighting) : NULL;
}
