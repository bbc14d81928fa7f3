#include "rv-keys.h"

#include "rv-widgets.h"

static const struct {
    const char *trigger, *action;
} shortcuts[] = {
    {"<Control>1", "win.actual-size"},
    {"<Control>k", "win.add-step"},
    {"<Control>b", "win.batch"},
    {"minus|KP_Subtract", "win.brush-size(-1)"},
    {"plus|equal|KP_Add", "win.brush-size(1)"},
    {"e", "win.editing"},
    {"Escape", "win.escape"},
    {"<Control>e", "win.export('')"},
    {"<Control>g", "win.export-figure"},
    {"<Control><Shift>e", "win.export-layer"},
    {"<Control>d", "win.export::depth"},
    {"comma", "win.frame(-1)"},
    {"period", "win.frame(1)"},
    {"<Control>i", "win.import-map"},
    {"<Control>t", "win.import-truth"},
    {"F9", "win.inspecting"},
    {"<Alt>Left", "win.layer(-1)"},
    {"<Alt>Right", "win.layer(1)"},
    {"Page_Up", "win.lesson(-1)"},
    {"Page_Down", "win.lesson(1)"},
    {"<Control>l", "win.library"},
    {"<Control>m", "win.models"},
    {"<Control>o", "win.open"},
    {"7", "win.panel::comfort"},
    {"5", "win.panel::cues"},
    {"8", "win.panel::curve"},
    {"6", "win.panel::diagram"},
    {"9", "win.panel::eyes"},
    {"2", "win.panel::histogram"},
    {"3", "win.panel::profile"},
    {"4", "win.panel::truth"},
    {"1", "win.panel::why"},
    {"<Control>comma", "win.preferences"},
    {"F11", "win.presenting"},
    {"<Control><Shift>z", "win.redo"},
    {"<Shift>h", "win.risk(-1)"},
    {"h", "win.risk(1)"},
    {"<Control>s", "win.save"},
    {"<Control><Shift>s", "win.save-as"},
    {"<Control><Shift>o", "win.scores"},
    {"F12", "win.screen(-1)"},
    {"n", "win.snapshot"},
    {"<Alt>Up", "win.stage(-1)"},
    {"<Alt>Down", "win.stage(1)"},
    {"d", "win.toggle-depth"},
    {"z", "win.toggle-wiggle"},
    {"b", "win.tool::brush"},
    {"a", "win.tool::objects"},
    {"c", "win.tool::screen"},
    {"<Control>z", "win.undo"},
    {"s", "win.view::beside"},
    {"x", "win.view::difference"},
    {"v", "win.view::flip"},
    {"g", "win.view::grid"},
    {"r", "win.view::relief"},
    {"w", "win.view::wipe"},
    {"<Control>minus", "win.zoom(-1)"},
    {"<Control>0", "win.zoom(0)"},
    {"<Control>plus|<Control>equal", "win.zoom(1)"},
    {"F1", "app.help"},
    {"slash", "timeline.cut"},
    {"End", "timeline.end"},
    {"i", "timeline.in"},
    {"m", "timeline.key"},
    {"y", "timeline.loop"},
    {"bracketright", "timeline.next-shot"},
    {"t", "timeline.next-trouble"},
    {"q", "timeline.next-unsure"},
    {"o", "timeline.out"},
    {"p", "timeline.own-stereo"},
    {"k", "timeline.play"},
    {"bracketleft", "timeline.previous-shot"},
    {"j", "timeline.shuttle(-1)"},
    {"l", "timeline.shuttle(1)"},
    {"Home", "timeline.start"},
    {"u", "timeline.whole"},
    {"<Alt>minus", "timeline.zoom(-1)"},
    {"<Alt>plus|<Alt>equal", "timeline.zoom(1)"},
    {"<Control>w", "window.close"},
};

static GtkEventController *new_shortcuts(void)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        g_autofree char *name = NULL;
        g_autoptr(GVariant) target = NULL;
        g_action_parse_detailed_name(shortcuts[i].action, &name, &target, NULL);
        GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts[i].trigger),
                                                 gtk_named_action_new(name));
        gtk_shortcut_set_arguments(shortcut, target);
        gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
    }
    return controller;
}

/* Return and Escape hand the keyboard back to the canvas, so that the next shortcut is not typed. */
static gboolean leave_field(RvViewer *viewer, GtkWidget *text, guint key)
{
    GtkWidget *field = gtk_widget_get_parent(text);
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        rv_commit_typing(GTK_WINDOW(gtk_widget_get_root(text)));
    else if (key != GDK_KEY_Escape)
        return FALSE;
    else if (GTK_IS_SPIN_BUTTON(field))
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(field), gtk_spin_button_get_value(GTK_SPIN_BUTTON(field)));
    gtk_widget_grab_focus(GTK_WIDGET(rv_viewer_get_canvas(viewer)));
    return TRUE;
}

static gboolean needs_arrows(RvViewer *viewer, GtkWidget *focus)
{
    if (!focus)
        return FALSE;
    if (RV_IS_CANVAS(focus)) {
        /* A tool needs them only where there is no mouse on the picture. */
        const gboolean has_mouse = (gtk_widget_get_state_flags(focus) & GTK_STATE_FLAG_PRELIGHT) != 0;
        const gboolean has_tool = rv_view_state_get_tool(rv_viewer_get_state(viewer)) != RV_CANVAS_PAN;
        return (has_tool && !has_mouse) || rv_viewer_is_view(viewer, RV_VIEW_RELIEF);
    }
    return GTK_IS_RANGE(focus) || GTK_IS_FLOW_BOX_CHILD(focus) || GTK_IS_PANED(focus);
}

static gboolean control_playback(RvViewer *viewer, GtkWidget *focus, guint key)
{
    GtkWidget *widget = GTK_WIDGET(viewer);
    if (key == GDK_KEY_space)
        return gtk_widget_activate_action(widget, "timeline.play", NULL);
    if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || needs_arrows(viewer, focus))
        return FALSE;
    return gtk_widget_activate_action(widget, "win.frame", "i", key == GDK_KEY_Left ? -1 : 1);
}

/* These come before the focused widget, which would take Space for a click and the arrows for moving on. */
static gboolean capture_key(RvViewer *viewer, guint key, guint code G_GNUC_UNUSED, GdkModifierType modifiers)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(viewer));
    GtkWidget *focus = gtk_root_get_focus(window);
    const RvSource *source = rv_document_get_source(rv_viewer_get_document(viewer));
    const gboolean is_in_popover = focus && gtk_widget_get_native(focus) != GTK_NATIVE(window);
    if (!source || is_in_popover || (modifiers & gtk_accelerator_get_default_mod_mask()))
        return FALSE;
    if (GTK_IS_TEXT(focus))
        return leave_field(viewer, focus, key);
    return rv_source_has_motion(source) && control_playback(viewer, focus, key);
}

void rv_keys_attach(GtkWindow *window, RvViewer *viewer)
{
    GtkEventController *first = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(first, GTK_PHASE_CAPTURE);
    rv_follow(first, "key-pressed", capture_key, viewer);
    gtk_widget_add_controller(GTK_WIDGET(window), first);
    gtk_widget_add_controller(GTK_WIDGET(window), new_shortcuts());
}
