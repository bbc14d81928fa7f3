#include "rv-film-window.h"

#include "rv-comfort-question.h"
#include "rv-export-account.h"
#include "rv-film-job.h"
#include "rv-output-names.h"
#include "rv-picture-export.h"
#include "rv-questions.h"
#include "rv-summary.h"
#include "rv-widgets.h"

/* In the order of the lists. The containers come first. */
enum { STEREO, DEPTH, MATTE, CHOSEN_LAYER };
enum { MATROSKA = 1, NUMBERED = 4, ONE_FRAME };

/* As a project stores them. */
static const char *const content_names[] = {"stereo", "depth", "matte", "layer", NULL};
static const char *const kind_names[] = {"numbered", "frame", NULL};
static const char *const chroma_names[] = {"suited", "420", "444", NULL};

/* In the place of the codecs, for numbered pictures. Maps take only the first two. */
static const char *const picture_endings[] = {"png", "exr", "tif", "dpx", "jpg", NULL};

struct _RvFilmWindow {
    AdwWindow parent;
    AdwPreferencesGroup *group;
    AdwComboRow *audience, *content, *kind, *codec, *chroma;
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

static gboolean is_map(RvFilmWindow *self)
{
    return adw_combo_row_get_selected(self->content) == DEPTH ||
           adw_combo_row_get_selected(self->content) == MATTE;
}

/* NULL if the user chooses everything. */
static const RvAudience *audience_of(RvFilmWindow *self)
{
    return adw_combo_row_get_selected(self->audience) > 0
               ? &rv_audiences[adw_combo_row_get_selected(self->audience) - 1]
               : NULL;
}

static const RvSource *source_of(RvFilmWindow *self)
{
    return rv_document_get_source(self->exporter->document);
}

static RvSettings *settings_of(RvFilmWindow *self)
{
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(self->exporter->document));
    if (audience_of(self))
        rv_audience_apply(audience_of(self), source_of(self), settings);
    return settings;
}

/* NULL for the chosen layer. */
static const RvFormat *format_of(RvFilmWindow *self)
{
    switch (adw_combo_row_get_selected(self->content)) {
    case STEREO:
        return audience_of(self) ? rv_audience_format(audience_of(self), source_of(self))
                                 : rv_format_chosen(rv_document_get_settings(self->exporter->document));
    case DEPTH:
        return rv_format_of_kind(RV_FORMAT_DEPTH);
    case MATTE:
        return rv_format_of_kind(RV_FORMAT_MATTE);
    default:
        return NULL;
    }
}

static RvExport export_of(RvFilmWindow *self, const char *path)
{
    const RvFormat *format = format_of(self);
    return (RvExport){.layer =
                          format ? rv_format_layer(format) : rv_preview_get_layer(self->exporter->preview),
                      .as_map = is_map(self),
                      .path = path,
                      .overwrite = container_of(self) != NULL,
                      .as_views = format && format->kind == RV_FORMAT_VIEWS,
                      .pixels = audience_of(self) && container_of(self)
                                    ? rv_audience_pixels(audience_of(self), source_of(self), format)
                                    : 0};
}

static RvFilm film_of(RvFilmWindow *self)
{
    const RvCodec *codec = codec_of(self);
    const guint kind = adw_combo_row_get_selected(self->kind),
                place = adw_combo_row_get_selected(self->codec);
    RvFilm film = {
        .last = kind == ONE_FRAME ? 0 : source_of(self)->extent.frames - 1,
        .options = {.codec = codec ? codec->id : NULL,
                    .quality = RV_QUALITY_UNSAID,
                    .untagged = !gtk_switch_get_active(self->tags)},
        .picture_ending =
            audience_of(self)
                ? audience_of(self)->picture_ending
                : picture_endings[kind == NUMBERED && place < G_N_ELEMENTS(picture_endings) - 1 ? place : 0]};
    if (codec && codec->halved_chroma) {
        film.options.quality = (int)gtk_adjustment_get_value(self->quality);
        film.options.chroma = adw_combo_row_get_selected(self->chroma);
    }
    if (gtk_switch_get_active(self->range) && kind != ONE_FRAME)
        rv_document_get_range(self->exporter->document, &film.first, &film.last);
    return film;
}

static void show_summary(RvFilmWindow *self)
{
    const RvFilm film = film_of(self);
    g_autofree char *typical =
        g_strconcat("*.", container_of(self) ? container_of(self)->ending : film.picture_ending, NULL);
    const RvExport export = export_of(self, typical);
    g_autoptr(RvSettings) settings = settings_of(self);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source_of(self), 0);
    g_autofree char *summary = rv_export_summary(&export, &film, plan);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    g_ptr_array_add(lines, g_steal_pointer(&summary));
    rv_export_add_notes(&export, &film.options, plan, lines);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_preferences_group_set_description(self->group, markup);
}

static void update(RvFilmWindow *self)
{
    if (!self->exporter)
        return;
    const RvCodec *codec = codec_of(self);
    const gboolean is_stereo = adw_combo_row_get_selected(self->content) == STEREO,
                   is_free = !audience_of(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->content), is_free);
    gtk_widget_set_sensitive(GTK_WIDGET(self->kind), is_free);
    gtk_widget_set_sensitive(GTK_WIDGET(self->codec),
                             is_free && adw_combo_row_get_selected(self->kind) != ONE_FRAME);
    gtk_widget_set_sensitive(self->quality_row, codec && codec->halved_chroma);
    gtk_widget_set_sensitive(GTK_WIDGET(self->chroma), is_free && codec && codec->halved_chroma);
    gtk_widget_set_sensitive(self->tags_row, is_free && codec && is_stereo);
    show_summary(self);
}

/* Of the codecs that the container takes, the first that keeps HDR, if the source has it. */
static gboolean is_suited(RvFilmWindow *self, const RvCodec *codec, gboolean has_suited)
{
    const gboolean is_hdr = rv_sample_format_has_hdr_curve(source_of(self)->reader->format);
    if (audience_of(self))
        return g_strcmp0(codec->id, is_hdr ? audience_of(self)->hdr_codec : audience_of(self)->codec) == 0;
    return is_map(self) ? !codec->halved_chroma : !has_suited && (!is_hdr || codec->is_deep);
}

static void list_codecs(RvFilmWindow *self)
{
    if (!self->exporter)
        return;
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    int suited = -1;
    for (const RvCodec *codec = rv_codecs; container_of(self) && codec->id; codec++) {
        if (rv_container_takes(container_of(self), codec)) {
            suited = is_suited(self, codec, suited >= 0) ? (int)g_list_model_get_n_items(G_LIST_MODEL(titles))
                                                         : suited;
            gtk_string_list_append(titles, _(codec->title));
        }
    }
    for (int i = 0;
         adw_combo_row_get_selected(self->kind) == NUMBERED && picture_endings[i] && (i < 2 || !is_map(self));
         i++) {
        g_autofree char *title = g_ascii_strup(picture_endings[i], -1);
        suited =
            audience_of(self) && g_str_equal(picture_endings[i], audience_of(self)->film_ending) ? i : suited;
        gtk_string_list_append(titles, title);
    }
    adw_combo_row_set_model(self->codec, G_LIST_MODEL(titles));
    adw_combo_row_set_selected(self->codec, MAX(suited, 0));
    update(self);
}

static void choose_content(RvFilmWindow *self)
{
    if (self->exporter && is_map(self) && container_of(self))
        adw_combo_row_set_selected(self->kind, MATROSKA);
    list_codecs(self);
}

static void choose_audience(RvFilmWindow *self)
{
    const RvAudience *audience = self->exporter ? audience_of(self) : NULL;
    if (audience) {
        g_autofree char *typical = g_strconcat("*.", audience->film_ending, NULL);
        const RvContainer *container = rv_container_for(typical);
        adw_combo_row_set_selected(self->content, STEREO);
        adw_combo_row_set_selected(self->kind, !source_of(self)->is_video ? ONE_FRAME
                                               : container                ? (guint)(container - rv_containers)
                                                                          : NUMBERED);
        adw_combo_row_set_selected(self->chroma, RV_CHROMA_SUITED);
        gtk_switch_set_active(self->tags, TRUE);
    }
    list_codecs(self);
}

static void remember_choices(RvFilmWindow *self)
{
    const RvFilm film = film_of(self);
    const guint kind = adw_combo_row_get_selected(self->kind);
    RvExportChoices choices = {0};
    g_strlcpy(choices.audience, audience_of(self) ? audience_of(self)->id : "", sizeof choices.audience);
    g_strlcpy(choices.content, content_names[adw_combo_row_get_selected(self->content)],
              sizeof choices.content);
    g_strlcpy(choices.kind, kind < NUMBERED ? rv_containers[kind].ending : kind_names[kind - NUMBERED],
              sizeof choices.kind);
    g_strlcpy(choices.codec, film.options.codec ? film.options.codec : film.picture_ending,
              sizeof choices.codec);
    g_snprintf(choices.quality, sizeof choices.quality, "%d", (int)gtk_adjustment_get_value(self->quality));
    g_strlcpy(choices.chroma, chroma_names[adw_combo_row_get_selected(self->chroma)], sizeof choices.chroma);
    g_strlcpy(choices.tags, gtk_switch_get_active(self->tags) ? "true" : "false", sizeof choices.tags);
    g_strlcpy(choices.range, gtk_switch_get_active(self->range) ? "true" : "false", sizeof choices.range);
    rv_document_set_last_export(self->exporter->document, &choices);
}

/* @names are those of the items from @first on. */
static void select_named(AdwComboRow *row, const char *const *names, guint first, const char *name)
{
    for (guint i = 0; names[i]; i++)
        if (g_str_equal(names[i], name) && first + i < g_list_model_get_n_items(adw_combo_row_get_model(row)))
            adw_combo_row_set_selected(row, first + i);
}

static void recall_film_choices(RvFilmWindow *self, const RvExportChoices *choices)
{
    for (guint i = 0; i < NUMBERED; i++)
        if (g_str_equal(rv_containers[i].ending, choices->kind))
            adw_combo_row_set_selected(self->kind, i);
    select_named(self->kind, kind_names, NUMBERED, choices->kind);
    select_named(self->codec, picture_endings, 0, choices->codec);
    guint place = 0;
    for (const RvCodec *codec = rv_codecs; container_of(self) && codec->id; codec++) {
        if (g_str_equal(codec->id, choices->codec) && rv_container_takes(container_of(self), codec))
            adw_combo_row_set_selected(self->codec, place);
        place += rv_container_takes(container_of(self), codec);
    }
    select_named(self->chroma, chroma_names, 0, choices->chroma);
    gtk_switch_set_active(self->tags, !g_str_equal(choices->tags, "false"));
}

/* Only those of an export of the same content. */
static void recall_choices(RvFilmWindow *self)
{
    const RvExportChoices *choices = rv_document_get_last_export(self->exporter->document);
    if (!g_str_equal(choices->content, content_names[adw_combo_row_get_selected(self->content)]))
        return;
    const RvAudience *audience = rv_audience_find(choices->audience, NULL);
    if (audience)
        adw_combo_row_set_selected(self->audience, (guint)(audience - rv_audiences) + 1);
    else if (source_of(self)->is_video)
        recall_film_choices(self, choices);
    guint64 quality;
    if (g_ascii_string_to_unsigned(choices->quality, 10, 0, 100, &quality, NULL))
        gtk_adjustment_set_value(self->quality, (double)quality);
    gtk_switch_set_active(self->range, !g_str_equal(choices->range, "false"));
}

/* What is to be exported once the dialog has gone. Without a path, it is one picture for the audience. */
typedef struct {
    const RvExporter *exporter;
    const RvAudience *audience;
    RvSettings *settings;
    RvExport export;
    RvFilm film;
} Order;

static void free_order(gpointer data)
{
    Order *order = data;
    rv_settings_free(order->settings);
    g_free((char *)order->export.path);
    g_free(order);
}

static void carry_out(gpointer data, const char *answer G_GNUC_UNUSED)
{
    const Order *order = data;
    if (order->export.path)
        rv_film_job_start(order->exporter, order->settings, &order->export, &order->film);
    else
        rv_export_picture_for(order->exporter, order->settings, order->audience);
}

static void go_ahead(RvFilmWindow *self, const RvExport *export, const RvFilm *film)
{
    Order *order = g_new(Order, 1);
    *order = (Order){self->exporter, audience_of(self), settings_of(self), *export, *film};
    order->export.path = g_strdup(export->path);
    gtk_window_destroy(GTK_WINDOW(self));
    if (order->audience && order->audience->screen) {
        rv_ask_about_comfort(order->exporter, order->settings, (RvSpan){film->first, film->last},
                             (RvReply){carry_out, order, free_order});
        return;
    }
    carry_out(order, NULL);
    free_order(order);
}

static void start(gpointer window, const char *chosen)
{
    RvFilmWindow *self = window;
    g_autofree char *path = g_strconcat(chosen, container_of(self) ? "" : "/", NULL);
    const RvFilm film = film_of(self);
    const RvExport export = export_of(self, path);
    remember_choices(self);
    go_ahead(self, &export, &film);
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
    const RvSource *source = source_of(self);
    g_autoptr(RvSettings) settings = settings_of(self);
    const guint content = adw_combo_row_get_selected(self->content);
    const gboolean is_one_frame = adw_combo_row_get_selected(self->kind) == ONE_FRAME;
    const int frame = rv_document_get_frame(self->exporter->document);
    if (is_one_frame)
        remember_choices(self);
    if (is_one_frame && audience_of(self)) {
        go_ahead(self, &(RvExport){0}, &(RvFilm){.first = frame, .last = frame});
    } else if (is_one_frame) {
        if (content == CHOSEN_LAYER)
            rv_export_layer(self->exporter);
        else
            rv_export_picture(self->exporter, is_map(self) ? format_of(self) : NULL);
        gtk_window_destroy(GTK_WINDOW(self));
    } else if (container_of(self)) {
        g_autofree char *suffix = format_of(self)
                                      ? rv_output_suffix(format_of(self), settings, source)
                                      : g_strconcat("_", export_of(self, NULL).layer.stage->id, NULL);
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
    GtkWidget *const for_films[] = {GTK_WIDGET(self->kind), GTK_WIDGET(self->codec), GTK_WIDGET(self->chroma),
                                    self->quality_row, self->tags_row};
    for (gsize i = 0; i < G_N_ELEMENTS(for_films) && !rv_document_get_source(exporter->document)->is_video;
         i++) {
        adw_combo_row_set_selected(self->kind, ONE_FRAME);
        gtk_widget_set_visible(for_films[i], FALSE);
    }
    self->exporter = exporter;
    choose_content(self);
    recall_choices(self);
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
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, group);
    gtk_widget_class_bind_template_child(widget, RvFilmWindow, audience);
    gtk_widget_class_bind_template_callback(widget, choose_audience);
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
    g_autoptr(GtkStringList) titles = gtk_string_list_new((const char *const[]){_("My own choices"), NULL});
    for (const RvAudience *audience = rv_audiences; audience->id; audience++)
        gtk_string_list_append(titles, _(audience->title));
    adw_combo_row_set_model(self->audience, G_LIST_MODEL(titles));
}
