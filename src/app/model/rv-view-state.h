/* How a window looks at its document, and the rules by which one choice brings another with it.
 *
 * Properties: "tool", "view", "panel" (an id, or empty), "inspecting", "editing", "teaching" and
 * "presenting" and "shows-photo"; and read-only "painting", "picking", "shows-stages", "shows-basics" and
 * "compared". */
#pragma once

#include "rv-preview.h"

/* What a drag on the canvas does. */
typedef enum {
    RV_CANVAS_PAN,
    RV_CANVAS_BRUSH,
    RV_CANVAS_OBJECTS,
    RV_CANVAS_SCREEN, /* Puts what is clicked on the screen. */
    RV_CANVAS_WIPE,
    RV_CANVAS_PIN, /* These two come with a panel. */
    RV_CANVAS_LINE,
} RvCanvasTool;

typedef enum {
    RV_VIEW_SINGLE,
    RV_VIEW_BESIDE, /* These four set the chosen layer against a second. */
    RV_VIEW_WIPE,
    RV_VIEW_FLIP,
    RV_VIEW_DIFFERENCE,
    RV_VIEW_GRID, /* These three show something other than the chosen layer. */
    RV_VIEW_RELIEF,
    RV_VIEW_EYES,
} RvViewMode;

/* Their nicks are the targets of actions. */
GType rv_canvas_tool_get_type(void);
GType rv_view_mode_get_type(void);

#define RV_TYPE_VIEW_STATE (rv_view_state_get_type())
G_DECLARE_FINAL_TYPE(RvViewState, rv_view_state, RV, VIEW_STATE, GObject)

/* It chooses what @preview makes. */
RvViewState *rv_view_state_new(RvPreview *preview);
RvPreview *rv_view_state_get_preview(RvViewState *self);

RvCanvasTool rv_view_state_get_tool(RvViewState *self);
/* If the stereo picture is no place to use it, the depth is shown instead. */
void rv_view_state_set_tool(RvViewState *self, RvCanvasTool tool);
/* For a panel that opens or closes. RV_CANVAS_PAN puts away only another panel's tool. */
void rv_view_state_take_panel_tool(RvViewState *self, RvCanvasTool tool);

/* Whether the photo shows through the layer. Taking the brush or the picker switches that on. */
gboolean rv_view_state_shows_photo(RvViewState *self);

/* The layer in which this user watches the result: the wiggle, until the stereo picture is chosen. */
RvLayerId rv_view_state_get_result(RvViewState *self);
/* Shows one of those two, and remembers it for later windows. */
void rv_view_state_choose_result(RvViewState *self, RvLayerId layer);

/* Whether the edit list is shown. It takes the inspector's place. */
gboolean rv_view_state_is_editing(RvViewState *self);

RvViewMode rv_view_state_get_view(RvViewState *self);
/* The wipe brings its tool with it. */
void rv_view_state_set_view(RvViewState *self, RvViewMode view);
gboolean rv_view_state_is_comparing(RvViewState *self);

/* The id of the open panel, or an empty text. */
const char *rv_view_state_get_panel(RvViewState *self);
void rv_view_state_set_panel(RvViewState *self, const char *panel);

/* The second layer of a comparison. Its stage is NULL for a snapshot. */
RvLayerId rv_view_state_get_compared(RvViewState *self);
void rv_view_state_set_compared(RvViewState *self, RvLayerId layer);

/* Chooses @layer, and leaves any view that would not show it. */
void rv_view_state_show(RvViewState *self, RvLayerId layer);
/* Shows @layer with @beside and @panel, which may lack a stage and be NULL. */
void rv_view_state_set_scene(RvViewState *self, RvLayerId layer, RvLayerId beside, const char *panel);
/* Puts away the tool, or else stops the flipping eyes, or else ends the presentation. */
void rv_view_state_escape(RvViewState *self);
