#include "rv-inspector.h"

#include "rv-parameter-row.h"
#include "rv-widgets.h"

typedef struct {
    RvLayerId id;
    GtkPicture *picture;
} Tile;

struct _RvInspector {
    AdwBin parent;
    GtkLabel *title, *summary, *equation, *weakness, *reference;
    GtkFlowBox *grid;
    GtkBox *parameters;
    RvPreview *preview;
    const RvStage *stage;
    GArray *tiles;
};

G_DEFINE_FINAL_TYPE(RvInspector, rv_inspector, ADW_TYPE_BIN)

static int find_tile(RvInspector *self, RvLayerId id)
{
    for (guint i = 0; i < self->tiles->len; i++)
        if (rv_layer_id_equal(g_array_index(self->tiles, Tile, i).id, id))
            return (int)i;
    return -1;
}

static void add_tile(RvInspector *self, RvLayerId id)
{
    Tile tile = {.id = id};
    g_autofree char *title = rv_layer_id_title(id);
    g_autofree char *name = rv_layer_id_name(id);
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, "name",
                               name, "tooltip-text", title, NULL);
    gtk_box_append(box, rv_thumbnail_new(81, 54, &tile.picture));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", title, "wrap", TRUE, "lines", 2, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "justify", GTK_JUSTIFY_CENTER,
                                     "css-classes", (const char *[]){"caption", NULL}, NULL));
    gtk_flow_box_append(self->grid, GTK_WIDGET(box));
    g_array_append_val(self->tiles, tile);
}

static void update_tiles(RvInspector *self)
{
    const GArray *layers = rv_preview_get_layers(self->preview);
    gboolean same = layers->len == self->tiles->len;
    for (guint i = 0; same && i < layers->len; i++)
        same = find_tile(self, g_array_index(layers, RvLayerId, i)) == (int)i;
    if (!same) {
        g_array_set_size(self->tiles, 0);
        for (GtkFlowBoxChild *child; (child = gtk_flow_box_get_child_at_index(self->grid, 0));)
            gtk_flow_box_remove(self->grid, GTK_WIDGET(child));
        for (guint i = 0; i < layers->len; i++)
            add_tile(self, g_array_index(layers, RvLayerId, i));
    }
    const int chosen = find_tile(self, rv_preview_get_layer(self->preview));
    if (chosen >= 0)
        gtk_flow_box_select_child(self->grid, gtk_flow_box_get_child_at_index(self->grid, chosen));
}

static void show_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

static void show_stage(RvInspector *self, const RvStage *stage)
{
    self->stage = stage;
    gtk_label_set_text(self->title, _(stage->title));
    gtk_label_set_text(self->summary, _(stage->class->summary));
    rv_show_equation(self->equation, stage->class->equation, stage->class->symbols);
    show_text(self->weakness, stage->class->weakness ? _(stage->class->weakness) : NULL);
    show_text(self->reference, stage->class->reference);
    rv_box_clear(self->parameters);
    for (const RvParameter *parameter = stage->parameters; parameter && parameter->id; parameter++)
        if (!parameter->hidden)
            gtk_box_append(self->parameters, rv_parameter_row_new(rv_preview_get_document(self->preview),
                                                                  (RvSetting){stage, parameter}));
}

/* A stage that gathers the cues has a row for each, which is of no use while that cue cannot run. */
static void hide_absent_cues(RvInspector *self)
{
    GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->parameters));
    for (const RvParameter *parameter = self->stage->parameters; row && parameter->id; parameter++) {
        if (parameter->hidden)
            continue;
        const RvStage *subject = rv_setting_subject((RvSetting){self->stage, parameter});
        gtk_widget_set_visible(row, subject == self->stage ||
                                        !rv_preview_get_step(self->preview, subject)->absence);
        row = gtk_widget_get_next_sibling(row);
    }
}

static void update(RvInspector *self)
{
    const RvStage *stage = rv_preview_get_layer(self->preview).stage;
    if (stage != self->stage)
        show_stage(self, stage);
    hide_absent_cues(self);
    update_tiles(self);
}

static void show_thumbnail(RvInspector *self, RvLayerId id, const RvPicture *thumbnail)
{
    const int index = find_tile(self, id);
    if (index >= 0)
        rv_show_picture(g_array_index(self->tiles, Tile, index).picture, thumbnail);
}

/* The wiggle's own picture is a tall strip of views, so the left view stands for it. */
static void receive(RvInspector *self, const RvDelivery *delivery)
{
    const RvLayerId id = delivery->target.id;
    if (delivery->target.purpose != RV_FOR_LAYER_GRID || rv_layer_id_equal(id, rv_layers()->stereo_wiggle))
        return;
    show_thumbnail(self, id, delivery->thumbnail);
    if (rv_layer_id_equal(id, rv_layers()->stereo_left))
        show_thumbnail(self, rv_layers()->stereo_wiggle, delivery->thumbnail);
}

static void choose_index(RvInspector *self, int index)
{
    if (index >= 0 && index < (int)self->tiles->len)
        rv_preview_set_layer(self->preview, g_array_index(self->tiles, Tile, index).id);
}

static void choose(RvInspector *self, GtkFlowBoxChild *child)
{
    choose_index(self, gtk_flow_box_child_get_index(child));
}

void rv_inspector_step(RvInspector *self, int direction)
{
    choose_index(self, find_tile(self, rv_preview_get_layer(self->preview)) + direction);
}

void rv_inspector_bind(RvInspector *self, RvPreview *preview)
{
    self->preview = preview;
    rv_follow(preview, "planned", update, self);
    rv_follow(preview, "delivered", receive, self);
}

static void finalize(GObject *object)
{
    g_array_unref(RV_INSPECTOR(object)->tiles);
    G_OBJECT_CLASS(rv_inspector_parent_class)->finalize(object);
}

static void rv_inspector_class_init(RvInspectorClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/inspector"));
    gtk_widget_class_bind_template_child(widget, RvInspector, title);
    gtk_widget_class_bind_template_child(widget, RvInspector, summary);
    gtk_widget_class_bind_template_child(widget, RvInspector, equation);
    gtk_widget_class_bind_template_child(widget, RvInspector, weakness);
    gtk_widget_class_bind_template_child(widget, RvInspector, reference);
    gtk_widget_class_bind_template_child(widget, RvInspector, grid);
    gtk_widget_class_bind_template_child(widget, RvInspector, parameters);
    gtk_widget_class_bind_template_callback(widget, choose);
}

static void rv_inspector_init(RvInspector *self)
{
    self->tiles = g_array_new(FALSE, FALSE, sizeof(Tile));
    gtk_widget_init_template(GTK_WIDGET(self));
}
