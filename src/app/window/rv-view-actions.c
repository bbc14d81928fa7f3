#include "rv-view-actions.h"

#include "rv-widgets.h"

static RvPreview *preview_of(const RvViewActions *self)
{
    return rv_view_state_get_preview(self->state);
}

static RvDocument *document_of(const RvViewActions *self)
{
    return rv_preview_get_document(preview_of(self));
}

/* -1 if there is none. */
static int value_of_nick(GType type, GVariant *nick)
{
    g_autoptr(GEnumClass) class = g_type_class_ref(type);
    const GEnumValue *value = g_enum_get_value_by_nick(class, g_variant_get_string(nick, NULL));
    return value ? value->value : -1;
}

static const char *nick_of_value(GType type, int value)
{
    g_autoptr(GEnumClass) class = g_type_class_ref(type);
    return g_enum_get_value(class, value)->value_nick;
}

/* For these three, choosing what is chosen already puts it away. */
static void choose_tool(GSimpleAction *action G_GNUC_UNUSED, GVariant *nick, gpointer data)
{
    const RvViewActions *self = data;
    const RvCanvasTool tool = value_of_nick(rv_canvas_tool_get_type(), nick);
    rv_view_state_set_tool(self->state, tool == rv_view_state_get_tool(self->state) ? RV_CANVAS_PAN : tool);
}

static void choose_view(GSimpleAction *action G_GNUC_UNUSED, GVariant *nick, gpointer data)
{
    const RvViewActions *self = data;
    const RvViewMode view = value_of_nick(rv_view_mode_get_type(), nick);
    rv_view_state_set_view(self->state, view == rv_view_state_get_view(self->state) ? RV_VIEW_SINGLE : view);
}

static void choose_panel(GSimpleAction *action G_GNUC_UNUSED, GVariant *id, gpointer data)
{
    const RvViewActions *self = data;
    const char *panel = g_variant_get_string(id, NULL);
    rv_view_state_set_panel(self->state,
                            g_str_equal(panel, rv_view_state_get_panel(self->state)) ? "" : panel);
}

/* One row of buttons chooses among layers and the relief. */
static void show(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer data)
{
    const RvViewActions *self = data;
    const RvLayerId layer = rv_pipeline_find_layer(rv_pipeline(), g_variant_get_string(name, NULL));
    if (!layer.stage)
        rv_view_state_set_view(self->state, RV_VIEW_RELIEF);
    else if (layer.stage == rv_layers()->stereo.stage)
        rv_view_state_choose_result(self->state, layer);
    else
        rv_view_state_show(self->state, layer);
}

static gboolean is_shown(const RvViewActions *self, RvLayerId layer)
{
    return rv_layer_id_equal(rv_preview_get_layer(preview_of(self)), layer);
}

static void toggle_depth(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvViewActions *self = data;
    const RvLayerId depth = rv_layers()->depth;
    rv_view_state_show(self->state, is_shown(self, depth) ? rv_view_state_get_result(self->state) : depth);
}

static void toggle_wiggle(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvViewActions *self = data;
    const RvLayerId wiggle = rv_layers()->stereo_wiggle;
    const gboolean is_moving = is_shown(self, wiggle) && rv_view_state_get_view(self->state) < RV_VIEW_GRID;
    rv_view_state_choose_result(self->state, is_moving ? rv_layers()->stereo : wiggle);
}

/* No steps at all fit the picture. */
static void zoom(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    RvCanvas *canvas = ((const RvViewActions *)data)->canvas;
    if (g_variant_get_int32(steps) == 0)
        rv_canvas_fit(canvas);
    else
        rv_canvas_set_zoom(canvas, rv_canvas_get_zoom(canvas) * pow(G_SQRT2, g_variant_get_int32(steps)));
}

static void show_actual_size(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                             gpointer data)
{
    rv_canvas_set_zoom(((const RvViewActions *)data)->canvas, 1);
}

static void step_stage(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    rv_stage_list_step(((const RvViewActions *)data)->stages, g_variant_get_int32(steps));
}

static void step_layer(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    rv_inspector_step(((const RvViewActions *)data)->inspector, g_variant_get_int32(steps));
}

static void step_lesson(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    rv_lesson_bar_step(((const RvViewActions *)data)->lesson_bar, g_variant_get_int32(steps));
}

static void step_brush_size(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    rv_brush_bar_step_size(((const RvViewActions *)data)->brush_bar, g_variant_get_int32(steps));
}

static void step_frame(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    RvDocument *document = document_of(data);
    rv_document_set_frame(document, rv_document_get_frame(document) + g_variant_get_int32(steps));
}

static void take_snapshot(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    rv_compare_bar_take_snapshot(((const RvViewActions *)data)->compare_bar);
}

static void escape(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    rv_view_state_escape(((const RvViewActions *)data)->state);
}

static void set_state(const RvViewActions *self, const char *action, const char *state)
{
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(self->map, action)),
                              g_variant_new_string(state));
}

/* Every change of the view state ends in a new plan. */
static void follow_plan(const RvViewActions *self)
{
    const RvCanvasTool tool = rv_view_state_get_tool(self->state);
    const RvViewMode view = rv_view_state_get_view(self->state);
    const char *view_nick = nick_of_value(rv_view_mode_get_type(), (int)view);
    const RvLayerId layer = rv_preview_get_layer(preview_of(self));
    const char *layer_name = is_shown(self, rv_layers()->stereo_wiggle) ? "stereo.wiggle" : layer.stage->id;
    set_state(self, "tool", nick_of_value(rv_canvas_tool_get_type(), (int)tool));
    set_state(self, "view", view_nick);
    set_state(self, "panel", rv_view_state_get_panel(self->state));
    set_state(self, "show", view == RV_VIEW_RELIEF ? view_nick : layer_name);
    if (tool == RV_CANVAS_SCREEN)
        rv_preview_want(preview_of(self), rv_rendered_depth(rv_preview_get_plan(preview_of(self))));
}

static void put_on_screen(const RvViewActions *self, const RvDrag *drag)
{
    if (drag->tool != RV_CANVAS_SCREEN)
        return;
    const RvLayer *depth =
        rv_preview_get_kept(preview_of(self), rv_rendered_depth(rv_preview_get_plan(preview_of(self))));
    if (!depth)
        return;
    const float nearness = rv_layer_value_at(depth, 0, drag->place.x, drag->place.y);
    if (!isnan(nearness))
        rv_document_set_number(document_of(self), rv_parameters()->stereo.convergence,
                               roundf(1000 * nearness) / 1000);
}

void rv_view_actions_add(RvViewActions *actions)
{
    static const GActionEntry entries[] = {
        {"show", show, "s", "'stereo'"},
        {"toggle-depth", toggle_depth},
        {"toggle-wiggle", toggle_wiggle},
        {"tool", choose_tool, "s", "'pan'"},
        {"panel", choose_panel, "s", "''"},
        {"view", choose_view, "s", "'single'"},
        {"zoom", zoom, "i"},
        {"actual-size", show_actual_size},
        {"stage", step_stage, "i"},
        {"layer", step_layer, "i"},
        {"frame", step_frame, "i"},
        {"brush-size", step_brush_size, "i"},
        {"lesson", step_lesson, "i"},
        {"snapshot", take_snapshot},
        {"escape", escape},
    };
    g_action_map_add_action_entries(actions->map, entries, G_N_ELEMENTS(entries), actions);
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        rv_action_enable_with(actions->map, entries[i].name, document_of(actions), "has-source");
    rv_action_add_toggle(actions->map, "shows-photo", actions->state, "shows-photo");
    g_signal_connect_swapped(preview_of(actions), "planning", G_CALLBACK(follow_plan), actions);
    g_signal_connect_swapped(actions->canvas, "dragged", G_CALLBACK(put_on_screen), actions);
}
