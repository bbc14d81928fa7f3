#include "rv-window.h"

#include "rv-export-actions.h"
#include "rv-inspector.h"
#include "rv-scrubber.h"
#include "rv-stage-list.h"
#include "rv-widgets.h"

struct _RvWindow {
    AdwApplicationWindow parent;
    AdwWindowTitle *heading;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    GtkDropDown *methods;
    RvStageList *stages;
    RvViewer *viewer;
    RvScrubber *scrubber;
    RvInspector *inspector;

    RvDocument *document;
    RvPreview *preview;
};

G_DEFINE_FINAL_TYPE(RvWindow, rv_window, ADW_TYPE_APPLICATION_WINDOW)

RvDocument *rv_window_get_document(RvWindow *self)
{
    return self->document;
}

RvPreview *rv_window_get_preview(RvWindow *self)
{
    return self->preview;
}

RvViewer *rv_window_get_viewer(RvWindow *self)
{
    return self->viewer;
}

void rv_window_show_error(RvWindow *self, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), _("That Did Not Work"), valid);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

static void update_title(RvWindow *self, const RvSource *source)
{
    g_autofree char *name = source->path ? g_filename_display_basename(source->path) : g_strdup(_("Sample"));
    g_autofree char *size = g_strdup_printf("%d × %d", source->extent.width, source->extent.height);
    gtk_window_set_title(GTK_WINDOW(self), name);
    adw_window_title_set_subtitle(self->heading, size);
}

static void update(RvWindow *self)
{
    static const char *const need_a_source[] = {"win.export", "win.export-stereo", "win.zoom",
                                                "win.stage",  "win.layer",         "win.frame"};
    const RvSource *source = rv_document_get_source(self->document);
    const RvMethod *method = rv_document_get_method(self->document);
    gtk_stack_set_visible_child_name(self->pages, rv_document_is_opening(self->document) ? "opening"
                                                  : source                               ? "work"
                                                                                         : "empty");
    gtk_drop_down_set_selected(self->methods, (guint)(method - rv_methods));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->methods), _(method->summary));
    for (gsize i = 0; i < G_N_ELEMENTS(need_a_source); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), need_a_source[i], source != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.undo", rv_document_can_undo(self->document));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.redo", rv_document_can_redo(self->document));
    if (source)
        update_title(self, source);
}

static void choose_method(RvWindow *self)
{
    rv_document_set_method(self->document, rv_methods + gtk_drop_down_get_selected(self->methods));
}

static void open_path(gpointer window, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_document_open(RV_WINDOW(window)->document, file);
}

static void ask_to_open(RvWindow *self)
{
    GtkFileChooser *chooser =
        rv_choose_file(self, _("Open a Photo or Video"), GTK_FILE_CHOOSER_ACTION_OPEN, open_path);
    g_autoptr(GtkFileFilter) media = g_object_new(GTK_TYPE_FILE_FILTER, "name", _("Photos and Videos"), NULL);
    g_autoptr(GtkFileFilter) all = g_object_new(GTK_TYPE_FILE_FILTER, "name", _("All Files"), NULL);
    gtk_file_filter_add_mime_type(media, "image/*");
    gtk_file_filter_add_mime_type(media, "video/*");
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, media);
    gtk_file_chooser_add_filter(chooser, all);
}

static gboolean drop(RvWindow *self, const GValue *value)
{
    rv_document_open(self->document, g_value_get_object(value));
    return TRUE;
}

/* Positive steps zoom in, negative ones zoom out, and 0 fits. */
static void zoom(RvWindow *self, int steps)
{
    RvCanvas *canvas = rv_viewer_get_canvas(self->viewer);
    if (steps == 0)
        rv_canvas_fit(canvas);
    else
        rv_canvas_set_zoom(canvas, rv_canvas_get_zoom(canvas) * pow(G_SQRT2, steps));
}

static void show_toast(RvWindow *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

static void act_on_document(GtkWidget *widget, const char *action, GVariant *value)
{
    RvWindow *self = RV_WINDOW(widget);
    if (g_str_equal(action, "win.open"))
        ask_to_open(self);
    else if (g_str_equal(action, "win.sample"))
        rv_document_open_sample(self->document);
    else if (g_str_equal(action, "win.undo"))
        rv_document_undo(self->document);
    else if (g_str_equal(action, "win.redo"))
        rv_document_redo(self->document);
    else if (g_str_equal(action, "win.actual-size"))
        rv_canvas_set_zoom(rv_viewer_get_canvas(self->viewer), 1);
    else if (g_str_equal(action, "win.toast"))
        show_toast(self, g_variant_get_string(value, NULL));
    else
        rv_export_ask(self, value ? g_variant_get_string(value, NULL) : "stereo");
}

static void act_on_view(GtkWidget *widget, const char *action, GVariant *value)
{
    RvWindow *self = RV_WINDOW(widget);
    const int steps = g_variant_get_int32(value);
    if (g_str_equal(action, "win.zoom"))
        zoom(self, steps);
    else if (g_str_equal(action, "win.stage"))
        rv_stage_list_step(self->stages, steps);
    else if (g_str_equal(action, "win.layer"))
        rv_inspector_step(self->inspector, steps);
    else
        rv_document_set_frame(self->document, rv_document_get_frame(self->document) + steps);
}

static void dispose(GObject *object)
{
    RvWindow *self = RV_WINDOW(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RV_TYPE_WINDOW);
    G_OBJECT_CLASS(rv_window_parent_class)->dispose(object);
    g_clear_object(&self->preview);
    g_clear_object(&self->document);
}

static void install_actions(GtkWidgetClass *widget)
{
    static const char *const plain[] = {"win.open", "win.sample",        "win.undo",
                                        "win.redo", "win.export-stereo", "win.actual-size"};
    static const char *const stepping[] = {"win.zoom", "win.stage", "win.layer", "win.frame"};
    for (gsize i = 0; i < G_N_ELEMENTS(plain); i++)
        gtk_widget_class_install_action(widget, plain[i], NULL, act_on_document);
    for (gsize i = 0; i < G_N_ELEMENTS(stepping); i++)
        gtk_widget_class_install_action(widget, stepping[i], "i", act_on_view);
    gtk_widget_class_install_action(widget, "win.export", "s", act_on_document);
    gtk_widget_class_install_action(widget, "win.toast", "s", act_on_document);
}

static void rv_window_class_init(RvWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(RV_TYPE_STAGE_LIST);
    g_type_ensure(RV_TYPE_VIEWER);
    g_type_ensure(RV_TYPE_SCRUBBER);
    g_type_ensure(RV_TYPE_INSPECTOR);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window"));
    gtk_widget_class_bind_template_child(widget, RvWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvWindow, toasts);
    gtk_widget_class_bind_template_child(widget, RvWindow, pages);
    gtk_widget_class_bind_template_child(widget, RvWindow, methods);
    gtk_widget_class_bind_template_child(widget, RvWindow, stages);
    gtk_widget_class_bind_template_child(widget, RvWindow, viewer);
    gtk_widget_class_bind_template_child(widget, RvWindow, scrubber);
    gtk_widget_class_bind_template_child(widget, RvWindow, inspector);
    install_actions(widget);
}

static void rv_window_init(RvWindow *self)
{
    self->document = rv_document_new();
    self->preview = rv_preview_new(self->document);
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_stage_list_bind(self->stages, self->preview);
    rv_viewer_bind(self->viewer, self->preview);
    rv_scrubber_bind(self->scrubber, self->document);
    rv_inspector_bind(self->inspector, self->preview);

    for (const RvMethod *method = rv_methods; method->id; method++)
        gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(self->methods)), _(method->title));
    g_signal_connect_swapped(self->methods, "notify::selected", G_CALLBACK(choose_method), self);

    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->toasts), GTK_EVENT_CONTROLLER(target));

    g_signal_connect_object(self->document, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->document, "failed", G_CALLBACK(rv_window_show_error), self,
                            G_CONNECT_SWAPPED);
    update(self);
}
