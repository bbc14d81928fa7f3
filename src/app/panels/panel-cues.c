/* Muting a cue, or hearing it alone. */
#include "rv-cues.h"
#include "rv-panel.h"

typedef struct {
    RvPanel *panel;
    const RvStage *cue;
    GtkToggleButton *mute, *solo;
    GtkLabel *name;
} Channel;

/* NULL unless exactly one is on. */
static const RvStage *find_soloist(const RvSettings *settings)
{
    const RvStage *soloist = NULL;
    for (RvPipeline cue = rv_cues(); *cue; cue++) {
        if (!rv_cue_is_on(settings, *cue))
            continue;
        if (soloist)
            return NULL;
        soloist = *cue;
    }
    return soloist;
}

static void update(RvPanel *panel)
{
    const RvSettings *settings = rv_document_get_settings(panel->document);
    const RvStage *soloist = find_soloist(settings);
    for (int i = 0; rv_cues()[i]; i++) {
        const Channel *channel = (const Channel *)panel->state + i;
        const GError *absence = rv_preview_get_step(panel->preview, channel->cue)->absence;
        gtk_toggle_button_set_active(channel->mute, !rv_cue_is_on(settings, channel->cue));
        gtk_toggle_button_set_active(channel->solo, channel->cue == soloist);
        gtk_widget_set_visible(gtk_widget_get_ancestor(GTK_WIDGET(channel->name), GTK_TYPE_FLOW_BOX_CHILD),
                               !absence || channel->cue == soloist);
        gtk_label_set_text(channel->name, rv_panel_name_cue(panel, channel->cue));
    }
}

static void mute(const Channel *channel)
{
    RvDocument *document = channel->panel->document;
    g_autoptr(RvSettings) method_values = rv_method_settings(rv_document_get_method(document));
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    rv_cue_set_on(settings, method_values, channel->cue, !rv_cue_is_on(settings, channel->cue));
    rv_document_take_settings(document, NULL, settings);
}

/* A second click goes back to the method's own cues. */
static void solo(const Channel *channel)
{
    RvDocument *document = channel->panel->document;
    g_autoptr(RvSettings) method_values = rv_method_settings(rv_document_get_method(document));
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    const gboolean was_alone = channel->cue == find_soloist(settings);
    for (RvPipeline cue = rv_cues(); *cue; cue++)
        rv_cue_set_on(settings, method_values, *cue,
                      was_alone ? rv_cue_is_on(method_values, *cue) : *cue == channel->cue);
    rv_document_take_settings(document, NULL, settings);
}

static GtkToggleButton *add_switch(Channel *channel, GtkBox *row, const char *name, const char *label,
                                   const char *tip, void (*clicked)(const Channel *channel))
{
    g_autofree char *text = g_strdup_printf("%s: %s", rv_cue_title(channel->cue), tip);
    GtkToggleButton *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", name, "label", label, "tooltip-text", text,
                     "css-classes", (const char *[]){"slim", NULL}, NULL);
    rv_set_accessible_name(button, text);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), channel);
    gtk_box_append(row, GTK_WIDGET(button));
    return button;
}

static void build(RvPanel *panel)
{
    GtkFlowBox *rows = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous",
                                    TRUE, "column-spacing", 12, NULL);
    gtk_box_append(panel->controls, GTK_WIDGET(rows));
    panel->state = g_new(Channel, rv_layers()->fusion.stage->n_cues);
    for (int i = 0; rv_cues()[i]; i++) {
        Channel *channel = (Channel *)panel->state + i;
        *channel = (Channel){panel, rv_cues()[i]};
        GtkBox *row = g_object_new(GTK_TYPE_BOX, "spacing", 6, "name", channel->cue->id, NULL);
        channel->name = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 11, "max-width-chars", 11,
                                     "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
        channel->mute = add_switch(channel, row, "mute", _("Mute"), _("leave it out"), mute);
        channel->solo = add_switch(channel, row, "solo", _("Solo"), _("use it alone"), solo);
        gtk_box_append(row, GTK_WIDGET(channel->name));
        gtk_flow_box_append(rows,
                            g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", row, "focusable", FALSE, NULL));
    }
}

const RvPanelKind rv_cues_panel = {
    .id = "cues", .title = N_("Solo and Mute"), .build = build, .update = update};
