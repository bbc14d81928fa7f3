/* What each step of the shipped lessons says of its result must be so. */
#include "rv-lesson-edit.h"
#include "rv-other-eye.h"
#include "rv-report.h"
#include "rv-starter.h"
#include "rv-statistics.h"
#include "rv-test.h"
#include "rv-viewing.h"

typedef struct {
    const char *name;
    const char *claims; /* For each step: + is right, - is wrong, o has every outline right, p has pink
                           strips, and a dot makes no claim. */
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
    if (claim == 'p') {
        g_autoptr(RvLayer) verdicts =
            rv_evaluate_layer(&evaluator, plan, rv_layer_named("comfort.verdict"), NULL);
        g_assert_cmpstr(rv_layer_id_output(rv_layer_named("comfort.verdict"))
                            ->labels[(int)rv_layer_value_at(verdicts, 0, 0.005f, 0.95f)],
                        ==, "Cut by the edge");
        return;
    }
    if (claim == 'o') {
        g_autoptr(RvResult) errors =
            rv_evaluate(&evaluator, rv_plan_add(plan, rv_layers()->errors, RV_FULL_SIZE), NULL);
        g_assert_cmpfloat(rv_report_of(errors)->entries[0].score.figures[RV_MEASURE_ORDER], >, 0.99);
        return;
    }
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
                                     "diagram", "comfort",   "curve",   "eyes",  NULL};

static void test_lesson(gconstpointer data)
{
    const Claims *lesson_claims = data;
    g_autofree char *starter = rv_library_folder(RV_STARTER);
    g_free(rv_test_command("sh -c 'mkdir -p %s && cp %s/* %s && touch %s/complete'", starter,
                           rv_test_library(), starter, starter));
    g_autofree char *path = g_strconcat(SOURCE_ROOT "/data/lessons/", lesson_claims->name, NULL);
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
    g_assert_cmpuint(lesson->steps->len, ==, strlen(lesson_claims->claims));
    for (guint i = 0; i < lesson->steps->len; i++) {
        const RvLessonStep *step = &g_array_index(lesson->steps, RvLessonStep, i);
        const RvStageClass *class = step->layer.stage->class;
        g_assert_true(step->title && step->question && (class->symbols || !class->equation));
        check_step(step, lesson_claims->claims[i]);
    }
}

static RvLesson *read_shipped(const char *name)
{
    g_autofree char *path = g_strconcat(SOURCE_ROOT "/data/lessons/", name, NULL);
    return rv_lesson_read(path, panels, NULL);
}

static RvLayer *layer_of(const RvLessonStep *step, const char *name)
{
    g_autoptr(RvProject) project = rv_lesson_step_prepare(step, NULL, NULL);
    g_autoptr(RvSource) source = rv_source_open(project->source, NULL);
    return rv_test_layer(source, project->frame, project->settings, name);
}

/* How much nearer the second place is than the first. */
static float step_between(const RvLayer *layer, float x, float y, float to_x, float to_y)
{
    return rv_layer_value_at(layer, 0, to_x, to_y) - rv_layer_value_at(layer, 0, x, y);
}

static void test_the_network_falls_for_the_illusions(void)
{
    g_autoptr(RvLesson) lesson = read_shipped("3h-illusions.lesson");
    const RvLessonStep *ponzo = &g_array_index(lesson->steps, RvLessonStep, 1), *ames = ponzo + 2;
    g_autoptr(RvLayer) bars = layer_of(ponzo, "truth");
    g_autoptr(RvLayer) seen_bars = layer_of(ponzo, "network");
    g_assert_cmpfloat_with_epsilon(step_between(bars, 0.5f, 0.345f, 0.5f, 0.715f), 0, 0.001);
    g_assert_cmpfloat(step_between(seen_bars, 0.5f, 0.345f, 0.5f, 0.715f), >, 0.4);
    g_autoptr(RvLayer) room = layer_of(ames, "truth");
    g_autoptr(RvLayer) seen_room = layer_of(ames, "network");
    g_assert_cmpfloat(step_between(room, 0.27f, 0.6f, 0.7f, 0.6f), >, 0.3);
    g_assert_cmpfloat(fabsf(step_between(seen_room, 0.27f, 0.6f, 0.7f, 0.6f)), <, 0.1);
    const float twins = step_between(seen_room, 0.21f, 0.58f, 0.79f, 0.4f);
    g_assert_true(twins > 0 && twins < step_between(room, 0.21f, 0.58f, 0.79f, 0.4f));
}

/* The row in which level ground ends. */
static int find_horizon(RvStaging staging)
{
    g_autoptr(RvWorld) world = rv_world_new(RV_N_SCENE_KINDS - 3, 1, NULL);
    rv_world_stage(world, staging);
    g_autoptr(RvImage) distance = NULL;
    g_autoptr(RvPicture) picture = rv_world_render(world, &(RvShot){.width = 150, .height = 150}, &distance);
    int row = 0;
    while (rv_image_at(distance, 0, 5, row) >= RV_SKY_DISTANCE)
        row++;
    return row;
}

static void test_only_a_tilt_moves_the_horizon(void)
{
    g_assert_cmpstr(rv_scene_kind_names[RV_N_SCENE_KINDS - 3], ==, "ponzo");
    g_assert_cmpint(find_horizon((RvStaging){.rise = 1.5f}), ==, find_horizon((RvStaging){0}));
    const double pitch = -0.22 + 10 * G_PI / 180;
    g_assert_cmpfloat_with_epsilon(find_horizon((RvStaging){.tilt = 10}), 75 + 1.2 * 150 * tan(pitch), 1);
}

static void test_lines_of_sight(void)
{
    const RvScreen screen = {1.2f, 2};
    const float one_separation = 100 * RV_EYE_SEPARATION / screen.width;
    g_assert_cmpfloat_with_epsilon(1 / rv_sight_of(screen, 0.5f, one_separation).vergence, 1, 1e-5);
    g_assert_cmpfloat_with_epsilon(rv_sight_of(screen, 0.5f, -one_separation).vergence, 0, 1e-5);
    g_assert_cmpfloat_with_epsilon(rv_sight_of(screen, 0.5f, -one_separation).disparity,
                                   -2 * atan(0.063 / 4) * 10800 / G_PI, 0.01);
    /* A point of the circle through the eyes and the screen's middle, projected onto the screen. */
    const double radius = (4 + 0.063 * 0.063 / 4) / 4, x = radius * sin(0.5),
                 z = 2 - radius + radius * cos(0.5);
    const RvSight sight =
        rv_sight_of(screen, (float)(0.5 + x * 2 / z / 1.2), (float)((2 / z - 1) * one_separation));
    g_assert_cmpfloat_with_epsilon(sight.disparity, 0, 0.01);
    g_assert_cmpfloat_with_epsilon(1 / sight.vergence, z, 1e-4);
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
    g_assert_cmpstr(g_array_index(second->steps, RvLessonStep, 0).title, ==, "Staged");

    g_autoptr(RvLesson) third = rv_lesson_read(SOURCE_ROOT "/tests/stored/version-3.lesson", panels, NULL);
    const RvLessonStep *step = &g_array_index(third->steps, RvLessonStep, 0);
    g_assert_cmpstr(step->question, ==, "Which twin is taller?");
    g_assert_true(step->scores_order && step->scene.staging.orbit == 20 && step->view.wipe == 0.25f &&
                  step->view.centre[0] == 0.75f && step[1].view.angles[0] == -40);
    check_step(step, '.');
}

static void test_the_network_stands_in_for_retired_passes(void)
{
    static const char text[] = "[lesson]\ntitle=Looks\n[1]\ntext=Two looks\nmethod=auto\nscene=room 1\n"
                               "layer=mirrored.variance\nbeside=fusion.dinov2-base-weight\n"
                               "sliders=coarse.patches fusion.network\nfusion.dpt=2\n";
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(RvLesson) lesson = rv_lesson_parse(bytes, NULL, panels, NULL);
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

static void check_copy(const char *source)
{
    g_autoptr(RvLesson) original = rv_lesson_read(source, panels, NULL);
    g_autofree char *path = rv_test_path("copy.lesson");
    g_assert_true(rv_lesson_write(original, path, NULL));
    g_autoptr(RvLesson) copy = rv_lesson_read(path, panels, NULL);
    g_assert_cmpuint(copy->steps->len, ==, original->steps->len);
    for (guint i = 0; i < original->steps->len; i++) {
        const RvLessonStep *step = &g_array_index(original->steps, RvLessonStep, i),
                           *copied = &g_array_index(copy->steps, RvLessonStep, i);
        g_assert_cmpmem(&copied->scene, sizeof copied->scene, &step->scene, sizeof step->scene);
        g_assert_true(rv_settings_equal(copied->settings, step->settings) &&
                      rv_layer_id_equal(copied->beside, step->beside));
        g_assert_true(copied->view.mode == step->view.mode && copied->view.wipe == step->view.wipe &&
                      copied->view.zoom == step->view.zoom && copied->view.angles[0] == step->view.angles[0]);
        g_assert_cmpstr(copied->title, ==, step->title);
        g_assert_cmpstr(copied->question, ==, step->question);
        g_assert_cmpstr(copied->text, ==, step->text);
        g_assert_cmpint(copied->picture != NULL, ==, step->picture != NULL);
    }
}

static void test_steps_are_written_as_they_were_read(void)
{
    check_copy(SOURCE_ROOT "/data/lessons/4a-conflict.lesson");
    check_copy(SOURCE_ROOT "/data/lessons/3e-haze.lesson");
    check_copy(SOURCE_ROOT "/tests/stored/version-3.lesson");
}

#define HEAD "[lesson]\ntitle=T\n"
#define ONE "\n# First\n[a]\ntext=1\nscene=room 1\n# Inside\nmethod=ramp\n"
#define TWO "\n[b]\ntext=2\nscene=room 2\nmethod=ramp\n"

static gboolean edit_as_it_is(const char *path, RvStepEdit edit)
{
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
    edit.revision = lesson->revision;
    return rv_lesson_edit(path, &edit, panels, NULL);
}

static void check_edit(const char *before, RvStepEdit edit, const char *after)
{
    g_autofree char *path = rv_test_path("edited.lesson");
    g_assert_true(g_file_set_contents(path, before, -1, NULL));
    g_assert_cmpint(edit_as_it_is(path, edit), ==, after != NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, after ? after : before);
}

static void test_edits_keep_the_rest_as_it_was_typed(void)
{
    const RvLessonStep words = {.question = (char *)"Why\n[not]?", .text = (char *)"So"};
    const struct {
        RvStepEdit edit;
        const char *result;
    } cases[] = {{{RV_STEP_MOVE_LATER, 0}, HEAD TWO ONE},
                 {{RV_STEP_MOVE_EARLIER, 1}, HEAD TWO ONE},
                 {{RV_STEP_DELETE, 0}, HEAD TWO},
                 {{RV_STEP_REWORD, 1, &words},
                  HEAD ONE "\n[b]\nquestion=Why\\n[not]?\ntext=So\nscene=room 2\nmethod=ramp\n"},
                 {{RV_STEP_MOVE_EARLIER, 0}, NULL},
                 {{RV_STEP_MOVE_LATER, 1}, NULL},
                 {{RV_STEP_DELETE, 2}, NULL}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        check_edit(HEAD ONE TWO, cases[i].edit, cases[i].result);
    const RvStepEdit delete_first = {RV_STEP_DELETE, 0};
    check_edit(HEAD TWO, delete_first, NULL);
    check_edit(HEAD ONE "#blur=1\n\n# Second\n" TWO, delete_first, HEAD "\n# Second\n" TWO);
    check_edit(HEAD ONE "[a]\nblur=1\n" TWO, (RvStepEdit){RV_STEP_DELETE, 1}, NULL);
    check_edit("[lesson]\r\ntitle=T\r\n" ONE "[b]\r\ntext=2\r\nscene=room 2\r\nmethod=ramp\r\n", delete_first,
               "[lesson]\r\ntitle=T\r\n\r\n[b]\r\ntext=2\r\nscene=room 2\r\nmethod=ramp\r\n");
}

static void test_a_file_that_has_changed_is_not_edited(void)
{
    g_autofree char *path = rv_test_path("changed.lesson");
    g_assert_true(g_file_set_contents(path, HEAD ONE TWO, -1, NULL));
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
    g_assert_true(g_file_set_contents(path, HEAD TWO ONE, -1, NULL));
    g_assert_false(
        rv_lesson_edit(path, &(RvStepEdit){RV_STEP_DELETE, .revision = lesson->revision}, panels, NULL));
}

static void test_any_words_come_back(void)
{
    static const char alphabet[] = "\\\\nn\na";
    g_autofree char *path = rv_test_path("words.lesson");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_assert_true(g_file_set_contents(path, HEAD TWO, -1, NULL));
    for (int round = 0; round < 50; round++) {
        char text[9] = {0};
        for (gsize i = 0; i + 1 < sizeof text; i++)
            text[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_assert_true(edit_as_it_is(path, (RvStepEdit){RV_STEP_REWORD, 0, &(RvLessonStep){.text = text}}));
        g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
        g_assert_cmpstr(g_array_index(lesson->steps, RvLessonStep, 0).text, ==, text);
    }
}

static void test_a_stereo_photo_keeps_its_other_eye(void)
{
    g_autofree char *left = rv_test_path("eye_left.png"), *right = rv_test_path("eye_right.png");
    g_autofree char *path = rv_test_path("eyes/eyes.lesson");
    g_free(rv_test_command("sh -c 'convert rose: %s; convert rose: %s; mkdir -p $(dirname %s)'", left, right,
                           path));
    g_autoptr(RvSettings) settings = rv_lesson_settings(rv_methods);
    RvLessonStep step = {.text = (char *)"A",
                         .picture = left,
                         .method = rv_methods,
                         .settings = settings,
                         .layer = rv_layers()->depth};
    g_assert_true(rv_lesson_edit(path, &(RvStepEdit){RV_STEP_APPEND, .step = &step}, panels, NULL));
    step.holds = RV_HOLDS_PAIR;
    g_assert_true(rv_lesson_edit(path, &(RvStepEdit){RV_STEP_APPEND, .step = &step}, panels, NULL));
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, NULL);
    g_autofree char *copy = rv_find_right_eye_file(g_array_index(lesson->steps, RvLessonStep, 0).picture);
    g_assert_nonnull(strstr(copy, "/eyes/pictures/"));
    g_autoptr(RvProject) project =
        rv_lesson_step_prepare(&g_array_index(lesson->steps, RvLessonStep, 1), NULL, NULL);
    g_assert_cmpint(project->options.holds, ==, RV_HOLDS_PAIR);
}

int main(int argc, char **argv)
{
    static const Claims lessons[] = {{"1-motion.lesson", "++-.."},      {"2-defocus.lesson", "..-."},
                                     {"3-height.lesson", ".+-."},       {"4-reliability.lesson", ".+-+"},
                                     {"5-examples.lesson", "...-"},     {"6-comfort.lesson", "+.p"},
                                     {"3a-occlusion.lesson", "oo-."},   {"3b-size.lesson", "+-."},
                                     {"3c-perspective.lesson", "++-."}, {"3d-texture.lesson", "+-."},
                                     {"3e-haze.lesson", "+-.."},        {"3f-shading.lesson", "+-."},
                                     {"3g-disparity.lesson", "+o.."},   {"3h-illusions.lesson", ".....-"},
                                     {"4a-conflict.lesson", ".+"}};
    rv_test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(lessons); i++) {
        g_autofree char *name = g_strconcat("/lessons/", lessons[i].name, NULL);
        g_test_add_data_func(name, &lessons[i], test_lesson);
    }
    g_test_add_func("/lessons/the-network-falls-for-the-illusions", test_the_network_falls_for_the_illusions);
    g_test_add_func("/lessons/only-a-tilt-moves-the-horizon", test_only_a_tilt_moves_the_horizon);
    g_test_add_func("/lessons/lines-of-sight", test_lines_of_sight);
    g_test_add_func("/lessons/edits-keep-the-rest-as-it-was-typed", test_edits_keep_the_rest_as_it_was_typed);
    g_test_add_func("/lessons/stored", test_stored_lessons);
    g_test_add_func("/lessons/files-stay-within-the-folder", test_files_stay_within_the_folder);
    g_test_add_func("/lessons/steps-are-written-as-they-were-read", test_steps_are_written_as_they_were_read);
    g_test_add_func("/lessons/the-network-stands-in-for-retired-looks",
                    test_the_network_stands_in_for_retired_passes);
    g_test_add_func("/lessons/a-file-that-has-changed-is-not-edited",
                    test_a_file_that_has_changed_is_not_edited);
    g_test_add_func("/lessons/any-words-come-back", test_any_words_come_back);
    g_test_add_func("/lessons/a-stereo-photo-keeps-its-other-eye", test_a_stereo_photo_keeps_its_other_eye);
    return g_test_run();
}
