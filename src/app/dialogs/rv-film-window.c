#include "rv-film-window.h"

#include "rv-film-job.h"
#include "rv-output-names.h"
#include "rv-picture-export.h"
#include "rv-questions.h"
#include "rv-widgets.h"

/* In the order of the lists. The containers come first. */
enum { STEREO, DEPTH, MATTE, CHOSEN_LAYER };
enum { MATROSKA = 1, NUMBERED = 4, ONE_FRAME };

struct _RvFilmWindow {
    AdwWindow parent;
    AdwComboRow *content, *kind, *codec, *chroma;
    GtkWidget *quality_row, *tags_row, *range_row;
    GtkAdjustment *quality;
    GtkSwitch *tags, *range;
    const RvExporter *exporter; /* NULL until it is presented, and once it is closed. */
};

G_DEFINE_FINAL_TYPE(RvFilmWindow, rv_film_window, ADW_TYPE_WINDOW)

static const RvContainer *container_of(RvFilmWindow *self)
{
    return adw_combo_row_get_selected(self->kind) < NUMBERED
               ? &rv_containers[adw_combo_row_get_selected(self->kind)]
               : NULL;
}

static const RvCodec *codec_of(RvFilmWindow *self)
{
    guint place = adw_combo_row_get_selected(self->codec);
    for (const RvCodec *codec = rv_codecs; container_of(self) && codec->id; codec++)
        if (rv_container_takes(container_of(self), codec) && place-- == 0)
            return codec;
    return NULL;
}

static void update(RvFilmWindow *self)
{
    if (!self->exporter)
        return;
    const RvCodec *codec = codec_of(self);
    const gboolean is_stereo = adw_combo_row_get_selected(self->content) == STEREO;
    gtk_widget_set_sensitive(GTK_WIDGET(self->codec), codec != NULL);
    gtk_widget_set_sensitive(self->quality_row, codec && codec->halved_chroma);
    gtk_widget_set_sensitive(GTK_WIDGET(self->chroma), codec && codec->halved_chroma);
    gtk_widget_set_sensitive(self->tags_row, codec && is_stereo);
}

static gboolean is_map(RvFilmWindow *self)
{
    return adw_combo_row_get_selected(self->content) == DEPTH ||
           adw_combo_row_get_selected(self->content) == MATTE;
}

static void list_codecs(RvFilmWindow *self)
{
    if (!self->exporter)
        return;
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    guint lossless = 0;
    for (const RvCodec *codec = rv_codecs; container_of(self) && codec->id; codec++) {
        if (rv_container_takes(container_of(self), codec)) {
            lossless = codec->halved_chroma ? lossless : g_list_model_get_n_items(G_LIST_MODEL(titles));
            gtk_string_list_append(titles, _(codec->title));
        }
    }
    adw_combo_row_set_model(self->codec, G_LIST_MODEL(titles));
    adw_combo_row_set_selected(self->codec, is_map(self) ? lossless : 0);
    update(self);
}

static void choose_content(RvFilmWindow *self)
{
    if (self->exporter && is_map(self) && container_of(self))
        adw_combo_row_set_selected(self->kind, MATROSKA);
    list_codecs(self);
}

/* NULL for the chosen layer. */
static const RvFormat *format_of(RvFilmWindow *self)
{
    switch (adw_combo_row_get_selected(self->content)) {
    case STEREO:
        return rv_format_chosen(rv_document_get_settings(self->exporter->document));
    case DEPTH:
        return rv_format_of_kind(RV_FORMAT_DEPTH);
    case MATTE:
        return rv_format_of_kind(RV_FORMAT_MATTE);
    default:
        return NULL;
    }
}

static RvLayerId layer_of(RvFilmWindow *self)
{
    return format_of(self) ? rv_format_layer(format_of(self)) : rv_preview_get_layer(self->exporter->preview);
}

static void start(gpointer window, const char *chosen)
{
    RvFilmWindow *self = window;
    RvDocument *document = self->exporter->document;
    const RvContainer *container = container_of(self);
    g_autofree char *path = g_strconcat(chosen, container ? "" : "/", NULL);
    const RvCodec *codec = codec_of(self);
    RvFilm film = {.last = rv_document_get_source(document)->extent.frames - 1,
                   .options = {.codec = codec ? codec->id : NULL,
                               .quality = RV_QUALITY_UNSAID,
                               .untagged = !gtk_switch_get_active(self->tags)},
                   .picture_ending = "png"};
    if (codec && codec->halved_chroma) {
        film.options.quality = (int)gtk_adjustment_get_value(self->quality);
        film.options.chroma = adw_combo_row_get_selected(self->chroma);
    }
    if (gtk_switch_get_active(self->range))
        rv_document_get_range(document, &film.first, &film.last);
    const RvExport export = {
        .layer = layer_of(self), .as_map = is_map(self), .path = path, .overwrite = container != NULL};
    rv_film_job_start(self->exporter, &export, &film);
    gtk_window_destroy(window);
}

/* The chosen container's, and those of the others that take the chosen codec. */
static char *list_endings(RvFilmWindow *self)
{
    GString *endings = g_string_new(container_of(self)->ending);
    for (const RvContainer *container = rv_containers; container->ending; container++)
        if (rv_container_takes(container, codec_of(self)))
            g_string_append_printf(endings, " %s", container->ending);
    return g_string_free(endings, FALSE);
}

static void ask_where(RvFilmWindow *self)
{
    RvDocument *document = self->exporter->document;
    const RvSource *source = rv_document_get_source(document);
    const guint content = adw_combo_row_get_selected(self->content);
    if (adw_combo_row_get_selected(self->kind) == ONE_FRAME) {
        if (content == CHOSEN_LAYER)
            rv_export_layer(self->exporter);
        else
            rv_export_picture(self->exporter, is_map(self) ? format_of(self) : NULL);
        gtk_window_destroy(GTK_WINDOW(self));
    } else if (container_of(self)) {
        g_autofree char *suffix =
            format_of(self) ? rv_output_suffix(format_of(self), rv_document_get_settings(document), source)
                            : g_strconcat("_", layer_of(self).stage->id, NULL);
        g_autofree char *endings = list_endings(self);
        rv_choose_name(
            self,
            &(RvNaming){
                .title = _("Export Film"), .beside = source->path, .suffix = suffix, .endings = endings},
            RV_REPLY(start, self));
    } else {
        rv_choose_file(self, _("Folder for the Pictures"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       RV_REPLY(start, self));
    }
}

void rv_film_window_present(const RvExporter *exporter, const RvFormat *map)
{
    GtkWindow *parent = exporter->window;
    if (rv_job_bar_is_busy(exporter->job_bar)) {
        rv_toast(parent, _("This window is still exporting"));
        return;
    }
    RvFilmWindow *self = g_object_new(RV_TYPE_FILM_WINDOW, "transient-for", parent, NULL);
    int first, last;
    rv_document_get_range(exporter->document, &first, &last);
    g_autofree char *range = g_strdup_printf(_("Frames %d to %d"), first, last);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->range_row), range);
    gtk_widget_set_visible(self->range_row,
                           last - first + 1 < rv_document_get_source(exporter->document)->extent.frames);
    gtk_adjustment_set_value(self->quality, RV_DEFAULT_QUALITY);
    adw_combo_row_set_selected(self->content, !map ? STEREO : map->kind == RV_FORMAT_DEPTH ? DEPTH : MATTE);
    self->exporter = exporter;
    choose_content(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    RV_FILM_WINDOW(object)->exporter = NULL;
    G_OBJECT_CLASS(rv_film_window_parent_class)->dispose(object);
}

static void rv_film_window_class_init(RvFilmWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/film-window"));
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, content);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, kind);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, codec);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, chroma);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, quality_row);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, tags_row);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, range_row);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, quality);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, tags);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, range);
    gtk_widget_class_bind_template_callback(widget, update);
    gtk_widget_class_bind_template_callback(widget, list_codecs);
    gtk_widget_class_bind_template_callback(widget, choose_content);
    gtk_widget_class_bind_template_callback(widget, ask_where);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rv_film_window_init(RvFilmWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
