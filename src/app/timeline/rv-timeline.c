#include "rv-timeline.h"

#include "rv-cut-search.h"
#include "rv-filmstrip.h"
#include "rv-grade-edits.h"
#include "rv-player.h"
#include "rv-script-lane.h"
#include "rv-shot-actions.h"
#include "rv-shot-list.h"
#include "rv-sound.h"
#include "rv-time-axis.h"
#include "rv-track-lane.h"
#include "rv-widgets.h"

struct _RvTimeline {
    GtkBox parent;
    RvFilmstrip *strip;
    RvScriptLane *script_lane;
    RvShotList *shot_list;
    GtkAdjustment *frame, *view;
    GtkLabel *time;
    GtkButton *play;
    GtkWidget *own_stereo, *grade_key, *cut, *scrollbar, *sound_button;
    GtkAdjustment *volume;
    GtkDropDown *tracks;
    GtkLabel *speed;

    RvTrackLane *lane;
    GtkLabel *tracking_status;
    GtkButton *tracking_button;
    RvPreview *preview;
    RvDocument *document;
    RvPlayer *player;
    GSimpleActionGroup *actions;
    RvShotActions shot_actions;
    RvThumbnails *thumbnails;
    RvCutSearch *scan;
    double scanned_threshold;
    int shown_frame;
};

G_DEFINE_FINAL_TYPE(RvTimeline, rv_timeline, GTK_TYPE_BOX)

static void seek(RvTimeline *self)
{
    rv_document_set_frame(self->document, (int)lround(gtk_adjustment_get_value(self->frame)));
}

static void show_cut(RvTimeline *self)
{
    const int frame = rv_document_get_frame(self->document);
    RvSpan shot;
    const gboolean is_known =
        rv_measured_script_find_shot(rv_preview_get_script(self->preview), frame, &shot);
    g_object_set(self->cut, "active", is_known && frame > 0 && shot.first == frame, NULL);
}

static void update(RvTimeline *self)
{
    const RvSource *source = rv_document_get_source(self->document);
    if (!source)
        return;
    const int frame = rv_document_get_frame(self->document);
    const int hundredths = (int)lround(100 * rv_source_time(source, frame));
    g_autofree char *time = g_strdup_printf("%d:%05.2f", hundredths / 6000, (hundredths % 6000) / 100.0);
    gtk_adjustment_configure(self->frame, frame, 0, source->extent.frames - 1, 1, 25, 0);
    gtk_label_set_text(self->time, time);
    const RvSettings *settings = rv_document_get_settings(self->document);
    g_object_set(self->own_stereo, "active", rv_has_own_grade(settings, frame), NULL);
    g_object_set(self->grade_key, "active", rv_has_grade_key(settings, frame), NULL);
    show_cut(self);
    if (frame != self->shown_frame)
        gtk_adjustment_clamp_page(self->view, frame, frame + 1);
    self->shown_frame = frame;
}

typedef struct {
    int frame, first, last;
} Position;

static Position position_of(const RvTimeline *self)
{
    Position position = {.frame = rv_document_get_frame(self->document)};
    rv_document_get_range(self->document, &position.first, &position.last);
    return position;
}

/* For these two, setting the point where it is clears it. */
static void set_in(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvTimeline *self = data;
    const Position at = position_of(self);
    rv_document_set_range(self->document, at.frame == at.first ? 0 : at.frame,
                          at.last < at.frame ? G_MAXINT : at.last);
}

static void set_out(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvTimeline *self = data;
    const Position at = position_of(self);
    rv_document_set_range(self->document, at.first > at.frame ? 0 : at.first,
                          at.frame == at.last ? G_MAXINT : at.frame);
}

static void clear_range(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_document_set_range(RV_TIMELINE(self)->document, 0, G_MAXINT);
}

static void go_to_start(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_document_set_frame(RV_TIMELINE(self)->document, position_of(self).first);
}

static void go_to_end(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    rv_document_set_frame(RV_TIMELINE(self)->document, position_of(self).last);
}

static void zoom(GSimpleAction *action G_GNUC_UNUSED, GVariant *direction, gpointer data)
{
    const RvTimeline *self = data;
    rv_time_view_zoom(self->view, exp2(g_variant_get_int32(direction)), position_of(self).frame + 0.5);
}

static void show_whole_video(RvTimeline *self)
{
    const int frames = rv_document_get_source(self->document)->extent.frames;
    gtk_adjustment_configure(self->view, 0, 0, frames, 1, frames, frames);
    g_clear_pointer(&self->scan, rv_cut_search_stop);
}

static void show_scrollbar(RvTimeline *self)
{
    gtk_widget_set_visible(self->scrollbar,
                           gtk_adjustment_get_page_size(self->view) < gtk_adjustment_get_upper(self->view));
}

static void renew_scan(RvTimeline *self)
{
    const RvPlan *plan = rv_preview_get_plan(self->preview);
    const double threshold = rv_settings_number(plan->settings, rv_parameters()->shots.cut);
    if (threshold != self->scanned_threshold)
        g_clear_pointer(&self->scan, rv_cut_search_stop);
    if (!self->scan && rv_source_has_motion(plan->source))
        self->scan = rv_cut_search_start(plan, rv_preview_get_script(self->preview), GTK_WIDGET(self));
    self->scanned_threshold = threshold;
}

static void give_way(RvTimeline *self, const RvStage *running)
{
    if (self->scan)
        rv_cut_search_set_paused(self->scan, running || rv_preview_is_live(self->preview));
}

static void go_to_unsure(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    if (!rv_track_lane_seek_unsure(RV_TIMELINE(self)->lane))
        rv_toast(self, _("No frame is marked as unsure"));
}

static void show_tracking(RvTimeline *self)
{
    RvTracking *tracking = rv_preview_get_tracking(self->preview);
    const gboolean is_stopped = rv_tracking_is_stopped(tracking);
    const gboolean is_complete = rv_tracking_is_complete(tracking);
    const char *status = is_stopped ? _("Following is stopped") : _("Following the objects");
    if (rv_preview_lacks_objects(self->preview))
        gtk_label_set_text(self->tracking_status, _("Objects have not reached this frame"));
    else
        gtk_label_set_text(self->tracking_status, is_complete ? "" : status);
    gtk_button_set_label(self->tracking_button, is_stopped ? _("Resume") : _("Stop"));
    gtk_widget_set_visible(GTK_WIDGET(self->tracking_button), !is_complete);
}

static void toggle_tracking(RvTimeline *self)
{
    RvTracking *tracking = rv_preview_get_tracking(self->preview);
    rv_tracking_set_stopped(tracking, !rv_tracking_is_stopped(tracking));
    show_tracking(self);
}

static void shuttle(GSimpleAction *action G_GNUC_UNUSED, GVariant *direction, gpointer self)
{
    rv_player_shuttle(RV_TIMELINE(self)->player, g_variant_get_int32(direction));
}

static void choose_track(RvTimeline *self)
{
    const guint track = gtk_drop_down_get_selected(self->tracks);
    if (self->player && track != GTK_INVALID_LIST_POSITION)
        g_object_set(self->player, "track", (int)track, NULL);
}

static void list_tracks(RvTimeline *self)
{
    int usual;
    g_auto(GStrv) names = rv_sound_list_tracks(rv_document_get_source(self->document), &usual);
    rv_string_list_update(GTK_STRING_LIST(gtk_drop_down_get_model(self->tracks)), (const char *const *)names);
    gtk_drop_down_set_selected(self->tracks, (guint)usual);
    gtk_widget_set_visible(GTK_WIDGET(self->tracks), g_strv_length(names) > 1);
    gtk_widget_set_sensitive(self->sound_button, names[0] != NULL);
}

static void show_speed(RvTimeline *self)
{
    int speed;
    g_object_get(self->player, "speed", &speed, NULL);
    g_autofree char *text = g_strdup_printf("%s%d×", speed < 0 ? "−" : "", ABS(speed));
    gtk_label_set_text(self->speed, speed == 0 || speed == 1 ? "" : text);
}

static void add_actions(RvTimeline *self)
{
    static const GActionEntry entries[] = {
        {"in", set_in},     {"out", set_out},    {"whole", clear_range},        {"start", go_to_start},
        {"end", go_to_end}, {"zoom", zoom, "i"}, {"next-unsure", go_to_unsure}, {"shuttle", shuttle, "i"},
    };
    self->actions = g_simple_action_group_new();
    GActionMap *map = G_ACTION_MAP(self->actions);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    self->shot_actions =
        (RvShotActions){GTK_WIDGET(self), self->document, rv_preview_get_script(self->preview)};
    rv_shot_actions_add(&self->shot_actions, map);
    rv_action_add_toggle(map, "play", self->player, "playing");
    rv_action_add_toggle(map, "loop", self->player, "looping");
}

static void offer_actions(RvTimeline *self)
{
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
    if (window)
        gtk_widget_insert_action_group(
            window, "timeline",
            gtk_widget_get_visible(GTK_WIDGET(self)) ? G_ACTION_GROUP(self->actions) : NULL);
}

static gboolean choose_play_icon(GBinding *binding G_GNUC_UNUSED, const GValue *playing, GValue *icon,
                                 gpointer unused G_GNUC_UNUSED)
{
    g_value_set_static_string(icon, g_value_get_boolean(playing) ? "media-playback-pause-symbolic"
                                                                 : "media-playback-start-symbolic");
    return TRUE;
}

void rv_timeline_bind(RvTimeline *self, RvPreview *preview, RvEditor *editor, RvIdleWork *idle_work)
{
    self->preview = preview;
    self->document = rv_preview_get_document(preview);
    self->player = rv_player_new(preview);
    add_actions(self);
    self->thumbnails = rv_thumbnails_new(preview);
    rv_filmstrip_bind(self->strip, preview, idle_work, self->thumbnails, self->view);
    rv_script_lane_bind(self->script_lane, preview, self->view);
    rv_shot_list_bind(self->shot_list, preview, self->thumbnails);
    rv_follow(self->view, "changed", show_scrollbar, self);
    rv_follow(self->document, "opened", show_whole_video, self);
    rv_follow(rv_preview_get_script(preview), "changed", show_cut, self);
    rv_follow(preview, "planned", renew_scan, self);
    rv_follow(preview, "working", give_way, self);
    g_object_bind_property(self->volume, "value", self->player, "volume", G_BINDING_SYNC_CREATE);
    rv_follow(self->player, "notify::speed", show_speed, self);
    rv_follow(self->document, "opened", list_tracks, self);
    rv_track_lane_bind(self->lane, preview, editor, self->view);
    rv_follow(preview, "planned", show_tracking, self);
    rv_follow(preview, "tracked", show_tracking, self);
    g_signal_connect(self, "notify::visible", G_CALLBACK(offer_actions), NULL);
    g_object_bind_property(self->document, "is-video", self, "visible", G_BINDING_SYNC_CREATE);
    g_object_bind_property_full(self->player, "playing", self->play, "icon-name", G_BINDING_SYNC_CREATE,
                                choose_play_icon, NULL, NULL, NULL);
    rv_follow(self->document, "changed", update, self);
    rv_follow(self, "unrealize", rv_player_stop, self->player);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&RV_TIMELINE(object)->scan, rv_cut_search_stop);
    g_clear_object(&RV_TIMELINE(object)->thumbnails);
    g_clear_object(&RV_TIMELINE(object)->actions);
    g_clear_object(&RV_TIMELINE(object)->player);
    G_OBJECT_CLASS(rv_timeline_parent_class)->finalize(object);
}

static void rv_timeline_class_init(RvTimelineClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(RV_TYPE_FILMSTRIP);
    g_type_ensure(RV_TYPE_TRACK_LANE);
    g_type_ensure(RV_TYPE_SCRIPT_LANE);
    g_type_ensure(RV_TYPE_SHOT_LIST);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("timeline/timeline"));
    gtk_widget_class_bind_template_child(widget, RvTimeline, strip);
    gtk_widget_class_bind_template_child(widget, RvTimeline, frame);
    gtk_widget_class_bind_template_child(widget, RvTimeline, time);
    gtk_widget_class_bind_template_child(widget, RvTimeline, play);
    gtk_widget_class_bind_template_child(widget, RvTimeline, own_stereo);
    gtk_widget_class_bind_template_child(widget, RvTimeline, grade_key);
    gtk_widget_class_bind_template_child(widget, RvTimeline, cut);
    gtk_widget_class_bind_template_child(widget, RvTimeline, scrollbar);
    gtk_widget_class_bind_template_child(widget, RvTimeline, view);
    gtk_widget_class_bind_template_child(widget, RvTimeline, script_lane);
    gtk_widget_class_bind_template_child(widget, RvTimeline, shot_list);
    gtk_widget_class_bind_template_child(widget, RvTimeline, lane);
    gtk_widget_class_bind_template_child(widget, RvTimeline, sound_button);
    gtk_widget_class_bind_template_child(widget, RvTimeline, volume);
    gtk_widget_class_bind_template_child(widget, RvTimeline, tracks);
    gtk_widget_class_bind_template_child(widget, RvTimeline, speed);
    gtk_widget_class_bind_template_child(widget, RvTimeline, tracking_status);
    gtk_widget_class_bind_template_child(widget, RvTimeline, tracking_button);
    gtk_widget_class_bind_template_callback(widget, toggle_tracking);
    gtk_widget_class_bind_template_callback(widget, seek);
    gtk_widget_class_bind_template_callback(widget, choose_track);
}

static void rv_timeline_init(RvTimeline *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
