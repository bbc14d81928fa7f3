#include "rv-cut-list.h"
#include "rv-dissolves.h"
#include "rv-filters.h"
#include "rv-flows.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-video-bars.h"

/* A dissolve may reach past the window, so the same inputs follow without one. */
enum { LUMA, FLOWS, FAR_LUMA = FLOWS + 2, ENERGY = FAR_LUMA + 3 };
enum { SHEET, MARKS };
enum { CONTEXT = 2, SHORT_GAP = 3 };
/* The least pixels on which cuts are judged, and key frames chosen. */
enum { CUT_PIXELS = 4000, KEY_PIXELS = 16000 };
enum { LAYOUT_PIXELS = 300 };
enum { LONGEST_FLASH = 3, MARGIN = CONTEXT + LONGEST_FLASH + 1 };
enum { MOST_FRAMES = RV_LONGEST_INTERVAL + 2 * MARGIN + 1, TILE_WIDTH = 96, TILE_HEIGHT = 54 };

/* By this factor more may be lost in a short gap. */
static const float short_gap_patience = 1.5f;
/* A change is sudden if it tops its neighbours by the threshold less this. So at the lowest thresholds, a
 * like layout no longer rules a cut out. */
static const float sudden_slack = 0.09f;

typedef struct {
    int interval;
    float failure, cut;
    const char *cuts;
} Parameters;

static const RvParameter parameters[] = {
    {"interval", N_("Key frame interval"),
     N_("The cues run at least this often, and at both ends of every shot."), RV_FIELD(COUNT, interval),
     RV_RANGE(12, 1, RV_LONGEST_INTERVAL), .unit = N_("frames")},
    {"failure", N_("Tolerated flow failure"),
     N_("A frame becomes a key frame if the flow finds more than this of it in neither of its neighbours."),
     RV_FIELD(NUMBER, failure), RV_RANGE(1, 0, 100), .unit = N_("% of area"), .curved = TRUE},
    {"cut", N_("Cut threshold"),
     N_("A shot starts where the flow suddenly cannot explain this much of a frame."), RV_FIELD(NUMBER, cut),
     RV_RANGE(30, 5, 100), .unit = N_("% of area")},
    {"cuts", N_("Cuts"),
     N_("Your corrections: “120” starts a shot at that frame, and “not 87” removes a cut or a dissolve. "
        "Semicolons separate them."),
     RV_FIELD(TEXT, cuts), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = rv_cut_list_check},
    {0},
};

static int count_frames(const void *values)
{
    return ((const Parameters *)values)->interval;
}

int rv_key_frame_interval(const RvStep *shots)
{
    return shots->last_frame - shots->frame + 1;
}

int rv_longest_gap(const RvStep *shots)
{
    return MAX(rv_key_frame_interval(shots), LONGEST_FLASH + 1);
}

static gboolean needs_input(const RvPlanning *planning, int input G_GNUC_UNUSED)
{
    return rv_source_has_motion(planning->source);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const int interval = count_frames(planning->parameters);
    for (int input = 0; input < FAR_LUMA; input++)
        planning->windows[input] = (RvFrameWindow){MARGIN, interval + MARGIN};
    planning->windows[ENERGY] = (RvFrameWindow){RV_ENERGY_REACH, interval + RV_ENERGY_REACH};
    return rv_source_has_motion(planning->source) ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no shots"));
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle G_GNUC_UNUSED,
                           GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(GArray) edits = rv_cut_list_parse(p->cuts, NULL);
    for (guint i = 0; i < edits->len; i++) {
        const RvCutEdit *edit = &g_array_index(edits, RvCutEdit, i);
        if (ABS(edit->frame - run->frame) <= p->interval + RV_LONGEST_DISSOLVE)
            rv_key_add(key, edit, sizeof *edit);
    }
    rv_key_add_number(key, run->step->inputs[LUMA]->key);
    return TRUE;
}

/* The stretch and a few frames either side, counted from the first of those. */
typedef struct {
    const RvRun *run;
    const Parameters *p;
    int start, count;
    GPtrArray *lumas;
    const RvImage *frames[MOST_FRAMES];
    float brightness[MOST_FRAMES], contrast[MOST_FRAMES], change[MOST_FRAMES];
    gboolean flashes[MOST_FRAMES];
    RvRegion inside[MOST_FRAMES];
    const GArray *edits; /* RvCutEdit. */
    RvStretch *stretch;
} Scan;

static const RvPyramid *pyramid_at(const Scan *scan, int i)
{
    return rv_pyramid_of(scan->lumas->pdata[i]);
}

/* The share of one frame that @flow does not find in another. */
static float change_along(const Scan *scan, const RvImage *flow, int from, int to)
{
    g_autoptr(RvImage) trusted_flow =
        rv_flow_add_trust(flow, rv_pyramid_level(pyramid_at(scan, from), CUT_PIXELS),
                          rv_pyramid_level(pyramid_at(scan, to), CUT_PIXELS));
    return 1 - rv_mean(rv_image_plane(trusted_flow, RV_FLOW_TRUST), rv_image_area(trusted_flow));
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
            !is_widely_lit(scan->frames[i], scan->frames[before], least_rise))
            return FALSE;
    if (rv_min(scan->contrast[before], scan->contrast[after]) < RV_BLANK_CONTRAST)
        return FALSE;
    g_autoptr(RvImage) flow = rv_relative_flow(pyramid_at(scan, after), pyramid_at(scan, before));
    return change_along(scan, flow, after, before) < scan->p->cut / 100;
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

static gboolean measure_changes(Scan *scan, GError **error)
{
    const int first = scan->stretch->first - scan->start, last = scan->stretch->last - scan->start;
    for (int i = MAX(first - CONTEXT, 1); i <= MIN(last + CONTEXT, scan->count - 1); i++) {
        if (rv_min(scan->contrast[i], scan->contrast[i - 1]) < RV_BLANK_CONTRAST || scan->flashes[i] ||
            scan->flashes[i - 1])
            continue;
        g_autoptr(RvImage) flow = rv_fetch_flow(scan->run, FLOWS, scan->start + i, -1, NULL, error);
        if (!flow)
            return FALSE;
        scan->change[i] = change_along(scan, flow, i, i - 1);
    }
    return TRUE;
}

static gboolean have_like_layouts(const RvImage *frame, const RvImage *other)
{
    g_autoptr(RvImage) coarse = rv_image_shrink(frame, LAYOUT_PIXELS);
    g_autoptr(RvImage) other_coarse = rv_image_resize_like(other, coarse);
    return rv_correlation(coarse->data, other_coarse->data, rv_image_area(coarse)) > 0.4;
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
        if (other != i)
            around = rv_max(around, scan->change[other]);
    const float threshold = scan->p->cut / 100;
    if (scan->change[i] <= threshold + 0.6f * around)
        return FALSE;
    /* At the height of fast action, the flow fails nearly as much as at a cut. */
    const gboolean is_sudden = scan->change[i] > around + threshold - sudden_slack;
    return is_sudden || !have_like_layouts(scan->frames[i], scan->frames[i - 1]);
}

static gboolean fades(const Scan *scan, int i)
{
    if (scan->contrast[i] < RV_BLANK_CONTRAST || i == 0 || i + 1 == scan->count)
        return scan->contrast[i] < RV_BLANK_CONTRAST;
    const float before = scan->contrast[i - 1] / scan->contrast[i];
    const float after = scan->contrast[i + 1] / scan->contrast[i];
    return rv_min(before, after) < 0.975f && rv_max(before, after) > 1.025f;
}

static void mark(const Scan *scan, int frame, RvFrameMark what)
{
    if (frame >= scan->stretch->first)
        scan->stretch->marks[frame - scan->stretch->first] |= what;
}

static RvImage *flow_across(const Scan *scan, int from, int to, GError **error)
{
    g_autoptr(RvImage) flow = rv_chain_flows(scan->run, FLOWS, from, to, error);
    return flow ? rv_flow_add_trust(flow, scan->frames[from - scan->start], scan->frames[to - scan->start])
                : NULL;
}

/* The middle frame is the hardest to reach from either end, so it stands for them all. */
static gboolean split_where_flow_fails(const Scan *scan, int first, int last, GError **error)
{
    const int middle = (first + last) / 2;
    /* Filling every short gap would double the key frames of all fast action, so only the worst are. */
    const float tolerated = scan->p->failure / 100 * (last - first <= SHORT_GAP ? short_gap_patience : 1);
    if (tolerated >= 1 || middle == first || scan->flashes[middle - scan->start] ||
        scan->contrast[middle - scan->start] < RV_BLANK_CONTRAST)
        return TRUE;
    g_autoptr(RvImage) back = flow_across(scan, middle, first, error);
    g_autoptr(RvImage) ahead = back ? flow_across(scan, middle, last, error) : NULL;
    if (!ahead)
        return FALSE;
    gsize lost = 0;
    for (gsize i = 0; i < rv_image_area(back); i++)
        lost +=
            rv_max(rv_image_plane(back, RV_FLOW_TRUST)[i], rv_image_plane(ahead, RV_FLOW_TRUST)[i]) < 0.15f;
    if ((float)lost <= tolerated * (float)rv_image_area(back))
        return TRUE;
    mark(scan, middle, RV_FRAME_KEY);
    return split_where_flow_fails(scan, first, middle, error) &&
           split_where_flow_fails(scan, middle, last, error);
}

/* The user removes one by its cut, and a cut of the user's inside it takes its place. */
static gboolean is_wanted(const Scan *scan, RvSpan dissolve)
{
    const int cut = rv_dissolve_cut(dissolve);
    for (int frame = dissolve.first + 1; frame <= dissolve.last; frame++)
        if (rv_cut_list_decide(scan->edits, frame, frame == cut) != (frame == cut))
            return FALSE;
    return TRUE;
}

static void mark_dissolve(RvStretch *stretch, RvSpan dissolve)
{
    for (int frame = MAX(dissolve.first, stretch->first); frame <= MIN(dissolve.last, stretch->last);
         frame++) {
        guint8 *marks = &stretch->marks[frame - stretch->first];
        if (frame == dissolve.first) {
            *marks = RV_FRAME_KEY | (*marks & RV_FRAME_STARTS_SHOT);
        } else if (frame == dissolve.last) {
            *marks = RV_FRAME_KEY;
        } else {
            *marks = RV_FRAME_DISSOLVES | (frame == rv_dissolve_cut(dissolve) ? RV_FRAME_STARTS_SHOT : 0);
            stretch->dissolves[frame - stretch->first] = dissolve;
        }
    }
}

static gboolean mark_dissolves(const Scan *scan, GError **error)
{
    const RvDissolveInputs inputs = {ENERGY, LUMA, FAR_LUMA, {scan->start, scan->start + scan->count - 1}};
    g_autoptr(GArray) dissolves =
        rv_find_dissolves(scan->run, inputs, (RvSpan){scan->stretch->first, scan->stretch->last}, error);
    for (guint i = 0; dissolves && i < dissolves->len; i++)
        if (is_wanted(scan, g_array_index(dissolves, RvSpan, i)))
            mark_dissolve(scan->stretch, g_array_index(dissolves, RvSpan, i));
    return dissolves != NULL;
}

static gboolean mark_frames(const Scan *scan, GError **error)
{
    const int first = scan->stretch->first, last = scan->stretch->last;
    mark(scan, first, RV_FRAME_KEY);
    mark(scan, last, RV_FRAME_KEY);
    for (int frame = first; frame <= last; frame++) {
        if (frame == 0 || rv_cut_list_decide(scan->edits, frame, starts_shot(scan, frame - scan->start))) {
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
    if (!mark_dissolves(scan, error))
        return FALSE;
    for (int from = first, to = first + 1; to <= last; to++) {
        if (rv_stretch_has(scan->stretch, to, RV_FRAME_KEY)) {
            if (!rv_stretch_has(scan->stretch, to - 1, RV_FRAME_DISSOLVES) &&
                !split_where_flow_fails(scan, from, to, error))
                return FALSE;
            from = to;
        }
    }
    return TRUE;
}

/* Frames between key frames are dimmed, and a shot's first has a white edge. */
static RvImage *make_sheet(const Scan *scan)
{
    const RvStretch *stretch = scan->stretch;
    const int count = stretch->last - stretch->first + 1, columns = (int)ceil(sqrt(count));
    RvImage *sheet = rv_image_new(columns * TILE_WIDTH, (count + columns - 1) / columns * TILE_HEIGHT, 1);
    for (int i = 0; i < count; i++) {
        g_autoptr(RvImage) tile = rv_image_resize(scan->frames[stretch->first - scan->start + i],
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

static const RvDetailsType stretch_type = {.size = sizeof(RvStretch)};

const RvStretch *rv_stretch_of(const RvResult *shots)
{
    return rv_result_details(shots, &stretch_type);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const int end = run->source->extent.frames - 1, first = run->frame, last = MIN(first + p->interval, end);
    g_autoptr(GPtrArray) lumas = g_ptr_array_new_with_free_func((GDestroyNotify)rv_result_unref);
    g_autoptr(GArray) edits = rv_cut_list_parse(p->cuts, NULL);
    Scan scan = {.run = run, .p = p, .edits = edits, .start = MAX(first - MARGIN, 0), .lumas = lumas};
    scan.count = MIN(last + MARGIN, end) - scan.start + 1;
    for (int i = 0; i < scan.count; i++) {
        RvResult *luma = rv_run_fetch(run, LUMA, scan.start + i, error);
        if (!luma)
            return FALSE;
        g_ptr_array_add(lumas, luma);
        scan.frames[i] = rv_pyramid_level(rv_pyramid_of(luma), KEY_PIXELS);
        const RvImage *frame = scan.frames[i];
        scan.inside[i] = luma->region;
        scan.contrast[i] = rv_contrast(frame);
        scan.brightness[i] = rv_mean(frame->data, rv_image_area(frame));
    }
    scan.stretch = rv_result_add_details(run->result, &stretch_type);
    scan.stretch->first = first;
    scan.stretch->last = last;
    find_flashes(&scan);
    if (!measure_changes(&scan, error) || !mark_frames(&scan, error))
        return FALSE;
    run->result->images[SHEET] = make_sheet(&scan);
    RvImage *marks = rv_image_new(last - first + 1, 1, 1);
    run->result->images[MARKS] = marks;
    for (int frame = first; frame <= last; frame++)
        marks->data[frame - first] = (float)rv_stretch_has(scan.stretch, frame, RV_FRAME_KEY);
    run->result->region = RV_WHOLE;
    return TRUE;
}

const RvStageClass rv_shots_class = {
    .id = "shots",
    .title = N_("Shots"),
    .summary = N_("Finds a video's cuts, dissolves, fades and flashes, and chooses the key frames on which "
                  "the cues run. They "
                  "are the bright ones here."),
    .weakness = N_("A wipe, or a dissolve of more than 60 frames, is not found. Add a cut there by hand."),
    .inputs = (const RvInput[]){{"luma", .any_frame = TRUE},
                                RV_FLOW_INPUTS(FALSE),
                                {"luma", .any_frame = TRUE},
                                RV_FLOW_INPUTS(FALSE),
                                {"energy", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"frames", N_("Frames around this one"), RV_KIND_MASK, .own_shape = TRUE},
                                  {"marks", N_("Key frames around this one"), RV_KIND_MASK, .own_shape = TRUE,
                                   .is_stored = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .details = &stretch_type,
    .count_frames = count_frames,
    .needs_input = needs_input,
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
