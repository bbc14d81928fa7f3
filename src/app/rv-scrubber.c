#include "rv-scrubber.h"

#include "rv-widgets.h"

struct _RvScrubber {
    GtkBox parent;
    GtkAdjustment *frame;
    GtkLabel *time;
    RvDocument *document;
};

G_DEFINE_FINAL_TYPE(RvScrubber, rv_scrubber, GTK_TYPE_BOX)

static void seek(RvScrubber *self)
{
    rv_document_set_frame(self->document, (int)lround(gtk_adjustment_get_value(self->frame)));
}

static void update(RvScrubber *self)
{
    const RvSource *source = rv_document_get_source(self->document);
    gtk_widget_set_visible(GTK_WIDGET(self), source && source->extent.frames > 1);
    if (!source)
        return;
    const int frame = rv_document_get_frame(self->document);
    const int hundredths = (int)lround(100 * rv_source_time(source, frame));
    g_autofree char *time = g_strdup_printf("%d:%05.2f", hundredths / 6000, (hundredths % 6000) / 100.0);
    gtk_adjustment_configure(self->frame, frame, 0, source->extent.frames - 1, 1, 25, 0);
    gtk_label_set_text(self->time, time);
}

void rv_scrubber_bind(RvScrubber *self, RvDocument *document)
{
    self->document = document;
    rv_follow(document, "changed", update, self);
}

static void rv_scrubber_class_init(RvScrubberClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("scrubber"));
    gtk_widget_class_bind_template_child(widget, RvScrubber, frame);
    gtk_widget_class_bind_template_child(widget, RvScrubber, time);
    gtk_widget_class_bind_template_callback(widget, seek);
}

static void rv_scrubber_init(RvScrubber *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
