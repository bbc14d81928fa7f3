/* One panel of the dock: a plot beside a column of controls. A kind's functions are all optional, and
 * are called only while its panel is on screen. */
#pragma once

#include "rv-plot.h"
#include "rv-viewer.h"
#include "rv-widgets.h"

typedef struct RvPanel RvPanel;

typedef struct {
    const char *id, *title;
    const char *hint;  /* On screen only: how to use or read it. May be NULL. */
    RvCanvasTool tool; /* That the canvas gets when the panel opens. */
    gsize state_size;
    void (*build)(RvPanel *panel);
    void (*plan)(RvPanel *panel);   /* Asks the preview for layers. */
    void (*update)(RvPanel *panel); /* Before the plot is drawn again. */
    void (*draw)(RvPanel *panel, cairo_t *cairo, graphene_rect_t room);
    void (*drag_on_plot)(RvPanel *panel, RvDragPhase phase, double x, double y);
    void (*drag_on_canvas)(RvPanel *panel, const RvDrag *drag);
    void (*mark_canvas)(RvPanel *panel, cairo_t *cairo);
} RvPanelKind;

struct RvPanel {
    const RvPanelKind *kind;
    gpointer state; /* The kind's own, which starts zeroed. Without a size, build() may allocate it. */
    RvViewer *viewer;
    RvPreview *preview;
    RvDocument *document;
    RvCanvas *canvas;
    GtkWidget *widget, *plot;
    GtkBox *controls;
    GtkLabel *words;
    gboolean is_printed;        /* It works without being on screen. */
    graphene_size_t least_size; /* Of the drawing, which is scaled down if it has less room. */
};

extern const RvPanelKind rv_histogram_panel, rv_profile_panel, rv_why_panel, rv_truth_panel, rv_cues_panel,
    rv_diagram_panel, rv_comfort_panel, rv_curve_panel, rv_eyes_panel;

/* It lives as long as its widget. */
RvPanel *rv_panel_new(const RvPanelKind *kind, RvViewer *viewer);
void rv_panel_refresh(RvPanel *panel);
void rv_panel_set_least_size(RvPanel *panel, int width, int height);
/* In the drawing's own units. */
graphene_rect_t rv_panel_get_room(const RvPanel *panel);
/* What it plots, as CSV. */
GString *rv_panel_tabulate(RvPanel *panel);

static inline const char *rv_panel_name_cue(const RvPanel *panel, const RvStage *cue)
{
    return rv_cue_name(rv_document_get_settings(panel->document), cue);
}

/* What the plot shows, in words above the controls. */
void rv_panel_say(RvPanel *panel, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a control with its tooltip. @changed gets the panel when it emits @signal. */
gpointer rv_panel_add(RvPanel *panel, gpointer widget, const char *name, const char *tip, const char *signal,
                      void (*changed)(RvPanel *panel));
GtkWidget *rv_panel_add_button(RvPanel *panel, const char *name, const char *label, const char *tip,
                               void (*clicked)(RvPanel *panel));
void rv_panel_add_parameter(RvPanel *panel, RvSetting setting);
