#include "rv-idle-work.h"

#include "rv-signals.h"

enum { TICK_MS = 400 };

static guint prepared_signal;

struct _RvIdleWork {
    GObject parent;
    RvPreview *preview;
    RvPreparer *preparer;
    GPowerProfileMonitor *power;
    guint timer; /* Until the preparer has done all that the newest plan calls for. */
    gboolean is_resumed, is_held;
};

G_DEFINE_FINAL_TYPE(RvIdleWork, rv_idle_work, G_TYPE_OBJECT)

static gboolean is_idle(RvIdleWork *self)
{
    RvTracking *tracking = rv_preview_get_tracking(self->preview);
    return !self->is_held && rv_preview_is_settled(self->preview) &&
           (rv_tracking_is_complete(tracking) || rv_tracking_is_stopped(tracking)) &&
           !g_power_profile_monitor_get_power_saver_enabled(self->power);
}

static gboolean tick(gpointer data)
{
    RvIdleWork *self = data;
    if (!self->is_resumed && is_idle(self)) {
        int first, last;
        rv_document_get_range(rv_preview_get_document(self->preview), &first, &last);
        rv_preparer_resume(self->preparer, rv_preview_get_plan(self->preview),
                           rv_preview_get_script(self->preview), first, last);
        self->is_resumed = TRUE;
    }
    if (!self->is_resumed)
        return G_SOURCE_CONTINUE;
    self->timer = rv_preparer_is_busy(self->preparer) ? self->timer : 0;
    rv_preparer_hand_over(self->preparer, rv_preview_get_script(self->preview));
    g_signal_emit(self, prepared_signal, 0);
    return self->timer ? G_SOURCE_CONTINUE : G_SOURCE_REMOVE;
}

static void give_way(RvIdleWork *self)
{
    const RvPlan *plan = rv_preview_get_plan(self->preview);
    rv_preparer_pause(self->preparer);
    self->is_resumed = FALSE;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (plan && rv_source_has_motion(plan->source))
        self->timer = g_timeout_add(TICK_MS, tick, self);
}

RvPreparer *rv_idle_work_get_preparer(RvIdleWork *self)
{
    return self->preparer;
}

void rv_idle_work_set_held(RvIdleWork *self, gboolean is_held)
{
    self->is_held = is_held;
    give_way(self);
}

static void finalize(GObject *object)
{
    RvIdleWork *self = RV_IDLE_WORK(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    rv_preparer_free(self->preparer);
    g_object_unref(self->power);
    g_object_unref(self->preview);
    G_OBJECT_CLASS(rv_idle_work_parent_class)->finalize(object);
}

static void rv_idle_work_class_init(RvIdleWorkClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    prepared_signal = rv_signal_new(class, "prepared", FALSE);
}

static void rv_idle_work_init(RvIdleWork *self)
{
    self->preparer = rv_preparer_new();
    self->power = g_power_profile_monitor_dup_default();
}

RvIdleWork *rv_idle_work_new(RvPreview *preview)
{
    RvIdleWork *self = g_object_new(RV_TYPE_IDLE_WORK, NULL);
    self->preview = g_object_ref(preview);
    rv_follow(preview, "planned", give_way, self);
    return self;
}
