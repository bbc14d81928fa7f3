#include "rv-window.h"

#include "rv-brush-bar.h"
#include "rv-candidate-strip.h"
#include "rv-compare-bar.h"
#include "rv-dock.h"
#include "rv-export-actions.h"
#include "rv-file-actions.h"
#include "rv-inspector.h"
#include "rv-lesson-bar.h"
#include "rv-library-window.h"
#include "rv-models-window.h"
#include "rv-other-views.h"
#include "rv-parameter-row.h"
#include "rv-queue-window.h"
#include "rv-stage-list.h"
#include "rv-timeline.h"
#include "rv-view-actions.h"
#include "rv-widgets.h"

enum { INSPECTING = 1, PRESENTING };

struct _RvWindow {
    AdwApplicationWindow parent;
    AdwWindowTitle *heading;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    GtkDropDown *methods;
    GtkWidget *notice, *stage_side;
    GtkLabel *notice_text;
    GtkBox *basics;
    GMenu *recent_menu, *presets_menu, *lessons_menu;
    RvStageList *stages;
    RvViewer *viewer;
    RvBrushBar *brush_bar;
    RvCompareBar *compare_bar;
    RvLessonBar *lesson_bar;
    RvJobBar *job_bar;
    RvDock *dock;
    RvCandidateStrip *candidates;
    RvTimeline *timeline;
    RvInspector *inspector;

    RvDocument *document;
    RvPreview *preview;
    gboolean inspecting, presenting;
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

RvJobBar *rv_window_get_job_bar(RvWindow *self)
{
    return self->job_bar;
}

gpointer rv_window_get_part(RvWindow *self, const char *id)
{
    return gtk_widget_get_template_child(GTK_WIDGET(self), RV_TYPE_WINDOW, id);
}

void rv_window_show_error(RvWindow *self, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), _("That Did Not Work"), valid);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

void rv_window_inspect(RvWindow *self, const char *layer)
{
    g_object_set(self, "inspecting", TRUE, NULL);
    rv_preview_set_layer(self->preview, rv_layer_named(layer));
}

static void update_title(RvWindow *self, const RvSource *source)
{
    const char *path = rv_document_get_project_path(self->document)
                           ? rv_document_get_project_path(self->document)
                           : source->path;
    g_autofree char *name = path ? g_filename_display_basename(path) : g_strdup(_("Sample"));
    g_autofree char *title = g_strconcat(rv_document_is_modified(self->document) ? "• " : "", name, NULL);
    g_autofree char *size = g_strdup_printf("%d × %d", source->extent.width, source->extent.height);
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_subtitle(self->heading, size);
}

static void update(RvWindow *self)
{
    static const char *const need_a_source[] = {"win.export",    "win.export-stereo", "win.save",
                                                "win.save-as",   "win.import-map",    "win.import-truth",
                                                "win.presenting"};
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

static void tell_of_lack(RvWindow *self)
{
    const RvStep *depth = rv_preview_get_step(self->preview, rv_layer_named("depth").stage);
    gtk_widget_set_visible(self->notice, depth->lack != NULL);
    gtk_label_set_text(
        self->notice_text,
        depth->absence
            ? _("This method needs a model that is not installed.")
            : _("The built-in network needs DINOv2, which is not installed. Depth is rough without it."));
}

static void choose_method(RvWindow *self)
{
    rv_document_set_method(self->document, rv_methods + gtk_drop_down_get_selected(self->methods));
}

static gboolean drop(RvWindow *self, const GValue *value)
{
    rv_file_actions_open(self, g_value_get_object(value));
    return TRUE;
}

static void show_toast(RvWindow *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

static void act(GtkWidget *widget, const char *action, GVariant *value)
{
    RvWindow *self = RV_WINDOW(widget);
    if (g_str_equal(action, "win.undo"))
        rv_document_undo(self->document);
    else if (g_str_equal(action, "win.redo"))
        rv_document_redo(self->document);
    else if (g_str_equal(action, "win.library"))
        rv_library_window_present(GTK_WINDOW(self), self->document);
    else if (g_str_equal(action, "win.models"))
        rv_models_window_present(GTK_WINDOW(self), self->document);
    else if (g_str_equal(action, "win.queue"))
        rv_queue_window_present(GTK_WINDOW(self), self->document);
    else if (g_str_equal(action, "win.toast"))
        show_toast(self, g_variant_get_string(value, NULL));
    else
        rv_export_ask(self, value ? g_variant_get_string(value, NULL) : "stereo");
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    g_value_set_boolean(value,
                        id == INSPECTING ? RV_WINDOW(object)->inspecting : RV_WINDOW(object)->presenting);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    RvWindow *self = RV_WINDOW(object);
    gboolean *field = id == INSPECTING ? &self->inspecting : &self->presenting;
    if (*field == g_value_get_boolean(value))
        return;
    *field = g_value_get_boolean(value);
    gtk_widget_set_visible(self->stage_side, self->inspecting && !self->presenting);
    if (id == PRESENTING) {
        g_object_set(self, "fullscreened", self->presenting, NULL);
        (self->presenting ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self),
                                                                                    "presenting");
        if (self->presenting)
            show_toast(self, _("F11 or Escape ends the presentation"));
        return;
    }
    rv_preview_set_wants_thumbnails(self->preview, self->inspecting);
    if (!self->inspecting && rv_preview_get_layer(self->preview).stage != rv_layer_named("depth").stage)
        rv_preview_set_layer(self->preview, rv_layer_named("stereo"));
}

static void dispose(GObject *object)
{
    RvWindow *self = RV_WINDOW(object);
    if (self->preview)
        rv_preview_close(self->preview);
    gtk_widget_dispose_template(GTK_WIDGET(self), RV_TYPE_WINDOW);
    G_OBJECT_CLASS(rv_window_parent_class)->dispose(object);
    g_clear_object(&self->preview);
    g_clear_object(&self->document);
}

static void install_actions(GtkWidgetClass *widget)
{
    static const char *const plain[] = {"win.undo",   "win.redo",  "win.library",
                                        "win.models", "win.queue", "win.export-stereo"};
    for (gsize i = 0; i < G_N_ELEMENTS(plain); i++)
        gtk_widget_class_install_action(widget, plain[i], NULL, act);
    gtk_widget_class_install_action(widget, "win.export", "s", act);
    gtk_widget_class_install_action(widget, "win.toast", "s", act);
    gtk_widget_class_install_property_action(widget, "win.inspecting", "inspecting");
    gtk_widget_class_install_property_action(widget, "win.presenting", "presenting");
    rv_file_actions_install(widget);
}

static void rv_window_class_init(RvWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->get_property = get_property;
    G_OBJECT_CLASS(class)->set_property = set_property;
    g_object_class_install_property(G_OBJECT_CLASS(class), INSPECTING,
                                    g_param_spec_boolean("inspecting", NULL, NULL, FALSE, G_PARAM_READWRITE));
    g_object_class_install_property(G_OBJECT_CLASS(class), PRESENTING,
                                    g_param_spec_boolean("presenting", NULL, NULL, FALSE, G_PARAM_READWRITE));
    const GType parts[] = {RV_TYPE_STAGE_LIST, RV_TYPE_VIEWER,   RV_TYPE_BRUSH_BAR, RV_TYPE_COMPARE_BAR,
                           RV_TYPE_LESSON_BAR, RV_TYPE_JOB_BAR,  RV_TYPE_DOCK,      RV_TYPE_CANDIDATE_STRIP,
                           RV_TYPE_TIMELINE,   RV_TYPE_INSPECTOR};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_type_ensure(parts[i]);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window"));
    gtk_widget_class_bind_template_child(widget, RvWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvWindow, toasts);
    gtk_widget_class_bind_template_child(widget, RvWindow, pages);
    gtk_widget_class_bind_template_child(widget, RvWindow, methods);
    gtk_widget_class_bind_template_child(widget, RvWindow, notice);
    gtk_widget_class_bind_template_child(widget, RvWindow, stage_side);
    gtk_widget_class_bind_template_child(widget, RvWindow, notice_text);
    gtk_widget_class_bind_template_child(widget, RvWindow, basics);
    gtk_widget_class_bind_template_child(widget, RvWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, presets_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, lessons_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, stages);
    gtk_widget_class_bind_template_child(widget, RvWindow, viewer);
    gtk_widget_class_bind_template_child(widget, RvWindow, brush_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, compare_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, lesson_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, job_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, dock);
    gtk_widget_class_bind_template_child(widget, RvWindow, candidates);
    gtk_widget_class_bind_template_child(widget, RvWindow, timeline);
    gtk_widget_class_bind_template_child(widget, RvWindow, inspector);
    install_actions(widget);
}

static void add_basics(RvWindow *self)
{
    static const char *const names[] = {"stereo.convergence", "stereo.parallax", "stereo.format"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        GtkWidget *row = rv_parameter_row_new(self->document, rv_setting_named(names[i]));
        gtk_widget_set_hexpand(row, i < 2);
        gtk_widget_set_size_request(row, i < 2 ? 210 : 150, -1);
        gtk_box_insert_child_after(self->basics, row, gtk_widget_get_first_child(GTK_WIDGET(self->basics)));
    }
    for (const RvMethod *method = rv_methods; method->id; method++)
        gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(self->methods)), _(method->title));
    g_signal_connect_swapped(self->methods, "notify::selected", G_CALLBACK(choose_method), self);
}

static void rv_window_init(RvWindow *self)
{
    self->document = rv_document_new();
    self->preview = rv_preview_new(self->document);
    gtk_widget_init_template(GTK_WIDGET(self));
    RvCanvas *canvas = rv_viewer_get_canvas(self->viewer);
    rv_stage_list_bind(self->stages, self->preview);
    rv_viewer_bind(self->viewer, self->preview);
    rv_compare_bar_bind(self->compare_bar, self->viewer);
    rv_other_views_attach(self->viewer);
    rv_dock_bind(self->dock, self->viewer);
    rv_brush_bar_bind(self->brush_bar, self->preview, canvas);
    rv_candidate_strip_bind(self->candidates, self->preview, canvas);
    rv_timeline_bind(self->timeline, self->preview);
    rv_inspector_bind(self->inspector, self->preview);
    rv_file_actions_set_up(self, self->recent_menu, self->presets_menu);
    rv_view_actions_set_up(self);
    rv_lessons_list(self->lessons_menu);
    add_basics(self);

    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->toasts), GTK_EVENT_CONTROLLER(target));
    g_signal_connect(self, "close-request", G_CALLBACK(rv_file_actions_hold_closing), NULL);
    rv_follow(self->document, "changed", update, self);
    rv_follow(self->document, "failed", rv_window_show_error, self);
    rv_follow(self->preview, "planned", tell_of_lack, self);
    update(self);
}
