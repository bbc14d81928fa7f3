/* Work that is cancelled at a random moment, over memory that starts as NaN. */
#include "rv-stereo.h"
#include "rv-test.h"

#include <malloc.h>

enum { ROUNDS = 120 };

static void test_skipped_rows_are_cleared(void)
{
    g_autoptr(RvImage) noise = rv_test_noise(64, 48, 1, 1);
    g_autoptr(RvPicture) picture = rv_test_picture(64, 48);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_cancellable_push_current(cancellable);
    g_autoptr(RvImage) resized = rv_image_resize(noise, 100, 70, RV_FILTER_CUBIC);
    g_autoptr(RvPicture) packed = rv_stereo_pack(&(RvStereoPair){picture, noise, {.place = {0, 0, 64, 48}}},
                                                 &(RvLayout){RV_PACK_BESIDE}, FALSE);
    g_cancellable_pop_current(cancellable);
    for (gsize i = 0; i < rv_image_area(resized); i++)
        g_assert_cmpfloat(resized->data[i], ==, 0);
    for (int i = 0; i < 4 * 128 * 48; i++)
        g_assert_cmpint(packed->rgba8[i], ==, 0);
}

typedef struct {
    GCancellable *cancellable;
    gulong microseconds;
} Fuse;

static gpointer burn(gpointer data)
{
    const Fuse *fuse = data;
    g_usleep(fuse->microseconds);
    g_cancellable_cancel(fuse->cancellable);
    return NULL;
}

static RvLayer *evaluate_for(gulong microseconds, RvCache *cache, RvPlan *plan, const char *layer)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Fuse fuse = {cancellable, microseconds};
    GThread *thread = g_thread_new("fuse", burn, &fuse);
    g_autoptr(GError) error = NULL;
    g_cancellable_push_current(cancellable);
    RvLayer *result = rv_evaluate_layer(&(RvEvaluator){cache}, plan, rv_layer_named(layer), &error);
    g_cancellable_pop_current(cancellable);
    g_thread_join(thread);
    if (!result)
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    return result;
}

/* Each round has a little longer than the last and keeps what that finished, so every stage is cut short. */
static void test_random_cancellation(gconstpointer method)
{
    static const char *const layers[] = {"stereo.parallax", "errors.result", "flicker", "depth.uncertainty"};
    g_autofree char *path = rv_test_path("clip.mkv");
    g_autofree char *truth = g_strconcat("truth.file=", path, ".png", NULL);
    g_autofree char *library = g_strconcat("retrieval.library=", rv_test_library(), NULL);
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=160x96 -frames:v 5 '%s'", path));
    g_free(rv_test_command("convert -size 160x96 gradient: '%s.png'", path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    g_autoptr(RvSettings) settings =
        rv_test_settings(method, "features.patches=48", truth, "truth.holds=nearness", library,
                         "brush.strokes=nearer 0.5 5 1 0.5,0.5; flatten 1 5 2 0.2,0.7", NULL);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 2);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    for (int round = 0; round < ROUNDS; round++) {
        const gulong patience = g_rand_int_range(random, 0, 200 + 3 * round * round);
        rv_layer_unref(evaluate_for(patience, cache, plan, layers[round % G_N_ELEMENTS(layers)]));
    }
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++) {
        g_autoptr(RvLayer) kept =
            rv_evaluate_layer(&(RvEvaluator){cache}, plan, rv_layer_named(layers[i]), NULL);
        g_autoptr(RvLayer) fresh = rv_test_layer(source, 2, settings, layers[i]);
        const gsize bytes = rv_image_area(fresh->image) * sizeof(float);
        g_assert_cmpmem(kept->image->data, bytes, fresh->image->data, bytes);
    }
}

int main(int argc, char **argv)
{
    /* New memory gets the complement of this number's low byte, and four bytes of 255 are a NaN. */
    mallopt(M_PERTURB, 256);
    rv_test_init(&argc, &argv);
    g_test_add_func("/cancelling/skipped-rows-are-cleared", test_skipped_rows_are_cleared);
    g_test_add_data_func("/cancelling/at-random/auto", "auto", test_random_cancellation);
    g_test_add_data_func("/cancelling/at-random/cues", "cues", test_random_cancellation);
    g_test_add_data_func("/cancelling/at-random/examples", "examples", test_random_cancellation);
    return g_test_run();
}
