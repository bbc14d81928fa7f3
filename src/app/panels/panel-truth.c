/* How the result and each cue compare with true depth, and how well each knows its own error. */
#include "rv-other-eye.h"
#include "rv-panel.h"
#include "rv-report.h"
#include "rv-score-plots.h"
#include "rv-stages.h"

enum { LEAST_PLOT_WIDTH = 170, LEAST_TABLE_WIDTH = 210, FULL_TABLE_WIDTH = 350 };

typedef struct {
    int cue; /* The one that the buttons judge, or -1 for the result. */
    gboolean is_chosen, is_listing;
    GtkDropDown *list;
    GtkWidget *pair, *errors, *overconfidence;
} State;

static const RvReport *report_of(const RvPanel *panel)
{
    const RvResult *result = rv_preview_get_kept_result(panel->preview, rv_layers()->errors);
    return rv_report_of(result);
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, rv_layers()->errors);
}

static const char *name_of(const RvPanel *panel, int cue)
{
    return cue >= 0 ? rv_panel_name_cue(panel, rv_cues()[cue]) : _("Result");
}

/* Until the user chooses, an imported map is what they have come to judge. */
static int find_judged(const RvPanel *panel, const RvReport *report)
{
    const State *state = panel->state;
    for (int i = 1; i < report->count; i++) {
        const int cue = report->entries[i].cue;
        if (state->is_chosen ? cue == state->cue : rv_cues()[cue]->class == &rv_imported_class)
            return i;
    }
    return 0;
}

static void list_entries(RvPanel *panel, const RvReport *report)
{
    State *state = panel->state;
    g_autofree const char **names = g_new0(const char *, report->count + 1);
    for (int i = 0; i < report->count; i++)
        names[i] = name_of(panel, report->entries[i].cue);
    state->is_listing = TRUE;
    rv_string_list_update(GTK_STRING_LIST(gtk_drop_down_get_model(state->list)), names);
    gtk_drop_down_set_selected(state->list, find_judged(panel, report));
    state->is_listing = FALSE;
}

static gboolean shows_both_eyes(const RvSource *source)
{
    RvHolds holds;
    return source->path && !source->is_video && source->options.holds != RV_HOLDS_PAIR &&
           rv_is_stereo_photo(source->path, &holds) && holds == RV_HOLDS_PAIR;
}

static void show_controls(const RvPanel *panel, gboolean has_report)
{
    const State *state = panel->state;
    gtk_widget_set_visible(state->pair,
                           !has_report && shows_both_eyes(rv_document_get_source(panel->document)));
    gtk_widget_set_visible(GTK_WIDGET(state->list), has_report);
    gtk_widget_set_visible(state->errors, has_report);
    gtk_widget_set_visible(state->overconfidence, has_report);
}

static void update(RvPanel *panel)
{
    const RvReport *report = report_of(panel);
    show_controls(panel, report != NULL);
    const GError *failure = rv_preview_get_kept_error(panel->preview, rv_layers()->errors);
    rv_panel_set_least_size(panel, LEAST_TABLE_WIDTH + 2 * LEAST_PLOT_WIDTH,
                            MAX(150, report ? RV_SCORE_ROW * (report->count + 1) + 4 : 0));
    if (report)
        list_entries(panel, report);
    rv_panel_say(panel, "%s", failure && !report ? failure->message : "");
    g_autofree char *summary =
        report ? g_strdup_printf(_("The result has C = %.3f, and its variance a skill of %.2f."),
                                 report->entries[0].score.figures[RV_MEASURE_C],
                                 report->entries[0].score.figures[RV_MEASURE_SKILL])
               : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(panel->plot), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   summary ? summary : "", -1);
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    static const RvMeasure measures[] = {RV_MEASURE_C, RV_MEASURE_SKILL, RV_MEASURE_EDGES, RV_MEASURE_COVER68,
                                         RV_N_MEASURES};
    const RvReport *report = report_of(panel);
    if (!report)
        return;
    g_autofree RvScoreSeries *series = g_new(RvScoreSeries, report->count);
    for (int i = 0; i < report->count; i++) {
        const int cue = report->entries[i].cue;
        series[i] = (RvScoreSeries){{name_of(panel, cue), cue >= 0 ? rv_cue_colour(rv_cues()[cue]) : NULL},
                                    &report->entries[i].score};
    }
    const RvScoreChart chart = {series, report->count, find_judged(panel, report)};
    const float table =
        rv_clamp(room.size.width - 2.6f * LEAST_PLOT_WIDTH, LEAST_TABLE_WIDTH, FULL_TABLE_WIDTH);
    rv_draw_score_table(cairo, panel->plot, GRAPHENE_RECT_INIT(0, 0, table, room.size.height), &chart,
                        measures);
    rv_draw_score_plots(cairo, panel->plot,
                        GRAPHENE_RECT_INIT(table, 0, room.size.width - table, room.size.height), &chart,
                        FALSE);
}

static void load(RvPanel *panel)
{
    gtk_widget_activate_action(panel->widget, "win.import-truth", NULL);
}

static void open_as_pair(RvPanel *panel)
{
    gtk_widget_activate_action(panel->widget, "win.open-again", "i", RV_HOLDS_PAIR);
}

static void show_layer(RvPanel *panel, gboolean in_deviations)
{
    const RvReport *report = report_of(panel);
    const int cue = report ? report->entries[find_judged(panel, report)].cue : -1;
    rv_view_state_show(rv_viewer_get_state(panel->viewer), rv_report_layer(cue, in_deviations));
}

static void show_errors(RvPanel *panel)
{
    show_layer(panel, FALSE);
}

static void show_overconfidence(RvPanel *panel)
{
    show_layer(panel, TRUE);
}

static void choose(RvPanel *panel)
{
    State *state = panel->state;
    const RvReport *report = report_of(panel);
    const guint row = gtk_drop_down_get_selected(state->list);
    if (state->is_listing || !report || row >= (guint)report->count)
        return;
    state->cue = report->entries[row].cue;
    state->is_chosen = TRUE;
    const RvLayerId shown = rv_preview_get_layer(panel->preview);
    if (shown.stage == rv_layers()->errors.stage)
        show_layer(panel, rv_layer_id_output(shown)->kind != RV_KIND_SIGNED);
    gtk_widget_queue_draw(panel->plot);
}

static void build(RvPanel *panel)
{
    gtk_widget_set_size_request(GTK_WIDGET(panel->controls), 110, -1);
    rv_panel_add_button(panel, "load-truth", _("Load…"), _("Choose a file of true depth"), load);
    State *state = panel->state;
    state->pair =
        rv_panel_add_button(panel, "open-as-pair", _("Open as a Pair"),
                            _("Show one eye, and find its true depth from the other"), open_as_pair);
    state->list = rv_panel_add(panel, gtk_drop_down_new_from_strings((const char *[]){NULL}), "judged",
                               _("Whose errors are shown"), "notify::selected", choose);
    rv_drop_down_let_shrink(state->list);
    state->errors =
        rv_panel_add_button(panel, "show-errors", _("Errors"), _("Show where it is wrong"), show_errors);
    state->overconfidence =
        rv_panel_add_button(panel, "show-overconfidence", _("Overconfidence"),
                            _("Show the errors as multiples of the predicted error"), show_overconfidence);
}

const RvPanelKind rv_truth_panel = {.id = "truth",
                                    .title = N_("Against the Truth"),
                                    .hint = N_("C, Edges and Skill are 1 at best. “In 68 %” should be 0.68. "
                                               "The oracle removes the truly worst pixels first."),
                                    .state_size = sizeof(State),
                                    .build = build,
                                    .plan = plan,
                                    .update = update,
                                    .draw = draw};
