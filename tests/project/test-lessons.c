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
    if (source->is_video) {
        g_autofree char *pixels = rv_test_command(
            "ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 '%s'", project->source);
        g_assert_null(strstr(pixels, "gray"));
    }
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

static const char *const panels[] = {"why",     "histogram", "profile", "truth", "cues",
                                     "diagram", "comfort",   "curve",   NULL};

static void test_lesson(gconstpointer data)
{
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

static void test_stored_lessons(void)
{
    g_autoptr(RvLesson) first = rv_lesson_read(SOURCE_ROOT "/tests/stored/version-1.lesson", panels, NULL);
    g_assert_cmpuint(first->steps->len, ==, 4);
    check_step(&g_array_index(first->steps, RvLessonStep, 1), '+');
    g_autofree char *path = rv_test_path("stored/version-2.lesson");
    g_autofree char *folder = g_path_get_dirname(path);
    g_free(rv_test_command("sh -c '\"$RELIEVO_CLI\" render -o %s/own --kind hills --width 150 --height 100 "
                           "&& cp %s/tests/stored/version-2.lesson %s'",
                           folder, SOURCE_ROOT, folder));
    g_autoptr(RvLesson) second = rv_lesson_read(path, panels, NULL);
    check_step(&g_array_index(second->steps, RvLessonStep, 0), '-');
    check_step(&g_array_index(second->steps, RvLessonStep, 1), '+');
}

static void test_the_network_stands_in_for_retired_looks(void)
{
    static const char text[] = "[lesson]\ntitle=Looks\n[1]\ntext=Two looks\nmethod=auto\nscene=room 1\n"
                               "layer=mirrored.variance\nbeside=fusion.dinov2-base-weight\n"
                               "sliders=coarse.patches fusion.network\nfusion.dpt=2\n";
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(RvLesson) lesson = rv_lesson_parse(bytes, panels, NULL);
    const RvLessonStep *step = &g_array_index(lesson->steps, RvLessonStep, 0);
    g_assert_true(rv_layer_id_equal(step->layer, rv_layer_named("network.variance")));
    g_assert_true(rv_layer_id_equal(step->beside, rv_layer_named("fusion.network-weight")));
    g_assert_cmpstrv(step->sliders, ((const char *[]){"fusion.network", NULL}));
}

static void test_files_stay_within_the_folder(void)
{
    g_autofree char *path = rv_test_path("kept/inner/a.lesson");
    g_autofree char *folder = g_path_get_dirname(path);
    g_free(rv_test_command(
        "sh -c 'mkdir -p %s && cd %s && touch in.png ../out.png && ln -s ../out.png link.png'", folder,
        folder));
    g_autofree char *absolute = g_strdup_printf("picture=%s/in.png", folder);
    const char *const lines[] = {"picture=in.png",        absolute,
                                 "picture=../out.png",    "picture=link.png",
                                 "picture=none.png",      "picture=in.png\ntruth.file=../out.png",
                                 "picture=in.png\nhaze=1"};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *text =
            g_strdup_printf("[lesson]\ntitle=A\n[B]\ntext=C\nmethod=ramp\n%s\n", lines[i]);
        g_assert_true(g_file_set_contents(path, text, -1, NULL));
        g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
        g_assert_cmpint(lesson != NULL, ==, i == 0);
    }
}

static void test_steps_are_written_as_they_were_read(void)
{
    g_autoptr(RvLesson) original =
        rv_lesson_read(SOURCE_ROOT "/data/lessons/4a-conflict.lesson", panels, NULL);
    g_autofree char *path = rv_test_path("copy.lesson");
    for (guint i = 0; i < original->steps->len; i++) {
        const RvLessonStep *step = &g_array_index(original->steps, RvLessonStep, i);
        g_assert_true(rv_lesson_append(path, step, panels, NULL));
        g_autoptr(RvLesson) copy = rv_lesson_read(path, panels, NULL);
        const RvLessonStep *copied = &g_array_index(copy->steps, RvLessonStep, i);
        g_assert_cmpmem(&copied->scene, sizeof copied->scene, &step->scene, sizeof step->scene);
        g_assert_true(rv_settings_equal(copied->settings, step->settings) &&
                      rv_layer_id_equal(copied->beside, step->beside));
        g_assert_cmpstr(copied->text, ==, step->text);
    }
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
    g_test_add_func("/lessons/stored", test_stored_lessons);
    g_test_add_func("/lessons/files-stay-within-the-folder", test_files_stay_within_the_folder);
    g_test_add_func("/lessons/steps-are-written-as-they-were-read", test_steps_are_written_as_they_were_read);
    g_test_add_func("/lessons/the-network-stands-in-for-retired-looks",
                    test_the_network_stands_in_for_retired_looks);
    return g_test_run();
}
