#include "rv-source-actions.h"

#include "rv-opening.h"
#include "rv-questions.h"
#include "rv-widgets.h"

static void open_at_rate(gpointer data, const char *rate)
{
    const RvFileActions *self = data;
    RvSourceOptions options = {0};
    if (rv_document_get_sequence(self->document) &&
        rv_rate_parse(g_str_equal(rate, "save") ? "24" : rate, &options.rate, NULL))
        rv_open_as(self->window, self->document, rv_document_get_sequence(self->document), options,
                   RV_WORK_FILE, (RvSequel){0});
}

static void open_sequence(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    RvFileActions *self = data;
    rv_ask(self->window, _("How Many Frames a Second?"), _("Playback and exported videos get this rate."),
           RV_REPLY(open_at_rate, self), "23.976", "23.976", "save", "24", "25", "25", "29.97", "29.97", "30",
           "30", NULL);
}

static void open_again(GSimpleAction *action G_GNUC_UNUSED, GVariant *holds, gpointer data)
{
    const RvFileActions *self = data;
    const RvSource *source = rv_document_get_source(self->document);
    rv_open_as(self->window, self->document, source->path,
               (RvSourceOptions){.rate = source->options.rate, .holds = g_variant_get_int32(holds)},
               RV_WORK_FILE, (RvSequel){0});
}

static void set_subtitles(RvDocument *document, int track, const char *file)
{
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    rv_settings_set_number(settings, rv_parameters()->subtitles.track, track);
    rv_settings_parse(settings, rv_parameters()->subtitles.file, file, NULL);
    rv_document_take_settings(document, NULL, settings);
}

static void draw_track(GSimpleAction *action G_GNUC_UNUSED, GVariant *track, gpointer data)
{
    set_subtitles(((RvFileActions *)data)->document, g_variant_get_int32(track), "");
}

static void use_subtitle_file(gpointer document, const char *path)
{
    set_subtitles(document, 0, path);
}

static void draw_file(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_suggest_folder(rv_choose_file(self->window, _("Choose Subtitles"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                     RV_REPLY(use_subtitle_file, self->document)),
                      rv_document_get_source(self->document)->path);
}

void rv_source_actions_add(RvFileActions *actions)
{
    static const GActionEntry entries[] = {
        {"open-sequence", open_sequence},
        {"open-again", open_again, "i"},
        {"subtitle-track", draw_track, "i"},
        {"subtitle-file", draw_file},
    };
    GActionMap *map = G_ACTION_MAP(actions->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
    rv_action_enable_with(map, "open-again", actions->document, "has-source");
    rv_action_enable_with(map, "subtitle-track", actions->document, "is-video");
    rv_action_enable_with(map, "subtitle-file", actions->document, "is-video");
}
