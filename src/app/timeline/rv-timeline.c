#include "rv-timeline.h"

#include "rv-film-strip.h"
#include "rv-player.h"
#include "rv-shot-stereo.h"
#include "rv-widgets.h"

struct _RvTimeline {
    GtkBox parent;
    RvFilmStrip *strip;
    GtkAdjustment *frame;
    GtkLabel *time;
    GtkButton *play;
    GtkWidget *prepare, *loop, *own_stereo;

    RvDocument *document;
    RvPlayer player;
};

G_DEFINE_FINAL_TYPE(RvTimeline, rv_timeline, GTK_TYPE_BOX)

static const char *shots_of(RvTimeline *self)
{
    return rv_settings_text(rv_document_get_settings(self->document), "stereo.shots");
}

static void seek(RvTimeline *self)
{
    rv_document_set_frame(self->document, (int)lround(gtk_adjustment_get_value(self->frame)));
}

static void update(gpointer timeline)
{
    RvTimeline *self = timeline;
    const RvSource *source = rv_document_get_source(self->document);
    gtk_widget_set_visible(GTK_WIDGET(self), source && source->extent.frames > 1);
    if (!source)
        return;
    const int frame = rv_document_get_frame(self->document),
              hundredths = (int)lround(100 * rv_source_time(source, frame));
    g_autofree char *time = g_strdup_printf("%d:%05.2f", hundredths / 6000, (hundredths % 6000) / 100.0);
    gtk_adjustment_configure(self->frame, frame, 0, source->extent.frames - 1, 1, 25, 0);
    gtk_label_set_text(self->time, time);
    gtk_button_set_icon_name(self->play, self->player.mode == RV_PLAYER_PLAYS
                                             ? "media-playback-pause-symbolic"
                                             : "media-playback-start-symbolic");
    g_object_set(self->prepare, "active", self->player.mode == RV_PLAYER_PREPARES, NULL);
    g_object_set(self->loop, "active", self->player.loops, NULL);
    g_object_set(self->own_stereo, "active", rv_shot_stereo_find(shots_of(self), frame, &(RvShotStereo){0}),
                 NULL);
}

static gboolean find_shot(RvTimeline *self, int frame, int *first, int *last)
{
    if (rv_film_scan_find_shot(rv_film_strip_get_scan(self->strip), frame, first, last))
        return TRUE;
    rv_toast(self, _("The search for cuts has not got this far yet"));
    return FALSE;
}

static void toggle_own_stereo(RvTimeline *self, int frame)
{
    const RvSettings *settings = rv_document_get_settings(self->document);
    RvShotStereo shot = {.parallax = (float)rv_number_named(settings, "stereo.parallax"),
                         .convergence = (float)rv_number_named(settings, "stereo.convergence")};
    const gboolean has_own = rv_shot_stereo_find(shots_of(self), frame, &shot);
    if (!has_own && !find_shot(self, frame, &shot.first, &shot.last))
        return;
    g_autofree char *text = rv_shot_stereo_with(shots_of(self), &shot, !has_own);
    rv_document_set(self->document, "stereo.shots", text);
}

static void toggle_mode(RvTimeline *self, RvPlayerMode mode)
{
    rv_player_set_mode(&self->player, self->player.mode == mode ? RV_PLAYER_STOPPED : mode);
}

void rv_timeline_do(RvTimeline *self, const char *command)
{
    if (!rv_film_strip_get_scan(self->strip))
        return;
    const int frame = rv_document_get_frame(self->document);
    int first, last;
    rv_document_get_range(self->document, &first, &last);
    if (g_str_equal(command, "play") || g_str_equal(command, "prepare"))
        toggle_mode(self, g_str_equal(command, "play") ? RV_PLAYER_PLAYS : RV_PLAYER_PREPARES);
    else if (g_str_equal(command, "loop"))
        self->player.loops = !self->player.loops;
    else if (g_str_equal(command, "in"))
        rv_document_set_range(self->document, frame == first ? 0 : frame, last < frame ? G_MAXINT : last);
    else if (g_str_equal(command, "out"))
        rv_document_set_range(self->document, first > frame ? 0 : first, frame == last ? G_MAXINT : frame);
    else if (g_str_equal(command, "whole"))
        rv_document_set_range(self->document, 0, G_MAXINT);
    else if (g_str_equal(command, "start") || g_str_equal(command, "end"))
        rv_document_set_frame(self->document, g_str_equal(command, "start") ? first : last);
    else if (g_str_equal(command, "own-stereo"))
        toggle_own_stereo(self, frame);
    else if (find_shot(self, g_str_equal(command, "next-shot") ? frame : MAX(frame - 1, 0), &first, &last))
        rv_document_set_frame(self->document, g_str_equal(command, "next-shot") ? last + 1 : first);
    update(self);
}

/* A button's id is its command. */
static void press(RvTimeline *self, GtkWidget *button)
{
    g_autofree char *command =
        g_strdelimit(g_strdup(gtk_buildable_get_buildable_id(GTK_BUILDABLE(button))), "_", '-');
    rv_timeline_do(self, command);
}

static void stop(RvTimeline *self)
{
    rv_player_set_mode(&self->player, RV_PLAYER_STOPPED);
}

void rv_timeline_bind(RvTimeline *self, RvPreview *preview)
{
    self->document = rv_preview_get_document(preview);
    self->player = (RvPlayer){preview, update, self};
    rv_film_strip_bind(self->strip, preview);
    rv_follow(self->document, "changed", update, self);
    rv_follow(self->document, "opened", stop, self);
    g_signal_connect(self, "unrealize", G_CALLBACK(stop), NULL);
}

static void rv_timeline_class_init(RvTimelineClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    g_type_ensure(RV_TYPE_FILM_STRIP);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("timeline"));
    gtk_widget_class_bind_template_child(widget, RvTimeline, strip);
    gtk_widget_class_bind_template_child(widget, RvTimeline, frame);
    gtk_widget_class_bind_template_child(widget, RvTimeline, time);
    gtk_widget_class_bind_template_child(widget, RvTimeline, play);
    gtk_widget_class_bind_template_child(widget, RvTimeline, prepare);
    gtk_widget_class_bind_template_child(widget, RvTimeline, loop);
    gtk_widget_class_bind_template_child(widget, RvTimeline, own_stereo);
    gtk_widget_class_bind_template_callback(widget, seek);
    gtk_widget_class_bind_template_callback(widget, press);
}

static void rv_timeline_init(RvTimeline *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
