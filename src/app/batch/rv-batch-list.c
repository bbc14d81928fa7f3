#include "rv-batch-list.h"

#include "rv-job.h"
#include "rv-widgets.h"

enum { THUMBNAIL_WIDTH = 96, THUMBNAIL_HEIGHT = 64 };

#define RV_TYPE_BATCH_ENTRY (rv_batch_entry_get_type())
G_DECLARE_FINAL_TYPE(RvBatchEntry, rv_batch_entry, RV, BATCH_ENTRY, GObject)

struct _RvBatchEntry {
    GObject parent;
    char *path; /* NULL if it is skipped. */
    char *name, *status;
    gboolean is_video, is_error, wants_thumbnail;
    RvPicture *thumbnail;
    GtkWidget *row; /* That shows it now, or NULL. */
};

G_DEFINE_FINAL_TYPE(RvBatchEntry, rv_batch_entry, G_TYPE_OBJECT)

static void finalize_entry(GObject *object)
{
    RvBatchEntry *entry = RV_BATCH_ENTRY(object);
    g_free(entry->path);
    g_free(entry->name);
    g_free(entry->status);
    rv_picture_unref(entry->thumbnail);
    G_OBJECT_CLASS(rv_batch_entry_parent_class)->finalize(object);
}

static void rv_batch_entry_class_init(RvBatchEntryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize_entry;
}

static void rv_batch_entry_init(RvBatchEntry *entry G_GNUC_UNUSED)
{
}

struct _RvBatchList {
    AdwBin parent;
    GListStore *entries;
    GtkAdjustment *scrolling;
    GCancellable *cancellable;
    gboolean is_making_thumbnail;
};

G_DEFINE_FINAL_TYPE(RvBatchList, rv_batch_list, ADW_TYPE_BIN)

static gpointer part_of(GtkWidget *row, const char *name)
{
    return g_object_get_data(G_OBJECT(row), name);
}

static void show_entry(const RvBatchEntry *entry)
{
    if (!entry->row)
        return;
    GtkWidget *status = part_of(entry->row, "status");
    gtk_label_set_text(part_of(entry->row, "name"), entry->name);
    const char *kind = entry->is_video ? _("Video") : _("Photo");
    gtk_label_set_text(GTK_LABEL(status), entry->status ? entry->status : kind);
    gtk_widget_set_css_classes(status,
                               (const char *[]){"caption", entry->is_error ? "error" : "dim-label", NULL});
    gtk_widget_set_tooltip_text(entry->row, entry->status);
    rv_show_picture(part_of(entry->row, "picture"), entry->thumbnail);
}

static void set_up_row(gpointer factory G_GNUC_UNUSED, GtkListItem *item)
{
    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-top", 4, "margin-bottom", 4,
                                  "margin-start", 4, "margin-end", 4, NULL);
    GtkWidget *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                    GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
    GtkWidget *name = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    GtkWidget *status = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "lines", 2, "ellipsize",
                                     PANGO_ELLIPSIZE_END, NULL);
    GtkPicture *picture;
    gtk_box_append(GTK_BOX(row), rv_thumbnail_new(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, &picture));
    gtk_box_append(GTK_BOX(row), texts);
    gtk_box_append(GTK_BOX(texts), name);
    gtk_box_append(GTK_BOX(texts), status);
    g_object_set_data(G_OBJECT(row), "name", name);
    g_object_set_data(G_OBJECT(row), "status", status);
    g_object_set_data(G_OBJECT(row), "picture", picture);
    gtk_list_item_set_child(item, row);
}

static void bind_row(gpointer factory G_GNUC_UNUSED, GtkListItem *item)
{
    RvBatchEntry *entry = gtk_list_item_get_item(item);
    entry->row = gtk_list_item_get_child(item);
    gtk_list_item_set_activatable(item, entry->path != NULL);
    show_entry(entry);
}

static void unbind_row(gpointer factory G_GNUC_UNUSED, GtkListItem *item)
{
    RV_BATCH_ENTRY(gtk_list_item_get_item(item))->row = NULL;
}

typedef struct {
    RvBatchEntry *entry;
    RvPicture *picture;
} Thumbnail;

/* A source that cannot be read is named by the batch. */
static gboolean make_thumbnail(gpointer data, const RvProgress *progress G_GNUC_UNUSED,
                               GError **error G_GNUC_UNUSED)
{
    Thumbnail *thumbnail = data;
    g_autoptr(RvSource) source = rv_source_open(thumbnail->entry->path, NULL);
    if (source)
        thumbnail->picture = rv_source_small_frame(source, source->reader->handy_frame,
                                                   4 * THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT, NULL);
    return TRUE;
}

static void free_thumbnail(gpointer data)
{
    Thumbnail *thumbnail = data;
    g_object_unref(thumbnail->entry);
    rv_picture_unref(thumbnail->picture);
    g_free(thumbnail);
}

static void want_thumbnails(RvBatchList *self);

static void take_thumbnail(gpointer self, gpointer data, const GError *error G_GNUC_UNUSED)
{
    Thumbnail *thumbnail = data;
    thumbnail->entry->thumbnail = g_steal_pointer(&thumbnail->picture);
    show_entry(thumbnail->entry);
    RV_BATCH_LIST(self)->is_making_thumbnail = FALSE;
    want_thumbnails(self);
}

/* Only for the rows in view. The list makes some hundred more, and the batch needs the processors. */
static void want_thumbnails(RvBatchList *self)
{
    static const RvJob job = {.run = make_thumbnail, .finished = take_thumbnail, .free_data = free_thumbnail};
    const double count = g_list_model_get_n_items(G_LIST_MODEL(self->entries));
    const double rows_a_pixel = count / fmax(gtk_adjustment_get_upper(self->scrolling), 1);
    const double top = gtk_adjustment_get_value(self->scrolling);
    const double end = fmin((top + gtk_adjustment_get_page_size(self->scrolling)) * rows_a_pixel + 1, count);
    for (guint i = (guint)(top * rows_a_pixel); i < end && !self->is_making_thumbnail; i++) {
        g_autoptr(RvBatchEntry) entry = g_list_model_get_item(G_LIST_MODEL(self->entries), i);
        if (!entry->wants_thumbnail)
            continue;
        entry->wants_thumbnail = FALSE;
        self->is_making_thumbnail = TRUE;
        rv_job_start(&job, self, g_memdup2(&(Thumbnail){g_object_ref(entry)}, sizeof(Thumbnail)),
                     self->cancellable);
    }
}

static RvBatchEntry *new_entry(const char *path, const char *folder)
{
    const gsize length = strlen(folder);
    const gboolean is_within = g_str_has_prefix(path, folder) && path[length] == '/';
    RvBatchEntry *entry = g_object_new(RV_TYPE_BATCH_ENTRY, NULL);
    entry->name = is_within ? g_filename_display_name(path + length + 1) : g_filename_display_basename(path);
    return entry;
}

void rv_batch_list_show(RvBatchList *self, const RvListing *listing, const char *folder)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < listing->items->len; i++) {
        const RvListed *item = rv_listing_item(listing, i);
        RvBatchEntry *entry = new_entry(item->path, folder);
        entry->path = g_strdup(item->path);
        entry->is_video = item->is_video;
        entry->wants_thumbnail = TRUE;
        g_ptr_array_add(entries, entry);
    }
    for (guint i = 0; i < listing->skipped->len; i++) {
        const RvSkipped *skipped = &g_array_index(listing->skipped, RvSkipped, i);
        RvBatchEntry *entry = new_entry(skipped->path, folder);
        entry->status = g_strdup_printf(_("Skipped. %s"), skipped->reason);
        g_ptr_array_add(entries, entry);
    }
    g_list_store_splice(self->entries, 0, g_list_model_get_n_items(G_LIST_MODEL(self->entries)),
                        entries->pdata, entries->len);
    want_thumbnails(self);
}

void rv_batch_list_set_status(RvBatchList *self, guint index, const char *text, gboolean is_error)
{
    g_autoptr(RvBatchEntry) entry = g_list_model_get_item(G_LIST_MODEL(self->entries), index);
    g_free(entry->status);
    entry->status = g_utf8_make_valid(text, -1);
    entry->is_error = is_error;
    show_entry(entry);
}

static void open_entry(RvBatchList *self, guint index)
{
    g_autoptr(RvBatchEntry) entry = g_list_model_get_item(G_LIST_MODEL(self->entries), index);
    if (!entry->path)
        return;
    g_autoptr(GFile) file = g_file_new_for_path(entry->path);
    g_autofree char *address = g_file_get_uri(file);
    GApplication *application = g_application_get_default();
    const GList *window = gtk_application_get_windows(GTK_APPLICATION(application));
    while (window &&
           !(G_IS_ACTION_GROUP(window->data) && g_action_group_has_action(window->data, "open-address")))
        window = window->next;
    if (!window) {
        g_application_open(application, &file, 1, "");
        return;
    }
    g_action_group_activate_action(window->data, "open-address", g_variant_new_string(address));
    gtk_window_present(window->data);
}

static void dispose(GObject *object)
{
    RvBatchList *self = RV_BATCH_LIST(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    G_OBJECT_CLASS(rv_batch_list_parent_class)->dispose(object);
}

static void rv_batch_list_class_init(RvBatchListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void rv_batch_list_init(RvBatchList *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_row), NULL);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_row), NULL);
    g_signal_connect(factory, "unbind", G_CALLBACK(unbind_row), NULL);
    self->cancellable = g_cancellable_new();
    self->entries = g_list_store_new(RV_TYPE_BATCH_ENTRY);
    GtkWidget *list =
        gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->entries))), factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(list), TRUE);
    rv_set_accessible_name(list, _("Photos and videos"));
    rv_follow(list, "activate", open_entry, self);
    GtkScrolledWindow *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "has-frame", TRUE,
                                               "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(scrolled));
    self->scrolling = gtk_scrolled_window_get_vadjustment(scrolled);
    rv_follow(self->scrolling, "changed", want_thumbnails, self);
    rv_follow(self->scrolling, "value-changed", want_thumbnails, self);
}
