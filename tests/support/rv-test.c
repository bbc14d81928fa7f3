#include "rv-test.h"

#include "rv-retrieval.h"
#include "rv-starter.h"
#include "rv-still.h"

#include <unistd.h>

static char *home;

static void remove_home(void)
{
    g_free(rv_test_command("rm -rf '%s'", home));
}

void rv_test_init(int *argc, char ***argv)
{
    static const char *const folders[] = {"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
                                          "XDG_STATE_HOME"};
    /* Asked of another process, because GLib remembers the first home that it sees. */
    g_autofree char *installed = g_strchomp(rv_test_command("'%s' models folder", g_getenv("RELIEVO_CLI")));
    static const char *const models[] = {"dinov2-small", "sam2.1-hiera-tiny"};
    home = g_dir_make_tmp("relievo-test-XXXXXX", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        g_setenv(folders[i], home, TRUE);
    g_setenv("RELIEVO_MODELS", home, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autofree char *model = g_build_filename(installed, models[i], NULL);
        g_autofree char *link = rv_test_path(models[i]);
        g_assert_no_errno(symlink(model, link));
    }
    atexit(remove_home);
    g_test_init(argc, argv, NULL);
    rv_still_init();
}

RvLayerId rv_layer_named(const char *name)
{
    const RvLayerId id = rv_pipeline_find_layer(rv_pipeline(), name);
    g_assert_nonnull(id.stage);
    return id;
}

RvSetting rv_setting_named(const char *name)
{
    const RvSetting setting = rv_setting_find(rv_pipeline(), name, NULL);
    g_assert_nonnull(setting.parameter);
    return setting;
}

const char *rv_test_library(void)
{
    static char *folder;
    if (!folder) {
        folder = rv_test_path("library");
        g_autoptr(RvLibrary) library = rv_library_open(folder, TRUE, NULL);
        g_assert_true(rv_library_add_scenes(library, 4, NULL, NULL) &&
                      rv_library_describe_all(library, NULL, NULL));
    }
    return folder;
}

RvImage *rv_test_noise(int width, int height, int channels, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    RvImage *image = rv_image_new(width, height, channels);
    for (gsize i = 0; i < rv_image_area(image) * channels; i++)
        image->data[i] = (float)g_rand_double(random);
    return image;
}

float rv_test_texture(float x, float y)
{
    float sum = 0;
    for (int wave = 0; wave < 24; wave++) {
        const float angle = 2.4f * (float)wave, frequency = 0.03f * powf(1.15f, (float)wave);
        sum += sinf(frequency * (x * cosf(angle) + y * sinf(angle)) + (float)(wave * wave));
    }
    return rv_clamp(0.5f + sum / 24, 0, 1);
}

RvPicture *rv_test_picture(int width, int height)
{
    g_autoptr(RvImage) image = rv_image_new(width, height, 3);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                rv_image_row(image, c, y)[x] = rv_test_texture((float)(x + 5 * c), (float)y);
    return rv_picture_from_image(image);
}

float rv_test_largest_difference(const RvImage *a, const RvImage *b)
{
    g_assert_true(a->width == b->width && a->height == b->height && a->channels == b->channels);
    float largest = 0;
    for (gsize i = 0; i < rv_image_area(a) * a->channels; i++) {
        g_assert_true(isfinite(a->data[i] - b->data[i]));
        largest = rv_max(largest, fabsf(a->data[i] - b->data[i]));
    }
    return largest;
}

char *rv_test_path(const char *name)
{
    return g_build_filename(home, name, NULL);
}

char *rv_test_command(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *output;
    int status;
    g_autoptr(GError) error = NULL;
    g_spawn_command_line_sync(command, &output, NULL, &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
    return output;
}

RvSettings *rv_test_settings(const char *method, ...)
{
    RvSettings *settings = rv_method_settings(rv_method_find(method, NULL));
    va_list arguments;
    va_start(arguments, method);
    for (const char *assignment; (assignment = va_arg(arguments, const char *));) {
        g_autoptr(GError) error = NULL;
        rv_settings_assign(settings, assignment, &error);
        g_assert_no_error(error);
    }
    va_end(arguments);
    return settings;
}

RvLayer *rv_test_layer(const RvSource *source, int frame, const RvSettings *settings, const char *name)
{
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frame);
    g_autoptr(GError) error = NULL;
    RvLayer *layer = rv_evaluate_layer(&(RvEvaluator){cache}, plan, rv_layer_named(name), &error);
    g_assert_no_error(error);
    return layer;
}

RvResult *rv_test_run_stage(const char *id, const RvSettings *settings, ...)
{
    static const RvResult without_details;
    const RvStage *stage = rv_layer_named(id).stage;
    g_autofree const RvImage **images = g_new0(const RvImage *, stage->n_inputs + 1);
    g_autofree const RvResult **inputs = g_new0(const RvResult *, stage->n_inputs);
    va_list arguments;
    va_start(arguments, settings);
    for (int i = 0; (images[i] = va_arg(arguments, const RvImage *)); i++)
        inputs[i] = &without_details;
    va_end(arguments);
    RvRun run = {.stage = stage,
                 .parameters = rv_settings_of(settings, stage),
                 .inputs = inputs,
                 .images = images,
                 .result = rv_result_new(stage->n_outputs)};
    g_assert_true(stage->class->run(&run, NULL));
    return run.result;
}

const RvImage *rv_test_output(const RvResult *result, const char *name)
{
    const RvImage *image = result->images[rv_layer_named(name).output];
    g_assert_nonnull(image);
    return image;
}
