#include "rv-comfort-question.h"

#include "rv-audience.h"

enum { MOST_LINES = 5 };

typedef struct {
    RvSource *source;
    RvSpan frames;
    RvSettings *settings, *lowered;
    GPtrArray *notes;
    RvReply reply;
} Question;

static void clear_question(gpointer data)
{
    Question *question = data;
    rv_source_unref(question->source);
    rv_settings_free(question->lowered);
    g_ptr_array_unref(question->notes);
    if (question->reply.free_data)
        question->reply.free_data(question->reply.data);
}

static void release(gpointer question)
{
    g_rc_box_release_full(question, clear_question);
}

static gboolean measure(gpointer data, const RvProgress *progress, GError **error)
{
    const Question *question = data;
    const RvSource *model = question->source;
    g_autoptr(RvSource) source =
        model->is_video ? rv_source_open_as(model->path, model->options, error) : rv_source_ref(model);
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(question->lowered));
    rv_pipeline_use_disk(cache);
    return source && (!model->path || rv_source_check_unchanged(model, error)) &&
           rv_keep_comfortable(&(RvEvaluator){cache, *progress}, source, question->frames, question->lowered,
                               question->notes, error);
}

static void go_on(gpointer data, const char *answer)
{
    const Question *question = data;
    if (g_str_equal(answer, "save"))
        rv_settings_take(question->settings, question->lowered, rv_parameters()->stereo.shots);
    question->reply.answered(question->reply.data, answer);
}

static void ask(gpointer window, gpointer data, const GError *error)
{
    Question *question = data;
    if (error)
        return;
    if (question->notes->len == 0) {
        go_on(question, "keep");
        return;
    }
    g_autoptr(GString) body =
        g_string_new(_("Your grade passes this screen's limits. Lowering it changes this export alone:"));
    for (guint i = 0; i < MIN(question->notes->len, MOST_LINES); i++)
        g_string_append_printf(body, "\n\n%s", (const char *)question->notes->pdata[i]);
    if (question->notes->len > MOST_LINES)
        g_string_append(body, "\n\n…");
    rv_ask(window, _("Lower the Strength?"), body->str, (RvReply){go_on, g_rc_box_acquire(question), release},
           "keep", _("_Keep My Grade"), "save", _("_Lower"), NULL);
}

void rv_ask_about_comfort(const RvExporter *exporter, RvSettings *settings, RvSpan frames, RvReply reply)
{
    static const RvJob job = {.run = measure, .finished = ask, .free_data = release};
    Question *question = g_rc_box_new(Question);
    *question = (Question){.source = rv_source_ref(rv_document_get_source(exporter->document)),
                           .frames = frames,
                           .settings = settings,
                           .lowered = rv_settings_copy(settings),
                           .notes = g_ptr_array_new_with_free_func(g_free),
                           .reply = reply};
    g_autoptr(RvPlan) plan = rv_plan_new(settings, question->source, frames.first);
    if (rv_may_pass_limits(plan, frames)) {
        rv_job_bar_start(exporter->job_bar, &job, exporter->window, question);
        return;
    }
    go_on(question, "keep");
    release(question);
}
