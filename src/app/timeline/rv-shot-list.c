#include "rv-shot-list.h"

#include "rv-grade-edits.h"
#include "rv-paint.h"
#include "rv-widgets.h"

enum { PICTURE_WIDTH = 96, PICTURE_HEIGHT = 54, NOTHING_COPIED = -1 };

struct _RvShotList {
    AdwBin parent;
    RvDocument *document;
    RvMeasuredScript *script;
    RvThumbnails *thumbnails;
    GtkStringList *rows; /* An empty text for each shot. The rows ask the script themselves. */
    int copied;          /* A frame of the shot whose grade was copied. */
};

G_DEFINE_FINAL_TYPE(RvShotList, rv_shot_list, ADW_TYPE_BIN)

/* Each part of a row knows the list, and the row's place in it. */
static RvShotList *list_of(gpointer part)
{
    return g_object_get_data(part, "list");
}

static gboolean find_shot(gpointer part, RvSpan *shot)
{
    const guint place = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(gtk_widget_get_parent(part)), "place"));
    const GArray *shots = rv_measured_script_get_shots(list_of(part)->script);
    if (place < shots->len)
        *shot = g_array_index(shots, RvSpan, place);
    return place < shots->len;
}

static void draw_picture(GtkDrawingArea *area, cairo_t *cairo, int width, int height,
                         gpointer unused G_GNUC_UNUSED)
{
    RvSpan shot;
    const RvPicture *picture =
        find_shot(area, &shot) ? rv_thumbnails_get(list_of(area)->thumbnails, (shot.first + shot.last) / 2)
                               : NULL;
    if (!picture)
        return;
    const double scale = MIN((double)width / picture->width, (double)height / picture->height);
    rv_paint_picture(cairo, picture, (width - scale * picture->width) / 2,
                     (height - scale * picture->height) / 2, scale * picture->width, scale * picture->height,
                     CAIRO_FILTER_BILINEAR);
}

static void describe(GtkLabel *label)
{
    RvShotList *self = list_of(label);
    RvSpan shot;
    if (!gtk_widget_get_mapped(GTK_WIDGET(label)) || !find_shot(label, &shot))
        return;
    const RvParallax parallax = rv_measured_script_sum(self->script, shot);
    const gboolean is_own = rv_has_own_grade(rv_document_get_settings(self->document), shot.first);
    g_autofree char *frames = g_strdup_printf(_("Frames %d to %d"), shot.first, shot.last);
    g_autofree char *grade = parallax.frames == 0
                                 ? g_strdup(_("Not measured yet"))
                                 : g_strdup_printf(_("Strength %.2f %%, convergence %.2f"),
                                                   parallax.framing.strength, parallax.framing.convergence);
    g_autofree char *trouble = rv_describe_trouble(parallax.trouble);
    g_autofree char *markup =
        g_markup_printf_escaped("<b>%s</b>  %s\n%s\n<span foreground='#e01b24'>%s</span>", frames,
                                is_own ? _("own grade") : "", grade, trouble);
    gtk_label_set_markup(label, markup);
}

static void copy(GtkButton *button)
{
    RvSpan shot;
    if (find_shot(button, &shot))
        list_of(button)->copied = shot.first;
    gtk_widget_action_set_enabled(GTK_WIDGET(list_of(button)), "shots.paste", TRUE);
}

static void paste(GtkWidget *list, const char *action G_GNUC_UNUSED, GVariant *place)
{
    RvShotList *self = RV_SHOT_LIST(list);
    const GArray *shots = rv_measured_script_get_shots(self->script);
    RvSpan from;
    if (g_variant_get_uint32(place) >= shots->len ||
        !rv_measured_script_find_shot(self->script, self->copied, &from))
        return;
    const RvSpan to = g_array_index(shots, RvSpan, g_variant_get_uint32(place));
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(self->document));
    rv_copy_grade(settings, from, to);
    rv_document_set_frame(self->document, (to.first + to.last) / 2);
    rv_document_take_settings(self->document, NULL, settings);
}

static gpointer add_part(RvShotList *self, GtkWidget *row, gpointer part)
{
    g_object_set_data(part, "list", self);
    gtk_box_append(GTK_BOX(row), part);
    return part;
}

static GtkWidget *new_button(const char *name, const char *icon, const char *tip)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", name, "icon-name", icon, "tooltip-text", tip,
                                     "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    rv_set_accessible_name(button, tip);
    return button;
}

static void build_row(RvShotList *self, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkDrawingArea *picture = add_part(self, row,
                                       g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", PICTURE_WIDTH,
                                                    "content-height", PICTURE_HEIGHT, NULL));
    GtkLabel *label = add_part(self, row,
                               g_object_new(GTK_TYPE_LABEL, "label", "\n\n", "xalign", 0.0, "hexpand", TRUE,
                                            "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    g_signal_connect(
        add_part(self, row, new_button("copy-grade", "edit-copy-symbolic", _("Copy this shot's grade"))),
        "clicked", G_CALLBACK(copy), NULL);
    add_part(self, row,
             new_button("paste-grade", "edit-paste-symbolic", _("Give this shot the copied grade")));
    gtk_drawing_area_set_draw_func(picture, draw_picture, NULL, NULL);
    rv_follow(self->thumbnails, "ready", gtk_widget_queue_draw, picture);
    rv_follow(self->script, "changed", gtk_widget_queue_draw, picture);
    rv_follow(self->script, "changed", describe, label);
    g_signal_connect(label, "map", G_CALLBACK(describe), NULL);
    gtk_list_item_set_child(item, row);
}

static void fill_row(RvShotList *self G_GNUC_UNUSED, GtkListItem *item)
{
    GtkWidget *row = gtk_list_item_get_child(item), *picture = gtk_widget_get_first_child(row);
    const guint place = gtk_list_item_get_position(item);
    g_object_set_data(G_OBJECT(row), "place", GUINT_TO_POINTER(place));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(gtk_widget_get_last_child(row)), "u", place);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(gtk_widget_get_last_child(row)), "shots.paste");
    gtk_widget_queue_draw(picture);
    describe(GTK_LABEL(gtk_widget_get_next_sibling(picture)));
}

static void go_to_shot(RvShotList *self, guint place)
{
    const RvSpan shot = g_array_index(rv_measured_script_get_shots(self->script), RvSpan, place);
    rv_document_set_frame(self->document, (shot.first + shot.last) / 2);
}

static void count_rows(RvShotList *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    const guint shots = rv_measured_script_get_shots(self->script)->len;
    const guint rows = g_list_model_get_n_items(G_LIST_MODEL(self->rows));
    if (rows > shots)
        gtk_string_list_splice(self->rows, shots, rows - shots, NULL);
    for (guint i = rows; i < shots; i++)
        gtk_string_list_append(self->rows, "");
}

static void forget_copy(RvShotList *self)
{
    self->copied = NOTHING_COPIED;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "shots.paste", FALSE);
}

void rv_shot_list_bind(RvShotList *self, RvPreview *preview, RvThumbnails *thumbnails)
{
    self->document = rv_preview_get_document(preview);
    self->script = rv_preview_get_script(preview);
    self->thumbnails = thumbnails;
    rv_follow(self->script, "changed", count_rows, self);
    rv_follow(self->document, "opened", forget_copy, self);
    g_signal_connect_after(self, "map", G_CALLBACK(count_rows), NULL);
}

static void rv_shot_list_class_init(RvShotListClass *class)
{
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "shots.paste", "u", paste);
}

static void rv_shot_list_init(RvShotList *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    rv_follow(factory, "setup", build_row, self);
    rv_follow(factory, "bind", fill_row, self);
    self->rows = gtk_string_list_new(NULL);
    GtkWidget *list =
        gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->rows))), factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(list), TRUE);
    gtk_widget_add_css_class(list, "navigation-sidebar");
    rv_set_accessible_name(list, _("Shots"));
    rv_follow(list, "activate", go_to_shot, self);
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "width-request", 480, "height-request", 320, NULL));
}
