#include "rv-view-state.h"

#include "rv-formats.h"
#include "rv-preferences.h"
#include "rv-properties.h"

enum {
    TOOL = 1,
    VIEW,
    PANEL,
    INSPECTING,
    EDITING,
    PRESENTING,
    TEACHING,
    PAINTING,
    PICKING,
    SHOWS_STAGES,
    SHOWS_BASICS,
    SHOWS_PHOTO,
    COMPARED,
    N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

struct _RvViewState {
    GObject parent;
    RvPreview *preview;
    RvCanvasTool tool;
    RvViewMode view;
    const char *panel; /* Interned. */
    gboolean inspecting, editing, presenting, teaching, shows_photo;
    RvLayerId compared, result;
};

G_DEFINE_FINAL_TYPE(RvViewState, rv_view_state, G_TYPE_OBJECT)

G_DEFINE_ENUM_TYPE(RvCanvasTool, rv_canvas_tool, G_DEFINE_ENUM_VALUE(RV_CANVAS_PAN, "pan"),
                   G_DEFINE_ENUM_VALUE(RV_CANVAS_BRUSH, "brush"),
                   G_DEFINE_ENUM_VALUE(RV_CANVAS_OBJECTS, "objects"),
                   G_DEFINE_ENUM_VALUE(RV_CANVAS_SCREEN, "screen"),
                   G_DEFINE_ENUM_VALUE(RV_CANVAS_WIPE, "wipe"), G_DEFINE_ENUM_VALUE(RV_CANVAS_PIN, "pin"),
                   G_DEFINE_ENUM_VALUE(RV_CANVAS_LINE, "line"))

G_DEFINE_ENUM_TYPE(RvViewMode, rv_view_mode, G_DEFINE_ENUM_VALUE(RV_VIEW_SINGLE, "single"),
                   G_DEFINE_ENUM_VALUE(RV_VIEW_BESIDE, "beside"), G_DEFINE_ENUM_VALUE(RV_VIEW_WIPE, "wipe"),
                   G_DEFINE_ENUM_VALUE(RV_VIEW_FLIP, "flip"),
                   G_DEFINE_ENUM_VALUE(RV_VIEW_DIFFERENCE, "difference"),
                   G_DEFINE_ENUM_VALUE(RV_VIEW_GRID, "grid"), G_DEFINE_ENUM_VALUE(RV_VIEW_RELIEF, "relief"),
                   G_DEFINE_ENUM_VALUE(RV_VIEW_EYES, "eyes"))

static void notify(RvViewState *self, int property)
{
    g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
}

static gboolean is_showing(RvViewState *self, RvLayerId layer)
{
    return rv_preview_get_layer(self->preview).stage == layer.stage;
}

static gboolean stereo_has_photos_shape(RvViewState *self)
{
    if (rv_layer_id_equal(rv_preview_get_layer(self->preview), rv_layers()->stereo_wiggle))
        return TRUE;
    const RvFormat *format =
        rv_format_chosen(rv_document_get_settings(rv_preview_get_document(self->preview)));
    const RvVideoLayout layout = rv_format_video_layout(format);
    return format->kind == RV_FORMAT_PAIR && layout.across == 1 && layout.down == 1;
}

RvPreview *rv_view_state_get_preview(RvViewState *self)
{
    return self->preview;
}

RvCanvasTool rv_view_state_get_tool(RvViewState *self)
{
    return self->tool;
}

/* The basic controls can show only the result. */
static void fold_away(RvViewState *self)
{
    notify(self, SHOWS_BASICS);
    if (!self->inspecting && !self->teaching && !is_showing(self, rv_layers()->depth) &&
        !is_showing(self, rv_layers()->matte))
        rv_preview_set_layer(self->preview, self->result);
}

static void set_teaching(RvViewState *self, gboolean teaching)
{
    if (teaching == self->teaching)
        return;
    self->teaching = teaching;
    notify(self, TEACHING);
    fold_away(self);
}

static void set_inspecting(RvViewState *self, gboolean inspecting)
{
    if (inspecting == self->inspecting)
        return;
    self->inspecting = inspecting;
    self->editing &= !inspecting;
    notify(self, INSPECTING);
    notify(self, EDITING);
    notify(self, SHOWS_STAGES);
    rv_preview_set_wants_thumbnails(self->preview, inspecting);
    fold_away(self);
}

static void set_editing(RvViewState *self, gboolean editing)
{
    if (editing == self->editing)
        return;
    self->editing = editing;
    set_inspecting(self, self->inspecting && !editing);
    notify(self, EDITING);
    rv_preview_refresh(self->preview);
}

gboolean rv_view_state_is_editing(RvViewState *self)
{
    return self->editing;
}

static gboolean is_editing_tool(RvCanvasTool tool)
{
    return tool == RV_CANVAS_BRUSH || tool == RV_CANVAS_OBJECTS;
}

static void set_shows_photo(RvViewState *self, gboolean shows_photo)
{
    self->shows_photo = shows_photo;
    notify(self, SHOWS_PHOTO);
}

gboolean rv_view_state_shows_photo(RvViewState *self)
{
    return self->shows_photo;
}

RvLayerId rv_view_state_get_result(RvViewState *self)
{
    return self->result;
}

void rv_view_state_choose_result(RvViewState *self, RvLayerId layer)
{
    /* In a lesson the class's way of watching is only borrowed. */
    if (!self->teaching) {
        self->result = layer;
        rv_remember("watching", rv_layer_id_equal(layer, rv_layers()->stereo) ? "stereo" : "wiggle");
    }
    rv_view_state_show(self, layer);
}

void rv_view_state_set_tool(RvViewState *self, RvCanvasTool tool)
{
    const RvCanvasTool before = self->tool;
    self->tool = tool;
    notify(self, TOOL);
    if ((tool == RV_CANVAS_BRUSH) != (before == RV_CANVAS_BRUSH))
        notify(self, PAINTING);
    if ((tool == RV_CANVAS_OBJECTS) != (before == RV_CANVAS_OBJECTS))
        notify(self, PICKING);
    if (tool == RV_CANVAS_OBJECTS && !self->inspecting)
        set_editing(self, TRUE);
    const gboolean edits = is_editing_tool(tool);
    if (tool != before && (edits || is_editing_tool(before)))
        set_shows_photo(self, edits);
    if ((edits || (tool != RV_CANVAS_PAN && !stereo_has_photos_shape(self))) &&
        is_showing(self, rv_layers()->stereo))
        rv_preview_set_layer(self->preview, rv_layers()->depth);
    rv_preview_refresh(self->preview);
}

void rv_view_state_take_panel_tool(RvViewState *self, RvCanvasTool tool)
{
    if (tool != RV_CANVAS_PAN || self->tool == RV_CANVAS_PIN || self->tool == RV_CANVAS_LINE)
        rv_view_state_set_tool(self, tool);
}

RvViewMode rv_view_state_get_view(RvViewState *self)
{
    return self->view;
}

void rv_view_state_set_view(RvViewState *self, RvViewMode view)
{
    self->view = view;
    rv_preview_refresh(self->preview);
    notify(self, VIEW);
    if (view == RV_VIEW_WIPE && self->tool == RV_CANVAS_PAN)
        rv_view_state_set_tool(self, RV_CANVAS_WIPE);
    else if (view != RV_VIEW_WIPE && self->tool == RV_CANVAS_WIPE)
        rv_view_state_set_tool(self, RV_CANVAS_PAN);
}

gboolean rv_view_state_is_comparing(RvViewState *self)
{
    return self->view >= RV_VIEW_BESIDE && self->view <= RV_VIEW_DIFFERENCE;
}

const char *rv_view_state_get_panel(RvViewState *self)
{
    return self->panel;
}

void rv_view_state_set_panel(RvViewState *self, const char *panel)
{
    /* The overlay's switch goes away with its panel. */
    const gboolean closes_comfort = g_str_equal(self->panel, "comfort") && !g_str_equal(panel, self->panel);
    if (closes_comfort && is_showing(self, rv_layers()->comfort))
        rv_preview_set_layer(self->preview, self->result);
    self->panel = g_intern_string(panel);
    notify(self, PANEL);
    rv_preview_refresh(self->preview);
}

RvLayerId rv_view_state_get_compared(RvViewState *self)
{
    return self->compared;
}

void rv_view_state_set_compared(RvViewState *self, RvLayerId layer)
{
    self->compared = layer;
    rv_preview_refresh(self->preview);
    notify(self, COMPARED);
}

static void set_presenting(RvViewState *self, gboolean presenting)
{
    if (presenting == self->presenting)
        return;
    self->presenting = presenting;
    notify(self, PRESENTING);
    notify(self, SHOWS_STAGES);
}

void rv_view_state_show(RvViewState *self, RvLayerId layer)
{
    if (self->view >= RV_VIEW_GRID)
        rv_view_state_set_view(self, RV_VIEW_SINGLE);
    rv_preview_set_layer(self->preview, layer);
}

void rv_view_state_set_scene(RvViewState *self, RvLayerId layer, RvLayerId beside, const char *panel)
{
    rv_view_state_set_panel(self, "");
    rv_preview_set_layer(self->preview, layer);
    if (beside.stage)
        rv_view_state_set_compared(self, beside);
    rv_view_state_set_view(self, beside.stage ? RV_VIEW_BESIDE : RV_VIEW_SINGLE);
    rv_view_state_set_panel(self, panel ? panel : "");
}

void rv_view_state_escape(RvViewState *self)
{
    if (self->tool != RV_CANVAS_PAN)
        rv_view_state_set_tool(self, RV_CANVAS_PAN);
    else if (self->view == RV_VIEW_EYES)
        rv_view_state_set_view(self, RV_VIEW_SINGLE);
    else
        set_presenting(self, FALSE);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    RvViewState *self = RV_VIEW_STATE(object);
    switch (id) {
    case TOOL:
        g_value_set_enum(value, (int)self->tool);
        break;
    case VIEW:
        g_value_set_enum(value, (int)self->view);
        break;
    case PANEL:
        g_value_set_static_string(value, self->panel);
        break;
    case INSPECTING:
        g_value_set_boolean(value, self->inspecting);
        break;
    case PRESENTING:
        g_value_set_boolean(value, self->presenting);
        break;
    case PAINTING:
        g_value_set_boolean(value, self->tool == RV_CANVAS_BRUSH);
        break;
    case PICKING:
        g_value_set_boolean(value, self->tool == RV_CANVAS_OBJECTS);
        break;
    case EDITING:
        g_value_set_boolean(value, self->editing);
        break;
    case SHOWS_STAGES:
        g_value_set_boolean(value, self->inspecting && !self->presenting);
        break;
    case TEACHING:
        g_value_set_boolean(value, self->teaching);
        break;
    case SHOWS_BASICS:
        g_value_set_boolean(value, !self->inspecting && !self->teaching);
        break;
    case SHOWS_PHOTO:
        g_value_set_boolean(value, self->shows_photo);
        break;
    case COMPARED:
        g_value_set_pointer(value, &self->compared);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    RvViewState *self = RV_VIEW_STATE(object);
    switch (id) {
    case TOOL:
        rv_view_state_set_tool(self, g_value_get_enum(value));
        break;
    case VIEW:
        rv_view_state_set_view(self, g_value_get_enum(value));
        break;
    case PANEL:
        rv_view_state_set_panel(self, g_value_get_string(value));
        break;
    case INSPECTING:
        set_inspecting(self, g_value_get_boolean(value));
        break;
    case EDITING:
        set_editing(self, g_value_get_boolean(value));
        break;
    case TEACHING:
        set_teaching(self, g_value_get_boolean(value));
        break;
    case PRESENTING:
        set_presenting(self, g_value_get_boolean(value));
        break;
    case SHOWS_PHOTO:
        set_shows_photo(self, g_value_get_boolean(value));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void finalize(GObject *object)
{
    g_object_unref(RV_VIEW_STATE(object)->preview);
    G_OBJECT_CLASS(rv_view_state_parent_class)->finalize(object);
}

static void rv_view_state_class_init(RvViewStateClass *class)
{
    GObjectClass *object = G_OBJECT_CLASS(class);
    object->get_property = get_property;
    object->set_property = set_property;
    object->finalize = finalize;
    const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;
    properties[TOOL] = g_param_spec_enum("tool", NULL, NULL, rv_canvas_tool_get_type(), RV_CANVAS_PAN, flags);
    properties[VIEW] = g_param_spec_enum("view", NULL, NULL, rv_view_mode_get_type(), RV_VIEW_SINGLE, flags);
    properties[PANEL] = g_param_spec_string("panel", NULL, NULL, "", flags);
    properties[INSPECTING] = g_param_spec_boolean("inspecting", NULL, NULL, FALSE, flags);
    properties[PRESENTING] = g_param_spec_boolean("presenting", NULL, NULL, FALSE, flags);
    properties[EDITING] = g_param_spec_boolean("editing", NULL, NULL, FALSE, flags);
    properties[TEACHING] = g_param_spec_boolean("teaching", NULL, NULL, FALSE, flags);
    properties[SHOWS_PHOTO] = g_param_spec_boolean("shows-photo", NULL, NULL, FALSE, flags);
    properties[SHOWS_BASICS] = rv_flag_spec("shows-basics");
    properties[PAINTING] = rv_flag_spec("painting");
    properties[PICKING] = rv_flag_spec("picking");
    properties[SHOWS_STAGES] = rv_flag_spec("shows-stages");
    properties[COMPARED] = g_param_spec_pointer("compared", NULL, NULL, G_PARAM_READABLE);
    g_object_class_install_properties(object, N_PROPERTIES, properties);
}

static void rv_view_state_init(RvViewState *self)
{
    self->panel = "";
    self->compared = rv_layers()->source;
}

RvViewState *rv_view_state_new(RvPreview *preview)
{
    RvViewState *self = g_object_new(RV_TYPE_VIEW_STATE, NULL);
    g_autofree char *watching = rv_recall("watching");
    self->preview = g_object_ref(preview);
    self->result = g_str_equal(watching, "stereo") ? rv_layers()->stereo : rv_layers()->stereo_wiggle;
    rv_preview_set_layer(preview, self->result);
    return self;
}
