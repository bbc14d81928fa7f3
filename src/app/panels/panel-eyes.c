/* The viewer's eyes from above, with the point under the pointer, and the conflict of vergence and focus. */
#include "rv-panel.h"
#include "rv-viewing.h"

enum { MARGIN = 14, LINE = 16, PLOT_WIDTH = 250, ROW_SAMPLES = 120 };

/* In dioptres: about how far the focus can be off before a blur is noticed. */
static const float depth_of_focus = 0.3f;
/* The eyes are drawn this share of the screen's width apart, and the parallax is enlarged with them.
 * Distances stay true. */
static const float drawn_separation = 0.3f;
static const guint8 eye_colours[][3] = {{224, 27, 36}, {0, 160, 190}}, horopter_colour[] = {46, 160, 90},
                    point_colour[] = {230, 140, 0};

typedef struct {
    graphene_point_t place;
} State;

/* The eyes are at the left, and look to the right. So the picture's left side is at the top. */
typedef struct {
    cairo_t *cairo;
    gpointer widget;
    RvScreen screen;
    graphene_point_t origin; /* Between the eyes. */
    float scale;             /* For each metre. */
} Sketch;

static RvSight sight_at(const RvPanel *panel, graphene_point_t place)
{
    const RvLayer *parallax = rv_preview_get_kept(panel->preview, rv_layers()->stereo_parallax);
    return rv_sight_of(rv_screen_of(rv_document_get_settings(panel->document)), place.x,
                       parallax ? rv_layer_value_at(parallax, 0, place.x, place.y) : NAN);
}

static graphene_point_t locate(const Sketch *sketch, float across, float distance)
{
    return (graphene_point_t){sketch->origin.x + sketch->scale * distance,
                              sketch->origin.y + sketch->scale * across};
}

/* Where the lines of sight cross. If they never do, it lies far out of the drawing. */
static graphene_point_t locate_seen(const Sketch *sketch, float across, RvSight sight)
{
    const float stretch = 1 / rv_max(sight.vergence * sketch->screen.distance, 0.02f);
    return locate(sketch, stretch * (across - 0.5f) * sketch->screen.width,
                  stretch * sketch->screen.distance);
}

static void fill_disc(cairo_t *cairo, graphene_point_t centre, double radius)
{
    cairo_new_path(cairo);
    cairo_arc(cairo, centre.x, centre.y, radius, 0, 2 * G_PI);
    cairo_fill(cairo);
}

/* The circle of Vieth and Müller, through both eyes and the middle of the screen, at which they look. */
static void draw_horopter(const Sketch *sketch)
{
    const float distance = sketch->screen.distance, half = drawn_separation * sketch->screen.width / 2;
    const float radius = (rv_square(distance) + rv_square(half)) / (2 * distance);
    const graphene_point_t centre = locate(sketch, 0, distance - radius);
    rv_paint_use_colour(sketch->cairo, horopter_colour, 1);
    cairo_set_dash(sketch->cairo, (const double[]){4}, 1, 0);
    cairo_new_path(sketch->cairo);
    cairo_arc(sketch->cairo, centre.x, centre.y, sketch->scale * radius, 0, 2 * G_PI);
    cairo_stroke(sketch->cairo);
    cairo_set_dash(sketch->cairo, NULL, 0, 0);
}

static void draw_screen(const Sketch *sketch)
{
    const graphene_point_t top = locate(sketch, -sketch->screen.width / 2, sketch->screen.distance);
    rv_paint_use_ink(sketch->cairo, sketch->widget, 0.8);
    cairo_rectangle(sketch->cairo, top.x - 1, top.y, 2, sketch->scale * sketch->screen.width);
    cairo_fill(sketch->cairo);
    rv_paint_text(sketch->cairo, sketch->widget, top.x + 5, top.y - 2, 0, "%s", _("Screen"));
}

static void draw_eye(const Sketch *sketch, int eye, float across, RvSight sight)
{
    const float side = eye == 0 ? -1 : 1, separation = drawn_separation * sketch->screen.width;
    const float shift = -side * sight.parallax / RV_EYE_SEPARATION * separation / 2;
    const graphene_point_t from = locate(sketch, side * separation / 2, 0);
    const graphene_point_t on_screen =
        locate(sketch, (across - 0.5f) * sketch->screen.width + shift, sketch->screen.distance);
    graphene_point_t end;
    graphene_point_interpolate(&from, &on_screen,
                               1 / rv_clamp(sight.vergence * sketch->screen.distance, 0.02f, 1), &end);
    rv_paint_use_colour(sketch->cairo, eye_colours[eye], 1);
    cairo_move_to(sketch->cairo, from.x, from.y);
    cairo_line_to(sketch->cairo, end.x, end.y);
    cairo_stroke(sketch->cairo);
    fill_disc(sketch->cairo, from, 6);
    fill_disc(sketch->cairo, on_screen, 2.5);
    rv_paint_text(sketch->cairo, sketch->widget, from.x - 8, from.y + (eye == 0 ? -LINE - 7 : 7), 0, "%s",
                  eye == 0 ? _("Left eye") : _("Right eye"));
}

static void draw_from_above(const RvPanel *panel, cairo_t *cairo, graphene_rect_t box)
{
    const graphene_point_t place = ((const State *)panel->state)->place;
    const RvScreen screen = rv_screen_of(rv_document_get_settings(panel->document));
    const Sketch sketch = {
        cairo,
        panel->plot,
        screen,
        {box.origin.x + MARGIN, box.origin.y + box.size.height / 2},
        rv_min((box.size.height - 8) / screen.width, 0.55f * box.size.width / screen.distance)};
    cairo_save(cairo);
    cairo_rectangle(cairo, box.origin.x, box.origin.y, box.size.width, box.size.height);
    cairo_clip(cairo);
    cairo_set_line_width(cairo, 1.2);
    draw_horopter(&sketch);
    rv_paint_text(cairo, panel->plot, locate(&sketch, 0, 0.55f * screen.distance).x,
                  box.origin.y + box.size.height - LINE, 0.5, "%s", _("Horopter"));
    draw_screen(&sketch);
    rv_paint_use_ink(cairo, panel->plot, 0.45);
    for (int i = 0; i < ROW_SAMPLES; i++) {
        const float across = ((float)i + 0.5f) / ROW_SAMPLES;
        fill_disc(cairo, locate_seen(&sketch, across, sight_at(panel, (graphene_point_t){across, place.y})),
                  1.2);
    }
    const RvSight sight = sight_at(panel, place);
    draw_eye(&sketch, 0, place.x, sight);
    draw_eye(&sketch, 1, place.x, sight);
    rv_paint_use_colour(cairo, point_colour, 1);
    fill_disc(cairo, locate_seen(&sketch, place.x, sight), 4);
    cairo_restore(cairo);
}

static void draw_conflict(RvPlot plot, RvScreen screen, RvSight sight)
{
    const float focus = 1 / screen.distance;
    const RvLineStyle styles[] = {{_("Real things"), NULL, TRUE}, {_("This screen"), point_colour}};
    plot.right = plot.top = ceilf(2 * (focus + 0.7f)) / 2;
    cairo_save(plot.cairo);
    cairo_rectangle(plot.cairo, plot.box.origin.x, plot.box.origin.y, plot.box.size.width,
                    plot.box.size.height);
    cairo_clip(plot.cairo);
    const graphene_point_t band[] = {{-depth_of_focus, 0},
                                     {depth_of_focus, 0},
                                     {plot.right + depth_of_focus, plot.top},
                                     {plot.right - depth_of_focus, plot.top}};
    for (gsize i = 0; i < G_N_ELEMENTS(band); i++) {
        const graphene_point_t at = rv_plot_place(&plot, band[i].x, band[i].y);
        cairo_line_to(plot.cairo, at.x, at.y);
    }
    rv_paint_use_ink(plot.cairo, plot.widget, 0.1);
    cairo_fill(plot.cairo);
    cairo_restore(plot.cairo);
    rv_plot_axes(&plot, _("Vergence (dioptres)"), _("Focus (dioptres)"));
    for (int i = 0; i < 2; i++) {
        rv_plot_name_series(&plot, styles[i].name);
        rv_plot_line_to(&plot, 0, i == 0 ? 0 : focus);
        rv_plot_line_to(&plot, plot.right, i == 0 ? plot.top : focus);
        rv_plot_use_line(&plot, &styles[i]);
        cairo_stroke(plot.cairo);
    }
    fill_disc(plot.cairo, rv_plot_place(&plot, rv_clamp(sight.vergence, 0, plot.right), focus), 4);
    rv_plot_legend(&plot, styles, G_N_ELEMENTS(styles), focus > plot.top / 2 ? RV_BOTTOM_RIGHT : RV_TOP_LEFT);
}

static char *describe(RvScreen screen, RvSight sight)
{
    if (sight.vergence <= 0)
        return g_strdup_printf(_("Parallax %.0f mm is wider than the eyes: they would have to diverge."),
                               -1000 * sight.parallax);
    return g_strdup_printf(_("Parallax %.1f mm, disparity %.0f′. Seen at %.2f m, but sharp at %.2f m."),
                           1000 * sight.parallax, sight.disparity, 1 / sight.vergence, screen.distance);
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    const RvScreen screen = rv_screen_of(rv_document_get_settings(panel->document));
    const RvSight sight = sight_at(panel, ((const State *)panel->state)->place);
    if (isnan(sight.parallax))
        return;
    const float width = room.size.width - PLOT_WIDTH, height = room.size.height - 2 * LINE - 4;
    draw_from_above(panel, cairo, GRAPHENE_RECT_INIT(0, 0, width, height));
    g_autofree char *words = describe(screen, sight);
    rv_paint_use_ink(cairo, panel->plot, 1);
    rv_paint_text(cairo, panel->plot, 6, height + 2, 0, "%s", words);
    rv_paint_use_ink(cairo, panel->plot, 0.65);
    rv_paint_text(cairo, panel->plot, 6, height + 2 + LINE, 0, "%s",
                  _("Distances are to scale. The eyes' separation is not."));
    draw_conflict(
        rv_plot_within(cairo, panel->plot, GRAPHENE_RECT_INIT(width, 0, PLOT_WIDTH, room.size.height)),
        screen, sight);
}

static void update(RvPanel *panel)
{
    g_autofree char *words = describe(rv_screen_of(rv_document_get_settings(panel->document)),
                                      sight_at(panel, ((const State *)panel->state)->place));
    gtk_accessible_update_property(GTK_ACCESSIBLE(panel->plot), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words,
                                   -1);
}

static void mark(RvPanel *panel, cairo_t *cairo)
{
    rv_canvas_trace_cross(panel->canvas, cairo, ((const State *)panel->state)->place);
    rv_paint_mark(cairo, point_colour);
}

static void follow_pointer(GtkWidget *widget)
{
    RvPanel *panel = g_object_get_data(G_OBJECT(widget), "panel");
    graphene_point_t place;
    if (!gtk_widget_get_mapped(widget) || !rv_canvas_get_arrangement(panel->canvas)->lies_over_photo ||
        !rv_canvas_get_pointer(panel->canvas, &place) ||
        !graphene_rect_contains_point(&GRAPHENE_RECT_INIT(0, 0, 0.999f, 0.999f), &place))
        return;
    ((State *)panel->state)->place = place;
    rv_canvas_redraw_marks(panel->canvas);
    rv_panel_refresh(panel);
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, rv_layers()->stereo_parallax);
}

static void build(RvPanel *panel)
{
    ((State *)panel->state)->place = (graphene_point_t){2 / 3.0f, 2 / 3.0f};
    rv_panel_set_least_size(panel, 380 + PLOT_WIDTH, 150);
    gtk_widget_set_size_request(GTK_WIDGET(panel->controls), 140, -1);
    rv_panel_add_parameter(panel, rv_parameters()->comfort.screen);
    rv_follow(panel->canvas, "pointed", follow_pointer, panel->widget);
}

const RvPanelKind rv_eyes_panel = {.id = "eyes",
                                   .title = N_("The Eyes from Above"),
                                   .state_size = sizeof(State),
                                   .build = build,
                                   .plan = plan,
                                   .update = update,
                                   .draw = draw,
                                   .mark_canvas = mark};
