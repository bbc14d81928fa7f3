#include "rv-film-bars.h"
#include "rv-filters.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-track.h"

enum { SHEET, MARKS };
enum { CONTEXT = 2, SHORT_GAP = 3, SHORT_GAP_PATIENCE = 3, CUT_PIXELS = 9000 };
enum { LONGEST_FLASH = 3, MARGIN = CONTEXT + LONGEST_FLASH + 1 };
enum { MOST_FRAMES = RV_LONGEST_INTERVAL + 2 * MARGIN + 1, TILE_WIDTH = 96, TILE_HEIGHT = 54 };

typedef struct {
    int interval;
    float failure, cut;
} Parameters;

static const RvParameter parameters[] = {
    {"interval", N_("Key frame interval"),
     N_("The cues run at least this often, and at both ends of every shot."), RV_FIELD(COUNT, interval),
     RV_RANGE(12, 1, RV_LONGEST_INTERVAL), .unit = N_("frames")},
    {"failure", N_("Tolerated failure"),
     N_("A frame becomes a key frame if the flow finds more than this of it in neither of its neighbours."),
     RV_FIELD(NUMBER, failure), RV_RANGE(1, 0, 100), .unit = N_("% of area"), .curved = TRUE},
    {"cut", N_("Cut threshold"),
     N_("A shot starts where the flow suddenly cannot explain this much of a frame."), RV_FIELD(NUMBER, cut),
     RV_RANGE(30, 5, 100), .unit = N_("% of area")},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_key_add_number(&planning->key, planning->source->key);
    rv_key_add_number(&planning->key, planning->frame / ((const Parameters *)planning->parameters)->interval);
    return planning->source->extent.frames > 1 ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no shots"));
}

/* The stretch and a few frames either side, counted from the first of those. */
typedef struct {
    const Parameters *p;
    int start, count;
    GPtrArray *frames;
    float brightness[MOST_FRAMES], contrast[MOST_FRAMES], change[MOST_FRAMES];
    gboolean flashes[MOST_FRAMES];
    RvRegion inside[MOST_FRAMES];
    RvStretch *stretch;
} Scan;

static float change_between(const RvImage *before, const RvImage *now)
{
    g_autoptr(RvImage) track = rv_track(now, before, CUT_PIXELS);
    return 1 - rv_mean(rv_image_plane(track, RV_TRACK_TRUST), rv_image_area(track));
}

/* A flash lights much of the picture. A bright thing that flies through it does not. */
static gboolean is_widely_lit(const RvImage *lit, const RvImage *before, float least_rise)
{
    g_autoptr(RvImage) unlit = rv_image_fit(before, lit);
    gsize count = 0;
    for (gsize i = 0; i < rv_image_area(lit); i++)
        count += lit->data[i] > unlit->data[i] + least_rise / 2;
    return count > rv_image_area(lit) * 3 / 10;
}

/* Whether the frames between these two are all brighter than both, which show the same in the same light. */
static gboolean encloses_flash(const Scan *scan, int before, int after)
{
    const float level = rv_max(scan->brightness[before], scan->brightness[after]), least_rise = 0.04f;
    if (level - rv_min(scan->brightness[before], scan->brightness[after]) > least_rise)
        return FALSE;
    for (int i = before + 1; i < after; i++)
        if (scan->brightness[i] < level + least_rise ||
            !is_widely_lit(scan->frames->pdata[i], scan->frames->pdata[before], least_rise))
            return FALSE;
    return rv_min(scan->contrast[before], scan->contrast[after]) >= RV_BLANK_CONTRAST &&
           change_between(scan->frames->pdata[before], scan->frames->pdata[after]) < scan->p->cut / 100;
}

static void find_flashes(Scan *scan)
{
    for (int before = 0; before < scan->count; before++)
        for (int after = before + 2; after <= MIN(before + LONGEST_FLASH + 1, scan->count - 1); after++)
            if (encloses_flash(scan, before, after))
                for (int i = before + 1; i < after; i++)
                    scan->flashes[i] = TRUE;
}

static gboolean touches_flash(const Scan *scan, int i)
{
    return scan->flashes[MAX(i - 1, 0)] || scan->flashes[i] || scan->flashes[MIN(i + 1, scan->count - 1)];
}

static void measure_changes(Scan *scan)
{
    const int first = scan->stretch->first - scan->start, last = scan->stretch->last - scan->start;
    for (int i = MAX(first - CONTEXT, 1); i <= MIN(last + CONTEXT, scan->count - 1); i++)
        if (rv_min(scan->contrast[i], scan->contrast[i - 1]) >= RV_BLANK_CONTRAST && !scan->flashes[i] &&
            !scan->flashes[i - 1])
            scan->change[i] = change_between(scan->frames->pdata[i - 1], scan->frames->pdata[i]);
}

/* Fast action fails the flow frame after frame, and a cut only once. A shot also starts out of a blank. */
static gboolean starts_shot(const Scan *scan, int i)
{
    if (scan->flashes[i] || scan->flashes[i - 1])
        return FALSE;
    if (scan->contrast[i] < RV_BLANK_CONTRAST || scan->contrast[i - 1] < RV_BLANK_CONTRAST)
        return scan->contrast[i] >= RV_BLANK_CONTRAST || scan->contrast[i - 1] > 8 * RV_BLANK_CONTRAST;
    if (rv_bars_differ(scan->inside[i - 1], scan->inside[i]))
        return TRUE;
    float around = 0;
    for (int other = MAX(i - CONTEXT, 1); other <= MIN(i + CONTEXT, scan->count - 1); other++)
        around = other == i ? around : rv_max(around, scan->change[other]);
    return scan->change[i] > scan->p->cut / 100 + 0.6f * around;
}

static gboolean fades(const Scan *scan, int i)
{
    if (scan->contrast[i] < RV_BLANK_CONTRAST || i == 0 || i + 1 == scan->count)
        return scan->contrast[i] < RV_BLANK_CONTRAST;
    const float before = scan->contrast[i - 1] / scan->contrast[i],
                after = scan->contrast[i + 1] / scan->contrast[i];
    return rv_min(before, after) < 0.975f && rv_max(before, after) > 1.025f;
}

static void mark(const Scan *scan, int frame, RvFrameMark what)
{
    if (frame >= scan->stretch->first)
        scan->stretch->marks[frame - scan->stretch->first] |= what;
}

/* The middle frame is the hardest to reach from either end, so it stands for them all. */
static void split_where_flow_fails(const Scan *scan, int first, int last)
{
    const int middle = (first + last) / 2;
    /* Filling every short gap would double the key frames of all fast action, so only the worst are. */
    const float tolerated = scan->p->failure / 100 * (last - first <= SHORT_GAP ? SHORT_GAP_PATIENCE : 1);
    if (tolerated >= 1 || middle == first || scan->flashes[middle - scan->start] ||
        scan->contrast[middle - scan->start] < RV_BLANK_CONTRAST)
        return;
    const RvImage *const *frames = (const RvImage *const *)scan->frames->pdata;
    g_autoptr(RvImage) back = rv_track(frames[middle - scan->start], frames[first - scan->start], INFINITY);
    g_autoptr(RvImage) ahead = rv_track(frames[middle - scan->start], frames[last - scan->start], INFINITY);
    gsize lost = 0;
    for (gsize i = 0; i < rv_image_area(back); i++)
        lost +=
            rv_max(rv_image_plane(back, RV_TRACK_TRUST)[i], rv_image_plane(ahead, RV_TRACK_TRUST)[i]) < 0.15f;
    if ((float)lost <= tolerated * (float)rv_image_area(back))
        return;
    mark(scan, middle, RV_FRAME_KEY);
    split_where_flow_fails(scan, first, middle);
    split_where_flow_fails(scan, middle, last);
}

static void mark_frames(const Scan *scan)
{
    const int first = scan->stretch->first, last = scan->stretch->last;
    mark(scan, first, RV_FRAME_KEY);
    mark(scan, last, RV_FRAME_KEY);
    for (int frame = first; frame <= last; frame++) {
        if (frame == 0 || starts_shot(scan, frame - scan->start)) {
            mark(scan, frame - 1, RV_FRAME_KEY);
            mark(scan, frame, RV_FRAME_KEY | RV_FRAME_STARTS_SHOT);
        }
        if (scan->flashes[frame - scan->start])
            scan->stretch->marks[frame - first] = RV_FRAME_FLASHES;
        else if (touches_flash(scan, frame - scan->start))
            mark(scan, frame, RV_FRAME_KEY);
        else if (fades(scan, frame - scan->start))
            mark(scan, frame, RV_FRAME_FADES);
    }
    for (int from = first, to = first + 1; to <= last; to++) {
        if (rv_stretch_has(scan->stretch, to, RV_FRAME_KEY)) {
            split_where_flow_fails(scan, from, to);
            from = to;
        }
    }
}

/* Frames between key frames are dimmed, and a shot's first has a white edge. */
static RvImage *make_sheet(const Scan *scan)
{
    const RvStretch *stretch = scan->stretch;
    const int count = stretch->last - stretch->first + 1, columns = (int)ceil(sqrt(count));
    RvImage *sheet = rv_image_new(columns * TILE_WIDTH, (count + columns - 1) / columns * TILE_HEIGHT, 1);
    for (int i = 0; i < count; i++) {
        g_autoptr(RvImage) tile = rv_image_resize(scan->frames->pdata[stretch->first - scan->start + i],
                                                  TILE_WIDTH - 2, TILE_HEIGHT - 2, RV_FILTER_LINEAR);
        rv_image_rescale(tile, stretch->marks[i] & RV_FRAME_KEY ? 1 : 0.35f, 0);
        for (int y = 0; y < tile->height; y++) {
            float *row = rv_image_row(sheet, 0, i / columns * TILE_HEIGHT + y) + i % columns * TILE_WIDTH;
            memcpy(row, rv_image_row(tile, 0, y), tile->width * sizeof *row);
            if (stretch->marks[i] & RV_FRAME_STARTS_SHOT)
                row[0] = row[1] = row[2] = 1;
        }
    }
    return sheet;
}

/* Between the bars, which @inside receives. */
static RvImage *small_luminance(const RvRun *run, int frame, RvRegion *inside, GError **error)
{
    g_autoptr(RvPicture) small_frame = rv_source_small_frame(run->source, frame, error);
    *inside = RV_WHOLE;
    if (!small_frame || (run->inputs[0] && !rv_find_frame_bars(run->source, rv_bar_rules_of(run->inputs[0]),
                                                               frame, small_frame, inside, error)))
        return NULL;
    const RvRect size = rv_region_pixels(*inside, small_frame->width, small_frame->height);
    g_autoptr(RvImage) colour =
        rv_picture_to_image(small_frame, *inside, size.width, size.height, RV_FILTER_LINEAR);
    return rv_luminance(colour);
}

static const RvDetailsType stretch_type = {.size = sizeof(RvStretch)};

const RvStretch *rv_stretch_of(const RvResult *shots)
{
    return rv_result_details(shots, &stretch_type);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const int end = run->source->extent.frames - 1, first = run->frame / p->interval * p->interval,
              last = MIN(first + p->interval, end);
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    Scan scan = {.p = p, .start = MAX(first - MARGIN, 0), .frames = frames};
    scan.count = MIN(last + MARGIN, end) - scan.start + 1;
    for (int i = 0; i < scan.count; i++) {
        RvImage *luminance = small_luminance(run, scan.start + i, &scan.inside[i], error);
        if (!luminance)
            return FALSE;
        g_ptr_array_add(frames, luminance);
        scan.contrast[i] = rv_contrast(luminance);
        scan.brightness[i] = rv_mean(luminance->data, rv_image_area(luminance));
    }
    scan.stretch = rv_result_add_details(run->result, &stretch_type);
    scan.stretch->first = first;
    scan.stretch->last = last;
    find_flashes(&scan);
    measure_changes(&scan);
    mark_frames(&scan);
    run->result->images[SHEET] = make_sheet(&scan);
    RvImage *marks = run->result->images[MARKS] = rv_image_new(last - first + 1, 1, 1);
    for (int frame = first; frame <= last; frame++)
        marks->data[frame - first] = (float)rv_stretch_has(scan.stretch, frame, RV_FRAME_KEY);
    run->result->region = RV_WHOLE;
    return TRUE;
}

const RvStageClass rv_shots_class = {
    .id = "shots",
    .title = N_("Shots"),
    .summary =
        N_("Finds a video's cuts, fades and flashes, and chooses the key frames on which the cues run. They "
           "are the bright ones here."),
    .weakness = N_("A slow dissolve is not a cut. It only gets more key frames."),
    .inputs = (const RvInput[]){{"bars.inside", .at_start = TRUE, .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"frames", N_("Frames around this one"), RV_KIND_MASK, .own_shape = TRUE},
                                  {"marks", N_("Key frames around this one"), RV_KIND_MASK, .own_shape = TRUE,
                                   .is_stored = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .details = &stretch_type,
    .plan = plan,
    .run = run,
};
