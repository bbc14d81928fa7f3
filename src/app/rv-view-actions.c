#include "rv-view-actions.h"

#include "rv-compare-bar.h"
#include "rv-dock.h"
#include "rv-inspector.h"
#include "rv-lesson-bar.h"
#include "rv-shot-stereo.h"
#include "rv-stage-list.h"
#include "rv-timeline.h"
#include "rv-widgets.h"

static GSimpleAction *action_named(RvWindow *window, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), name));
}

static gboolean is_in_state(RvWindow *window, const char *action, const char *state)
{
    g_autoptr(GVariant) now = g_action_get_state(G_ACTION(action_named(window, action)));
    return g_str_equal(g_variant_get_string(now, NULL), state);
}

static RvCanvas *canvas_of(RvWindow *window)
{
    return rv_viewer_get_canvas(rv_window_get_viewer(window));
}

static gboolean is_showing(RvWindow *window, const char *stage)
{
    return g_str_equal(rv_preview_get_layer(rv_window_get_preview(window)).stage->id, stage);
}

static void show(RvWindow *window, const char *layer)
{
    rv_preview_set_layer(rv_window_get_preview(window), rv_layer_named(layer));
}

static void set_tool(RvWindow *window, const char *tool)
{
    const gboolean paints = g_str_equal(tool, "brush"), painted = is_in_state(window, "tool", "brush");
    g_simple_action_set_state(action_named(window, "tool"), g_variant_new_string(tool));
    gtk_widget_set_visible(rv_window_get_part(window, "brush_bar"), paints);
    rv_canvas_set_tool(canvas_of(window), g_str_equal(tool, "pan") ? NULL : tool);
    if (paints
            ? is_showing(window, "stereo")
            : !g_str_equal(tool, "pan") && !rv_canvas_get_arrangement(canvas_of(window))->lies_over_photo &&
                  is_showing(window, "stereo"))
        show(window, "depth");
    if (paints != painted)
        rv_viewer_set_opacity(rv_window_get_viewer(window), paints ? 0.75 : 1);
    rv_preview_refresh(rv_window_get_preview(window));
}

static void set_panel(RvWindow *window, const char *panel)
{
    /* The overlay's switch goes away with its panel. */
    RvPreview *preview = rv_window_get_preview(window);
    if (is_in_state(window, "panel", "comfort") && !g_str_equal(panel, "comfort") &&
        rv_preview_get_layer(preview).stage == rv_layer_named("comfort").stage)
        rv_preview_set_layer(preview, rv_layer_named("stereo"));
    g_simple_action_set_state(action_named(window, "panel"), g_variant_new_string(panel));
    const char *tool = rv_dock_show(rv_window_get_part(window, "dock"), panel);
    if (tool || is_in_state(window, "tool", "pin") || is_in_state(window, "tool", "line"))
        set_tool(window, tool ? tool : "pan");
    rv_canvas_redraw_marks(canvas_of(window));
}

static void set_view(RvWindow *window, const char *view)
{
    g_simple_action_set_state(action_named(window, "view"), g_variant_new_string(view));
    rv_viewer_set_view(rv_window_get_viewer(window), view);
    if (g_str_equal(view, "wipe") ? is_in_state(window, "tool", "pan") : is_in_state(window, "tool", "wipe"))
        set_tool(window, g_str_equal(view, "wipe") ? "wipe" : "pan");
}

/* Choosing what is chosen already puts it away. */
static void choose(GSimpleAction *action, GVariant *value, gpointer window)
{
    const char *name = g_action_get_name(G_ACTION(action)), *chosen = g_variant_get_string(value, NULL);
    const gboolean again = is_in_state(window, name, chosen);
    if (g_str_equal(name, "tool")) {
        set_tool(window, again ? "pan" : chosen);
    } else if (g_str_equal(name, "panel")) {
        set_panel(window, again ? "" : chosen);
    } else if (g_str_equal(name, "view")) {
        set_view(window, again ? "single" : chosen);
    } else if (g_str_equal(chosen, "relief") || g_str_equal(chosen, "wiggle")) {
        set_view(window, chosen);
    } else {
        if (is_in_state(window, "view", "relief") || is_in_state(window, "view", "wiggle") ||
            is_in_state(window, "view", "grid"))
            set_view(window, "single");
        show(window, !g_str_equal(chosen, "other") ? chosen
                     : is_showing(window, "depth") ? "stereo"
                                                   : "depth");
    }
}

static void step(GSimpleAction *action, GVariant *value, gpointer window)
{
    const char *name = g_action_get_name(G_ACTION(action));
    const int steps = g_variant_get_int32(value);
    RvDocument *document = rv_window_get_document(window);
    if (g_str_equal(name, "zoom") && steps == 0)
        rv_canvas_fit(canvas_of(window));
    else if (g_str_equal(name, "zoom"))
        rv_canvas_set_zoom(canvas_of(window), rv_canvas_get_zoom(canvas_of(window)) * pow(G_SQRT2, steps));
    else if (g_str_equal(name, "stage"))
        rv_stage_list_step(rv_window_get_part(window, "stages"), steps);
    else if (g_str_equal(name, "layer"))
        rv_inspector_step(rv_window_get_part(window, "inspector"), steps);
    else if (g_str_equal(name, "lesson"))
        rv_lesson_bar_step(rv_window_get_part(window, "lesson_bar"), steps);
    else
        rv_document_set_frame(document, rv_document_get_frame(document) + steps);
}

static void act(GSimpleAction *action, GVariant *value, gpointer window)
{
    const char *name = g_action_get_name(G_ACTION(action));
    if (g_str_equal(name, "timeline"))
        rv_timeline_do(rv_window_get_part(window, "timeline"), g_variant_get_string(value, NULL));
    else if (g_str_equal(name, "snapshot"))
        rv_compare_bar_take_snapshot(rv_window_get_part(window, "compare_bar"));
    else if (g_str_equal(name, "actual-size"))
        rv_canvas_set_zoom(canvas_of(window), 1);
    else if (!is_in_state(window, "tool", "pan"))
        set_tool(window, "pan");
    else
        g_object_set(window, "presenting", FALSE, NULL);
}

static void follow_plan(RvWindow *window)
{
    RvPreview *preview = rv_window_get_preview(window);
    const char *shown = is_in_state(window, "view", "relief")   ? "relief"
                        : is_in_state(window, "view", "wiggle") ? "wiggle"
                                                                : rv_preview_get_layer(preview).stage->id;
    g_simple_action_set_state(action_named(window, "show"), g_variant_new_string(shown));
    if (is_in_state(window, "tool", "screen"))
        rv_preview_want(preview, rv_layer_named("depth"));
}

static void put_on_screen(RvWindow *window, const RvDrag *drag)
{
    const RvLayer *depth = rv_preview_get_kept(rv_window_get_preview(window), rv_layer_named("depth"));
    const float nearness = depth && g_str_equal(drag->tool, "screen")
                               ? rv_layer_value_at(depth, 0, drag->place.x, drag->place.y)
                               : NAN;
    if (!isnan(nearness))
        rv_document_set_number(rv_window_get_document(window), rv_setting_named("stereo.convergence"),
                               roundf(1000 * nearness) / 1000);
}

static const GActionEntry actions[] = {
    {"show", choose, "s", "'stereo'"},
    {"tool", choose, "s", "'pan'"},
    {"panel", choose, "s", "''"},
    {"view", choose, "s", "'single'"},
    {"zoom", step, "i"},
    {"stage", step, "i"},
    {"layer", step, "i"},
    {"frame", step, "i"},
    {"lesson", step, "i"},
    {"timeline", act, "s"},
    {"snapshot", act},
    {"actual-size", act},
    {"escape", act},
};

static void enable(RvWindow *window)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        g_simple_action_set_enabled(action_named(window, actions[i].name),
                                    rv_document_get_source(rv_window_get_document(window)) != NULL);
}

void rv_view_actions_set_up(RvWindow *window)
{
    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
    rv_follow(rv_window_get_preview(window), "planning", follow_plan, window);
    rv_follow(rv_window_get_document(window), "opened", enable, window);
    rv_follow(canvas_of(window), "dragged", put_on_screen, window);
    enable(window);
}

void rv_view_actions_set_scene(RvWindow *window, RvLayerId layer, RvLayerId beside, const char *panel)
{
    g_object_set(window, "inspecting", TRUE, NULL);
    set_panel(window, "");
    rv_preview_set_layer(rv_window_get_preview(window), layer);
    if (beside.stage)
        rv_compare_bar_choose(rv_window_get_part(window, "compare_bar"), beside);
    set_view(window, beside.stage ? "beside" : "single");
    set_panel(window, panel ? panel : "");
}
