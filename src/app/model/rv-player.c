#include "rv-player.h"

#include "rv-signals.h"

enum { PLAYING = 1, PREPARING, LOOPING, N_PROPERTIES };
enum { TICK_MS = 10 };

typedef enum { STOPPED, PLAYS, PREPARES } Mode;

static GParamSpec *properties[N_PROPERTIES];

struct _RvPlayer {
    GObject parent;
    RvPreview *preview;
    Mode mode;
    gboolean loops;
    guint timer;
    int frame;     /* Where the player last put the document. */
    double origin; /* The clock's reading, in seconds, at the film's time 0. */
};

G_DEFINE_FINAL_TYPE(RvPlayer, rv_player, G_TYPE_OBJECT)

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
    if (player->mode == PLAYS) {
        while (frame <= last && rv_source_time(source, frame + 1) <= now() - player->origin)
            frame++;
        return frame;
    }
    const RvSettings *settings = rv_preview_get_plan(player->preview)->settings;
    const int stride = rv_settings_number(settings, rv_parameters()->steady.enabled) != 0
                           ? (int)rv_settings_number(settings, rv_parameters()->shots.interval)
                           : 1;
    if (!rv_preview_is_settled(player->preview))
        return frame;
    return frame == last ? last + 1 : MIN((frame / stride + 1) * stride, last);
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
        if (player->mode == PREPARES)
            rv_document_end_drag(document);
    } else if (player->loops && player->mode == PLAYS) {
        start_from(player, first);
    } else {
        rv_document_set_frame(document, last);
        rv_player_stop(player);
    }
    return G_SOURCE_CONTINUE;
}

static void set_mode(RvPlayer *player, Mode mode)
{
    RvDocument *document = rv_preview_get_document(player->preview);
    if (mode == player->mode || !rv_document_get_source(document))
        return;
    g_clear_handle_id(&player->timer, g_source_remove);
    player->mode = mode;
    g_object_notify_by_pspec(G_OBJECT(player), properties[PLAYING]);
    g_object_notify_by_pspec(G_OBJECT(player), properties[PREPARING]);
    if (mode == STOPPED)
        return;
    const int frame = rv_document_get_frame(document);
    int first, last;
    rv_document_get_range(document, &first, &last);
    start_from(player, frame < first || frame >= last ? first : frame);
    /* Below drawing, which it would otherwise starve. */
    player->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, TICK_MS, tick, player, NULL);
}

void rv_player_stop(RvPlayer *self)
{
    set_mode(self, STOPPED);
}

static Mode mode_of_property(guint id)
{
    return id == PLAYING ? PLAYS : PREPARES;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    const RvPlayer *self = RV_PLAYER(object);
    g_value_set_boolean(value, id == LOOPING ? self->loops : self->mode == mode_of_property(id));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    RvPlayer *self = RV_PLAYER(object);
    if (id == LOOPING)
        self->loops = g_value_get_boolean(value);
    else if (g_value_get_boolean(value))
        set_mode(self, mode_of_property(id));
    else if (self->mode == mode_of_property(id))
        set_mode(self, STOPPED);
}

static void finalize(GObject *object)
{
    RvPlayer *self = RV_PLAYER(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_object_unref(self->preview);
    G_OBJECT_CLASS(rv_player_parent_class)->finalize(object);
}

static void rv_player_class_init(RvPlayerClass *class)
{
    GObjectClass *object = G_OBJECT_CLASS(class);
    object->get_property = get_property;
    object->set_property = set_property;
    object->finalize = finalize;
    properties[PLAYING] = g_param_spec_boolean("playing", NULL, NULL, FALSE, G_PARAM_READWRITE);
    properties[PREPARING] = g_param_spec_boolean("preparing", NULL, NULL, FALSE, G_PARAM_READWRITE);
    properties[LOOPING] = g_param_spec_boolean("looping", NULL, NULL, FALSE, G_PARAM_READWRITE);
    g_object_class_install_properties(object, N_PROPERTIES, properties);
}

static void rv_player_init(RvPlayer *self)
{
    self->mode = STOPPED;
}

RvPlayer *rv_player_new(RvPreview *preview)
{
    RvPlayer *self = g_object_new(RV_TYPE_PLAYER, NULL);
    self->preview = g_object_ref(preview);
    rv_follow(rv_preview_get_document(preview), "opened", rv_player_stop, self);
    return self;
}
