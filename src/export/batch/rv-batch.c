#include "rv-batch.h"

#include "rv-conversion.h"
#include "rv-receipts.h"

/* Of the photos or of the videos, in seconds. */
typedef struct {
    double guessed, guessed_of_done, spent;
} Pace;

typedef struct {
    const RvProgress *progress;
    Pace paces[2]; /* By whether they are videos. */
    double before; /* What was guessed of the results that were there already. */
    const RvListed *item;
    double share; /* Of that, which is done. */
} Clock;

/* Each kind's guesses are corrected by the time that its items have taken. */
static void report(const Clock *clock)
{
    const double prior_seconds = 5;
    double done = clock->before, all = clock->before;
    for (int is_video = 0; is_video < 2; is_video++) {
        const Pace *pace = &clock->paces[is_video];
        const double slowness = (pace->spent + prior_seconds) / (pace->guessed_of_done + prior_seconds);
        const double begun =
            clock->item && clock->item->is_video == is_video ? clock->share * clock->item->seconds : 0;
        done += slowness * (pace->guessed_of_done + begun);
        all += slowness * pace->guessed;
    }
    rv_progress_report(clock->progress, _("Converting"), all > 0 ? done / all : 1);
}

/* Of an item's activities, only its frames take long. They go by its name. */
static void follow_item(const char *activity, double fraction, gpointer data)
{
    Clock *clock = data;
    g_autofree char *name = g_filename_display_name(clock->item->path);
    if (g_str_equal(activity, name))
        clock->share = fraction;
    report(clock);
}

/* 0 if it has no receipt. */
static RvKey find_recipe(const RvOrder *order, RvKey order_key, const RvListed *item)
{
    if (!item->was_found && !order->is_delivery)
        return 0;
    RvKey key = order_key;
    rv_key_add_text(&key, item->folder);
    rv_key_add_stamp(&key, item->path);
    return key;
}

static void clear_outcome(RvOutcome *outcome)
{
    g_free(outcome->path);
    g_clear_pointer(&outcome->notes, g_ptr_array_unref);
    g_clear_error(&outcome->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvOutcome, clear_outcome)

static RvOutcome convert(const RvConversions *conversions, RvProgress progress, const RvListing *listing,
                         guint index, const RvBatchHooks *hooks)
{
    const RvListed *item = rv_listing_item(listing, index);
    RvOutcome outcome = {.notes = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(RvSource) source = hooks->open(index, hooks->data, &outcome.error);
    if (!source)
        return outcome;
    /* No other source has any use for this one's results. */
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(conversions->order->settings));
    rv_pipeline_use_disk(cache);
    outcome.path =
        rv_convert(conversions, &(RvEvaluator){cache, progress}, item, source, outcome.notes, &outcome.error);
    if (!outcome.path)
        rv_blame(&outcome.error, item->path);
    return outcome;
}

static gboolean pass_over(const RvOrder *order, RvKey recipe, guint index, const RvBatchHooks *hooks)
{
    /* A receipt vouches for one file. */
    if (!recipe || order->clash == RV_CLASH_REPLACES || order->n_products > 1)
        return FALSE;
    g_auto(RvOutcome) outcome = {
        .path = rv_receipt_find(recipe), .was_there = TRUE, .notes = g_ptr_array_new()};
    if (outcome.path)
        hooks->ended(index, &outcome, hooks->data);
    return outcome.path != NULL;
}

gboolean rv_batch_run(const RvOrder *order, const RvListing *listing, const RvProgress *progress,
                      const RvBatchHooks *hooks, RvBatchCounts *counts, GError **error)
{
    g_auto(RvConversions) conversions = rv_conversions_new(order, listing);
    const RvKey order_key = rv_order_key(order);
    Clock clock = {.progress = listing->items->len > 1 ? progress : NULL};
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(guint));
    *counts = (RvBatchCounts){.skipped = listing->skipped->len};
    for (guint i = 0; i < listing->items->len; i++) {
        const RvListed *item = rv_listing_item(listing, i);
        if (pass_over(order, find_recipe(order, order_key, item), i, hooks)) {
            counts->kept++;
            clock.before += item->seconds;
        } else {
            g_array_append_val(left, i);
            clock.paces[item->is_video].guessed += item->seconds;
        }
    }
    const RvProgress of_item = listing->items->len > 1 ? (RvProgress){follow_item, &clock} : *progress;
    for (guint i = 0; i < left->len; i++) {
        const guint index = g_array_index(left, guint, i);
        clock.item = rv_listing_item(listing, index);
        const RvListed *item = clock.item;
        const RvKey recipe = find_recipe(order, order_key, item);
        const gint64 start = g_get_monotonic_time();
        clock.share = 0;
        report(&clock);
        g_auto(RvOutcome) outcome = convert(&conversions, of_item, listing, index, hooks);
        if (outcome.path && recipe)
            rv_receipt_write(recipe, outcome.path);
        if (!outcome.path && !rv_check_not_cancelled(error))
            return FALSE;
        hooks->ended(index, &outcome, hooks->data);
        Pace *pace = &clock.paces[item->is_video];
        if (outcome.path) {
            counts->converted++;
            pace->guessed_of_done += item->seconds;
            pace->spent += (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        } else {
            counts->failed++;
            pace->guessed -= item->seconds;
        }
    }
    rv_progress_report(clock.progress, _("Converting"), 1);
    return TRUE;
}

char *rv_batch_describe(const RvBatchCounts *counts)
{
    return g_strdup_printf(_("Converted: %u. Already there: %u. Failed: %u. Skipped: %u."), counts->converted,
                           counts->kept, counts->failed, counts->skipped);
}
