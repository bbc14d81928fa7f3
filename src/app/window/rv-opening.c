#include "rv-opening.h"

#include "rv-questions.h"
#include "rv-recent.h"
#include "rv-widgets.h"

typedef struct {
    GWeakRef window;
    RvDocument *document;
    char *path;
    RvWorkKind kind;
    RvSourceOptions options;
    RvWork *work;
    RvSequel sequel;
} Opening;

static void clear_opening(gpointer data)
{
    Opening *opening = data;
    if (opening->sequel.free_data)
        opening->sequel.free_data(opening->sequel.data);
    g_clear_pointer(&opening->work, rv_work_unref);
    g_object_unref(opening->document);
    g_weak_ref_clear(&opening->window);
    g_free(opening->path);
}

static void release(gpointer opening)
{
    g_rc_box_release_full(opening, clear_opening);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, release)

static RvReply reply_to(void (*answered)(gpointer data, const char *answer), Opening *opening)
{
    return (RvReply){answered, g_rc_box_acquire(opening), release};
}

static void read_work(Opening *opening, const char *source);

static void take(gpointer data)
{
    Opening *opening = data;
    const RvWork *work = opening->work;
    /* The answer to the question may have been to save this very project. */
    RvKey key = 0;
    if (work->project_path && rv_key_add_file(&key, work->project_path, NULL) && key != work->project_key &&
        !rv_document_is_modified(opening->document)) {
        read_work(opening, NULL);
        return;
    }
    rv_document_take_work(opening->document, work);
    if (work->kind == RV_WORK_FILE)
        rv_remember_file(work->project_path ? work->project_path : work->source->path);
    if (opening->sequel.go_on)
        opening->sequel.go_on(opening->sequel.data);
}

static void take_when_saved(Opening *opening)
{
    g_autoptr(GtkWindow) window = g_weak_ref_get(&opening->window);
    rv_when_saved(window, opening->document, (RvSequel){take, g_rc_box_acquire(opening), release});
}

static void settle_other_picture(gpointer data, const char *answer)
{
    Opening *opening = data;
    if (g_str_equal(answer, "discard"))
        rv_settings_forget_source(opening->work->project->settings);
    opening->work->is_changed = TRUE;
    take_when_saved(opening);
}

static void use_located(gpointer opening, const char *source)
{
    read_work(opening, source);
}

static void locate(gpointer data, const char *answer G_GNUC_UNUSED)
{
    Opening *opening = data;
    g_autoptr(GtkWindow) window = g_weak_ref_get(&opening->window);
    GtkFileChooser *chooser = rv_choose_file(window, _("Locate the Source"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                             reply_to(use_located, opening));
    rv_suggest_folder(chooser, opening->kind == RV_WORK_FILE ? opening->path : NULL);
}

static void consider(Opening *opening, GtkWindow *window)
{
    const RvWork *work = opening->work;
    if (rv_work_is_source_missing(work)) {
        g_autofree char *shown = g_filename_display_name(work->project->source);
        g_autofree char *body = g_strdup_printf(_("The project's source is no longer at “%s”."), shown);
        rv_ask(window, _("Where Is the Source?"), body, reply_to(locate, opening), "save", _("_Locate…"),
               NULL);
    } else if (!work->source) {
        rv_document_take_preset(opening->document, work->project);
    } else if (work->is_other_picture) {
        g_autofree char *name = g_filename_display_basename(work->source->path);
        g_autofree char *body = g_strdup_printf(
            _("The project's edits and maps were made on another picture than “%s” now holds."), name);
        rv_ask(window, _("The Source Has Changed"), body, reply_to(settle_other_picture, opening), "discard",
               _("_Leave Them Out"), "keep", _("_Keep Them"), NULL);
    } else {
        take_when_saved(opening);
    }
}

static void finish_reading(GObject *document, GAsyncResult *result, gpointer data)
{
    g_autoptr(Opening) opening = data;
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&opening->work, rv_work_unref);
    opening->work = rv_document_read_finish(RV_DOCUMENT(document), result, &error);
    g_autoptr(GtkWindow) window = g_weak_ref_get(&opening->window);
    if (!window || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (error) {
        rv_show_error(window, error->message);
        return;
    }
    opening->work->kind = opening->kind;
    consider(opening, window);
}

static void read_work(Opening *opening, const char *source)
{
    rv_document_read(opening->document, opening->path, source, opening->options, finish_reading,
                     g_rc_box_acquire(opening));
}

/* Takes what @model points to. */
static void start(GtkWindow *window, RvDocument *document, Opening model)
{
    rv_commit_typing(window);
    g_autoptr(Opening) opening = g_rc_box_dup(sizeof model, &model);
    opening->document = g_object_ref(document);
    g_weak_ref_init(&opening->window, window);
    read_work(opening, NULL);
}

void rv_open(GtkWindow *window, RvDocument *document, const char *path, RvWorkKind kind, RvSequel sequel)
{
    rv_open_as(window, document, path, (RvSourceOptions){0}, kind, sequel);
}

void rv_open_as(GtkWindow *window, RvDocument *document, const char *path, RvSourceOptions options,
                RvWorkKind kind, RvSequel sequel)
{
    start(window, document,
          (Opening){.path = g_strdup(path), .kind = kind, .options = options, .sequel = sequel});
}
