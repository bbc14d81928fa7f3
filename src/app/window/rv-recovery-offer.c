#include "rv-recovery-offer.h"

#include "rv-opening.h"
#include "rv-questions.h"
#include "rv-recovery.h"
#include "rv-widgets.h"

typedef struct {
    GWeakRef window;
    GPtrArray *unasked; /* The last is the one being asked about. */
    GPtrArray *wanted;
    gboolean is_answered;
} Offer;

typedef struct {
    RvWindow *window;
    RvOrphan *orphan;
} Adoption;

/* The old copy goes only once there is a new one. */
static void adopt(gpointer data)
{
    const Adoption *adoption = data;
    rv_document_recover_project(rv_window_get_document(adoption->window), adoption->orphan->project,
                                adoption->orphan->project_key);
    if (rv_window_keep_work(adoption->window))
        rv_orphan_delete(adoption->orphan);
}

static void free_adoption(gpointer data)
{
    rv_orphan_free(((Adoption *)data)->orphan);
    g_free(data);
}

static void recover(RvWindow *window, RvOrphan *orphan)
{
    RvDocument *document = rv_window_get_document(window);
    if (rv_document_get_source(document) || rv_document_is_opening(document)) {
        window =
            g_object_new(RV_TYPE_WINDOW, "application", gtk_window_get_application(GTK_WINDOW(window)), NULL);
        gtk_window_present(GTK_WINDOW(window));
    }
    rv_open(GTK_WINDOW(window), rv_window_get_document(window), orphan->path, RV_WORK_RECOVERED,
            (RvSequel){adopt, g_memdup2(&(Adoption){window, orphan}, sizeof(Adoption)), free_adoption});
}

static void take_answer(gpointer data, const char *answer)
{
    Offer *offer = data;
    RvOrphan *orphan = g_ptr_array_steal_index(offer->unasked, offer->unasked->len - 1);
    offer->is_answered = TRUE;
    if (g_str_equal(answer, "save")) {
        g_ptr_array_add(offer->wanted, orphan);
        return;
    }
    rv_orphan_delete(orphan);
    rv_orphan_free(orphan);
}

static void ask_next(gpointer data);

/* After any answer. Work that the user has not decided on stays for the next start. */
static void pass_on(gpointer data)
{
    Offer *offer = data;
    if (!offer->is_answered)
        g_ptr_array_remove_index(offer->unasked, offer->unasked->len - 1);
    g_idle_add_once(ask_next, offer);
}

static void ask_next(gpointer data)
{
    Offer *offer = data;
    g_autoptr(GtkWidget) window = g_weak_ref_get(&offer->window);
    const gboolean is_open = window && rv_is_in_living_window(window);
    if (is_open && offer->unasked->len > 0) {
        const RvOrphan *orphan = offer->unasked->pdata[offer->unasked->len - 1];
        g_autofree char *name = g_filename_display_basename(orphan->source);
        g_autofree char *body = g_strdup_printf(_("Relievo ended before your work on “%s” was saved."), name);
        offer->is_answered = FALSE;
        rv_ask(window, _("Recover Unsaved Work?"), body, (RvReply){take_answer, offer, pass_on}, "discard",
               _("_Discard"), "save", _("_Recover"), NULL);
        return;
    }
    while (is_open && offer->wanted->len > 0)
        recover(RV_WINDOW(window), g_ptr_array_steal_index(offer->wanted, 0));
    g_ptr_array_unref(offer->unasked);
    g_ptr_array_unref(offer->wanted);
    g_weak_ref_clear(&offer->window);
    g_free(offer);
}

void rv_offer_recovery(RvWindow *window)
{
    Offer *offer = g_new(Offer, 1);
    *offer = (Offer){.unasked = rv_orphans_find(),
                     .wanted = g_ptr_array_new_with_free_func((GDestroyNotify)rv_orphan_free)};
    g_weak_ref_init(&offer->window, window);
    ask_next(offer);
}
