/* The four parts of SAM 2.1, in the order of a track, against its reference implementation. */
#include "rv-result.h"
#include "rv-sam.h"
#include "rv-test.h"

enum { SIDE = 1024, SAMPLES = 12 };

/* From scripts/models/sam_reference.py. */
static const float features[] = {0.1167f, 0.5127f,  0.0383f,  -0.0492f, 0.1435f,  -0.0732f,
                                 0.4240f, -0.0109f, -0.1380f, 0.1958f,  -0.0456f, 0.2173f};
static const float memory[] = {-0.7578f, 0.7378f, 0.2162f, 0.7664f,  -1.9720f, -0.5739f,
                               0.3632f,  0.5451f, 0.4500f, -0.7409f, -0.4452f, -0.0487f};
static const float prompted[] = {-16.7884f, -11.2738f, -16.0302f, -18.3395f, -17.2201f, -18.5765f,
                                 -14.6238f, -16.9256f, -19.8043f, -19.4007f, -16.0013f, -11.9554f};
static const float reminded[] = {0.6452f, 1.0449f,  0.2167f, 0.9834f, -0.1958f, 1.1042f,
                                 1.1636f, -0.2229f, 0.1069f, 0.7477f, 0.0944f,  0.9610f};
static const float followed[] = {-17.1035f, -14.9939f, -17.9560f, -19.6907f, -21.9343f, -22.7036f,
                                 -13.1965f, -24.7264f, -21.6718f, -25.4445f, -18.8610f, -16.0834f};

static RvResult *encode_frame(double centre)
{
    g_autoptr(RvImage) colour = rv_image_new(SIDE, SIDE, 3);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                rv_image_row(colour, c, y)[x] =
                    (float)((hypot(x - centre, y - 600) < 200 ? 0.8 - 0.3 * c : 0.2 + 0.2 * c) +
                            0.1 * sin(0.02 * x + c) * cos(0.03 * y));
    RvResult *maps = rv_result_new(RV_SAM_MAPS);
    g_assert_true(rv_sam_encode(colour, SIDE, SIDE, maps->images, NULL));
    return maps;
}

/* The tolerance leaves room for bfloat16. A wrong weight or position misses by the values' own size. */
static void check(const RvImage *image, const float *reference)
{
    double error = 0, size = 0;
    for (gsize i = 0; i < SAMPLES; i++) {
        error += rv_square(image->data[(2 * i + 1) * 104729 % (rv_image_area(image) * image->channels)] -
                           reference[i]);
        size += rv_square(reference[i]);
    }
    g_test_message("relative error %.5f", sqrt(error / size));
    g_assert_cmpfloat(sqrt(error / size), <, 0.08);
}

static void test_against_the_reference(void)
{
    g_autoptr(RvResult) first = encode_frame(400);
    check(first->images[RV_SAM_FEATURES], features);

    const RvSamPoint box[] = {{200.0f / SIDE, 400.0f / SIDE, RV_SAM_TOP_LEFT},
                              {600.0f / SIDE, 800.0f / SIDE, RV_SAM_BOTTOM_RIGHT}};
    RvSamAnswer picked, found;
    g_assert_true(rv_sam_decode(first->images, &(RvSamPrompt){.points = box, .n_points = 2}, &picked, NULL));
    const RvImage mask = rv_image_view(picked.logits, 0);
    check(&mask, prompted);

    g_autoptr(RvImage) stored = rv_sam_memorise(first->images[RV_SAM_FEATURES], &mask, TRUE, TRUE, NULL);
    check(stored, memory);

    g_autoptr(RvResult) second = encode_frame(460);
    g_autoptr(RvImage) told = rv_sam_remind(second->images[RV_SAM_FEATURES],
                                            &(RvSamMemory){stored, picked.pointers[0], 0}, 1, NULL);
    check(told, reminded);

    g_assert_true(rv_sam_decode(second->images, &(RvSamPrompt){.reminded = told}, &found, NULL));
    int best = 1;
    for (int i = 2; i < RV_SAM_MASKS; i++)
        best = found.scores[i] > found.scores[best] ? i : best;
    const RvImage next = rv_image_view(found.logits, best);
    check(&next, followed);
    g_assert_cmpfloat(found.presence, >, 0);
    rv_image_unref(picked.logits);
    rv_image_unref(found.logits);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/sam/against-the-reference", test_against_the_reference);
    return g_test_run();
}
