#include "rv-player.h"

enum { TICK_MS = 10 };

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void start_from(RvPlayer *player, int frame)
{
    RvDocument *document = rv_preview_get_document(player->preview);
    player->frame = frame;
    player->origin = now() - rv_source_time(rv_document_get_source(document), frame);
    rv_document_set_frame(document, frame);
}

/* One past @last once that has been shown. */
static int find_next(const RvPlayer *player, const RvSource *source, int last)
{
    int frame = player->frame;
    if (player->mode == RV_PLAYER_PLAYS) {
        while (frame <= last && rv_source_time(source, frame + 1) <= now() - player->origin)
            frame++;
        return frame;
    }
    const RvSettings *settings = rv_preview_get_plan(player->preview)->settings;
    const int stride = rv_number_named(settings, "steady.enabled") != 0
                           ? (int)rv_number_named(settings, "shots.interval")
                           : 1;
    return !rv_preview_is_settled(player->preview) ? frame
           : frame == last                         ? last + 1
                                                   : MIN((frame / stride + 1) * stride, last);
}

static gboolean tick(gpointer data)
{
    RvPlayer *player = data;
    RvDocument *document = rv_preview_get_document(player->preview);
    int first, last;
    rv_document_get_range(document, &first, &last);
    if (rv_document_get_frame(document) != player->frame)
        start_from(player, rv_document_get_frame(document));
    const int next = find_next(player, rv_document_get_source(document), last);
    if (next <= last) {
        rv_document_set_frame(document, player->frame = next);
        if (player->mode == RV_PLAYER_PREPARES)
            rv_document_end_drag(document);
    } else if (player->loops && player->mode == RV_PLAYER_PLAYS) {
        start_from(player, first);
    } else {
        rv_document_set_frame(document, last);
        rv_player_set_mode(player, RV_PLAYER_STOPPED);
        player->stopped(player->data);
    }
    return G_SOURCE_CONTINUE;
}

void rv_player_set_mode(RvPlayer *player, RvPlayerMode mode)
{
    g_clear_handle_id(&player->timer, g_source_remove);
    player->mode = mode;
    if (mode == RV_PLAYER_STOPPED)
        return;
    RvDocument *document = rv_preview_get_document(player->preview);
    const int frame = rv_document_get_frame(document);
    int first, last;
    rv_document_get_range(document, &first, &last);
    start_from(player, frame < first || frame >= last ? first : frame);
    /* Below drawing, which it would otherwise starve. */
    player->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, TICK_MS, tick, player, NULL);
}
