#include "rv-compare-bar.h"

#include "rv-widgets.h"

/* Larger layers are subtracted in the background. */
enum { QUICK_PIXELS = 300000 };

struct _RvCompareBar {
    GtkBox parent;
    GtkDropDown *others;
    GtkWidget *wipe_slider, *flip_hint;
    GtkAdjustment *wipe;

    RvViewer *viewer;
    RvViewState *state;
    GArray *offered; /* The RvLayerIds in the list, after the snapshot if there is one. */
    RvPane snapshot, chosen;
    gboolean flipped, listing, choosing, subtracting;
    RvLayer *subtracted[2], *difference;
    RvOutput difference_output;
};

G_DEFINE_FINAL_TYPE(RvCompareBar, rv_compare_bar, GTK_TYPE_BOX)

static RvLayerId compared(RvCompareBar *self)
{
    return rv_view_state_get_compared(self->state);
}

static gboolean is_comparing(RvCompareBar *self)
{
    return rv_view_state_is_comparing(self->state);
}

static void list_others(RvCompareBar *self)
{
    RvPreview *preview = rv_viewer_get_preview(self->viewer);
    g_autoptr(GArray) offered = g_array_new(FALSE, TRUE, sizeof(RvLayerId));
    g_autoptr(GtkStringList) titles = gtk_string_list_new((const char *[]){self->snapshot.title, NULL});
    g_array_set_size(offered, self->snapshot.title != NULL);
    guint selected = 0;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        const RvStep *step = rv_preview_get_step(preview, *stage);
        for (RvLayerId id = {*stage}; rv_layer_id_output(id)->id; id.output++) {
            if (!rv_layer_id_equal(id, compared(self)) &&
                !(rv_preview_offers(preview, *stage) && rv_step_makes(step, id.output)))
                continue;
            selected = rv_layer_id_equal(id, compared(self)) ? offered->len : selected;
            g_array_append_val(offered, id);
            gtk_string_list_take(titles, rv_layer_id_full_title(id));
        }
    }
    gboolean same = offered->len == self->offered->len;
    for (guint i = 0; same && i < offered->len; i++)
        same = rv_layer_id_equal(g_array_index(offered, RvLayerId, i),
                                 g_array_index(self->offered, RvLayerId, i));
    self->listing = TRUE;
    if (!same) {
        g_array_unref(self->offered);
        self->offered = g_steal_pointer(&offered);
        gtk_drop_down_set_model(self->others, G_LIST_MODEL(titles));
    }
    gtk_drop_down_set_selected(self->others, selected);
    self->listing = FALSE;
}

static void plan(RvCompareBar *self)
{
    gboolean is_teaching, is_inspecting;
    g_object_get(self->state, "teaching", &is_teaching, "inspecting", &is_inspecting, NULL);
    /* A lesson has chosen what stands side by side. */
    const gboolean is_given =
        is_teaching && !is_inspecting && rv_viewer_is_view(self->viewer, RV_VIEW_BESIDE);
    gtk_widget_set_visible(GTK_WIDGET(self), is_comparing(self) && !is_given);
    if (!is_comparing(self))
        return;
    gtk_widget_set_visible(self->wipe_slider, rv_viewer_is_view(self->viewer, RV_VIEW_WIPE));
    gtk_widget_set_visible(self->flip_hint, rv_viewer_is_view(self->viewer, RV_VIEW_FLIP));
    /* The drop-down goes on using its model after it has told of a choice. */
    if (!self->choosing)
        list_others(self);
    if (compared(self).stage)
        rv_preview_want(rv_viewer_get_preview(self->viewer), compared(self));
}

static void release_layer(gpointer layer)
{
    rv_layer_unref(layer);
}

static void subtract(GTask *task, gpointer bar, gpointer data G_GNUC_UNUSED,
                     GCancellable *cancellable G_GNUC_UNUSED)
{
    const RvCompareBar *self = bar;
    g_task_return_pointer(task, rv_layer_difference(self->subtracted[0], self->subtracted[1]), release_layer);
}

static void show_difference(GObject *bar, GAsyncResult *result, gpointer unused G_GNUC_UNUSED)
{
    RvCompareBar *self = RV_COMPARE_BAR(bar);
    g_autoptr(RvLayer) difference = g_task_propagate_pointer(G_TASK(result), NULL);
    rv_layer_replace(&self->difference, difference);
    self->subtracting = FALSE;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        rv_viewer_rearrange(self->viewer);
}

static void update_difference(RvCompareBar *self, const RvLayer *layer, const RvLayer *other)
{
    if (self->subtracting || (layer == self->subtracted[0] && other == self->subtracted[1]))
        return;
    rv_layer_replace(&self->subtracted[0], layer);
    rv_layer_replace(&self->subtracted[1], other);
    if (MIN((double)layer->width * layer->height, (double)other->width * other->height) <= QUICK_PIXELS) {
        rv_layer_unref(self->difference);
        self->difference = rv_layer_difference(layer, other);
        return;
    }
    self->subtracting = TRUE;
    g_autoptr(GTask) task = g_task_new(self, NULL, show_difference, NULL);
    g_task_run_in_thread(task, subtract);
}

/* An empty pane says why it is empty. */
static char *name_compared(RvCompareBar *self)
{
    const GError *failure = rv_preview_get_kept_error(rv_viewer_get_preview(self->viewer), compared(self));
    return failure ? g_strdup(failure->message) : rv_layer_id_full_title(compared(self));
}

static void arrange(RvCompareBar *self, RvArrangement *arrangement)
{
    RvPreview *preview = rv_viewer_get_preview(self->viewer);

    rv_layer_replace(&self->chosen.layer, arrangement->panes[0].layer);
    self->chosen = arrangement->panes[0];
    if (!is_comparing(self) || !self->chosen.layer)
        return;
    g_autofree char *other_title = compared(self).stage ? name_compared(self) : NULL;
    const RvPane other = compared(self).stage
                             ? (RvPane){.layer = rv_preview_get_kept(preview, compared(self)),
                                        .output = rv_layer_id_output(compared(self)),
                                        .title = other_title}
                             : self->snapshot;
    if (rv_viewer_is_view(self->viewer, RV_VIEW_DIFFERENCE) && other.layer) {
        update_difference(self, self->chosen.layer, other.layer);
        g_autofree char *both = g_strdup_printf("%s − %s", self->chosen.title, other.title);
        self->difference_output = (RvOutput){.kind = RV_KIND_SIGNED, .unit = self->chosen.output->unit};
        rv_arrangement_set(arrangement, 0, self->difference, &self->difference_output, both);
        return;
    }
    /* A flip is a wipe at one end or the other, so that both keep one range and stay uploaded. */

    rv_arrangement_set(arrangement, 1, other.layer, other.output, other.title);
    arrangement->wipes = !rv_viewer_is_view(self->viewer, RV_VIEW_BESIDE);
    arrangement->columns = arrangement->wipes ? 1 : 2;
    if (self->flipped)
        arrangement->wipe = 0;
    else if (rv_viewer_is_view(self->viewer, RV_VIEW_WIPE))
        arrangement->wipe = (float)gtk_adjustment_get_value(self->wipe);
    else
        arrangement->wipe = 1;
}

static void rearrange(RvCompareBar *self)
{
    rv_viewer_rearrange(self->viewer);
}

RvLayerId rv_compare_bar_get_other(RvCompareBar *self, RvPane *snapshot)
{
    *snapshot = compared(self).stage ? (RvPane){0} : self->snapshot;
    return compared(self);
}

GtkAdjustment *rv_compare_bar_get_wipe(RvCompareBar *self)
{
    return self->wipe;
}

static void choose_listed(RvCompareBar *self)
{
    if (self->listing)
        return;
    self->choosing = TRUE;
    rv_view_state_set_compared(
        self->state, g_array_index(self->offered, RvLayerId, gtk_drop_down_get_selected(self->others)));
    self->choosing = FALSE;
}

void rv_compare_bar_take_snapshot(RvCompareBar *self)
{
    if (!self->chosen.layer)
        return;
    g_autofree char *title =
        g_strdup_printf(_("Snapshot of %s (%s)"), self->chosen.title,
                        _(rv_document_get_method(rv_viewer_get_document(self->viewer))->title));
    rv_layer_replace(&self->snapshot.layer, self->chosen.layer);
    self->snapshot = (RvPane){
        .layer = self->snapshot.layer, .output = self->chosen.output, .title = g_intern_string(title)};
    g_array_set_size(self->offered, 0);
    rv_view_state_set_compared(self->state, (RvLayerId){0});
    if (!is_comparing(self))
        rv_view_state_set_view(self->state, RV_VIEW_WIPE);
}

static gboolean hold_key(RvCompareBar *self, guint key, gboolean down)
{
    if (gdk_keyval_to_lower(key) != GDK_KEY_f || !is_comparing(self))
        return FALSE;
    self->flipped = down;
    rearrange(self);
    return TRUE;
}

static gboolean press_key(RvCompareBar *self, guint key)
{
    return hold_key(self, key, TRUE);
}

static void release_key(RvCompareBar *self, guint key)
{
    hold_key(self, key, FALSE);
}

static void drag(RvCompareBar *self, const RvDrag *drag)
{
    RvCanvas *canvas = rv_viewer_get_canvas(self->viewer);
    if (drag->tool == RV_CANVAS_WIPE)
        gtk_adjustment_set_value(self->wipe, rv_canvas_from_picture(canvas, drag->place).x /
                                                 (double)gtk_widget_get_width(GTK_WIDGET(canvas)));
}

void rv_compare_bar_bind(RvCompareBar *self, RvViewer *viewer)
{
    self->viewer = viewer;
    self->state = rv_viewer_get_state(viewer);
    rv_follow(rv_viewer_get_preview(viewer), "planning", plan, self);
    rv_follow(viewer, "arranging", arrange, self);
    rv_follow(rv_viewer_get_canvas(viewer), "dragged", drag, self);
    GtkEventController *keys = gtk_event_controller_key_new();
    rv_follow(keys, "key-pressed", press_key, self);
    rv_follow(keys, "key-released", release_key, self);
    gtk_widget_add_controller(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self))), keys);
}

static void finalize(GObject *object)
{
    RvCompareBar *self = RV_COMPARE_BAR(object);
    RvLayer *layers[] = {self->snapshot.layer, self->chosen.layer, self->subtracted[0], self->subtracted[1],
                         self->difference};
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        rv_layer_unref(layers[i]);
    g_array_unref(self->offered);
    G_OBJECT_CLASS(rv_compare_bar_parent_class)->finalize(object);
}

static void rv_compare_bar_class_init(RvCompareBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("canvas/compare-bar"));
    gtk_widget_class_bind_template_child(widget, RvCompareBar, others);
    gtk_widget_class_bind_template_child(widget, RvCompareBar, wipe_slider);
    gtk_widget_class_bind_template_child(widget, RvCompareBar, flip_hint);
    gtk_widget_class_bind_template_child(widget, RvCompareBar, wipe);
    gtk_widget_class_bind_template_callback(widget, choose_listed);
    gtk_widget_class_bind_template_callback(widget, rearrange);
}

static void rv_compare_bar_init(RvCompareBar *self)
{
    self->offered = g_array_new(FALSE, TRUE, sizeof(RvLayerId));
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_drop_down_let_shrink(self->others);
}
