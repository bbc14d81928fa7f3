/* Pipelines with more cues than the product's: the manual's example, and twenty at once. */
#include "rv-cues.h"
#include "rv-stages.h"
#include "rv-test.h"

/* Built from the listing in docs/architecture.md. */
extern const RvStageClass rv_paleness_class;

typedef struct {
    float nearness, variance;
} Parameters;

static int flat_runs;

static gboolean run_flat(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    flat_runs++;
    run->result->images[0] = rv_image_new_filled(run->images[0]->width, run->images[0]->height, p->nearness);
    run->result->images[1] = rv_image_new_filled(run->images[0]->width, run->images[0]->height, p->variance);
    return TRUE;
}

static const RvStageClass flat_class = {
    .id = "flat",
    .title = "Flat",
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .outputs =
        (const RvOutput[]){{"nearness", "", RV_KIND_NEARNESS}, {"variance", "", RV_KIND_VARIANCE}, {0}},
    .parameters = (const RvParameter[]){{"nearness", RV_FIELD(NUMBER, nearness), RV_RANGE(0, 0, 1)},
                                        {"variance", RV_FIELD(NUMBER, variance), RV_RANGE(1, 0, 1000)},
                                        {0}},
    .parameters_size = sizeof(Parameters),
    .run = run_flat,
};

/* The product's, with @more after its cues. */
static RvPipeline new_pipeline(const RvStageSpec *more, int count)
{
    g_autoptr(GArray) specs = g_array_new(TRUE, TRUE, sizeof(RvStageSpec));
    for (const RvStageSpec *spec = rv_stage_specs; spec->class; spec++) {
        if (spec->class == &rv_segments_class)
            g_array_append_vals(specs, more, count);
        g_array_append_vals(specs, spec, 1);
    }
    return rv_pipeline_new(&g_array_index(specs, RvStageSpec, 0));
}

static void assign(RvSettings *settings, const char *stage, const char *parameter, const char *value)
{
    g_autofree char *assignment = g_strdup_printf("%s.%s=%s", stage, parameter, value);
    g_assert_true(rv_settings_assign(settings, assignment, NULL));
}

static float middle_of(const RvSettings *settings, const RvPicture *picture, const char *layer)
{
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 24);
    g_autoptr(GError) error = NULL;
    const RvLayerId id = rv_pipeline_find_layer(rv_settings_pipeline(settings), layer);
    g_autoptr(RvLayer) made = rv_evaluate_layer(&(RvEvaluator){.cache = cache}, plan, id, &error);
    g_assert_no_error(error);
    return rv_layer_value_at(made, 0, 0.5f, 0.5f);
}

static RvPicture *plain_picture(float red, float green, float blue)
{
    RvPicture *picture = rv_picture_new(24, 16, FALSE);
    for (int i = 0; i < 24 * 16; i++)
        rv_picture_set(picture, i % 24, i / 24, (RvPixel){.colour = {red, green, blue}, .alpha = 255});
    return picture;
}

static void test_the_manuals_example(void)
{
    const RvStageSpec specs[] = {
        {.class = &rv_paleness_class, .is_on = rv_cue_is_on},
        {.class = &rv_paleness_class,
         .id = "even-paleness",
         .is_on = rv_cue_is_on,
         .rewirings = (const RvRewiring[]){{"working.colour", "guidance.colour"}, {0}},
         .defaults = (const RvDefault[]){{"spread", 5}, {0}}},
    };
    RvPipeline pipeline = new_pipeline(specs, G_N_ELEMENTS(specs));
    RvSettings *settings = rv_settings_new(pipeline);
    g_assert_cmpfloat(rv_settings_number(settings, rv_setting_find(pipeline, "paleness.spread", NULL)), ==,
                      2);
    g_assert_cmpfloat(rv_settings_number(settings, rv_setting_find(pipeline, "even-paleness.spread", NULL)),
                      ==, 5);
    g_assert_cmpstr(rv_pipeline_find_stage(pipeline, "even-paleness")->inputs[0].from.stage->id, ==,
                    "guidance");
    g_autoptr(RvPicture) picture = plain_picture(200, 51, 120);
    assign(settings, "fusion", "paleness", "1");
    g_assert_cmpfloat_with_epsilon(middle_of(settings, picture, "fusion"), 1 - 51 / 255.0, 1e-4);
    assign(settings, "fusion", "even-paleness", "3");
    g_assert_cmpfloat_with_epsilon(middle_of(settings, picture, "fusion.even-paleness-weight"), 0.75, 1e-4);
    rv_settings_free(settings);
    rv_pipeline_free(pipeline);
}

/* Cue i says i / 20, with a variance of 10 (i + 1). */
static void test_twenty_cues(void)
{
    enum { CUES = 20 };
    RvStageSpec specs[CUES];
    RvDefault defaults[CUES][3] = {0};
    for (int i = 0; i < CUES; i++) {
        defaults[i][0] = (RvDefault){"nearness", (double)i / CUES};
        defaults[i][1] = (RvDefault){"variance", 10 * (i + 1)};
        specs[i] = (RvStageSpec){.class = &flat_class,
                                 .id = rv_lasting_text("flat-%d", i),
                                 .defaults = defaults[i],
                                 .is_on = rv_cue_is_on};
    }
    RvPipeline pipeline = new_pipeline(specs, CUES);
    RvSettings *settings = rv_settings_new(pipeline);
    g_autoptr(RvPicture) picture = rv_test_picture(24, 16);
    double sum = 0, total = 0;
    for (int i = 0; i < CUES; i++) {
        assign(settings, "fusion", specs[i].id, "1");
        /* The fusion adds a floor of 1 to each variance. */
        sum += (double)i / CUES / (10 * (i + 1) + 1);
        total += 1.0 / (10 * (i + 1) + 1);
    }
    flat_runs = 0;
    g_assert_cmpfloat_with_epsilon(middle_of(settings, picture, "fusion"), sum / total, 1e-5);
    g_assert_cmpint(flat_runs, ==, CUES);

    /* The surest leads. Once it is off, it neither runs nor leads. */
    assign(settings, "fusion", "rule", "calibrated");
    g_assert_cmpfloat(middle_of(settings, picture, "calibration.leader"), ==, 0);
    assign(settings, "fusion", "flat-0", "0");
    assign(settings, "calibration", "flat-1", "0");
    flat_runs = 0;
    g_assert_cmpfloat_with_epsilon(middle_of(settings, picture, "fusion"), 2.0 / CUES, 1e-3);
    g_assert_cmpint(flat_runs, ==, CUES - 2);
    rv_settings_free(settings);
    rv_pipeline_free(pipeline);
}

static void test_a_cue_that_is_off_is_not_needed(void)
{
    g_autofree char *path = rv_test_path("clip.mkv");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=64x48 -frames:v 3 '%s'", path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    for (const RvMethod *method = rv_methods; method->id; method++) {
        for (RvPipeline cue = rv_cues(); *cue; cue++) {
            g_autoptr(RvSettings) settings = rv_method_settings(method);
            rv_cue_set_on(settings, settings, *cue, FALSE);
            /* The extra passes are fitted to the first, even while that has no vote. */
            if (*cue == rv_layers()->network.stage)
                assign(settings, "fusion", "network", "0");
            g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 1);
            g_assert_false(rv_step_needs_stage(rv_plan_add(plan, rv_layers()->stereo, RV_FULL_SIZE), *cue));
        }
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/cues/the-manuals-example", test_the_manuals_example);
    g_test_add_func("/cues/twenty", test_twenty_cues);
    g_test_add_func("/cues/one-that-is-off-is-not-needed", test_a_cue_that_is_off_is_not_needed);
    return g_test_run();
}
