#include "rv-viewer.h"

#include "rv-legend.h"
#include "rv-widgets.h"

struct _RvViewer {
    GtkBox parent;
    
    RvCanvas *canvas;
    RvLegend *legend;
    GtkLabel *readout, *problem, *activity;
    GtkWidget *progress_box;
    GtkProgressBar *progress;
    GtkButton *zoom_button;
    GtkDropDown *maps;
    GtkAdjustment *opacity;

    RvPreview *preview;
    const RvOutput *output; /* Of the layer on the canvas. */
    gboolean lies_over_photo, awaits_first_layer;
    RvKey source_key;
};

G_DEFINE_FINAL_TYPE(RvViewer, rv_viewer, GTK_TYPE_BOX)

RvColourMap rv_viewer_get_map(RvViewer *self)
{
    const RvLayer *layer = rv_canvas_get_layer(self->canvas);
    const guint chosen = gtk_drop_down_get_selected(self->maps);
    if (!layer)
        return RV_MAP_GREY;
    return chosen == 0 || layer->kind == RV_KIND_LABEL ? rv_layer_usual_map(layer) : chosen - 1;
}

static void update_readout(RvViewer *self)
{
    const RvLayer *layer = rv_canvas_get_layer(self->canvas);
    graphene_point_t place;
    g_autofree char *value = layer && rv_canvas_get_pointer(self->canvas, &place)
                                 ? rv_describe_value(layer, self->output, place.x, place.y)
                                 : NULL;
    g_autofree char *text = NULL;
    if (value && self->lies_over_photo) {
        const RvExtent *extent = &rv_document_get_source(rv_preview_get_document(self->preview))->extent;
        text = g_strdup_printf("%s\nx %d  y %d", value, (int)(place.x * (float)extent->width),
                               (int)(place.y * (float)extent->height));
    }
    gtk_label_set_text(self->readout, text ? text : value ? value : "");
}

static void update_look(RvViewer *self)
{
    const float opacity = self->lies_over_photo ? (float)gtk_adjustment_get_value(self->opacity) / 100 : 1;
    rv_canvas_set_look(self->canvas, rv_viewer_get_map(self), opacity);
    rv_legend_show(self->legend, rv_canvas_get_layer(self->canvas), self->output, rv_viewer_get_map(self));
    rv_preview_set_wants_photo(self->preview, gtk_adjustment_get_value(self->opacity) < 100);
}

static void update_zoom(RvViewer *self)
{
    g_autofree char *text = g_strdup_printf(_("%.0f %%"), 100 * rv_canvas_get_zoom(self->canvas));
    gtk_button_set_label(self->zoom_button, text);
    if (gtk_widget_get_width(GTK_WIDGET(self->canvas)) > 0)
        rv_preview_set_zoom(self->preview, rv_canvas_get_zoom(self->canvas));
}

static void show_layer(RvViewer *self, const RvDelivery *delivery)
{
    const RvLayer *layer = delivery->layer;
    const RvStep *step = delivery->target.step;
    double width = delivery->plan->source->extent.width, height = delivery->plan->source->extent.height;
    self->output = rv_layer_id_output(delivery->target.id);
    self->lies_over_photo = !self->output->own_shape;
    if (layer && self->output->own_shape && step->stage->full_size) {
        const double across = round((double)layer->width / step->width),
                     down = round((double)layer->height / step->height);
        self->lies_over_photo = across == 1 && down == 1;
        width *= across;
        height *= down;
    } else if (layer && self->output->own_shape) {
        width = layer->width;
        height = layer->height;
    }
    rv_canvas_set_layer(self->canvas, layer, width, height, self->lies_over_photo);
    gtk_label_set_text(self->problem, layer ? "" : delivery->error->message);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), !layer);
    update_look(self);
    update_readout(self);
}

static void receive(RvViewer *self, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_PHOTO) {
        rv_canvas_set_photo(self->canvas, delivery->layer);
        /* The photo stands in while the first depth is on its way. */
        if (self->awaits_first_layer)
            show_layer(self, delivery);
    } else if (delivery->target.purpose == RV_FOR_CANVAS &&
               rv_layer_id_equal(delivery->target.id, rv_preview_get_layer(self->preview))) {
        self->awaits_first_layer = FALSE;
        show_layer(self, delivery);
    }
}

static void show_work(RvViewer *self, const RvStage *stage G_GNUC_UNUSED, const char *activity,
                      double fraction)
{
    gtk_widget_set_visible(self->progress_box, activity && fraction < 1);
    gtk_label_set_text(self->activity, activity ? activity : "");
    gtk_progress_bar_set_fraction(self->progress, fraction);
}

static void start_anew(RvViewer *self, RvDocument *document)
{
    const RvSource *source = rv_document_get_source(document);
    if (!source || source->key == self->source_key)
        return;
    self->source_key = source->key;
    self->awaits_first_layer = TRUE;
    rv_canvas_set_layer(self->canvas, NULL, source->extent.width, source->extent.height, TRUE); rv_canvas_fit(self->canvas);
}

void rv_viewer_bind(RvViewer *self, RvPreview *preview)
{
    self->preview = preview;
    rv_follow(preview, "delivered", receive, self);
    rv_follow(preview, "working", show_work, self);
    g_signal_connect_object(rv_preview_get_document(preview), "opened", G_CALLBACK(start_anew), self,
                            G_CONNECT_SWAPPED);
}

RvCanvas *rv_viewer_get_canvas(RvViewer *self)
{
    return self->canvas;
}

void rv_viewer_set_opacity(RvViewer *self, double opacity)
{
    gtk_adjustment_set_value(self->opacity, 100 * opacity);
}

static void rv_viewer_class_init(RvViewerClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    g_type_ensure(RV_TYPE_CANVAS);
    g_type_ensure(RV_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("viewer"));
    
    gtk_widget_class_bind_template_child(widget, RvViewer, canvas);
    gtk_widget_class_bind_template_child(widget, RvViewer, legend);
    gtk_widget_class_bind_template_child(widget, RvViewer, readout);
    gtk_widget_class_bind_template_child(widget, RvViewer, problem);
    gtk_widget_class_bind_template_child(widget, RvViewer, activity);
    gtk_widget_class_bind_template_child(widget, RvViewer, progress_box);
    gtk_widget_class_bind_template_child(widget, RvViewer, progress);
    gtk_widget_class_bind_template_child(widget, RvViewer, zoom_button);
    gtk_widget_class_bind_template_child(widget, RvViewer, maps);
    gtk_widget_class_bind_template_child(widget, RvViewer, opacity);
    gtk_widget_class_bind_template_callback(widget, update_look);
    gtk_widget_class_bind_template_callback(widget, update_readout);
    gtk_widget_class_bind_template_callback(widget, update_zoom);
}

static void rv_viewer_init(RvViewer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
