#include "rv-saving.h"

#include "rv-questions.h"
#include "rv-recent.h"
#include "rv-widgets.h"

typedef struct {
    GtkWindow *window;
    RvDocument *document;
    RvSequel sequel;
} Saving;

static void clear_saving(gpointer data)
{
    Saving *saving = data;
    if (saving->sequel.free_data)
        saving->sequel.free_data(saving->sequel.data);
    g_object_unref(saving->document);
}

static void release(gpointer saving)
{
    g_rc_box_release_full(saving, clear_saving);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saving, release)

static Saving *new_saving(GtkWindow *window, RvDocument *document, RvSequel sequel)
{
    rv_commit_typing(window);
    Saving *saving = g_rc_box_new(Saving);
    *saving = (Saving){window, g_object_ref(document), sequel};
    return saving;
}

static RvReply reply_to(void (*answered)(gpointer data, const char *answer), Saving *saving)
{
    return (RvReply){answered, g_rc_box_acquire(saving), release};
}

static void go_on(const Saving *saving)
{
    if (saving->sequel.go_on)
        saving->sequel.go_on(saving->sequel.data);
}

static void save_to(gpointer data, const char *path)
{
    const Saving *saving = data;
    g_autoptr(GError) error = NULL;
    if (!rv_document_save(saving->document, path, &error)) {
        rv_show_error(saving->window, error->message);
        return;
    }
    rv_remember_file(rv_document_get_project_path(saving->document));
    rv_toast(saving->window, _("Project saved"));
    go_on(saving);
}

static void ask_for_name(Saving *saving)
{
    const char *path = rv_document_get_project_path(saving->document);
    const RvNaming naming = {.title = _("Save Project"),
                             .beside = path ? path : rv_document_get_source(saving->document)->path,
                             .endings = &RV_PROJECT_ENDING[1]};
    rv_choose_name(saving->window, &naming, reply_to(save_to, saving));
}

static void settle_conflict(gpointer data, const char *answer)
{
    Saving *saving = data;
    if (g_str_equal(answer, "discard"))
        save_to(saving, rv_document_get_project_path(saving->document));
    else
        ask_for_name(saving);
}

static void save(Saving *saving)
{
    const char *path = rv_document_get_project_path(saving->document);
    if (!path)
        ask_for_name(saving);
    else if (rv_document_is_project_replaced(saving->document))
        rv_ask(saving->window, _("The Project Has Changed on Disk"),
               _("Another window or program has saved it since. Replacing it loses what was saved there."),
               reply_to(settle_conflict, saving), "discard", _("_Replace"), "save", _("Save _As…"), NULL);
    else
        save_to(saving, path);
}

void rv_save(GtkWindow *window, RvDocument *document)
{
    g_autoptr(Saving) saving = new_saving(window, document, (RvSequel){0});
    save(saving);
}

void rv_save_as(GtkWindow *window, RvDocument *document)
{
    g_autoptr(Saving) saving = new_saving(window, document, (RvSequel){0});
    ask_for_name(saving);
}

static void settle_unsaved(gpointer saving, const char *answer)
{
    if (g_str_equal(answer, "save"))
        save(saving);
    else
        go_on(saving);
}

void rv_when_saved(GtkWindow *window, RvDocument *document, RvSequel sequel)
{
    g_autoptr(Saving) saving = new_saving(window, document, sequel);
    if (rv_document_is_modified(document))
        rv_ask(window, _("Save Your Work?"),
               _("A project keeps the settings and strokes. They are lost otherwise."),
               reply_to(settle_unsaved, saving), "discard", _("_Discard"), "save", _("_Save"), NULL);
    else
        go_on(saving);
}
