/* The depth curve, edited over the histogram of the depth that enters it. */
#include "rv-grade-edits.h"
#include "rv-panel.h"

enum { GRAB_RADIUS = 12, DROP_DISTANCE = 30 };

static const float least_gap = 0.01f;

typedef struct {
    RvCurve dragged; /* As it was when the drag began, with any new point. */
    int point;
} State;

static gboolean find_own_curve(const RvPanel *panel, RvCurve *curve)
{
    const int frame = rv_document_get_frame(panel->document);
    return rv_find_hand_curve(rv_document_get_settings(panel->document), frame, curve);
}

/* The user's, or else points on the automatic one. */
static RvCurve curve_of(const RvPanel *panel)
{
    enum { POINTS = 9 };
    RvCurve curve;
    const RvAutoGrade *grade = rv_grade_of(rv_preview_get_kept_result(panel->preview, rv_layers()->grade));
    if (find_own_curve(panel, &curve) || !grade)
        return curve;
    for (curve.count = 0; curve.count < POINTS; curve.count++) {
        const float x = (float)curve.count / (POINTS - 1);
        curve.points[curve.count] = (RvPoint){x, rv_grade_curve_at(&grade->curve, x)};
    }
    return curve;
}

static RvLayerId entering(const RvPanel *panel)
{
    return find_own_curve(panel, &(RvCurve){0}) ? rv_layers()->depth_plain : rv_layers()->depth;
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, entering(panel));
    rv_preview_want(panel->preview, rv_rendered_depth(rv_preview_get_plan(panel->preview)));
}

static RvSettings *settings_with(const RvPanel *panel, const RvCurve *curve)
{
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(panel->document));
    rv_set_curve_at(settings, rv_document_get_frame(panel->document), curve);
    return settings;
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    const RvPlot plot = rv_plot_within(cairo, panel->plot, room);
    const RvLayer *depth = rv_preview_get_kept(panel->preview, entering(panel));
    if (depth) {
        const RvHistogram histogram = rv_histogram_of(depth);
        rv_paint_use_ink(cairo, panel->plot, 0.22);
        rv_plot_histogram(&plot, &histogram, NULL);
    }
    rv_plot_axes(&plot, _("Before, far to near"), _("After"));
    const RvCurve curve = curve_of(panel);
    rv_plot_name_series(&plot, _("Depth Curve"));
    for (int step = 0; step <= 200; step++)
        rv_plot_line_to(&plot, (float)step / 200, rv_curve_at(&curve, (float)step / 200));
    rv_paint_use_colour(cairo, (const guint8[]){53, 132, 228}, 1);
    cairo_set_line_width(cairo, 2);
    cairo_stroke(cairo);
    for (int i = 0; i < curve.count; i++) {
        const graphene_point_t at = rv_plot_place(&plot, curve.points[i].x, curve.points[i].y);
        cairo_arc(cairo, at.x, at.y, 5, 0, 2 * G_PI);
        cairo_fill(cairo);
    }
}

/* The point near the pointer, or else a new one there. */
static int grab(RvCurve *curve, const RvPlot *plot, double x, double y)
{
    const float across = rv_clamp(rv_plot_value(plot, x, y).x, 0, 1);
    int after = 0;
    for (int i = 0; i < curve->count; i++) {
        const graphene_point_t at = rv_plot_place(plot, curve->points[i].x, curve->points[i].y);
        if (hypot(at.x - x, at.y - y) < GRAB_RADIUS || fabsf(curve->points[i].x - across) < 2 * least_gap)
            return i;
        after += curve->points[i].x < across;
    }
    if (curve->count == RV_MOST_CURVE_POINTS)
        return MIN(after, curve->count - 1);
    memmove(curve->points + after + 1, curve->points + after, (curve->count++ - after) * sizeof(RvPoint));
    return after;
}

static void drag(RvPanel *panel, RvDragPhase phase, double x, double y)
{
    State *state = panel->state;
    const RvPlot plot = rv_plot_within(NULL, NULL, rv_panel_get_room(panel));
    if (phase == RV_DRAG_BEGIN) {
        state->dragged = curve_of(panel);
        state->point = grab(&state->dragged, &plot, x, y);
    }
    RvCurve curve = state->dragged;
    RvPoint *point = curve.points + state->point;
    const gboolean is_first = state->point == 0, is_last = state->point == curve.count - 1;
    const graphene_point_t value = rv_plot_value(&plot, x, y);
    *point = (RvPoint){
        rv_clamp(value.x, is_first ? 0 : point[-1].x + least_gap, is_last ? 1 : point[1].x - least_gap),
        rv_clamp(value.y, 0, 1)};
    if (!is_first && !is_last &&
        (y < plot.box.origin.y - DROP_DISTANCE ||
         y > plot.box.origin.y + plot.box.size.height + DROP_DISTANCE))
        memmove(point, point + 1, (--curve.count - state->point) * sizeof *point);
    rv_document_drag_settings(panel->document, rv_parameters()->depth.curve, settings_with(panel, &curve),
                              phase != RV_DRAG_BEGIN);
}

static void straighten(RvPanel *panel)
{
    rv_document_take_settings(panel->document, NULL, settings_with(panel, NULL));
}

static void build(RvPanel *panel)
{
    rv_panel_add_button(panel, "straighten", _("Reset"),
                        _("Remove your curve, and go back to the automatic one"), straighten);
}

const RvPanelKind rv_curve_panel = {.id = "curve",
                                    .title = N_("Depth Curve"),
                                    .hint = N_("Click to add a point. Drag one far up or down to remove it."),
                                    .state_size = sizeof(State),
                                    .build = build,
                                    .plan = plan,
                                    .draw = draw,
                                    .drag_on_plot = drag};
