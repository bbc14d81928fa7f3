#include "rv-follow.h"
#include "rv-geodesic.h"
#include "rv-marks.h"
#include "rv-parallel.h"
#include "rv-stages.h"

enum { GUIDE, SHOTS };
enum { COVER, TRUST };

typedef struct {
    const char *strokes;
    float spread, contrast;
    int follow;
} Parameters;

static gboolean check_strokes(const char *text, GError **error)
{
    g_autoptr(GArray) strokes = rv_strokes_parse(text, error);
    return strokes != NULL;
}

static const RvParameter parameters[] = {
    {"strokes", N_("Strokes"), N_("Each is “TOOL AMOUNT RADIUS FRAME X,Y…”, and semicolons part them."),
     RV_FIELD(TEXT, strokes), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = check_strokes},
    {"spread", N_("Spread"), N_("How far a stroke reaches where no edge stops it."), RV_FIELD(NUMBER, spread),
     RV_RANGE(3, 1, 30), .unit = N_("radii"), .curved = TRUE},
    {"contrast", N_("Stopping contrast"), N_("An edge this strong stops a stroke."),
     RV_FIELD(NUMBER, contrast), RV_RANGE(24, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"follow", N_("Follow"),
     N_("In a video a stroke follows what it was drawn on through its shot, for at most this long each way."),
     RV_FIELD(COUNT, follow), RV_RANGE(3000, 0, 20000), .unit = N_("frames"), .curved = TRUE},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_key_add_number(&planning->key, planning->frame);
    return *((const Parameters *)planning->parameters)->strokes ||
           rv_fail(error, RV_ERROR_ABSENT, _("Nothing has been painted"));
}

typedef struct {
    const Parameters *p;
    const RvImage *guide;
    RvRegion region;
    const GArray *strokes;
    GArray *marks;
} Brushing;

static RvPoint to_pixels(const Brushing *b, const RvStroke *stroke, guint index)
{
    const RvPoint point = g_array_index(stroke->points, RvPoint, index);
    return (RvPoint){(point.x - b->region.left) / (b->region.right - b->region.left) * (float)b->guide->width,
                     (point.y - b->region.top) / (b->region.bottom - b->region.top) *
                         (float)b->guide->height};
}

static RvRect box_around(const Brushing *b, const RvStroke *stroke, float reach)
{
    RvRegion bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (guint i = 0; i < stroke->points->len; i++) {
        const RvPoint point = to_pixels(b, stroke, i);
        if (!isnan(point.x))
            bounds = (RvRegion){rv_min(bounds.left, point.x), rv_min(bounds.top, point.y),
                                rv_max(bounds.right, point.x), rv_max(bounds.bottom, point.y)};
    }
    const int left = rv_clamp_index((int)(bounds.left - reach), b->guide->width),
              top = rv_clamp_index((int)(bounds.top - reach), b->guide->height);
    return (RvRect){left, top, rv_clamp_index((int)(bounds.right + reach), b->guide->width) - left + 1,
                    rv_clamp_index((int)(bounds.bottom + reach), b->guide->height) - top + 1};
}

/* Only the line itself is a source, so a wide brush that overhangs an edge does not paint beyond it. */
static void draw_line(const Brushing *b, const RvStroke *stroke, RvRect box, RvImage *cost)
{
    for (guint i = 0; i < stroke->points->len; i++) {
        const gboolean joined = i > 0 && !isnan(g_array_index(stroke->points, RvPoint, i - 1).x);
        const RvPoint from = to_pixels(b, stroke, joined ? i - 1 : i), to = to_pixels(b, stroke, i);
        if (isnan(to.x))
            continue;
        const int steps = 1 + (int)hypotf(to.x - from.x, to.y - from.y);
        for (int step = 0; step <= steps; step++) {
            const int x = (int)floorf(rv_mix(from.x, to.x, (float)step / (float)steps)) - box.x;
            const int y = (int)floorf(rv_mix(from.y, to.y, (float)step / (float)steps)) - box.y;
            if (x >= 0 && y >= 0 && x < box.width && y < box.height)
                rv_image_row(cost, 0, y)[x] = 0;
        }
    }
}

static void spread_stroke(const void *job, int index)
{
    const Brushing *b = job;
    const RvStroke *stroke = &g_array_index(b->strokes, RvStroke, index);
    const RvTerrain terrain = {1 + rv_image_length(b->guide, stroke->radius * b->p->spread),
                               b->p->contrast / RV_LEVELS, 0.12f * b->p->contrast / RV_LEVELS};
    const RvRect box = box_around(b, stroke, terrain.reach);
    RvImage *mask = rv_image_new_filled(box.width, box.height, 1);
    draw_line(b, stroke, box, mask);
    rv_geodesic(mask, b->guide, box, &terrain);
    for (gsize i = 0; i < rv_image_area(mask); i++)
        mask->data[i] = 1 - rv_smoothstep(0.4f, 1, mask->data[i]);
    g_array_index(b->marks, RvMark, index) = (RvMark){
        .tool = stroke->tool, .cue = stroke->cue, .amount = stroke->amount, .box = box, .mask = mask};
}

/* Those that reach the run's frame, with their points there. */
static GArray *find_strokes(const RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(GArray) strokes = rv_strokes_parse(p->strokes, NULL);
    const int reach = rv_run_can_fetch(run, SHOTS) ? p->follow : 0;
    return rv_follow_strokes(run, SHOTS, reach, strokes, error) ? g_steal_pointer(&strokes) : NULL;
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle, GError **error)
{
    g_autoptr(GArray) strokes = find_strokes(run, error);
    if (!strokes)
        return FALSE;
    *is_idle = strokes->len == 0;
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        const float numbers[] = {(float)stroke->tool, stroke->amount, stroke->radius};
        rv_key_add(key, numbers, sizeof numbers);
        rv_key_add_text(key, stroke->cue ? stroke->cue : "");
        rv_key_add(key, stroke->points->data, stroke->points->len * sizeof(RvPoint));
    }
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(GArray) strokes = find_strokes(run, error);
    if (!strokes)
        return FALSE;
    GArray *marks = rv_marks_add_to(run->result, strokes->len);
    rv_parallel_rows((int)strokes->len, spread_stroke,
                     &(Brushing){.p = p,
                                 .guide = run->images[0],
                                 .region = run->result->region,
                                 .strokes = strokes,
                                 .marks = marks});
    if (!rv_check_not_cancelled(error))
        return FALSE;
    for (int output = COVER; output <= TRUST; output++) {
        run->result->images[output] = rv_image_new_like(run->images[GUIDE], 1);
        rv_marks_cover(marks, output == TRUST, run->result->images[output]);
    }
    return TRUE;
}

const RvStageClass rv_brush_class = {
    .id = "brush",
    .title = N_("Brush"),
    .summary = N_("Your strokes, spread along the picture's regions up to its edges. The fusion takes them "
                  "as certain."),
    .weakness = N_("A stroke leaks where its region's outline has a gap in colour."),
    .inputs = (const RvInput[]){{"guidance.colour"}, {"shots", .optional = TRUE, .any_frame = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"cover", N_("Depth strokes"), RV_KIND_MASK},
                                  {"trust", N_("Trust strokes"), RV_KIND_MASK},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
