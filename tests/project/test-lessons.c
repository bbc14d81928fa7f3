/* What each step of the shipped lessons says of its result must be so. */
#include "rv-lesson.h"
#include "rv-starter.h"
#include "rv-statistics.h"
#include "rv-test.h"

typedef struct {
    const char *name;
    const char *claims; /* For each step: + is right, - is wrong, and a dot makes no claim. */
} Claims;

static void check_step(const RvLessonStep *step, char claim)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RvProject) project = rv_lesson_step_prepare(step, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(RvSource) source = rv_source_open(project->source, NULL);
    g_autoptr(RvPlan) plan = rv_plan_new(project->settings, source, project->frame);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    const RvEvaluator evaluator = {.cache = cache};
    g_autoptr(RvLayer) shown = rv_evaluate_layer(&evaluator, plan, step->layer, &error);
    g_assert_no_error(error);
    g_autoptr(RvLayer) beside =
        step->beside.stage ? rv_evaluate_layer(&evaluator, plan, step->beside, &error) : NULL;
    g_assert_no_error(error);
    if (claim == '.')
        return;
    g_autoptr(RvLayer) depth = rv_evaluate_layer(&evaluator, plan, rv_layers()->fusion, NULL);
    g_autoptr(RvLayer) truth = rv_evaluate_layer(&evaluator, plan, rv_layer_named("truth"), NULL);
    const double correlation =
        rv_correlation(depth->image->data, truth->image->data, rv_image_area(truth->image));
    if (claim == '+')
        g_assert_cmpfloat(correlation, >, 0.7);
    else
        g_assert_cmpfloat(correlation, <, 0.1);
}

static void test_lesson(gconstpointer data)
{
    static const char *const panels[] = {"why",     "histogram", "profile", "truth", "cues",
                                         "diagram", "comfort",   "curve",   NULL};
    const Claims *lesson_claims = data;
    g_autofree char *starter = rv_library_folder(RV_STARTER);
    g_free(rv_test_command("sh -c 'mkdir -p %s && cp %s/* %s && touch %s/complete'", starter,
                           rv_test_library(), starter, starter));
    g_autofree char *path = g_strconcat(SOURCE_ROOT "/data/lessons/", lesson_claims->name, NULL);
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
    g_assert_cmpuint(lesson->steps->len, ==, strlen(lesson_claims->claims));
    for (guint i = 0; i < lesson->steps->len; i++)
        check_step(&g_array_index(lesson->steps, RvLessonStep, i), lesson_claims->claims[i]);
}

int main(int argc, char **argv)
{
    static const Claims lessons[] = {
        {"1-motion.lesson", "++-."},      {"2-defocus.lesson", "..-"},   {"3-height.lesson", "..-"},
        {"4-reliability.lesson", ".+-+"}, {"5-examples.lesson", "...-"}, {"6-comfort.lesson", "+.."},
        {"3a-occlusion.lesson", "+.-"},   {"3b-size.lesson", "+-"},      {"3c-perspective.lesson", "++-"},
        {"3d-texture.lesson", "+-"},      {"3e-haze.lesson", "+-"},      {"3f-shading.lesson", "+-"},
        {"4a-conflict.lesson", ".+"}};
    rv_test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(lessons); i++) {
        g_autofree char *name = g_strconcat("/lessons/", lessons[i].name, NULL);
        g_test_add_data_func(name, &lessons[i], test_lesson);
    }
    return g_test_run();
}
