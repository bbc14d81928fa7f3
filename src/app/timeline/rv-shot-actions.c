#include "rv-shot-actions.h"

#include "rv-grade-edits.h"
#include "rv-widgets.h"

static gboolean find_shot(const RvShotActions *self, int frame, RvSpan *shot)
{
    if (rv_measured_script_find_shot(self->script, frame, shot))
        return TRUE;
    rv_toast(self->widget, _("The search for cuts has not got this far yet"));
    return FALSE;
}

static void go_to_previous_shot(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                                gpointer data)
{
    const RvShotActions *self = data;
    RvSpan shot;
    if (find_shot(self, MAX(rv_document_get_frame(self->document) - 1, 0), &shot))
        rv_document_set_frame(self->document, shot.first);
}

static void go_to_next_shot(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvShotActions *self = data;
    RvSpan shot;
    if (find_shot(self, rv_document_get_frame(self->document), &shot))
        rv_document_set_frame(self->document, shot.last + 1);
}

static void go_to_trouble(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvShotActions *self = data;
    const int frame = rv_measured_script_find_trouble(self->script, rv_document_get_frame(self->document));
    if (frame < 0) {
        rv_toast(self->widget, _("No frame that has been measured has trouble"));
        return;
    }
    g_autofree char *trouble =
        rv_describe_trouble(rv_measured_script_get_parallaxes(self->script)[frame].trouble);
    rv_document_set_frame(self->document, frame);
    rv_toast(self->widget, trouble);
}

typedef void (*Change)(const RvShotActions *self, RvSettings *settings, int frame, RvSpan shot);

static void change_shot(const RvShotActions *self, Change change)
{
    const int frame = rv_document_get_frame(self->document);
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(self->document));
    RvSpan shot;
    if (find_shot(self, frame, &shot))
        change(self, settings, frame, shot);
    rv_document_take_settings(self->document, NULL, settings);
    /* A button has toggled itself, whether or not anything has changed. */
    rv_document_refresh(self->document);
}

static void change_ownership(const RvShotActions *self G_GNUC_UNUSED, RvSettings *settings, int frame,
                             RvSpan shot)
{
    if (rv_has_own_grade(settings, frame))
        rv_drop_own_grade(settings, frame);
    else
        rv_give_own_grade(settings, shot);
}

static void change_key(const RvShotActions *self G_GNUC_UNUSED, RvSettings *settings, int frame, RvSpan shot)
{
    if (!rv_has_own_grade(settings, frame))
        rv_give_own_grade(settings, shot);
    rv_toggle_grade_key(settings, frame);
}

static void change_cut(const RvShotActions *self, RvSettings *settings, int frame, RvSpan shot G_GNUC_UNUSED)
{
    if (frame > 0)
        rv_measured_script_toggle_cut(self->script, settings, frame);
}

static void toggle_own_grade(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                             gpointer self)
{
    change_shot(self, change_ownership);
}

static void toggle_key(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    change_shot(self, change_key);
}

static void toggle_cut(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    change_shot(self, change_cut);
}

void rv_shot_actions_add(RvShotActions *actions, GActionMap *map)
{
    static const GActionEntry entries[] = {
        {"previous-shot", go_to_previous_shot},
        {"next-shot", go_to_next_shot},
        {"next-trouble", go_to_trouble},
        {"own-stereo", toggle_own_grade},
        {"key", toggle_key},
        {"cut", toggle_cut},
    };
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
}
