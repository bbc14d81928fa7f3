/* Seeded mutations of every kind of text and file that the product parses itself. Whatever is accepted must
 * then work. RELIEVO_FUZZ_ROUNDS makes the run longer. */
#include "rv-curve.h"
#include "rv-lesson.h"
#include "rv-map-frames.h"
#include "rv-test.h"

#include <unistd.h>

static const char *const words[] = {
    "nan",    "inf", "-0",  "1e38", "1e-45", "0x1p3", "99999999999", "2147483647", "-1",   "0",
    "1",      "2",   "50",  ";",    ",",     "-",     ".",           " ",          "\t",   "\n",
    "\r",     "=",   "[",   "]",    ":",     "\\",    "%s",          "escaped:%",  "\xff", "\xef\xbb\xbf",
    "trust:", "set", "1,1", "PF"};

static GString *mutate(GRand *random, const char *seed)
{
    GString *text = g_string_new(seed);
    for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
        const gsize at = g_rand_int_range(random, 0, (int)text->len + 1),
                    length = g_rand_int_range(random, 0, 9);
        const gsize kept = MIN(length, text->len - at);
        const int kind = g_rand_int_range(random, 0, 8);
        if (kind == 0)
            g_string_truncate(text, at);
        else if (kind == 1)
            g_string_insert_len(text, (gssize)at, text->str + at, (gssize)kept);
        else if (kind == 2)
            g_string_insert_c(text, (gssize)at, (char)g_rand_int(random));
        else
            g_string_erase(text, (gssize)at,
                           (gssize)(kind == 3 ? kept : strspn(text->str + at, "0123456789.")));
        if (kind > 3)
            g_string_insert(text, (gssize)at, words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
    }
    return text;
}

/* Settings either give a picture or say why not. */
static void render(const RvSettings *settings)
{
    g_autoptr(RvPicture) picture = rv_test_picture(12, 8);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(0);
    g_autoptr(GError) error = NULL;
    g_autoptr(RvLayer) layer =
        rv_evaluate_layer(&(RvEvaluator){cache}, plan, rv_layer_named("stereo.parallax"), &error);
    g_assert_true(!layer != !error);
    for (gsize i = 0; layer && i < rv_image_area(layer->image); i++)
        g_assert_cmpfloat(fabsf(layer->image->data[i]), <=, 20.001);
}

static gboolean try_assignment(const GString *text, const char *path G_GNUC_UNUSED, GError **error)
{
    g_autoptr(RvSettings) settings = rv_test_settings("ramp", NULL);
    if (!rv_settings_assign(settings, text->str, error))
        return FALSE;
    render(settings);
    return TRUE;
}

/* What is read must also survive being saved. */
static gboolean try_project(const GString *text G_GNUC_UNUSED, const char *path, GError **error)
{
    g_autoptr(RvProject) project = rv_project_read(path, error);
    if (!project)
        return FALSE;
    render(project->settings);
    g_autofree char *copy_path = g_strconcat(path, ".copy", NULL);
    g_assert_true(rv_project_write(project, copy_path, TRUE, NULL));
    g_autoptr(GError) failure = NULL;
    g_autoptr(RvProject) copy = rv_project_read(copy_path, &failure);
    g_assert_no_error(failure);
    g_assert_cmpstr(copy->source, ==, project->source);
    g_assert_true(rv_settings_agree(copy->settings, project->settings, rv_setting_named("stereo.parallax")));
    return TRUE;
}

static gboolean try_lesson(const GString *text G_GNUC_UNUSED, const char *path, GError **error)
{
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, (const char *const[]){"why", NULL}, error);
    for (guint i = 0; lesson && i < lesson->steps->len; i++) {
        const RvLessonStep *step = &g_array_index(lesson->steps, RvLessonStep, i);
        g_assert_true(step->text && step->scene.kind < RV_N_SCENE_KINDS && step->layer.stage &&
                      isfinite(step->scene.blur + step->scene.turn));
    }
    return lesson != NULL;
}

static gboolean try_map(const GString *text G_GNUC_UNUSED, const char *path, GError **error)
{
    g_autoptr(RvPicture) picture = rv_test_picture(4, 4);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvImage) map =
        rv_map_read_frame(&(RvMapRequest){.path = path, .stretches = TRUE}, source, 0, error);
    for (gsize i = 0; map && i < rv_image_area(map); i++)
        g_assert_true(map->data[i] >= 0 && map->data[i] <= 1);
    return map != NULL;
}

typedef struct {
    const char *name;
    gboolean (*try)(const GString *text, const char *path, GError **error);
    const char *seed;
} Target;

static const Target targets[] = {
    {"objects", try_assignment,
     "objects.list=1 name=A%20b frames=2-9 box:0:0.1,0.2,0.5,0.9 remove:3:0.3,0.3; 2 hidden file=a%3Bb.png"},
    {"keys", try_assignment, "shaping.keys=1 * shift=0.2 round=1; 2 0 hold depth=0.3; 2 9 linear converge=1"},
    {"stroke-options", try_assignment,
     "brush.strokes=paint 1 2 0 name=a frames=1- soft=0.5 outside=2 0.5,0.5; set 1 2 0 spread=9 0,0"},
    {"strokes", try_assignment,
     "brush.strokes=set 0.8 3 0 0.2,0.5 0.3,0.5; trust:height 1 2 0 0.5,0.5; flatten 1 9 0 1,1"},
    {"curve", try_assignment, "depth.curve=0,0 0.3,0.5 0.6,0.5 1,1"},
    {"shots", try_assignment, "stereo.shots=0-9 1.5 0.4; 10-20 3 0.5"},
    {"grades", try_assignment,
     "stereo.shots=0-9 parallax=auto curve=0,0/0.3,0.5/1,1; 10-20 at=12 roundness=1; 10-20 at=15 "
     "window-left=1"},
    {"cuts", try_assignment, "shots.cuts=120; not 87"},
    {"number", try_assignment, "stereo.parallax=2.5"},
    {"ids", try_assignment, "retrieval.pinned=0123456789ab, ba9876543210"},
    {"project", try_project,
     "[project]\nversion=1\nsource=escaped:a%0Ab.png\nframe=0\nmethod=ramp\n[brush]\nstrokes.1=set 0.8 3 0 "
     "0.2,0.5\nstrokes.2=nearer 0.1 3 0 0.4,0.5\n[depth]\ncurve=0,0 1,1\n[stereo]\nparallax=3\nshots.1=0-0 1 "
     "0.5\n"},
    {"lesson", try_lesson,
     "[lesson]\ntitle=T\n[a]\ntext=x\nscene=room "
     "1\nmethod=cues\nblur=1\nturn=2\nlayer=matching.weight.2\nview=wipe\ncentre=0.2 "
     "0.4\nquestion=y\npanel=why\nheight.sigma=9\n"},
    {"pfm", try_map, "Pf\n2 2\n-1.0\nabcdefghijklmnop0123"},
};

static void test_target(gconstpointer data)
{
    const Target *target = data;
    const int rounds = g_getenv("RELIEVO_FUZZ_ROUNDS")
                           ? (int)g_ascii_strtoll(g_getenv("RELIEVO_FUZZ_ROUNDS"), NULL, 10)
                           : 400;
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autofree char *path = rv_test_path("fuzzed");
    int accepted = 0;
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GString) text = round ? mutate(random, target->seed) : g_string_new(target->seed);
        unlink(path); /* GLib 2.74 writes over a file without cutting it short. */
        g_assert_true(g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                               0600, NULL));
        g_autoptr(GError) error = NULL;
        const gboolean taken = target->try(text, path, &error);
        g_assert_true(taken ? !error : round > 0 && error && *error->message);
        accepted += taken;
    }
    g_assert_cmpint(accepted, >, 1);
    g_assert_cmpint(accepted, <, rounds);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autofree char *path = g_strconcat("/fuzz/", targets[i].name, NULL);
        g_test_add_data_func(path, &targets[i], test_target);
    }
    return g_test_run();
}
