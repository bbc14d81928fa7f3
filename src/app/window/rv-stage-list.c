#include "rv-stage-list.h"

#include "rv-widgets.h"

typedef struct {
    const RvStage *stage;
    GtkWidget *row, *mark;
    GtkPicture *picture;
    GtkInscription *name;
    GtkLabel *status;
    RvKey shown, wanted;
} Row;

struct _RvStageList {
    GtkBox parent;
    GtkListBox *list;
    GtkCheckButton *show_all;
    RvPreview *preview;
    GArray *rows;
    const RvStage *revealed;
};

G_DEFINE_FINAL_TYPE(RvStageList, rv_stage_list, GTK_TYPE_BOX)

static Row *row_at(RvStageList *self, guint index)
{
    return &g_array_index(self->rows, Row, index);
}

static Row *row_of(RvStageList *self, const RvStage *stage)
{
    guint index = 0;
    while (row_at(self, index)->stage != stage)
        index++;
    return row_at(self, index);
}

static void update_mark(const Row *row)
{
    gtk_widget_set_opacity(row->mark, row->shown == row->wanted ? 0 : 1);
}

static GtkAdjustment *scrolling_of(RvStageList *self)
{
    GtkWidget *scrolled = gtk_widget_get_ancestor(GTK_WIDGET(self->list), GTK_TYPE_SCROLLED_WINDOW);
    return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scrolled));
}

/* Once the rows have their places. */
static gboolean scroll_to_chosen(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                                 gpointer unused G_GNUC_UNUSED)
{
    RvStageList *self = RV_STAGE_LIST(widget);
    graphene_rect_t bounds;
    if (!gtk_widget_compute_bounds(row_of(self, self->revealed)->row, GTK_WIDGET(self->list), &bounds) ||
        bounds.size.height < 20)
        return G_SOURCE_CONTINUE;
    gtk_adjustment_clamp_page(scrolling_of(self), bounds.origin.y - bounds.size.height / 2,
                              bounds.origin.y + 1.5 * bounds.size.height);
    return G_SOURCE_REMOVE;
}

static void reveal_chosen(RvStageList *self)
{
    self->revealed = rv_preview_get_layer(self->preview).stage;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_chosen, NULL, NULL);
}

static gboolean lists(RvStageList *self, const RvSettings *settings, const RvStage *stage)
{
    if (stage->number && rv_cue_is_vacant(settings, stage))
        return FALSE;
    return gtk_check_button_get_active(self->show_all) || rv_preview_offers(self->preview, stage);
}

static void update_rows(RvStageList *self)
{
    const RvSettings *settings = rv_document_get_settings(rv_preview_get_document(self->preview));
    const RvStage *chosen = rv_preview_get_layer(self->preview).stage;
    for (guint i = 0; i < self->rows->len; i++) {
        Row *row = row_at(self, i);
        const gboolean is_listed = row->stage == chosen || lists(self, settings, row->stage);
        gtk_widget_set_visible(row->row, is_listed);
        row->wanted = 0;
        if (!is_listed)
            continue;
        const RvStep *step = rv_preview_get_step(self->preview, row->stage);
        const gboolean used = rv_preview_uses(self->preview, row->stage);
        const gboolean made = !step->absence && (used || rv_preview_makes(self->preview, row->stage));
        gtk_inscription_set_text(row->name, row->stage->class->is_artists && row->stage->is_on
                                                ? rv_cue_name(settings, row->stage)
                                                : _(row->stage->title));
        gtk_widget_set_opacity(gtk_widget_get_first_child(row->row), used ? 1 : 0.55);
        gtk_widget_set_tooltip_text(row->row,
                                    step->absence ? step->absence->message : _(row->stage->class->summary));
        row->wanted = made ? step->key : 0;
        if (made && !row->shown)
            gtk_label_set_text(row->status, "");
        if (!made) {
            row->shown = 0;
            rv_show_picture(row->picture, NULL);
            const char *idle = row->stage->class->is_diagnostic ? _("On request") : _("Not used");
            gtk_label_set_text(row->status, step->absence ? _("Not available") : idle);
        }
        update_mark(row);
    }
    gtk_list_box_select_row(self->list, GTK_LIST_BOX_ROW(row_of(self, chosen)->row));
    if (chosen != self->revealed)
        reveal_chosen(self);
}

static void receive(RvStageList *self, const RvDelivery *delivery)
{
    const RvTarget *target = &delivery->target;
    Row *row = row_of(self, target->id.stage);
    if (!row->wanted)
        return;
    /* A full-size stage's time is that of the canvas; its thumbnail takes next to none. */
    if (delivery->result && (target->purpose == RV_FOR_CANVAS ||
                             (target->purpose == RV_FOR_STAGE_LIST &&
                              target->id.stage != rv_preview_get_layer(self->preview).stage))) {
        const double milliseconds = 1000 * delivery->result->seconds;
        g_autofree char *time =
            g_strdup_printf(milliseconds < 10 ? _("%.1f ms") : _("%.0f ms"), milliseconds);
        gtk_label_set_text(row->status, time);
    }
    if (target->purpose != RV_FOR_STAGE_LIST)
        return;
    if (delivery->error)
        gtk_label_set_text(row->status, _("Failed"));
    rv_show_picture(row->picture, delivery->thumbnail);
    row->shown = target->step->key;
    update_mark(row);
}

static void show_work(RvStageList *self, const RvStage *running)
{
    for (guint i = 0; i < self->rows->len; i++) {
        const Row *row = row_at(self, i);
        if (row->stage == running)
            gtk_widget_add_css_class(row->mark, "running");
        else
            gtk_widget_remove_css_class(row->mark, "running");
    }
}

static void choose(RvStageList *self, GtkListBoxRow *widget)
{
    const RvStage *stage = widget ? row_at(self, gtk_list_box_row_get_index(widget))->stage : NULL;
    if (stage && stage != rv_preview_get_layer(self->preview).stage)
        rv_preview_set_layer(self->preview, (RvLayerId){.stage = stage});
}

void rv_stage_list_step(RvStageList *self, int direction)
{
    int index = gtk_list_box_row_get_index(
        GTK_LIST_BOX_ROW(row_of(self, rv_preview_get_layer(self->preview).stage)->row));
    for (index += direction; index >= 0 && index < (int)self->rows->len; index += direction) {
        if (gtk_widget_get_visible(row_at(self, index)->row)) {
            choose(self, GTK_LIST_BOX_ROW(row_at(self, index)->row));
            return;
        }
    }
}

static void add_row(RvStageList *self, const RvStage *stage)
{
    Row row = {.stage = stage};
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    GtkBox *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                 GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
    row.status =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1,
                     "css-classes", (const char *[]){"caption", "dim-label", "numeric", NULL}, NULL);
    row.mark = g_object_new(ADW_TYPE_BIN, "valign", GTK_ALIGN_CENTER, "css-classes",
                            (const char *[]){"stale-mark", NULL}, NULL);
    /* It has one natural width whatever it says, and gives way in a narrow window. */
    row.name = g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 0, "nat-chars", 14, "text-overflow",
                            GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);
    gtk_box_append(texts, GTK_WIDGET(row.name));
    gtk_box_append(texts, GTK_WIDGET(row.status));
    gtk_box_append(box, rv_thumbnail_new(60, 40, &row.picture));
    gtk_box_append(box, GTK_WIDGET(texts));
    gtk_box_append(box, row.mark);
    row.row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "name", stage->id, NULL);
    rv_set_accessible_name(row.row, _(stage->title));
    gtk_list_box_append(self->list, row.row);
    g_array_append_val(self->rows, row);
}

void rv_stage_list_bind(RvStageList *self, RvPreview *preview)
{
    self->preview = preview;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++)
        add_row(self, *stage);
    rv_follow(preview, "planned", update_rows, self);
    rv_follow(preview, "delivered", receive, self);
    rv_follow(preview, "working", show_work, self);
    g_signal_connect(self, "map", G_CALLBACK(reveal_chosen), NULL);
    /* The list or the room for it has changed in length. */
    rv_follow(scrolling_of(self), "changed", reveal_chosen, self);
}

static void finalize(GObject *object)
{
    g_array_unref(RV_STAGE_LIST(object)->rows);
    G_OBJECT_CLASS(rv_stage_list_parent_class)->finalize(object);
}

static void rv_stage_list_class_init(RvStageListClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/stage-list"));
    gtk_widget_class_bind_template_child(widget, RvStageList, list);
    gtk_widget_class_bind_template_child(widget, RvStageList, show_all);
    gtk_widget_class_bind_template_callback(widget, choose);
    gtk_widget_class_bind_template_callback(widget, update_rows);
}

static void rv_stage_list_init(RvStageList *self)
{
    self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    gtk_widget_init_template(GTK_WIDGET(self));
}
