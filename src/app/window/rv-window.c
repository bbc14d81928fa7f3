#include "rv-window.h"

#include "rv-basic-bar.h"
#include "rv-bench-window.h"
#include "rv-brush-bar.h"
#include "rv-candidate-strip.h"
#include "rv-comfort-warning.h"
#include "rv-compare-bar.h"
#include "rv-dock.h"
#include "rv-edit-list.h"
#include "rv-edit-marks.h"
#include "rv-export-actions.h"
#include "rv-eye-tour.h"
#include "rv-file-actions.h"
#include "rv-format-chooser.h"
#include "rv-inspector.h"
#include "rv-keys.h"
#include "rv-lesson-actions.h"
#include "rv-lesson-bar.h"
#include "rv-lesson-file.h"
#include "rv-library-window.h"
#include "rv-method-chooser.h"
#include "rv-models-window.h"
#include "rv-notice-bar.h"
#include "rv-object-bar.h"
#include "rv-other-views.h"
#include "rv-preferences-window.h"
#include "rv-questions.h"
#include "rv-recovery.h"
#include "rv-screen-window.h"
#include "rv-source-actions.h"
#include "rv-stage-list.h"
#include "rv-start-page.h"
#include "rv-sway.h"
#include "rv-timeline.h"
#include "rv-toaster.h"
#include "rv-view-actions.h"
#include "rv-widgets.h"
#include "rv-wrap-box.h"

struct _RvWindow {
    AdwApplicationWindow parent;
    AdwWindowTitle *heading;
    AdwToastOverlay *toasts, *picture_toasts;
    RvToaster *toaster; /* NULL before the first toast. */
    GtkStack *pages;
    GtkMenuButton *menu_button;
    GtkWidget *header, *source_controls, *work_controls, *editing_tools;
    GtkWidget *work, *side, *stage_side, *inspector_side, *edit_side;
    GMenuModel *start_menu, *main_menu;
    GMenu *recent_menu, *presets_menu, *lessons_menu, *screens_menu;
    RvStartPage *start_page;
    RvMethodChooser *methods;
    RvNoticeBar *notices;
    RvBasicBar *basics;
    RvStageList *stages;
    RvViewer *viewer;
    RvBrushBar *brush_bar;
    RvObjectBar *object_bar;
    RvEditList *edit_list;
    RvCompareBar *compare_bar;
    RvLessonBar *lesson_bar;
    RvJobBar *job_bar;
    RvDock *dock;
    RvCandidateStrip *candidates;
    RvTimeline *timeline;
    RvInspector *inspector;

    RvDocument *document;
    RvPreview *preview;
    RvRecovery *recovery;
    RvViewState *view;
    RvEditor *editor;
    RvIdleWork *idle_work;
    RvEditMarks edit_marks;
    RvEyeTour eye_tour;
    RvFileActions file_actions;
    RvViewActions view_actions;
    RvLessonActions lesson_actions;
    RvExporter exporter;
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

void rv_window_open(RvWindow *self, GFile *file)
{
    rv_file_actions_open(&self->file_actions, file);
}

gboolean rv_window_keep_work(RvWindow *self)
{
    rv_commit_typing(GTK_WINDOW(self));
    return rv_recovery_keep(self->recovery);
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
    const RvSource *source = rv_document_get_source(self->document);
    const char *page = source ? "work" : "empty";
    gtk_stack_set_visible_child_name(self->pages, rv_document_is_opening(self->document) ? "opening" : page);
    gtk_widget_set_visible(self->source_controls, source != NULL);
    gtk_widget_set_visible(self->work_controls, source != NULL);
    rv_menu_button_update(self->menu_button, source ? self->main_menu : self->start_menu);
    if (source)
        update_title(self, source);
}

/* A class needs no brush. */
static void offer_tools(RvWindow *self)
{
    gboolean is_inspecting, is_teaching;
    g_object_get(self->view, "inspecting", &is_inspecting, "teaching", &is_teaching, NULL);
    gtk_widget_set_visible(self->editing_tools, is_inspecting || !is_teaching);
}

static gboolean drop(RvWindow *self, const GValue *value)
{
    rv_file_actions_drop(&self->file_actions, g_value_get_boxed(value));
    return TRUE;
}

static void show_toast(RvWindow *self, const char *text)
{
    if (!self->toaster)
        self->toaster = rv_toaster_new();
    /* Over the picture, if there is one, so that it covers no control. */
    rv_toaster_add(self->toaster,
                   rv_document_get_source(self->document) ? self->picture_toasts : self->toasts, text);
}

static void toast(GSimpleAction *action G_GNUC_UNUSED, GVariant *text, gpointer self)
{
    show_toast(self, g_variant_get_string(text, NULL));
}

static RvDocument *settled_document(RvWindow *self)
{
    rv_commit_typing(GTK_WINDOW(self));
    return self->document;
}

static void undo(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_document_undo(settled_document(self));
}

static void redo(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_document_redo(settled_document(self));
}

static void show_library(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_library_window_present(self, settled_document(self));
}

static void show_models(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_models_window_present(self, settled_document(self));
}

static void show_preferences(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                             gpointer self)
{
    rv_preferences_window_present(self, settled_document(self));
}

static void show_scores(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_commit_typing(self);
    rv_bench_window_present(self, RV_WINDOW(self)->view);
}

static gboolean is_presenting(RvWindow *self)
{
    gboolean presenting;
    g_object_get(self->view, "presenting", &presenting, NULL);
    return presenting;
}

static void toggle_presenting(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                              gpointer self)
{
    g_object_set(RV_WINDOW(self)->view, "presenting", !is_presenting(self), NULL);
}

static void give_way_to_job(RvWindow *self)
{
    rv_idle_work_set_held(self->idle_work, rv_job_bar_is_busy(self->job_bar));
}

/* A lesson stands beside the canvas, unless that needs the window's whole width. */
static void place_lesson(RvWindow *self)
{
    gboolean shows_stages;
    g_object_get(self->view, "shows-stages", &shows_stages, NULL);
    const gboolean is_below =
        is_presenting(self) || (!shows_stages && rv_lesson_bar_shows_pair(self->lesson_bar));
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self->work),
                                   is_below ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
    gtk_widget_set_vexpand(self->side, !is_below);
    rv_lesson_bar_set_wide(self->lesson_bar, is_below);
}

static void follow_presenting(RvWindow *self)
{
    g_object_set(self, "fullscreened", is_presenting(self), NULL);
    if (is_presenting(self)) {
        gtk_widget_add_css_class(GTK_WIDGET(self), "presenting");
        show_toast(self, _("F11 or Escape ends the presentation"));
    } else {
        gtk_widget_remove_css_class(GTK_WIDGET(self), "presenting");
    }
}

/* Here and not on disposal, which waits for whatever still holds the window. */
static void unrealize(GtkWidget *widget)
{
    RvWindow *self = RV_WINDOW(widget);
    rv_document_stop_opening(self->document);
    rv_preview_close(self->preview);
    rv_idle_work_set_held(self->idle_work, TRUE);
    g_clear_pointer(&self->recovery, rv_recovery_free);
    GTK_WIDGET_CLASS(rv_window_parent_class)->unrealize(widget);
}

static void dispose(GObject *object)
{
    RvWindow *self = RV_WINDOW(object);
    g_clear_pointer(&self->recovery, rv_recovery_free);
    g_clear_pointer(&self->toaster, rv_toaster_free);
    /* A field that goes may still hand the document what was typed into it. */
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    /* These hold the model, and GTK keeps a window's actions for as long as anything watches them. */
    g_action_map_remove_action(G_ACTION_MAP(self), "inspecting");
    g_action_map_remove_action(G_ACTION_MAP(self), "editing");
    g_action_map_remove_action(G_ACTION_MAP(self), "shows-photo");
    gtk_widget_insert_action_group(GTK_WIDGET(self), "timeline", NULL);
    gtk_widget_dispose_template(GTK_WIDGET(self), RV_TYPE_WINDOW);
    G_OBJECT_CLASS(rv_window_parent_class)->dispose(object);
    g_clear_object(&self->view);
    g_clear_object(&self->editor);
    g_clear_object(&self->idle_work);
    g_clear_object(&self->preview);
    g_clear_object(&self->document);
}

static void rv_window_class_init(RvWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget->unrealize = unrealize;
    const GType parts[] = {RV_TYPE_STAGE_LIST,  RV_TYPE_VIEWER,          RV_TYPE_BRUSH_BAR,
                           RV_TYPE_COMPARE_BAR, RV_TYPE_LESSON_BAR,      RV_TYPE_JOB_BAR,
                           RV_TYPE_DOCK,        RV_TYPE_CANDIDATE_STRIP, RV_TYPE_TIMELINE,
                           RV_TYPE_INSPECTOR,   RV_TYPE_NOTICE_BAR,      RV_TYPE_OBJECT_BAR,
                           RV_TYPE_EDIT_LIST,   RV_TYPE_START_PAGE,      RV_TYPE_BASIC_BAR,
                           RV_TYPE_WRAP_BOX,    RV_TYPE_METHOD_CHOOSER};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_type_ensure(parts[i]);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/window"));
    gtk_widget_class_bind_template_child(widget, RvWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvWindow, toasts);
    gtk_widget_class_bind_template_child(widget, RvWindow, picture_toasts);
    gtk_widget_class_bind_template_child(widget, RvWindow, pages);
    gtk_widget_class_bind_template_child(widget, RvWindow, methods);
    gtk_widget_class_bind_template_child(widget, RvWindow, menu_button);
    gtk_widget_class_bind_template_child(widget, RvWindow, source_controls);
    gtk_widget_class_bind_template_child(widget, RvWindow, work_controls);
    gtk_widget_class_bind_template_child(widget, RvWindow, editing_tools);
    gtk_widget_class_bind_template_child(widget, RvWindow, side);
    gtk_widget_class_bind_template_child(widget, RvWindow, start_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, main_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, start_page);
    gtk_widget_class_bind_template_child(widget, RvWindow, notices);
    gtk_widget_class_bind_template_child(widget, RvWindow, stage_side);
    gtk_widget_class_bind_template_child(widget, RvWindow, basics);
    gtk_widget_class_bind_template_child(widget, RvWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, presets_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, lessons_menu);
    gtk_widget_class_bind_template_child(widget, RvWindow, stages);
    gtk_widget_class_bind_template_child(widget, RvWindow, viewer);
    gtk_widget_class_bind_template_child(widget, RvWindow, brush_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, object_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, edit_list);
    gtk_widget_class_bind_template_child(widget, RvWindow, edit_side);
    gtk_widget_class_bind_template_child(widget, RvWindow, compare_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, lesson_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, job_bar);
    gtk_widget_class_bind_template_child(widget, RvWindow, dock);
    gtk_widget_class_bind_template_child(widget, RvWindow, candidates);
    gtk_widget_class_bind_template_child(widget, RvWindow, timeline);
    gtk_widget_class_bind_template_child(widget, RvWindow, inspector);
    gtk_widget_class_bind_template_child(widget, RvWindow, header);
    gtk_widget_class_bind_template_child(widget, RvWindow, work);
    gtk_widget_class_bind_template_child(widget, RvWindow, inspector_side);
    gtk_widget_class_bind_template_child(widget, RvWindow, screens_menu);
}

static void bind_parts(RvWindow *self)
{
    RvCanvas *canvas = rv_viewer_get_canvas(self->viewer);
    rv_stage_list_bind(self->stages, self->preview);
    rv_viewer_bind(self->viewer, self->view);
    rv_compare_bar_bind(self->compare_bar, self->viewer);
    rv_other_views_attach(self->viewer);
    rv_sway_attach(self->viewer);
    rv_viewer_add_status(self->viewer, rv_comfort_warning_new(self->preview));
    rv_viewer_add_status(self->viewer, rv_format_chooser_new(self->view));
    rv_method_chooser_bind(self->methods, self->document);
    rv_basic_bar_bind(self->basics, self->editor);
    rv_dock_bind(self->dock, self->viewer);
    rv_edit_marks_attach(&self->edit_marks, self->viewer, self->editor);
    rv_brush_bar_bind(self->brush_bar, self->preview, canvas, self->editor);
    rv_object_bar_bind(self->object_bar, self->viewer, self->editor);
    rv_edit_list_bind(self->edit_list, self->editor, self->view);
    rv_candidate_strip_bind(self->candidates, self->preview, canvas);
    rv_timeline_bind(self->timeline, self->preview, self->editor, self->idle_work);
    rv_inspector_bind(self->inspector, self->preview);
    rv_notice_bar_bind(self->notices, self->preview);
    rv_lesson_bar_bind(self->lesson_bar, self->viewer, self->compare_bar);

    const GBindingFlags shown = G_BINDING_SYNC_CREATE, hidden = shown | G_BINDING_INVERT_BOOLEAN;
    g_object_bind_property(self->view, "painting", self->brush_bar, "visible", shown);
    g_object_bind_property(self->view, "picking", self->object_bar, "visible", shown);
    g_object_bind_property(self->view, "editing", self->edit_side, "visible", shown);
    g_object_bind_property(self->view, "shows-stages", self->stage_side, "visible", shown);
    g_object_bind_property(self->view, "shows-stages", self->inspector_side, "visible", shown);
    g_object_bind_property(self->view, "shows-basics", self->basics, "visible", shown);
    g_object_bind_property(self->view, "presenting", self->header, "visible", hidden);
}

static void add_own_actions(RvWindow *self)
{
    static const GActionEntry entries[] = {
        {"undo", undo},
        {"redo", redo},
        {"library", show_library},
        {"models", show_models},
        {"presenting", toggle_presenting},
        {"toast", toast, "s"},
        {"preferences", show_preferences},
        {"scores", show_scores},
    };
    GActionMap *map = G_ACTION_MAP(self);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    rv_action_add_toggle(map, "inspecting", self->view, "inspecting");
    rv_action_add_toggle(map, "editing", self->view, "editing");
    rv_action_enable_with(map, "undo", self->document, "can-undo");
    rv_action_enable_with(map, "redo", self->document, "can-redo");
    rv_action_enable_with(map, "presenting", self->document, "has-source");
}

static void add_actions(RvWindow *self)
{
    self->file_actions = (RvFileActions){.window = GTK_WINDOW(self),
                                         .document = self->document,
                                         .view = self->view,
                                         .lesson_bar = self->lesson_bar,
                                         .job_bar = self->job_bar,
                                         .recent_menu = self->recent_menu,
                                         .presets_menu = self->presets_menu};
    self->view_actions = (RvViewActions){.map = G_ACTION_MAP(self),
                                         .state = self->view,
                                         .canvas = rv_viewer_get_canvas(self->viewer),
                                         .stages = self->stages,
                                         .inspector = self->inspector,
                                         .brush_bar = self->brush_bar,
                                         .compare_bar = self->compare_bar,
                                         .lesson_bar = self->lesson_bar};
    self->exporter = (RvExporter){.window = GTK_WINDOW(self),
                                  .document = self->document,
                                  .preview = self->preview,
                                  .viewer = self->viewer,
                                  .compare_bar = self->compare_bar,
                                  .dock = self->dock,
                                  .job_bar = self->job_bar};
    self->lesson_actions =
        (RvLessonActions){GTK_WINDOW(self), self->viewer, self->compare_bar, self->lesson_bar, self->job_bar};
    add_own_actions(self);
    rv_lesson_actions_add(&self->lesson_actions);
    rv_screen_actions_add(GTK_APPLICATION_WINDOW(self), self->preview, self->screens_menu);
    rv_file_actions_add(&self->file_actions);
    rv_source_actions_add(&self->file_actions);
    rv_view_actions_add(&self->view_actions);
    rv_eye_tour_attach(&self->eye_tour, self->viewer, G_ACTION_MAP(self));
    rv_export_actions_add(&self->exporter);
}

static void rv_window_init(RvWindow *self)
{
    self->document = rv_document_new();
    self->preview = rv_preview_new(self->document);
    self->view = rv_view_state_new(self->preview);
    self->editor = rv_editor_new(self->document);
    self->idle_work = rv_idle_work_new(self->preview);
    self->recovery = rv_recovery_new(self->document);
    gtk_widget_init_template(GTK_WIDGET(self));
    /* First, since the parts look at the window's style when they follow too. */
    rv_follow(self->view, "notify::presenting", follow_presenting, self);
    bind_parts(self);
    add_actions(self);
    rv_lessons_list(self->lessons_menu);
    rv_start_page_set_lessons(self->start_page, G_MENU_MODEL(self->lessons_menu));
    rv_keys_attach(GTK_WINDOW(self), self->viewer);

    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->toasts), GTK_EVENT_CONTROLLER(target));

    rv_follow(self->document, "changed", update, self);
    rv_follow(self->job_bar, "busy", give_way_to_job, self);
    rv_follow(self->document, "failed", rv_show_error, self);
    rv_follow(self->view, "notify::shows-basics", offer_tools, self);
    rv_follow(self->view, "notify::shows-stages", place_lesson, self);
    rv_follow(self->lesson_bar, "moved", place_lesson, self);
    offer_tools(self);
    update(self);
}
