#include "rv-film-window.h"

#include "rv-export-actions.h"
#include "rv-film-job.h"
#include "rv-output-names.h"
#include "rv-widgets.h"

/* In the order of the lists. The containers come first. */
enum { STEREO, DEPTH, CHOSEN_LAYER };
enum { MATROSKA = 1, NUMBERED = 4, ONE_FRAME };

struct _RvFilmWindow {
    AdwWindow parent;
    AdwComboRow *content, *kind, *codec, *chroma;
    GtkWidget *quality_row, *tags_row, *range_row;
    GtkAdjustment *quality;
    GtkSwitch *tags, *range;
    RvWindow *owner;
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
    if (!self->owner)
        return;
    const RvCodec *codec = codec_of(self);
    const gboolean is_stereo = adw_combo_row_get_selected(self->content) == STEREO;
    gtk_widget_set_sensitive(GTK_WIDGET(self->codec), codec != NULL);
    gtk_widget_set_sensitive(self->quality_row, codec && codec->halved_chroma);
    gtk_widget_set_sensitive(GTK_WIDGET(self->chroma), codec && codec->halved_chroma);
    gtk_widget_set_sensitive(self->tags_row, codec && is_stereo);
}

static void list_codecs(RvFilmWindow *self)
{
    if (!self->owner)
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
    adw_combo_row_set_selected(self->codec,
                               adw_combo_row_get_selected(self->content) == DEPTH ? lossless : 0);
    update(self);
}

static void choose_content(RvFilmWindow *self)
{
    if (self->owner && adw_combo_row_get_selected(self->content) == DEPTH && container_of(self))
        adw_combo_row_set_selected(self->kind, MATROSKA);
    list_codecs(self);
}

static void start(gpointer window, const char *chosen)
{
    RvFilmWindow *self = window;
    RvDocument *document = rv_window_get_document(self->owner);
    const guint content = adw_combo_row_get_selected(self->content);
    const RvContainer *container = container_of(self);
    /* The dialog has asked about replacing the name that was typed, but not one with an ending added. */
    const gboolean as_typed = container && rv_container_for(chosen);
    g_autofree char *path = g_strconcat(chosen,
                                        as_typed    ? ""
                                        : container ? "."
                                                    : "/",
                                        as_typed || !container ? "" : container->ending, NULL);
    const gboolean keeps_codec = container && rv_container_takes(rv_container_for(path), codec_of(self));
    RvFilm film = {0,
                   rv_document_get_source(document)->extent.frames - 1,
                   {keeps_codec ? codec_of(self)->id : NULL, (int)gtk_adjustment_get_value(self->quality),
                    adw_combo_row_get_selected(self->chroma), !gtk_switch_get_active(self->tags)},
                   "png"};
    if (gtk_switch_get_active(self->range))
        rv_document_get_range(document, &film.first, &film.last);
    const RvLayerId layer = content == CHOSEN_LAYER ? rv_preview_get_layer(rv_window_get_preview(self->owner))
                                                    : rv_layer_named(content == DEPTH ? "depth" : "stereo");
    rv_film_job_start(self->owner, &(RvExport){layer, content == DEPTH, path, as_typed}, &film);
    gtk_window_destroy(window);
}

static void ask_where(RvFilmWindow *self)
{
    RvDocument *document = rv_window_get_document(self->owner);
    const RvSource *source = rv_document_get_source(document);
    const guint content = adw_combo_row_get_selected(self->content);
    if (adw_combo_row_get_selected(self->kind) == ONE_FRAME) {
        rv_export_ask_for_picture(self->owner, content == STEREO  ? "stereo"
                                               : content == DEPTH ? "depth"
                                                                  : "layer");
        gtk_window_destroy(GTK_WINDOW(self));
    } else if (container_of(self)) {
        g_autofree char *suffix =
            content == STEREO
                ? rv_stereo_name_ending(rv_document_get_settings(document), source, TRUE)
                : g_strconcat("_",
                              content == DEPTH
                                  ? "depth"
                                  : rv_preview_get_layer(rv_window_get_preview(self->owner)).stage->id,
                              NULL);
        g_autofree char *ending = g_strconcat(suffix, ".", container_of(self)->ending, NULL);
        rv_suggest_name(rv_choose_file(self, _("Export Film"), GTK_FILE_CHOOSER_ACTION_SAVE, start),
                        source->path, ending);
    } else {
        rv_choose_file(self, _("Folder for the Pictures"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, start);
    }
}

void rv_film_window_present(RvWindow *parent, gboolean of_depth)
{
    if (rv_job_bar_is_busy(rv_window_get_job_bar(parent))) {
        rv_toast(parent, _("This window is still exporting"));
        return;
    }
    RvFilmWindow *self = g_object_new(RV_TYPE_FILM_WINDOW, "transient-for", parent, NULL);
    int first, last;
    rv_document_get_range(rv_window_get_document(parent), &first, &last);
    g_autofree char *range = g_strdup_printf(_("Frames %d to %d"), first, last);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->range_row), range);
    gtk_widget_set_visible(self->range_row,
                           last - first + 1 <
                               rv_document_get_source(rv_window_get_document(parent))->extent.frames);
    gtk_adjustment_set_value(self->quality, RV_USUAL_QUALITY);
    adw_combo_row_set_selected(self->content, of_depth ? DEPTH : STEREO);
    self->owner = parent;
    choose_content(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    RV_FILM_WINDOW(object)->owner = NULL;
    G_OBJECT_CLASS(rv_film_window_parent_class)->dispose(object);
}

static void rv_film_window_class_init(RvFilmWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("film-window"));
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
