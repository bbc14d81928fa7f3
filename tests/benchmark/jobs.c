/* Times one of the product's kernels or jobs, and prints microseconds. compare.py sets each beside its peer.
 */
#include "rv-editor.h"
#include "rv-filters.h"
#include "rv-flow.h"
#include "rv-joint-filter.h"
#include "rv-networks.h"
#include "rv-preview.h"
#include "rv-program.h"
#include "rv-retrieval.h"
#include "rv-spread.h"
#include "rv-statistics.h"
#include "rv-still.h"
#include "rv-suppress.h"
#include "rv-test-document.h"
#include "rv-test.h"
#include "rv-values-file.h"

enum { REPEATS = 9 };

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void print(double seconds)
{
    g_print("%d ", (int)(1e6 * seconds));
}

#define PRINT_MEDIAN_OF(statement)                                                                           \
    do {                                                                                                     \
        float seconds[REPEATS];                                                                              \
        for (int repeat = 0; repeat < REPEATS; repeat++) {                                                   \
            const double start = now();                                                                      \
            statement;                                                                                       \
            seconds[repeat] = (float)(now() - start);                                                        \
        }                                                                                                    \
        print(rv_quantile(seconds, REPEATS, 0.5f));                                                          \
    } while (0)

static RvSource *open_source(const char *path)
{
    g_autoptr(GError) error = NULL;
    RvSource *source = rv_source_open(path, &error);
    g_assert_no_error(error);
    return source;
}

static RvImage *read_colour(const char *path)
{
    g_autoptr(RvSource) source = open_source(path);
    g_autoptr(RvPicture) picture = rv_source_frame(source, 0, NULL);
    return rv_picture_to_image(picture, RV_WHOLE, source->extent.width, source->extent.height,
                               RV_FILTER_LINEAR);
}

static void suppress(const RvImage *luminance)
{
    RvSuppressedCue cues[] = {{luminance, luminance}, {luminance, luminance}, {luminance, luminance}};
    rv_suppress(luminance, 8, 10, 30 / RV_LEVELS, cues, G_N_ELEMENTS(cues));
    for (gsize i = 0; i < G_N_ELEMENTS(cues); i++) {
        rv_image_unref(cues[i].suppressed);
        rv_image_unref(cues[i].variance);
    }
}

/* JOB PICTURE [RADIUS [STRIDE]], or flow PICTURE PICTURE OUT.npy */
static void time_kernel(char **words)
{
    g_autoptr(RvImage) colour = read_colour(words[1]);
    g_autoptr(RvImage) luminance = rv_luminance(colour);
    const int radius = words[2] ? (int)g_ascii_strtoll(words[2], NULL, 10) : 0;
    if (g_str_equal(words[0], "suppress")) {
        PRINT_MEDIAN_OF(suppress(luminance));
    } else if (g_str_equal(words[0], "median")) {
        const RvJointFilter filter = {radius, (int)g_ascii_strtoll(words[3], NULL, 10), 25 / RV_LEVELS};
        PRINT_MEDIAN_OF(rv_image_unref(rv_weighted_median(luminance, colour, &filter)));
    } else if (g_str_equal(words[0], "guidance")) {
        PRINT_MEDIAN_OF(rv_image_unref(rv_rolling_guidance(colour, (float)radius, 20 / RV_LEVELS, 4)));
    } else if (g_str_equal(words[0], "features")) {
        PRINT_MEDIAN_OF(rv_image_unref(rv_features(colour, RV_DEFAULT_PATCHES, FALSE, NULL)));
    } else {
        g_autoptr(RvImage) next_colour = read_colour(words[2]);
        g_autoptr(RvImage) next = rv_luminance(next_colour);
        g_autoptr(RvImage) flow = NULL;
        PRINT_MEDIAN_OF(rv_image_replace(&flow, rv_flow(luminance, next, &(RvFlowOptions){1, 8, 1})));
        rv_values_write(flow, words[3], TRUE, NULL);
    }
}

static void evaluate(RvCache *cache, const RvSettings *settings, const RvSource *source, int frame,
                     const char *layer)
{
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frame);
    g_autoptr(GError) error = NULL;
    rv_result_unref(
        rv_evaluate(&(RvEvaluator){cache}, rv_plan_add(plan, rv_layer_named(layer), RV_FULL_SIZE), &error));
    g_assert_no_error(error);
    for (guint i = 0; g_getenv("RELIEVO_BENCHMARK_STAGES") && i < plan->steps->len; i++) {
        const RvStep *step = plan->steps->pdata[i];
        g_autoptr(RvResult) result =
            step->absence || step->frame != frame ? NULL : rv_cache_find(cache, step->key);
        if (result)
            g_printerr("%s %.1f%s", step->stage->id, 1000 * result->seconds,
                       i + 1 < plan->steps->len ? ", " : "\n");
    }
}

/* pipeline FILE METHOD LAYER GIVEN ASSIGNMENT…, where the layer GIVEN and all decoding are not counted. */
static void time_pipeline(char **words)
{
    g_autoptr(RvSource) source = open_source(words[1]);
    g_autoptr(RvSettings) settings = rv_test_settings(words[2], NULL);
    for (char **assignment = words + 5; *assignment; assignment++)
        g_assert_true(rv_settings_assign(settings, *assignment, NULL));
    const int count = source->is_video ? source->extent.frames - 1 : REPEATS;
    g_autofree float *seconds = g_new(float, count);
    g_autoptr(RvCache) video_cache = rv_cache_new(rv_video_cache_budget(settings));
    for (int i = 0; i < count; i++) {
        g_autoptr(RvCache) fresh = rv_cache_new(rv_video_cache_budget(settings));
        const int frame = source->is_video ? i : 0;
        rv_picture_unref(rv_source_frame(source, frame + source->is_video, NULL));
        evaluate(source->is_video ? video_cache : fresh, settings, source, frame, words[4]);
        const double start = now();
        evaluate(source->is_video ? video_cache : fresh, settings, source, frame, words[3]);
        seconds[i] = (float)(now() - start);
    }
    print(rv_quantile(seconds, count, 0.5f));
}

static void count_pictures(int *pictures, const RvDelivery *delivery)
{
    *pictures += delivery->target.purpose == RV_FOR_CANVAS;
}

/* Runs the main loop until all is done, or before that one of the @pictures arrives. Returns its longest
 * turn. */
static double wait_for(RvPreview *preview, const int *pictures)
{
    double longest = 0;
    for (const int before = pictures ? *pictures : 0;
         (!pictures || *pictures == before) && !rv_preview_is_settled(preview); g_usleep(200)) {
        const double start = now();
        g_main_context_iteration(NULL, FALSE);
        longest = MAX(longest, now() - start);
    }
    return longest;
}

static void want_outlines(RvPreview *preview)
{
    rv_preview_want_first(preview, rv_layers()->objects);
    rv_preview_want(preview, rv_layers()->segments);
}

static void count_outlines(int *outlines, const RvDelivery *delivery)
{
    *outlines += delivery->layer && delivery->target.id.stage == rv_layers()->objects.stage;
}

static void time_picking(RvPreview *preview)
{
    g_autoptr(RvEditor) editor = rv_editor_new(rv_preview_get_document(preview));
    int outlines = 0;
    wait_for(preview, NULL);
    g_signal_connect(preview, "planning", G_CALLBACK(want_outlines), NULL);
    g_signal_connect_swapped(preview, "delivered", G_CALLBACK(count_outlines), &outlines);
    const double chosen = now();
    rv_preview_refresh(preview);
    wait_for(preview, NULL);
    print(now() - chosen);
    double longest = 0;
    for (int click = 0; click < 5; click++) {
        const double clicked = now();
        (click ? rv_editor_add_prompt : rv_editor_add_object)(
            editor, (RvPrompt){RV_PROMPT_ADD, 0, {0.5f, 0.3f + 0.1f * (float)click}});
        wait_for(preview, &outlines);
        longest = MAX(longest, now() - clicked);
        wait_for(preview, NULL);
    }
    print(longest);
    g_signal_handlers_disconnect_by_data(preview, &outlines);
}

/* It counts its @pictures, and has begun to open @path. */
static RvPreview *new_preview(RvDocument *document, const char *path, int *pictures)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    RvPreview *preview = rv_preview_new(document);
    g_signal_connect_swapped(preview, "delivered", G_CALLBACK(count_pictures), pictures);
    rv_preview_set_zoom(preview, 0.21); /* 12 megapixels in a window of 1280 × 800. */
    rv_test_open(document, file);
    return preview;
}

/* Prints the times to the first depth and the network's, that of a slider, and the longest stall. */
static void time_preview(const char *path)
{
    g_autoptr(RvDocument) document = rv_document_new();
    int pictures = 0;
    const double opened = now();
    g_autoptr(RvPreview) preview = new_preview(document, path, &pictures);
    double stall = wait_for(preview, &pictures);
    print(now() - opened);
    stall = fmax(stall, wait_for(preview, NULL));
    print(now() - opened);
    const RvSetting parallax = rv_setting_named("stereo.parallax");
    PRINT_MEDIAN_OF(rv_document_set_number(document, parallax, 3 + 0.1 * repeat);
                    stall = fmax(stall, now() - start); stall = fmax(stall, wait_for(preview, &pictures)));
    print(stall);
    time_picking(preview);
}

/* Prints the name of each slider, and the times to the next picture and the finished one after a small move.
 */
static void time_sliders(const char *path)
{
    g_autoptr(RvDocument) document = rv_document_new();
    int pictures = 0;
    g_autoptr(RvPreview) preview = new_preview(document, path, &pictures);
    wait_for(preview, NULL);
    const RvPipeline pipeline = rv_settings_pipeline(rv_document_get_settings(document));
    for (RvSetting setting = {0}; rv_setting_next(pipeline, &setting);) {
        const RvParameter *parameter = setting.parameter;
        const gboolean is_vacant =
            strstr(parameter->id, "imported-") || strstr(setting.stage->id, "imported-");
        if (parameter->type > RV_PARAMETER_COUNT || parameter->hidden || is_vacant)
            continue;
        const double was = rv_settings_number(rv_document_get_settings(document), setting);
        const double step =
            parameter->type == RV_PARAMETER_COUNT ? 1 : (parameter->high - parameter->low) / 200;
        const double start = now();
        rv_document_set_number(document, setting, was + step <= parameter->high ? was + step : was - step);
        wait_for(preview, &pictures);
        g_print("%s.%s ", setting.stage->id, parameter->id);
        print(now() - start);
        wait_for(preview, NULL);
        print(now() - start);
        rv_document_set_number(document, setting, was);
        wait_for(preview, NULL);
    }
}

static void time_retrieval(const char *folder)
{
    g_autoptr(RvLibrary) library = rv_library_open(folder, TRUE, NULL);
    g_autoptr(RvImage) map = rv_image_new_filled(4, 4, 1);
    g_autoptr(RvImage) features = rv_test_noise(4, 3, RV_FEATURE_WIDTH, 1);
    g_autoptr(RvField) field = rv_describe(RV_DESCRIBE_DINOV2, NULL, features);
    for (guint32 i = 0; i < 10000; i++) {
        g_autoptr(RvImage) noise = rv_test_noise(4, 4, 3, i);
        g_autoptr(RvPicture) picture = rv_picture_from_image(noise);
        g_assert_true(rv_library_add(library, &(RvExample){0, (char[]){"noise"}, RV_RENDERED, picture, map},
                                     &(gboolean){0}, NULL));
    }
    g_autoptr(GArray) ids = rv_library_list_undescribed(library, RV_DESCRIBE_DINOV2, NULL);
    for (guint i = 0; i < ids->len; i++)
        g_assert_true(rv_library_store_descriptor(library, RV_DESCRIBE_DINOV2,
                                                  g_array_index(ids, RvExampleId, i), field, NULL));
    PRINT_MEDIAN_OF(g_array_unref(rv_library_rank(library, RV_DESCRIBE_DINOV2, field, NULL, NULL)));
}

int main(int argc, char **argv)
{
    rv_program_init();
    rv_still_init();
    g_assert(argc >= 3);
    if (g_str_equal(argv[1], "pipeline"))
        time_pipeline(argv + 1);
    else if (g_str_equal(argv[1], "preview"))
        time_preview(argv[2]);
    else if (g_str_equal(argv[1], "sliders"))
        time_sliders(argv[2]);
    else if (g_str_equal(argv[1], "retrieval"))
        time_retrieval(argv[2]);
    else
        time_kernel(argv + 1);
    return 0;
}
