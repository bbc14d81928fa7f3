/* One pixel's way through every cue to the fused depth. */
#include "rv-cue-layers.h"
#include "rv-panel.h"
#include "rv-stages.h"

enum { ROW = 24, HEAD = 20, GAP = 8, LEAST_CURVE = 56, WIDEST = 900 };

static const float least_shown_weight = 0.0005f;

typedef struct {
    gboolean is_pinned;
    graphene_point_t pin;
} State;

/* The posterior's curve stands after the first of them. */
static const struct {
    RvTerm term;
    const char *head, *calibrated_head, *widest;
} columns[] = {{RV_TERM_MEASUREMENT, N_("Measured"), N_("Measured"), "0.000"},
               {RV_TERM_ESTIMATE, N_("Estimate"), N_("Estimate"), "000.0"},
               {RV_TERM_PV, "PV", "PV", "000000"},
               {RV_TERM_SV, "SV", "SV", "00000"},
               {RV_TERM_VARIANCE, "RV", N_("Calibrated"), "000000"},
               {RV_TERM_VOTE, N_("Smoothed"), N_("Aligned"), "000.0"},
               {RV_TERM_WEIGHT, N_("Weight"), N_("Weight"), "0.000"}};

typedef struct {
    const char *heads[G_N_ELEMENTS(columns)];
    float edges[G_N_ELEMENTS(columns)]; /* On the right. */
    float curve, width;
} Table;

static int measure_labels(const RvPanel *panel, RvLayerId id)
{
    int width = 0;
    for (const char *const *label = id.stage ? rv_layer_id_output(id)->labels : NULL; label && *label;
         label++)
        width = MAX(width, rv_paint_measure(panel->plot, _(*label)));
    return width;
}

/* Columns are as wide as their words in the user's language, and share @spare with the curve. */
static Table lay_out(const RvPanel *panel, const RvCueLayers *cues, int count, float spare)
{
    const gboolean calibrated =
        count > 0 && cues[0].layers[RV_TERM_VOTE].stage == rv_layers()->calibration.stage;
    Table table = {.curve = LEAST_CURVE + 0.6f * spare};
    for (int cue = 0; cue < count; cue++)
        table.width = rv_max(
            table.width, (float)(6 + rv_paint_measure(panel->plot, rv_panel_name_cue(panel, cues[cue].cue))));
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        table.heads[i] = _(calibrated ? columns[i].calibrated_head : columns[i].head);
        int width = MAX(rv_paint_measure(panel->plot, table.heads[i]),
                        rv_paint_measure(panel->plot, columns[i].widest));
        for (int cue = 0; cue < count; cue++)
            width = MAX(width, measure_labels(panel, cues[cue].layers[columns[i].term]));
        table.width +=
            (float)(GAP + width) + 0.4f * spare / G_N_ELEMENTS(columns) + (i == 1 ? GAP + table.curve : 0);
        table.edges[i] = table.width;
    }
    table.width += 4;
    return table;
}

static graphene_point_t pin_of(const RvPanel *panel)
{
    const State *state = panel->state;
    return state->is_pinned ? state->pin : (graphene_point_t){0.5f, 0.5f};
}

static void drag(RvPanel *panel, const RvDrag *drag)
{
    *(State *)panel->state =
        (State){TRUE, {rv_clamp(drag->place.x, 0, 0.9999f), rv_clamp(drag->place.y, 0, 0.9999f)}};
}

static void mark(RvPanel *panel, cairo_t *cairo)
{
    rv_canvas_trace_cross(panel->canvas, cairo, pin_of(panel));
    rv_paint_mark(cairo, rv_mark_colour);
}

static void plan(RvPanel *panel)
{
    int count;
    g_autofree RvCueLayers *cues = rv_find_cue_layers(rv_preview_get_plan(panel->preview), &count);
    for (int i = 0; i < count * RV_N_TERMS; i++)
        if (cues[i / RV_N_TERMS].layers[i % RV_N_TERMS].stage)
            rv_preview_want(panel->preview, cues[i / RV_N_TERMS].layers[i % RV_N_TERMS]);
    rv_preview_want(panel->preview, rv_layers()->fusion);
    rv_preview_want(panel->preview, rv_layers()->depth);
    rv_panel_set_least_size(panel, (int)lay_out(panel, cues, count, 0).width, HEAD + ROW * count + 44);
}

/* Depths are in levels here, as the variances are. */
static float value_of(const RvPanel *panel, RvLayerId id)
{
    const RvLayer *layer = id.stage ? rv_preview_get_kept(panel->preview, id) : NULL;
    return layer ? rv_layer_value_at(layer, 0, pin_of(panel).x, pin_of(panel).y) *
                       (layer->kind == RV_KIND_NEARNESS ? RV_LEVELS : 1)
                 : NAN;
}

/* A dash, until its layer has come. */
static char *format_level(float value)
{
    return isnan(value) ? g_strdup("–") : g_strdup_printf("%.1f", value);
}

static char *describe_sum(const RvPanel *panel)
{
    int count;
    g_autofree RvCueLayers *cues = rv_find_cue_layers(rv_preview_get_plan(panel->preview), &count);
    GString *sum = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        const float weight = value_of(panel, cues[i].layers[RV_TERM_WEIGHT]);
        g_autofree char *vote = format_level(value_of(panel, cues[i].layers[RV_TERM_VOTE]));
        if (weight >= least_shown_weight)
            g_string_append_printf(sum, "%s%.3f × %s", sum->len ? " + " : "", weight, vote);
    }
    g_autofree char *fused = format_level(value_of(panel, rv_layers()->fusion));
    g_string_append_printf(sum, " = %s", fused);
    return g_string_free(sum, FALSE);
}

static void update(RvPanel *panel)
{
    g_autofree char *sum = describe_sum(panel);
    rv_panel_say(panel, "%s", sum);
    gtk_accessible_update_property(GTK_ACCESSIBLE(panel->plot), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, sum, -1);
}

static void draw_posterior(RvPanel *panel, cairo_t *cairo, const RvCueLayers *cue_layers, graphene_rect_t box)
{
    const RvResult *result = rv_preview_get_kept_result(panel->preview, cue_layers->layers[RV_TERM_ESTIMATE]);
    if (!result)
        return;
    float probability[256];
    rv_cue_posterior(rv_preview_get_plan(panel->preview)->settings, cue_layers->cue, result, pin_of(panel).x,
                     pin_of(panel).y, probability);
    RvPlot plot = {.cairo = cairo,
                   .widget = panel->plot,
                   .box = box,
                   .left = 0,
                   .right = RV_LEVELS,
                   .bottom = 0,
                   .top = 1e-9f};
    for (int level = 0; level < 256; level++)
        plot.top = rv_max(plot.top, probability[level]);
    rv_plot_line_to(&plot, 0, 0);
    rv_plot_name_series(&plot, rv_panel_name_cue(panel, cue_layers->cue));
    for (int level = 0; level < 256; level++)
        rv_plot_line_to(&plot, (float)level, probability[level]);
    rv_plot_name_series(&plot, NULL);
    rv_plot_line_to(&plot, RV_LEVELS, 0);
    rv_paint_use_colour(cairo, rv_cue_colour(cue_layers->cue), 0.45);
    cairo_fill_preserve(cairo);
    rv_paint_use_colour(cairo, rv_cue_colour(cue_layers->cue), 1);
    cairo_set_line_width(cairo, 1.2);
    cairo_stroke(cairo);
    rv_plot_rule(&plot, value_of(panel, cue_layers->layers[RV_TERM_ESTIMATE]), "");
}

static const char *format_for(RvTerm term, float value)
{
    if (term == RV_TERM_WEIGHT)
        return "%.3f";
    if (term == RV_TERM_MEASUREMENT)
        return "%.3g";
    return value < 1000 ? "%.1f" : "%.0f";
}

static void draw_row(RvPanel *panel, cairo_t *cairo, const RvCueLayers *cue_layers, const Table *table,
                     float top)
{
    rv_paint_use_colour(cairo, rv_cue_colour(cue_layers->cue), 0.22);
    cairo_rectangle(cairo, 0, top + 1,
                    table->width * rv_clamp(value_of(panel, cue_layers->layers[RV_TERM_WEIGHT]), 0, 1),
                    ROW - 2);
    cairo_fill(cairo);
    draw_posterior(panel, cairo, cue_layers,
                   GRAPHENE_RECT_INIT(table->edges[0] + GAP, top + 3, table->curve, ROW - 6));
    rv_paint_use_ink(cairo, panel->plot, 1);
    rv_paint_text(cairo, panel->plot, 6, top + 4, 0, "%s", rv_panel_name_cue(panel, cue_layers->cue));
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        const RvLayerId id = cue_layers->layers[columns[i].term];
        const float value = value_of(panel, id), x = table->edges[i];
        if (isnan(value))
            rv_paint_text(cairo, panel->plot, x, top + 4, 1, "–");
        else if (rv_layer_id_output(id)->kind == RV_KIND_VARIANCE && rv_variance_is_silent(value))
            rv_paint_text(cairo, panel->plot, x, top + 4, 1, "∞");
        else if (rv_layer_id_output(id)->labels)
            rv_paint_text(cairo, panel->plot, x, top + 4, 1, "%s",
                          _(rv_layer_id_output(id)->labels[(int)value]));
        else
            rv_paint_text(cairo, panel->plot, x, top + 4, 1, format_for(columns[i].term, value), value);
    }
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    RvPlan *now = rv_preview_get_plan(panel->preview);
    int count;
    g_autofree RvCueLayers *cues = rv_find_cue_layers(now, &count);
    const Table table =
        lay_out(panel, cues, count,
                rv_max(rv_min(room.size.width, WIDEST) - lay_out(panel, cues, count, 0).width, 0));
    g_autofree char *finished = format_level(value_of(panel, rv_layers()->depth));
    const char *long_head = _("Posterior, far to near");
    rv_paint_use_ink(cairo, panel->plot, 0.65);
    rv_paint_text(cairo, panel->plot, table.edges[0] + GAP + table.curve / 2, 2, 0.5, "%s",
                  (float)rv_paint_measure(panel->plot, long_head) <= table.curve ? long_head
                                                                                 : _("Posterior"));
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        rv_paint_text(cairo, panel->plot, table.edges[i], 2, 1, "%s", table.heads[i]);
    for (int i = 0; i < count; i++)
        draw_row(panel, cairo, &cues[i], &table, (float)(HEAD + ROW * i));
    rv_paint_use_ink(cairo, panel->plot, 1);
    rv_paint_text(cairo, panel->plot, 6, HEAD + ROW * count + 5, 0, "%s", gtk_label_get_text(panel->words));
    rv_paint_use_ink(cairo, panel->plot, 0.65);
    rv_paint_text(cairo, panel->plot, 6, HEAD + ROW * count + 23, 0,
                  _("In levels, at x %d, y %d. The finished depth is %s."),
                  (int)(pin_of(panel).x * (float)now->source->extent.width),
                  (int)(pin_of(panel).y * (float)now->source->extent.height), finished);
}

const RvPanelKind rv_why_panel = {.id = "why",
                                  .title = N_("Why This Depth?"),
                                  .hint = N_("Click the picture to move the pin. PV: the posterior's "
                                             "variance. SV: the neighbours' disagreement."),
                                  .tool = RV_CANVAS_PIN,
                                  .state_size = sizeof(State),
                                  .plan = plan,
                                  .update = update,
                                  .draw = draw,
                                  .drag_on_canvas = drag,
                                  .mark_canvas = mark};
