/* What must hold for every stage, driven by the tables alone. */
#include "rv-parallel.h"
#include "rv-picture-file.h"
#include "rv-test.h"

static RvSource *open_clip(void)
{
    g_autofree char *path = rv_test_path("clip.mkv");
    g_free(rv_test_command(
        "ffmpeg -v error -y -f lavfi -i testsrc2=s=96x64:r=5 -vf scroll=h=0.02 -frames:v 3 -c:v ffv1 '%s'",
        path));
    return rv_source_open(path, NULL);
}

static RvSettings *settings_for(const RvMethod *method)
{
    RvSettings *settings =
        rv_test_settings(method->id, "features.patches=48", "matching.kilopixels=2",
                         "brush.strokes=set 0.8 3 1 0.2,0.5 0.6,0.5; trust:height 1 3 0 0.5,0.5", NULL);
    rv_settings_set(settings, rv_setting_named("retrieval.library"), rv_test_library());
    return settings;
}

static void check_values(const RvImage *image, RvKind kind, gboolean stacked)
{
    const gboolean bounded =
        kind == RV_KIND_NEARNESS || kind == RV_KIND_WEIGHT || kind == RV_KIND_MASK || kind == RV_KIND_COLOUR;
    const gboolean is_signed = kind == RV_KIND_SIGNED || kind == RV_KIND_VECTOR || kind == RV_KIND_FEATURES;
    for (gsize i = 0; i < rv_image_area(image) * image->channels; i++) {
        const float value = image->data[i];
        if (isnan(value) && stacked)
            continue; /* A candidate's depth may be unknown. */
        if (!isfinite(value) || (!is_signed && value < -1e-4f) || (bounded && value > 1.0001f))
            g_error("a layer of kind %d holds %g", kind, value);
    }
}

static void check_storing(const RvResult *result)
{
    g_autoptr(GBytes) stored = rv_result_store(result);
    g_assert_cmpuint(rv_result_bytes(result), >, g_bytes_get_size(stored));
    g_autoptr(RvResult) loaded = rv_result_load(stored, result->details_type);
    g_autoptr(GBytes) again = rv_result_store(loaded);
    g_assert_true(g_bytes_equal(stored, again));
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(stored, 0, g_bytes_get_size(stored) * 9 / 10);
    g_assert_null(rv_result_load(cut, result->details_type));
}

/* Returns a hash of all the stage's outputs. */
static RvKey check_stage(RvCache *cache, RvPlan *plan, const RvStage *stage)
{
    RvKey pixels = 0;
    for (RvLayerId id = {stage}; rv_layer_id_output(id)->id; id.output++) {
        const RvStep *step = rv_plan_add(plan, id, RV_FULL_SIZE);
        if (!rv_step_makes(step, id.output))
            continue;
        g_test_message("%s.%s", stage->id, rv_layer_id_output(id)->id);
        g_autoptr(GError) error = NULL;
        g_autoptr(RvResult) result = rv_evaluate(&(RvEvaluator){cache}, step, &error);
        g_assert_no_error(error);
        if (result->details && id.output == 0)
            check_storing(result);
        g_autoptr(RvLayer) layer = rv_result_layer(result, id, &error);
        g_assert_no_error(error);
        g_autoptr(RvPicture) painted = rv_layer_paint(layer, rv_layer_default_map(layer), 9, 7);
        const RvImage *image = result->images[id.output];
        if (image) {
            check_values(image, layer->kind, rv_layer_id_output(id)->stacked);
            rv_key_add(&pixels, image->data, rv_image_area(image) * image->channels * sizeof(float));
        }
        rv_key_add(&pixels, rv_picture_rgba8(painted, 0), 9 * 7 * 4);
    }
    return pixels;
}

static RvKey check_settings(const RvSettings *settings, const RvSource *source, int frame)
{
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frame);
    const RvStep *stereo = rv_plan_add(plan, rv_layer_named("stereo"), RV_FULL_SIZE);
    RvKey pixels = 0;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++)
        if (rv_step_needs_stage(stereo, *stage) || (*stage)->class->is_diagnostic)
            rv_key_add_number(&pixels, check_stage(cache, plan, *stage));
    return pixels;
}

static RvKey check_method(const RvMethod *method, const RvSource *source, int frame)
{
    g_autoptr(RvSettings) settings = settings_for(method);
    return check_settings(settings, source, frame);
}

static void test_tables(void)
{
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        g_assert_true(rv_pipeline_find_stage(rv_pipeline(), (*stage)->id) == *stage);
        g_assert_true(g_str_has_suffix((*stage)->class->summary, "."));
        for (const RvInput *input = (*stage)->inputs; input && input->layer; input++) {
            const RvStage *upstream = rv_layer_named(input->layer).stage;
            g_assert_null(rv_pipeline_find_stage(stage, upstream->id));
        }
    }
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);) {
        const RvParameter *p = setting.parameter;
        g_assert_true(rv_stage_find_parameter(setting.stage, p->id) == p);
        g_assert_true(p->label && g_str_has_suffix(p->help, "."));
        g_assert_cmpuint(p->offset, <, setting.stage->parameters_size);
        if (p->type <= RV_PARAMETER_COUNT)
            g_assert_cmpfloat(p->low, <, p->high);
        if (p->type <= RV_PARAMETER_COUNT && !(p->may_be_automatic && isnan(p->default_value)))
            g_assert_true(p->low <= p->default_value && p->default_value <= p->high);
    }
}

static void test_awkward_sizes(gconstpointer method)
{
    static const int sizes[][2] = {{1, 1}, {2, 37}, {301, 3}, {33, 31}};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(RvPicture) picture =
            i == 3 ? rv_picture_new(33, 31, TRUE) : rv_test_picture(sizes[i][0], sizes[i][1]);
        g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
        g_assert_cmpuint(check_method(method, source, 0), !=, 0);
    }
}

static void test_threads_do_not_matter(gconstpointer method)
{
    g_autoptr(RvSource) source = open_clip();
    rv_parallel_set_threads(1);
    const RvKey alone = check_method(method, source, 1);
    rv_parallel_set_threads(4);
    g_assert_cmpuint(check_method(method, source, 1), ==, alone);
    rv_parallel_set_threads(0);
}

static RvSettings *settings_with_edits(const char *objects)
{
    RvSettings *settings = rv_test_settings(
        "ramp", "shaping.keys=1 * round=1 ground=1 attach=0.5 turn=0.3 behind=0.2 converge=1",
        "brush.strokes=paint 1 9 0 inside=1 0.5,0.5; smooth 1 9 0 outside=1 0,0 1,1; trust:height 1 3 0 "
        "inside=1 0.5,0.5; erase 0.5 4 0 0.4,0.4",
        NULL);
    rv_settings_set(settings, rv_parameters()->objects.list, objects);
    return settings;
}

static void test_a_followed_object(void)
{
    g_autoptr(RvSource) source = open_clip();
    g_autoptr(RvSettings) settings = settings_with_edits("1 box:0:0.2,0.2,0.7,0.8");
    const RvKey first = check_settings(settings, source, 2);
    g_assert_cmpuint(check_settings(settings, source, 2), ==, first);
}

static void test_edits_at_awkward_sizes(void)
{
    static const int sizes[][2] = {{1, 1}, {2, 37}, {301, 3}, {33, 31}};
    g_autofree char *path = rv_test_path("matte.png");
    g_autofree char *list = g_strconcat("1 file=", path, NULL);
    g_autoptr(RvSettings) settings = settings_with_edits(list);
    for (guint32 i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        g_autoptr(RvImage) matte = rv_test_noise(sizes[i / 2][0], sizes[i / 2][1], 1, i);
        rv_image_rescale(matte, 1, (float)(i % 2));
        g_assert_true(rv_map_write(matte, path, TRUE, NULL));
        g_autoptr(RvPicture) picture = rv_test_picture(matte->width, matte->height);
        g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
        g_assert_cmpuint(check_settings(settings, source, 0), !=, 0);
    }
}

static double highest_value(const RvParameter *parameter)
{
    int count = 0;
    while (parameter->choices && parameter->choices[count].id)
        count++;
    return parameter->type == RV_PARAMETER_CHOICE   ? count - 1
           : parameter->type == RV_PARAMETER_SWITCH ? 1
                                                    : parameter->high;
}

/* These act only on a user's own maps, objects, model or library, on a photo, on a larger video, on writing,
 * or on extra passes. The command line's tests bring those.
 */
static gboolean needs_other_inputs(RvSetting setting)
{
    static const char *const names[] = {
        "features.photo-factor",  "network.input",      "network.gives",
        "network.uncertainty-is", "network.doubt",      "retrieval.use-starter",
        "calibration.imported",   "fusion.imported",    "depth.holds",
        "depth.stretch",          "fill.stretch",       "working.effort",
        "luma.megapixels",        "fusion.spare-cues",  "overlays.lead",
        "network.dissent",        "network.least-roll", "perspective.ceiling",
        "calibration.transfer",   "fusion.transfer",    "haze.deviation",
        "shading.deviation",      "texture.deviation",  "occlusion.covering",
        "fill.softness",          "fill.window",        NULL};
    const RvStage *cue = rv_pipeline_find_stage(rv_cues(), setting.parameter->id);
    if (cue && cue->class->family && !g_str_equal(cue->id, "network"))
        return TRUE;
    g_autofree char *name = g_strconcat(setting.stage->id, ".", setting.parameter->id, NULL);
    return g_strv_contains(names, name) || strstr(name, "imported") || g_str_has_suffix(name, ".stands-in") ||
           g_str_has_prefix(name, "size.") || strstr(name, "embedded") ||
           g_str_equal(name, "stereo.tone-map") || g_str_has_prefix(name, "truth.") ||
           g_str_has_prefix(name, "objects.") || g_str_has_prefix(name, "matt");
}

/* Between them, every parameter has something to act on. */
static RvSettings *circumstances(int number)
{
    static const char *const strong[] = {
        "stereo.parallax=4",     "stereo.format=quilt",  "stereo.quilt-size=256", "fusion.colour=1",
        "defocus.percentile=50", "motion.percentile=50", "edges.radius=3"};
    RvSettings *settings = settings_for(rv_method_find(number == 0 ? "auto" : "cues", NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(strong); i++)
        g_assert_true(rv_settings_assign(settings, strong[i], NULL));
    rv_settings_set_number(settings, rv_parameters()->working.megapixels, 0.01);
    rv_settings_set(settings, rv_setting_named("shots.failure"), "100");
    rv_settings_set(settings, rv_parameters()->brush.strokes,
                    "set 0.8 3 1 0.2,0.5 0.6,0.5; trust:height 1 3 0 0.1,0.8 0.9,0.8");
    return settings;
}

static RvKey pixels_with(RvCache *cache, const RvSource *source, int number, RvSetting setting, double value)
{
    g_autoptr(RvSettings) settings = circumstances(number);
    const gboolean is_extra_pass =
        setting.stage->class->family && setting.stage != rv_layers()->network.stage;
    if (is_extra_pass || setting.parameter == rv_setting_named("calibration.discord").parameter) {
        rv_settings_set(settings, rv_setting_named("network.least-roll"), "0");
        rv_settings_set(settings, rv_parameters()->working.effort, "best");
    }
    rv_settings_set_number(settings, setting, value);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 1);
    return check_stage(cache, plan, setting.stage);
}

/* Larger than the working picture, between bars of two dark greys. A dark wedge gives it a vanishing point.
 */
static RvSource *open_barred_clip(void)
{
    g_autofree char *path = rv_test_path("barred.mkv");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=160x80:r=5 "
                           "-vf \"geq=lum='if(gt(Y-20,abs(X-80)),40,p(X,Y))':cb='p(X,Y)',"
                           "scroll=h=0.01,pad=160:100:0:10:0x0a0a0a,drawbox=0:90:160:10:0x101010:fill\" "
                           "-frames:v 5 -c:v ffv1 '%s'",
                           path));
    return rv_source_open(path, NULL);
}

/* At both ends of its range a parameter must give valid layers, and different ones. */
static void test_extremes(gconstpointer data)
{
    const RvStage *stage = data;
    g_autoptr(RvSource) source = open_barred_clip();
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    for (int i = 0; i < stage->n_parameters; i++) {
        const RvSetting setting = rv_setting_at(stage, i);
        /* A track that the video lacks is an error. */
        if (rv_parameter_is_text(setting.parameter) || stage == rv_layers()->subtitles.stage)
            continue;
        gboolean has_effect = FALSE;
        for (int number = 0; number < 2 && !has_effect; number++)
            has_effect = pixels_with(cache, source, number, setting, setting.parameter->low) !=
                         pixels_with(cache, source, number, setting, highest_value(setting.parameter));
        if (!has_effect && !needs_other_inputs(setting))
            g_error("%s.%s has no effect", stage->id, setting.parameter->id);
    }
}

static void test_method_keeps_other_settings(void)
{
    g_autoptr(RvSettings) settings = rv_test_settings("colour", "stereo.parallax=3", NULL);
    g_autoptr(RvSettings) expected = rv_test_settings("cues", "stereo.parallax=3", NULL);
    rv_method_apply(rv_method_find("cues", NULL), settings);
    g_assert_true(rv_settings_equal(settings, expected));
}

static void add_case(const char *group, const char *id, gconstpointer data, GTestDataFunc test)
{
    g_autofree char *path = g_strdup_printf("/pipeline/%s/%s", group, id);
    g_test_add_data_func(path, data, test);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/pipeline/tables", test_tables);
    g_test_add_func("/pipeline/a-followed-object", test_a_followed_object);
    g_test_add_func("/pipeline/edits-at-awkward-sizes", test_edits_at_awkward_sizes);
    g_test_add_func("/pipeline/method-keeps-other-settings", test_method_keeps_other_settings);
    for (const RvMethod *method = rv_methods; method->id; method++) {
        if (!g_str_equal(method->id, "motion"))
            add_case("awkward-sizes", method->id, method, test_awkward_sizes);
        add_case("threads-do-not-matter", method->id, method, test_threads_do_not_matter);
    }
    for (RvPipeline stage = rv_pipeline(); *stage; stage++)
        if ((*stage)->parameters)
            add_case("extremes", (*stage)->id, *stage, test_extremes);
    return g_test_run();
}
