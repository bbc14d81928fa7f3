#include "rv-comfort-warning.h"

#include "rv-widgets.h"

static RvPreview *preview_of(GtkWidget *button)
{
    return g_object_get_data(G_OBJECT(button), "preview");
}

/* A photo is measured whatever is shown. A video's frames are measured while the window is idle. */
static void want_depth(GtkWidget *button)
{
    const RvPlan *plan = rv_preview_get_plan(preview_of(button));
    if (!rv_source_has_motion(plan->source) && rv_may_pass_limits(plan, (RvSpan){0, 0}))
        rv_preview_want(preview_of(button), RV_SCRIPT_LAYER);
}

static void update(GtkWidget *button)
{
    RvPreview *preview = preview_of(button);
    RvDocument *document = rv_preview_get_document(preview);
    const RvPlan *plan = rv_preview_get_plan(preview);
    if (!plan || plan->source != rv_document_get_source(document) || rv_document_is_dragging(document))
        return;
    RvMeasuredScript *script = rv_preview_get_script(preview);
    RvSpan shot;
    rv_measured_script_find_shot(script, plan->frame, &shot);
    g_autofree char *note = rv_comfort_note(plan->settings, rv_measured_script_sum(script, shot));
    gtk_widget_set_tooltip_text(button, note);
    gtk_widget_set_visible(button, note && !rv_source_has(plan->source, RV_TRAIT_SPHERE));
}

GtkWidget *rv_comfort_warning_new(RvPreview *preview)
{
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    const char *text = _("May Strain the Eyes");
    gtk_box_append(content, gtk_image_new_from_icon_name("dialog-warning-symbolic"));
    gtk_box_append(content,
                   g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", "comfort_warning", "child", content, "visible",
                                     FALSE, "css-classes", (const char *[]){"flat", "warning", NULL}, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), "win.panel::comfort");
    rv_set_accessible_name(button, text);
    g_object_set_data(G_OBJECT(button), "preview", preview);
    rv_follow(preview, "planning", want_depth, button);
    rv_follow(preview, "planned", update, button);
    rv_follow(rv_preview_get_script(preview), "changed", update, button);
    return button;
}
