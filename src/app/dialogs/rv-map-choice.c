#include "rv-map-choice.h"

#include "rv-numbering.h"
#include "rv-questions.h"

typedef struct {
    GtkWidget *widget;
    RvDocument *document;
    RvSetting setting;
    void (*chosen)(gpointer data);
    gpointer data;
    char *path;
} Choice;

static void free_choice(gpointer data)
{
    g_free(((Choice *)data)->path);
    g_free(data);
}

static RvSetting holds_of(RvSetting setting)
{
    return rv_setting_of(setting.stage, "holds");
}

gboolean rv_setting_is_map(RvSetting setting)
{
    return g_str_equal(setting.parameter->id, "file") && holds_of(setting).parameter;
}

static void use_map(gpointer data, const char *holds)
{
    const Choice *choice = data;
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(choice->document));
    rv_settings_parse(settings, choice->setting, choice->path, NULL);
    rv_settings_parse(settings, holds_of(choice->setting), holds, NULL);
    rv_document_take_settings(choice->document, NULL, settings);
    if (choice->chosen)
        choice->chosen(choice->data);
}

/* A video's maps are numbered, and any one of them stands for them all. */
static void ask_what_it_holds(gpointer data, const char *path)
{
    Choice *choice = g_memdup2(data, sizeof(Choice));
    const RvSource *source = rv_document_get_source(choice->document);
    g_autoptr(RvPattern) pattern = source && source->is_video ? rv_pattern_of_file(path) : NULL;
    choice->path = pattern ? rv_pattern_format(pattern) : g_strdup(path);
    rv_ask_what_white_means(choice->widget, (RvReply){use_map, choice, free_choice});
}

void rv_choose_map(GtkWidget *widget, RvDocument *document, RvSetting setting, const char *title,
                   void (*chosen)(gpointer data), gpointer data)
{
    const RvSource *source = rv_document_get_source(document);
    const RvReply reply = {
        ask_what_it_holds,
        g_memdup2(
            &(Choice){
                .widget = widget, .document = document, .setting = setting, .chosen = chosen, .data = data},
            sizeof(Choice)),
        free_choice};
    rv_suggest_folder(rv_choose_file(widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, reply),
                      source ? source->path : NULL);
}
