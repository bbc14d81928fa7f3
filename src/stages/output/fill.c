#include "rv-converter.h"
#include "rv-flows.h"
#include "rv-grade.h"
#include "rv-instances.h"
#include "rv-map-file.h"
#include "rv-matte.h"
#include "rv-output-details.h"
#include "rv-plan.h"
#include "rv-plate-borrow.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-still.h"

enum { GRADED, DEPTH, PICTURE, MATTES, UNCERTAINTY, SHOTS, COVER, OTHER_PICTURE, FLOWS };
enum { OVERVIEW_BLOCK = 4 };
/* In pixels: a map is seldom placed more exactly, however small the picture. */
enum { LEAST_BAND = 6, LEAST_SQUEEZED_BAND = 4 };

typedef struct {
    float least_step, stretch, softness, reach;
    int window;
    const char *clean;
} Parameters;

static const RvParameter parameters[] = {
    {"least-step", N_("Minimum step"),
     N_("A smaller step in depth gets no second layer. In a video, where nobody sees so little, it must be "
        "twice this, or nearly three times in views of half the width."),
     RV_FIELD(NUMBER, least_step), RV_RANGE(16, 4, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"stretch", N_("Maximum stretch"),
     N_("An outline whose steps are no greater than this, and unsure, is stretched over and not torn open. "
        "Fur before a busy background bears more."),
     RV_FIELD(NUMBER, stretch), RV_RANGE(0, 0, 255), .unit = RV_UNIT_LEVELS},
    {"softness", N_("Width of the matte"),
     N_("How far either side of a step a pixel may be a mix of the two, or belong to the other side."),
     RV_FIELD(NUMBER, softness), RV_RANGE(0.8, 0.2, 3), .unit = RV_UNIT_SIZE},
    {"reach", N_("Reach"),
     N_("The plate serves one eye's shift up to this much, and for a photo twice as much. Past that it is "
        "mirrored."),
     RV_FIELD(NUMBER, reach), RV_RANGE(3, 0, 10), .unit = N_("% of width")},
    {"window", N_("Other frames"),
     N_("Background is borrowed from up to this far before and after, within the shot."),
     RV_FIELD(COUNT, window), RV_RANGE(RV_FARTHEST_BORROWING, 0, RV_FARTHEST_BORROWING),
     .unit = N_("frames")},
    {"clean-plate", N_("Clean plate"),
     N_("A picture of the background alone, for a photo or a locked-off shot."), RV_FIELD(FILE, clean),
     .of_source = TRUE},
    {0},
};

static void archive_plate(RvArchive *archive, gpointer details)
{
    RvPlate *plate = details;
    rv_archive_bytes(archive, plate, offsetof(RvPlate, margin) + sizeof plate->margin);
    rv_archive_array(archive, &plate->cells, sizeof(RvPlateCell));
    rv_archive_array(archive, &plate->row_starts, sizeof(int));
    rv_archive_array(archive, &plate->ranges, sizeof(RvColourRange));
    rv_archive_picture(archive, &plate->clean);
    rv_archive_image(archive, &plate->eased);
}

static void clear_plate(gpointer plate)
{
    rv_plate_clear(plate);
}

static const RvDetailsType plate_type = {
    .size = sizeof(RvPlate), .archive = archive_plate, .clear = clear_plate};

const RvPlate *rv_plate_of(const RvResult *fill)
{
    return rv_result_details(fill, &plate_type);
}

static const RvImage *nearness_of(const RvRun *run)
{
    return run->images[run->images[GRADED] ? GRADED : DEPTH];
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const Parameters *p = planning->parameters;
    if (input == UNCERTAINTY)
        return p->stretch > 0 && !rv_source_has_motion(planning->source) &&
               !rv_source_has(planning->source, RV_TRAIT_SPHERE) &&
               !rv_depth_is_given(planning->settings, planning->source);
    return input < SHOTS || (p->window > 0 && !*p->clean);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    const char *clean = p->clean;
    for (int input = SHOTS; input < planning->stage->n_inputs; input++)
        planning->windows[input] = (RvFrameWindow){p->window, p->window};
    return !*clean || rv_key_add_revision(&planning->key, clean, error) || rv_blame(error, clean);
}

/* In the source's own samples. */
static RvResult *read_clean_plate(RvSource *source, const void *path, GError **error)
{
    g_autoptr(RvPicture) own = rv_photo_read(*(const char *const *)path, &(RvPhotoFacts){0}, error);
    if (!own || !rv_check_map_shape(&(RvImage){own->width, own->height}, source->extent.width,
                                    source->extent.height, 1, error)) {
        rv_blame(error, *(const char *const *)path);
        return NULL;
    }
    const RvSampleFormat *format = source->reader->format;
    g_autoptr(RvPicture) alike = NULL;
    if (format->transfer == RV_TRANSFER_LINEAR)
        alike = rv_picture_convert(own, &rv_linear_floats);
    else if (rv_sample_format_has_srgb_colours(format))
        alike = rv_picture_convert(own, &rv_srgb16);
    else
        alike = rv_picture_ref(own);
    RvResult *result = rv_result_new(1);
    result->pictures[0] = rv_picture_repack(alike, format);
    return result;
}

static gboolean use_clean_plate(const RvRun *run, RvPlateWork *work, const RvRect *place, GError **error)
{
    const char *path = ((const Parameters *)run->parameters)->clean;
    RvKey key = rv_key_for_work("clean plate", run->source);
    rv_key_add_revision(&key, path, NULL);
    g_autoptr(RvResult) read = rv_run_recall(run, key);
    if (!read &&
        !(read = rv_run_remember(run, key, read_clean_plate(run->source, &path, error), RV_KEEP_LONG, error)))
        return FALSE;
    g_autoptr(RvPicture) fitted =
        rv_picture_resize(read->pictures[0], run->pictures[PICTURE]->width, run->pictures[PICTURE]->height);
    g_autoptr(RvPicture) inside = rv_picture_between_bars(fitted, place);
    rv_plate_take_clean(work, inside);
    work->plate->clean = rv_picture_ref(read->pictures[0]);
    return TRUE;
}

/* A frame that cannot be had, such as one without a map, only lends nothing. */
static void add_glimpse(const RvRun *run, int frame, RvLenders *lenders)
{
    g_autoptr(RvResult) cover = rv_run_fetch(run, COVER, frame, NULL);
    g_autoptr(RvResult) colours = cover ? rv_run_fetch(run, OTHER_PICTURE, frame, NULL) : NULL;
    if (!colours || !rv_region_equal(cover->region, run->result->region))
        return;
    lenders->glimpses[lenders->count++] =
        (RvGlimpse){.picture = rv_picture_ref(colours->pictures[RV_GLIMPSE_PICTURE]),
                    .cover = rv_image_ref(cover->images[RV_GLIMPSE_COVER]),
                    .frames_later = frame - run->frame};
}

/* Nearest first, at a quarter, a half and all of the window on each side. */
static void add_glimpses(const RvRun *run, RvSpan shot, RvLenders *lenders)
{
    const int window = ((const Parameters *)run->parameters)->window;
    RvSpan reached = {run->frame, run->frame};
    for (int parts = 4; parts > 0; parts /= 2) {
        const int distance = MAX(window / parts, 1);
        const RvSpan next = {MAX(run->frame - distance, shot.first), MIN(run->frame + distance, shot.last)};
        if (next.first != reached.first)
            add_glimpse(run, next.first, lenders);
        if (next.last != reached.last)
            add_glimpse(run, next.last, lenders);
        reached = next;
    }
}

static gboolean add_flows(const RvRun *run, RvSpan shot, RvLenders *lenders, GError **error)
{
    RvRegion *region = &lenders->flow_region;
    for (int step = 0; step < run->frame - shot.first; step++)
        if (!(lenders->back[step] = rv_fetch_flow(run, FLOWS, run->frame - step, -1, region, error)))
            return FALSE;
    for (int step = 0; step < shot.last - run->frame; step++)
        if (!(lenders->ahead[step] = rv_fetch_flow(run, FLOWS, run->frame + step, 1, region, error)))
            return FALSE;
    return TRUE;
}

static gboolean borrow(const RvRun *run, RvPlateWork *work, GError **error)
{
    const int window = ((const Parameters *)run->parameters)->window;
    RvSpan shot = {run->frame - window, run->frame + window};
    g_auto(RvLenders) lenders = {.region = run->result->region};
    if (!rv_narrow_to_unmixed(run, SHOTS, run->frame, &shot, error) || !add_flows(run, shot, &lenders, error))
        return FALSE;
    add_glimpses(run, shot, &lenders);
    const RvAutoGrade *grade = rv_grade_of(run->inputs[GRADED]);
    for (int i = 0; i <= RV_COVER_STEPS; i++) {
        const float nearness = (float)i / RV_COVER_STEPS;
        lenders.to_cover[i] = grade ? rv_grade_curve_undo(&grade->curve, nearness) : nearness;
    }
    rv_plate_borrow(work, &lenders);
    return TRUE;
}

static RvImage *find_object_mattes(const RvRun *run, const RvRect *place)
{
    const GArray *instances = rv_instances_of(run->inputs[MATTES]);
    if (!instances)
        return NULL;
    g_autoptr(RvImage) all = rv_image_new_like(nearness_of(run), 1);
    for (guint i = 0; i < instances->len; i++)
        rv_matte_add(&g_array_index(instances, RvInstance, i).matte, run->pictures[PICTURE], all);
    return rv_map_between_bars(all, place);
}

static RvImage *make_overview(const RvPlateWork *work)
{
    RvImage *overview = rv_image_new((work->plate->width + OVERVIEW_BLOCK - 1) / OVERVIEW_BLOCK,
                                     (work->plate->height + OVERVIEW_BLOCK - 1) / OVERVIEW_BLOCK, 1);
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++)
        if (cell->kind != RV_CELL_BEYOND)
            rv_image_row(overview, 0, cell->y / OVERVIEW_BLOCK)[cell->x / OVERVIEW_BLOCK] +=
                1.0f / (OVERVIEW_BLOCK * OVERVIEW_BLOCK);
    return overview;
}

/* In a squeezed view the same step opens fewer pixels, and the warp stretches over one without a trace. */
static float measure_least_step(const RvRun *run)
{
    const float step = ((const Parameters *)run->parameters)->least_step / RV_LEVELS;
    return rv_source_has_motion(run->source) ? 2 * step * sqrtf(rv_max(rv_run_pixel_aspect(run), 1)) : step;
}

static gboolean make_plate(const RvRun *run, RvPlateWork *work, const RvRect *place, GError **error)
{
    const Parameters *p = run->parameters;
    const gboolean is_video = work->is_video, is_sphere = rv_source_has(run->source, RV_TRAIT_SPHERE);
    work->reach =
        p->reach / 100 * (float)work->nearness->width * (is_video ? 1.f : 2.f) / (is_sphere ? 4.f : 1.f);
    rv_plate_find_cells(work, is_sphere ? 0 : (int)(work->reach * RV_PLATE_SIDE_SHARE));
    if (work->uncertainty)
        rv_plate_ease(work);
    rv_plate_matte(work);
    if (*p->clean ? !use_clean_plate(run, work, place, error)
                  : rv_run_can_fetch(run, COVER) && !borrow(run, work, error))
        return FALSE;
    rv_plate_blend(work);
    rv_plate_add_texture(work);
    rv_plate_unmix(work);
    return TRUE;
}

/* A video's steps are not eased, which would take too long, so they bear less. */
static float measure_greatest_stretch(const RvRun *run)
{
    const float stretch = ((const Parameters *)run->parameters)->stretch / RV_LEVELS;
    if (rv_depth_is_given(run->step->plan->settings, run->source))
        return 0;
    return run->images[UNCERTAINTY] ? stretch : 0.8f * stretch;
}

/* Eyes lie side by side, so it is the band's width that counts. */
static float measure_band(const RvRun *run)
{
    const float length = rv_image_length(nearness_of(run), ((const Parameters *)run->parameters)->softness);
    const float squeeze = rv_run_pixel_aspect(run);
    return squeeze > 1 ? rv_max(length / sqrtf(squeeze), LEAST_SQUEEZED_BAND) : rv_max(length, LEAST_BAND);
}

static gboolean run(RvRun *run, GError **error)
{
    const RvImage *whole = nearness_of(run);
    const RvRect *place = rv_source_has(run->source, RV_TRAIT_SPHERE)
                              ? NULL
                              : rv_rendered_place(run->inputs[GRADED], run->inputs[DEPTH]);
    g_autoptr(RvImage) nearness = rv_map_between_bars(whole, place);
    g_autoptr(RvPicture) picture = rv_picture_between_bars(run->pictures[PICTURE], place);
    g_autoptr(RvImage) uncertainty =
        run->images[UNCERTAINTY] ? rv_map_between_bars(run->images[UNCERTAINTY], place) : NULL;
    g_autoptr(RvImage) mattes = find_object_mattes(run, place);
    RvPlateWork work = {.plate = rv_result_add_details(run->result, &plate_type),
                        .picture = picture,
                        .nearness = nearness,
                        .uncertainty = uncertainty,
                        .matte = mattes,
                        .least_step = measure_least_step(run),
                        .greatest_stretch = measure_greatest_stretch(run),
                        .band = measure_band(run),
                        .is_video = rv_source_has_motion(run->source)};
    run->result->region = place ? rv_rect_region(*place, whole->width, whole->height) : RV_WHOLE;
    const gboolean done = make_plate(run, &work, place, error);
    run->result->images[0] = make_overview(&work);
    rv_plate_work_clear(&work);
    return done;
}

const RvStageClass rv_fill_class = {
    .id = "fill",
    .title = N_("Fill"),
    .summary = N_("Takes each step in depth apart into two layers, and continues the far one behind the "
                  "near: from other "
                  "frames where they show it, and else with the texture around it."),
    .equation = "I = α F + (1 − α) B",
    .symbols =
        N_("I: a pixel's colour. F, B: those of the near and of the far layer. α: the near layer's share."),
    .weakness = N_("What no frame shows is invented. It has the right colour and grain, but no new thing "
                   "appears in it."),
    .inputs = (const RvInput[]){{"grade.nearness", .optional = TRUE},
                                {"depth.nearness", .is_fallback = TRUE},
                                {"source.picture"},
                                {"matting.mattes", .optional = TRUE},
                                {"depth.uncertainty"},
                                {"shots.marks", .optional = TRUE, .any_frame = TRUE},
                                {"glimpse.cover", .optional = TRUE, .any_frame = TRUE},
                                {"glimpse.picture", .optional = TRUE, .any_frame = TRUE},
                                RV_FLOW_INPUTS(TRUE),
                                {0}},
    .outputs = (const RvOutput[]){{"where", N_("Where there are two layers"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .choose_size = rv_choose_plate_size,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
