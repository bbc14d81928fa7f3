#include "rv-export-window.h"

#include "rv-choice-row.h"
#include "rv-export-request.h"
#include "rv-preferences.h"
#include "rv-widgets.h"

struct _RvExportWindow {
    AdwWindow parent;
    GtkLabel *summary;
    AdwComboRow *audience, *content, *packing, *kind, *codec, *chroma;
    GtkWidget *go, *swap_row, *quality_row, *tags_row, *range_row;
    GtkAdjustment *quality;
    GtkSwitch *swap, *tags, *range;
    const RvExporter *exporter; /* NULL until it is presented, and once it is closed. */
    gboolean is_filling;        /* Meanwhile the rows need not agree. */
};

G_DEFINE_FINAL_TYPE(RvExportWindow, rv_export_window, ADW_TYPE_WINDOW)

/* In the order of rv_containers. */
static const char *const container_titles[] = {N_("MP4"), N_("Matroska"), N_("QuickTime"), N_("WebM")};

static const RvSource *source_of(RvExportWindow *self)
{
    return rv_document_get_source(self->exporter->document);
}

static const RvAudience *audience_of(RvExportWindow *self)
{
    return rv_audience_find(rv_choice_row_get(self->audience), NULL);
}

static RvContent content_of(RvExportWindow *self)
{
    return audience_of(self) ? RV_CONTENT_STEREO : rv_content_find(rv_choice_row_get(self->content));
}

static gboolean is_map(RvExportWindow *self)
{
    return content_of(self) == RV_CONTENT_DEPTH || content_of(self) == RV_CONTENT_MATTE;
}

static const RvContainer *container_of(RvExportWindow *self)
{
    g_autofree char *typical = g_strconcat("*.", rv_choice_row_get(self->kind), NULL);
    return rv_container_for(typical);
}

static RvExportChoices read_choices(RvExportWindow *self)
{
    RvExportChoices choices = {0};
    g_strlcpy(choices.audience, rv_choice_row_get(self->audience), sizeof choices.audience);
    g_strlcpy(choices.content, rv_contents[content_of(self)].id, sizeof choices.content);
    g_strlcpy(choices.kind, rv_choice_row_get(self->kind), sizeof choices.kind);
    g_strlcpy(choices.codec, rv_choice_row_get(self->codec), sizeof choices.codec);
    g_snprintf(choices.quality, sizeof choices.quality, "%d", (int)gtk_adjustment_get_value(self->quality));
    g_strlcpy(choices.chroma, rv_choice_row_get(self->chroma), sizeof choices.chroma);
    g_strlcpy(choices.tags, gtk_switch_get_active(self->tags) ? "true" : "false", sizeof choices.tags);
    g_strlcpy(choices.range, gtk_switch_get_active(self->range) ? "true" : "false", sizeof choices.range);
    return choices;
}

static RvExportRequest *make_request(RvExportWindow *self)
{
    const RvExportChoices choices = read_choices(self);
    const gboolean swaps_eyes = gtk_switch_get_active(self->swap);
    return rv_export_request_new(self->exporter, &choices, rv_choice_row_get(self->packing), swaps_eyes);
}

static guint count_items(AdwComboRow *row)
{
    return g_list_model_get_n_items(adw_combo_row_get_model(row));
}

/* Only the rows that matter to the choices so far are shown. */
static void update(RvExportWindow *self)
{
    if (!self->exporter || self->is_filling)
        return;
    g_autoptr(RvExportRequest) request = make_request(self);
    const gboolean is_free = !request->audience, is_stereo = request->content == RV_CONTENT_STEREO;
    const gboolean is_lossy = request->video.options.quality != RV_QUALITY_UNSAID;
    int first, last;
    rv_document_get_range(self->exporter->document, &first, &last);
    gtk_widget_set_visible(GTK_WIDGET(self->content), is_free);
    gtk_widget_set_visible(GTK_WIDGET(self->packing),
                           is_free && is_stereo && !rv_format_for_path(request->export.path));
    gtk_widget_set_visible(self->swap_row, is_stereo && !request->export.as_views);
    gtk_widget_set_visible(GTK_WIDGET(self->kind), count_items(self->kind) > 1);
    gtk_widget_set_visible(GTK_WIDGET(self->codec), is_free && count_items(self->codec) > 1);
    gtk_widget_set_visible(self->quality_row, is_lossy);
    gtk_widget_set_visible(GTK_WIDGET(self->chroma), is_free && is_lossy);
    gtk_widget_set_visible(self->tags_row, is_free && is_stereo && container_of(self));
    gtk_widget_set_visible(self->range_row,
                           request->is_video && last - first + 1 < source_of(self)->extent.frames);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->codec),
                                  container_of(self) ? _("Codec") : _("File type"));
    g_autofree char *summary = rv_export_request_describe(request);
    gtk_label_set_text(self->summary, summary);
}

static void fill(RvExportWindow *self, AdwComboRow *row, GArray *choices, const char *wanted)
{
    self->is_filling = TRUE;
    rv_choice_row_fill(row, choices, wanted);
    self->is_filling = FALSE;
}

/* Returns the first that keeps a map's 16 bits, or the source's HDR. */
static const char *add_codecs(RvExportWindow *self, GArray *choices)
{
    const gboolean is_hdr = rv_sample_format_has_hdr_curve(source_of(self)->reader->format);
    const char *suited = NULL;
    for (const RvCodec *codec = rv_codecs; codec->id; codec++) {
        if (!rv_container_takes(container_of(self), codec))
            continue;
        rv_choices_add(choices, codec->id, _(codec->title));
        const gboolean keeps_all = is_map(self) ? !codec->halved_chroma : !is_hdr || codec->is_deep;
        suited = !suited && keeps_all ? codec->id : suited;
    }
    return suited;
}

static void add_endings(RvExportWindow *self, GArray *choices)
{
    for (const char *const *ending = rv_contents[content_of(self)].endings; *ending; ending++) {
        g_autofree char *title = g_ascii_strup(*ending, -1);
        rv_choices_add(choices, *ending, g_str_equal(*ending, "heic") ? _("HEIC, a spatial photo") : title);
    }
}

static void list_codecs(RvExportWindow *self)
{
    if (!self->exporter || self->is_filling)
        return;
    g_autoptr(GArray) choices = rv_choices_new();
    const char *suited = NULL;
    if (container_of(self))
        suited = add_codecs(self, choices);
    else
        add_endings(self, choices);
    fill(self, self->codec, choices, suited);
    update(self);
}

static void list_kinds(RvExportWindow *self)
{
    if (!self->exporter || self->is_filling)
        return;
    const gboolean may_be_video = source_of(self)->is_video && content_of(self) <= RV_CONTENT_LAYER;
    g_autoptr(GArray) choices = rv_choices_new();
    if (may_be_video && audience_of(self)) {
        rv_choices_add(choices, audience_of(self)->video_ending, _("A video"));
    } else if (may_be_video) {
        for (gsize i = 0; i < G_N_ELEMENTS(container_titles); i++)
            rv_choices_add(choices, rv_containers[i].ending, _(container_titles[i]));
        rv_choices_add(choices, "numbered", _("Numbered pictures"));
    }
    rv_choices_add(choices, "frame", _("This frame alone"));
    fill(self, self->kind, choices, is_map(self) ? "mkv" : NULL);
    list_codecs(self);
}

/* One screen's swapped eyes would be wrong on another. */
static void choose_audience(RvExportWindow *self)
{
    if (!self->exporter || self->is_filling)
        return;
    list_kinds(self);
    gtk_switch_set_active(
        self->swap, rv_document_get_number(self->exporter->document, rv_parameters()->stereo.swap) != 0);
}

static void start(RvExportWindow *self)
{
    const RvExportChoices choices = read_choices(self);
    g_autoptr(RvExportRequest) request = make_request(self);
    const gboolean needs_job_bar = request->is_video || request->audience;
    if (needs_job_bar && rv_job_bar_is_busy(self->exporter->job_bar)) {
        gtk_label_set_text(self->summary, _("This window is still exporting"));
        return;
    }
    rv_document_set_last_export(self->exporter->document, &choices);
    if (request->content == RV_CONTENT_STEREO)
        rv_remember_audience(choices.audience, gtk_switch_get_active(self->swap));
    gtk_window_destroy(GTK_WINDOW(self));
    rv_export_request_start(request);
}

static void list_fixed_choices(RvExportWindow *self)
{
    g_autoptr(GArray) audiences = rv_choices_new();
    g_autoptr(GArray) contents = rv_choices_new();
    g_autoptr(GArray) packings = rv_choices_new();
    g_autoptr(GArray) chromas = rv_choices_new();
    for (const RvAudience *audience = rv_audiences; audience->id; audience++)
        rv_choices_add(audiences, audience->id, _(audience->title));
    rv_choices_add(audiences, "", _("My own choices"));
    for (RvContent content = 0; content < RV_N_CONTENTS; content++)
        rv_choices_add(contents, rv_contents[content].id, _(rv_contents[content].title));
    for (const RvFormat *format = rv_formats; rv_format_is_picture(format); format++)
        rv_choices_add(packings, format->id, _(format->title));
    rv_choices_add(chromas, "suited", _("Suited to the format"));
    rv_choices_add(chromas, "420", _("Halved, for any player"));
    rv_choices_add(chromas, "444", _("Full, against ghosting"));
    g_autofree char *packing = rv_settings_format(rv_document_get_settings(self->exporter->document),
                                                  rv_parameters()->stereo.format);
    fill(self, self->audience, audiences, "");
    fill(self, self->content, contents, NULL);
    fill(self, self->packing, packings, packing);
    fill(self, self->chroma, chromas, NULL);
    choose_audience(self);
}

/* The project's last choices go before the user's. */
static void recall_choices(RvExportWindow *self, const char *content)
{
    const RvExportChoices *last = rv_document_get_last_export(self->exporter->document);
    gboolean was_swapped;
    g_autofree char *usual = rv_recall_audience(&was_swapped);
    const gboolean has_last = *last->content && (!*content || g_str_equal(last->content, content));
    rv_choice_row_choose(self->content, has_last ? last->content : content);
    const char *first_choice = *content ? "" : usual;
    rv_choice_row_choose(self->audience, has_last ? last->audience : first_choice);
    if (was_swapped && *usual && g_str_equal(rv_choice_row_get(self->audience), usual))
        gtk_switch_set_active(self->swap, TRUE);
    if (!has_last)
        return;
    rv_choice_row_choose(self->kind, last->kind);
    rv_choice_row_choose(self->codec, last->codec);
    rv_choice_row_choose(self->chroma, last->chroma);
    guint64 quality;
    if (g_ascii_string_to_unsigned(last->quality, 10, 0, 100, &quality, NULL))
        gtk_adjustment_set_value(self->quality, (double)quality);
    gtk_switch_set_active(self->tags, !g_str_equal(last->tags, "false"));
    gtk_switch_set_active(self->range, !g_str_equal(last->range, "false"));
}

void rv_export_window_present(const RvExporter *exporter, const char *content)
{
    RvExportWindow *self = g_object_new(RV_TYPE_EXPORT_WINDOW, "transient-for", exporter->window, NULL);
    int first, last;
    rv_document_get_range(exporter->document, &first, &last);
    g_autofree char *range = g_strdup_printf(_("Frames %d to %d"), first, last);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->range_row), range);
    gtk_adjustment_set_value(self->quality, RV_DEFAULT_QUALITY);
    self->exporter = exporter;
    list_fixed_choices(self);
    recall_choices(self, content);
    gtk_window_set_focus(GTK_WINDOW(self), self->go);
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    RV_EXPORT_WINDOW(object)->exporter = NULL;
    G_OBJECT_CLASS(rv_export_window_parent_class)->dispose(object);
}

static void rv_export_window_class_init(RvExportWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/export-window"));
    gtk_widget_class_bind_template_child(widget, RvExportWindow, summary);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, audience);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, content);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, packing);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, kind);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, codec);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, chroma);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, go);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, swap_row);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, quality_row);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, tags_row);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, range_row);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, quality);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, swap);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, tags);
    gtk_widget_class_bind_template_child(widget, RvExportWindow, range);
    gtk_widget_class_bind_template_callback(widget, update);
    gtk_widget_class_bind_template_callback(widget, list_codecs);
    gtk_widget_class_bind_template_callback(widget, list_kinds);
    gtk_widget_class_bind_template_callback(widget, choose_audience);
    gtk_widget_class_bind_template_callback(widget, start);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rv_export_window_init(RvExportWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
