#include "rv-flows.h"
#include "rv-follow.h"
#include "rv-instances.h"
#include "rv-plan.h"
#include "rv-spreading.h"
#include "rv-stages.h"
#include "rv-stroke-mask.h"

enum { OWN_LUMINANCE, SHOTS, AHEAD, BACK, GUIDE, LUMINANCE, MASKS };
enum { COVER, TRUST, MATTE, N_OUTPUTS };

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
    {"strokes", N_("Strokes"), N_("Each is “TOOL AMOUNT RADIUS FRAME X,Y…”, and semicolons separate them."),
     RV_FIELD(TEXT, strokes), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = check_strokes},
    {"spread", N_("Spread"),
     N_("How far a stroke without a spread of its own reaches where no edge stops it."),
     RV_FIELD(NUMBER, spread), RV_RANGE(3, 1, RV_WIDEST_SPREAD), .unit = N_("radii"), .curved = TRUE},
    {"contrast", N_("Stopping contrast"), N_("An edge this strong stops a stroke."),
     RV_FIELD(NUMBER, contrast), RV_RANGE(24, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"follow", N_("Follow"),
     N_("In a video a stroke follows what it was drawn on through its shot, for at most this long each way."),
     RV_FIELD(COUNT, follow), RV_RANGE(3000, 0, 20000), .unit = N_("frames"), .curved = TRUE},
    {0},
};

/* Names are percent-encoded, so these words can only be syntax. */
static gboolean strokes_mention(const RvPlanning *planning, const char *word)
{
    return strstr(((const Parameters *)planning->parameters)->strokes, word) != NULL;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input != MASKS || strokes_mention(planning, "inside=") || strokes_mention(planning, "outside=");
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    if (!*((const Parameters *)planning->parameters)->strokes)
        return rv_fail(error, RV_ERROR_ABSENT, _("Nothing has been painted"));
    planning->omits[TRUST] = !strokes_mention(planning, "trust:");
    planning->omits[MATTE] = !strokes_mention(planning, "object=");
    for (int input = SHOTS; input <= GUIDE; input++)
        rv_key_add_number(&planning->key, planning->inputs[input] ? planning->inputs[input]->key : 0);
    return TRUE;
}

static int reach_of(const RvRun *run)
{
    return rv_run_can_fetch(run, SHOTS) ? ((const Parameters *)run->parameters)->follow : 0;
}

/* Those that reach the run's frame. @paths receives their points there. */
static GArray *find_strokes(const RvRun *run, GPtrArray **paths, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(GArray) strokes = rv_strokes_parse(p->strokes, NULL);
    for (guint i = strokes->len; i-- > 0;) {
        RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        stroke->spread = stroke->spread > 0 ? stroke->spread : p->spread;
        if (!rv_scope_covers(&stroke->scope, run->frame))
            g_array_remove_index(strokes, i);
    }
    if (!(*paths = rv_follow_strokes(run, SHOTS, reach_of(run), strokes, error)))
        return NULL;
    for (guint i = strokes->len; i-- > 0;) {
        if (((const GArray *)(*paths)->pdata[i])->len == 0) {
            g_array_remove_index(strokes, i);
            g_ptr_array_remove_index(*paths, i);
        }
    }
    return g_steal_pointer(&strokes);
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle, GError **error)
{
    g_autoptr(GPtrArray) paths = NULL;
    g_autoptr(GArray) strokes = find_strokes(run, &paths, error);
    if (!strokes)
        return FALSE;
    *is_idle = strokes->len == 0;
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        const float numbers[] = {(float)stroke->tool, stroke->amount, stroke->radius, stroke->spread,
                                 stroke->softness};
        rv_key_add(key, numbers, sizeof numbers);
        rv_key_add(key, &stroke->confinement, sizeof stroke->confinement);
        rv_key_add_text(key, stroke->cue ? stroke->cue : "");
        rv_key_add_number(key, rv_stroke_identity(stroke));
    }
    return TRUE;
}

static void confine(const RvRun *run, const RvMark *mark)
{
    const int index = rv_instances_find(run->inputs[MASKS], mark->confinement.object);
    const RvImage *size = run->images[OWN_LUMINANCE];
    const RvImage whole =
        index >= 0 ? rv_image_view(run->images[MASKS], index) : (RvImage){1, 1, 1, &(float){0}};
    g_autoptr(RvImage) inside = rv_image_crop(&whole, run->result->region);
    g_autoptr(RvImage) alpha = rv_image_resize_like(inside, size);
    for (int y = 0; y < mark->box.height; y++) {
        const float *row = rv_image_row(alpha, 0, mark->box.y + y) + mark->box.x;
        for (int x = 0; x < mark->box.width; x++)
            rv_image_row(mark->mask, 0, y)[x] *= mark->confinement.is_outside ? 1 - row[x] : row[x];
    }
}

/* At the working size. The depth stage traces, confines and erases its own strokes again at full size. */
static void finish_mark(const RvRun *run, const GArray *marks, guint index)
{
    const RvImage *size = run->images[OWN_LUMINANCE];
    RvMark *mark = &g_array_index(marks, RvMark, index);
    if (!rv_tool_spreads(mark->tool))
        rv_mark_trace(mark, (RvRaster){size->width, size->height, run->result->region, 1});
    const gboolean is_confined_later = rv_tool_spreads(mark->tool) && !rv_tool_weighs_cue(mark->tool);
    if (mark->confinement.object && !is_confined_later && !rv_tool_paints_matte(mark->tool))
        confine(run, mark);
    for (guint i = 0; i < index && mark->tool == RV_TOOL_ERASE; i++)
        if (rv_tool_weighs_cue(g_array_index(marks, RvMark, i).tool))
            rv_mark_erase(&g_array_index(marks, RvMark, i), mark);
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(GPtrArray) paths = NULL;
    g_autoptr(GArray) strokes = find_strokes(run, &paths, error);
    if (!strokes)
        return FALSE;
    GArray *marks = rv_marks_add_to(run->result, strokes->len);
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        g_array_index(marks, RvMark, i) = (RvMark){.tool = stroke->tool,
                                                   .amount = stroke->amount,
                                                   .radius = stroke->radius,
                                                   .softness = stroke->softness,
                                                   .confinement = stroke->confinement,
                                                   .identity = rv_stroke_identity(stroke),
                                                   .cue = stroke->cue,
                                                   .points = g_array_ref(paths->pdata[i])};
    }
    const RvSpreading spreading = {.run = run,
                                   .shots = SHOTS,
                                   .guide = GUIDE,
                                   .luminance = LUMINANCE,
                                   .own_luminance = run->images[OWN_LUMINANCE],
                                   .follow = reach_of(run),
                                   .contrast = ((const Parameters *)run->parameters)->contrast};
    if (!rv_spread_strokes(&spreading, strokes, marks, error))
        return FALSE;
    for (guint i = 0; i < marks->len; i++)
        finish_mark(run, marks, i);
    static gboolean (*const tools_of[N_OUTPUTS])(RvTool) = {rv_tool_changes_depth, rv_tool_weighs_cue,
                                                            rv_tool_paints_matte};
    for (int output = 0; output < N_OUTPUTS; output++) {
        run->result->images[output] = rv_image_new_like(run->images[OWN_LUMINANCE], 1);
        rv_marks_cover(marks, tools_of[output], run->result->images[output]);
    }
    return TRUE;
}

const RvStageClass rv_brush_class = {
    .id = "brush",
    .title = N_("Brush"),
    .summary =
        N_("Your strokes, followed to this frame. Most spread along the picture's regions up to its edges."),
    .weakness = N_("A stroke leaks where its region's outline has a gap in colour."),
    .inputs = (const RvInput[]){{"working.luminance"},
                                {"shots.marks", .optional = TRUE, .any_frame = TRUE},
                                RV_FLOW_INPUTS(TRUE),
                                {"guidance.colour", .any_frame = TRUE},
                                {"working.luminance", .any_frame = TRUE},
                                {"objects.masks", .optional = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"cover", N_("Depth strokes"), RV_KIND_MASK},
                                  {"trust", N_("Trust strokes"), RV_KIND_MASK},
                                  {"matte", N_("Matte strokes"), RV_KIND_MASK},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
