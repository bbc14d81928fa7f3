#include "rv-player.h"

#include "rv-reel.h"
#include "rv-signals.h"
#include "rv-sound.h"
#include "rv-speaker.h"

enum { PLAYING = 1, LOOPING, VOLUME, TRACK, SPEED, N_PROPERTIES };
enum { TICK_MS = 4, FASTEST = 8 };

/* A frame reaches the screen about this many seconds after it is handed over. */
static const double drawing_delay = 0.012;

static GParamSpec *properties[N_PROPERTIES];

struct _RvPlayer {
    GObject parent;
    RvPreview *preview;
    RvDocument *document;
    int speed, track;
    gboolean loops;
    double volume;

    /* While it plays. */
    guint timer;
    RvSource *source;
    RvCourse course;
    RvSpeaker *speaker;
    RvReel *reel; /* NULL unless the preview is live. Otherwise its worker makes what it can. */
    int frame;    /* Where the player last put the document. */

    GPtrArray *ending; /* Reels that have been stopped. */
};

G_DEFINE_FINAL_TYPE(RvPlayer, rv_player, G_TYPE_OBJECT)

static void leave_course(RvPlayer *self)
{
    g_clear_pointer(&self->speaker, rv_speaker_free);
    g_clear_pointer(&self->source, rv_source_unref);
    if (self->reel) {
        rv_reel_stop(self->reel);
        g_ptr_array_add(self->ending, g_steal_pointer(&self->reel));
    }
}

static void free_ended_reels(RvPlayer *self)
{
    for (guint i = self->ending->len; i-- > 0;)
        if (rv_reel_has_ended(self->ending->pdata[i]))
            g_ptr_array_remove_index_fast(self->ending, i);
}

/* From the document's frame. */
static void set_out(RvPlayer *self)
{
    leave_course(self);
    RvCourse *course = &self->course;
    self->source = rv_source_ref(rv_document_get_source(self->document));
    *course = (RvCourse){.source = self->source, .speed = self->speed, .loops = self->loops};
    rv_document_get_range(self->document, &course->first, &course->last);
    self->frame = course->start = CLAMP(rv_document_get_frame(self->document), course->first, course->last);
    rv_document_set_frame(self->document, self->frame);
    self->speaker = rv_speaker_new(course, self->track, self->volume);
    const RvLiveOrder order = rv_preview_get_live_order(self->preview);
    if (rv_preview_is_live(self->preview))
        self->reel = rv_reel_new(rv_preview_get_cache(self->preview), course, &order);
}

static gboolean is_off_course(RvPlayer *self)
{
    int first, last;
    rv_document_get_range(self->document, &first, &last);
    return !self->speaker || first != self->course.first || last != self->course.last ||
           rv_document_get_frame(self->document) != self->frame ||
           rv_preview_is_live(self->preview) != (self->reel != NULL);
}

static void show_due_frame(RvPlayer *self, double position)
{
    g_autoptr(RvLiveFrame) live = rv_reel_take(self->reel, position);
    if (!live)
        return;
    rv_document_set_frame(self->document, self->frame = live->frame);
    /* At rest, the preview says what is wrong with the frame. */
    if (live->picture)
        rv_preview_show_live(self->preview, live);
    else
        rv_player_stop(self);
}

static gboolean tick(gpointer data)
{
    RvPlayer *self = data;
    free_ended_reels(self);
    if (is_off_course(self))
        set_out(self);
    const gboolean is_ready = !self->reel || rv_reel_is_primed(self->reel);
    const double heard = rv_speaker_get_position(self->speaker);
    const double position = heard > 0 ? heard + drawing_delay : 0;
    /* Only once the clock has been read, so that the first frame is never dropped. */
    if (is_ready)
        rv_speaker_start(self->speaker);
    const int frame = rv_course_frame(&self->course, rv_course_step(&self->course, position));
    if (frame < 0) {
        rv_document_set_frame(self->document, self->speed > 0 ? self->course.last : self->course.first);
        rv_player_stop(self);
    } else if (self->reel) {
        show_due_frame(self, position);
    } else {
        rv_document_set_frame(self->document, self->frame = frame);
    }
    return G_SOURCE_CONTINUE;
}

static void follow_plan(RvPlayer *self)
{
    const RvLiveOrder order = rv_preview_get_live_order(self->preview);
    if (self->reel)
        rv_reel_set_order(self->reel, &order);
}

static void rewind_if_at_end(RvPlayer *self)
{
    const int frame = rv_document_get_frame(self->document);
    int first, last;
    rv_document_get_range(self->document, &first, &last);
    if (frame < first || frame > last || frame == (self->speed > 0 ? last : first))
        rv_document_set_frame(self->document, self->speed > 0 ? first : last);
}

static void set_speed(RvPlayer *self, int speed)
{
    if (speed == self->speed || !rv_document_get_source(self->document))
        return;
    leave_course(self);
    g_clear_handle_id(&self->timer, g_source_remove);
    self->speed = speed;
    rv_preview_set_playing(self->preview, speed != 0);
    if (speed != 0) {
        rewind_if_at_end(self);
        /* Below drawing, which it would otherwise starve. */
        self->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, TICK_MS, tick, self, NULL);
    }
    g_object_notify_by_pspec(G_OBJECT(self), properties[PLAYING]);
    g_object_notify_by_pspec(G_OBJECT(self), properties[SPEED]);
}

void rv_player_stop(RvPlayer *self)
{
    set_speed(self, 0);
}

void rv_player_shuttle(RvPlayer *self, int direction)
{
    set_speed(self, self->speed * direction > 0 ? CLAMP(2 * self->speed, -FASTEST, FASTEST) : direction);
}

static void start_anew(RvPlayer *self)
{
    rv_player_stop(self);
    int usual;
    g_strfreev(rv_sound_list_tracks(rv_document_get_source(self->document), &usual));
    g_object_set(self, "track", usual, NULL);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    const RvPlayer *self = RV_PLAYER(object);
    if (id == VOLUME)
        g_value_set_double(value, self->volume);
    else if (id == TRACK || id == SPEED)
        g_value_set_int(value, id == TRACK ? self->track : self->speed);
    else
        g_value_set_boolean(value, id == LOOPING ? self->loops : self->speed != 0);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    RvPlayer *self = RV_PLAYER(object);
    if (id == PLAYING)
        set_speed(self, g_value_get_boolean(value) ? 1 : 0);
    else if (id == LOOPING)
        self->loops = g_value_get_boolean(value);
    else if (id == TRACK)
        self->track = g_value_get_int(value);
    else
        self->volume = g_value_get_double(value);
    if (id == VOLUME && self->speaker)
        rv_speaker_set_volume(self->speaker, self->volume);
    if (id == LOOPING || id == TRACK)
        leave_course(self);
}

static void finalize(GObject *object)
{
    RvPlayer *self = RV_PLAYER(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    leave_course(self);
    g_ptr_array_unref(self->ending);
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
    properties[LOOPING] = g_param_spec_boolean("looping", NULL, NULL, FALSE, G_PARAM_READWRITE);
    properties[VOLUME] = g_param_spec_double("volume", NULL, NULL, 0, 1, 1, G_PARAM_READWRITE);
    properties[TRACK] = g_param_spec_int("track", NULL, NULL, 0, G_MAXINT, 0, G_PARAM_READWRITE);
    properties[SPEED] = g_param_spec_int("speed", NULL, NULL, -FASTEST, FASTEST, 0, G_PARAM_READABLE);
    g_object_class_install_properties(object, N_PROPERTIES, properties);
}

static void rv_player_init(RvPlayer *self)
{
    self->volume = 1;
    self->ending = g_ptr_array_new_with_free_func((GDestroyNotify)rv_reel_free);
}

RvPlayer *rv_player_new(RvPreview *preview)
{
    RvPlayer *self = g_object_new(RV_TYPE_PLAYER, NULL);
    self->preview = g_object_ref(preview);
    self->document = rv_preview_get_document(preview);
    rv_follow(self->document, "opened", start_anew, self);
    rv_follow(preview, "planned", follow_plan, self);
    return self;
}
