/* The steps of Jeong et al., each against a worked value or a plain reference. */
#include "rv-descriptors.h"
#include "rv-joint-filter.h"
#include "rv-match.h"
#include "rv-retrieval.h"
#include "rv-spread.h"
#include "rv-statistics.h"
#include "rv-test.h"
#include "rv-votes.h"
#include "rv-weiszfeld.h"

static RvField *random_field(int width, int height, guint32 seed)
{
    g_autoptr(RvImage) values = rv_test_noise(width, height, 24, seed);
    rv_image_rescale(values, 1, -0.5f);
    return rv_field_from_image(values);
}

static RvImage *texture(int width, int height, int shift)
{
    RvImage *image = rv_image_new(width, height, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            rv_image_row(image, 0, y)[x] = rv_test_texture((float)(x + shift), (float)y);
    return image;
}

static void test_retrieval_ranks_by_distance(void)
{
    g_autoptr(RvLibrary) library = rv_library_open(rv_test_library(), FALSE, NULL);
    g_autoptr(GPtrArray) examples = rv_library_list(library, NULL);
    for (int kind = RV_DESCRIBE_DINOV2; kind <= RV_DESCRIBE_HOG; kind++) {
        const RvExampleId id = ((RvExample *)examples->pdata[kind])->id;
        g_autoptr(RvField) query = NULL;
        g_assert_true(rv_library_read_descriptor(library, kind, id, &query, NULL));
        g_autoptr(GArray) ranking = rv_library_rank(library, kind, query, NULL, NULL);
        g_assert_cmpint(g_array_index(ranking, RvNeighbour, 0).id, ==, id);
        for (guint i = 1; i < examples->len; i++) {
            const RvNeighbour *neighbour = &g_array_index(ranking, RvNeighbour, i);
            g_autoptr(RvField) other = NULL;
            g_assert_true(rv_library_read_descriptor(library, kind, neighbour->id, &other, NULL));
            double squares = 0;
            for (gsize j = 0; j < rv_field_size(query); j++)
                squares += pow((query->values[j] - other->values[j]) / 254.0, 2);
            g_assert_cmpfloat_with_epsilon(neighbour->distance, squares / (query->width * query->height),
                                           1e-4);
            g_assert_cmpfloat(neighbour->distance, >, neighbour[-1].distance);
        }
    }
}

/* All of an even slope's gradient points one way, so one of the eight orientations holds it. */
static void test_sift_of_a_slope(void)
{
    int orientations[2] = {0};
    for (int down = 0; down < 2; down++) {
        g_autoptr(RvImage) slope = rv_image_new(48, 48, 1);
        for (int i = 0; i < 48 * 48; i++)
            slope->data[i] = (float)(down ? i / 48 : i % 48) / 48;
        g_autoptr(RvField) sift = rv_dense_sift(slope, 4);
        const gint8 *values = rv_field_at(sift, 24, 24);
        g_assert_cmpint(sift->length, ==, 128);
        while (values[orientations[down]] < 20)
            orientations[down]++;
        for (int i = 0; i < 128; i++)
            g_assert_cmpfloat_with_epsilon(values[i] / RV_FIELD_UNIT, i % 8 == orientations[down] ? 0.25 : 0,
                                           0.03);
    }
    g_assert_cmpint((orientations[1] - orientations[0] + 8) % 4, ==, 2);
}

static void test_sift_finds_a_shift_in_other_light(void)
{
    g_autoptr(RvImage) here = texture(80, 60, 5);
    g_autoptr(RvImage) there = texture(80, 60, 0);
    rv_image_rescale(there, 0.6f, 0.3f);
    g_autoptr(RvField) query = rv_dense_sift(here, 4);
    g_autoptr(RvField) candidate = rv_dense_sift(there, 4);
    g_autoptr(RvImage) found = rv_match(query, candidate, 4, 0.5f);
    for (int i = 4; i < 11; i++) {
        g_assert_cmpfloat(rv_image_at(found, RV_MATCH_X, i, i), ==, 5);
        g_assert_cmpfloat(rv_image_at(found, RV_MATCH_Y, i, i), ==, 0);
    }
}

static double cost_of(const RvField *query, const RvField *candidate, int x, int y, int to_x, int to_y,
                      double weight)
{
    double cost = pow(weight * hypot(to_x - x, to_y - y) / query->width, 2);
    for (int i = 0; i < query->length; i++)
        cost += pow((rv_field_at(query, x, y)[i] - rv_field_at(candidate, to_x, to_y)[i]) / 254.0, 2);
    return cost;
}

static void test_match_is_exact(void)
{
    for (guint32 seed = 1; seed < 8; seed++) {
        const int width = 9 + 3 * (int)seed, height = 14;
        const float weight = (float)seed - 1;
        g_autoptr(RvField) query = random_field(width, height, seed);
        g_autoptr(RvField) candidate = random_field(width, height, seed + 100);
        g_autoptr(RvImage) found = rv_match(query, candidate, 3, weight);
        for (int i = 0; i < (int)rv_image_area(found); i++) {
            const int x = i % found->width * 3 + 1, y = i / found->width * 3 + 1;
            double least = INFINITY;
            for (int j = 0; j < width * height; j++)
                least = fmin(least, cost_of(query, candidate, x, y, j % width, j / width, weight));
            g_assert_cmpfloat_with_epsilon(cost_of(query, candidate, x, y, x + (int)found->data[i],
                                                   y + (int)rv_image_plane(found, RV_MATCH_Y)[i], weight),
                                           least, 1e-5);
        }
    }
}

static void test_weiszfeld(void)
{
    /* Fermat's point sees each side of a triangle under 120°. */
    const float triangle[] = {-1, 0, 1, 0, 0, 5}, all[] = {1, 1, 1, 1, 1, 1};
    float median[2], pulls[3];
    rv_weiszfeld(triangle, all, all, 3, 2, 80, median, pulls);
    g_assert_cmpfloat_with_epsilon(median[0], 0, 1e-5);
    g_assert_cmpfloat_with_epsilon(median[1], 1 / sqrt(3), 1e-3);

    /* A sample with most of the weight is the median, and the iteration must survive meeting it. */
    rv_weiszfeld(triangle, all, (const float[]){0.1f, 0.1f, 0.8f}, 3, 2, 80, median, pulls);
    g_assert_cmpfloat_with_epsilon(median[1], 5, 1e-3);
    g_assert_cmpfloat(pulls[2], >, 0.99);

    rv_weiszfeld(triangle, (const float[]){0, 0, 1, 0, 0, 0}, all, 3, 2, 8, median, pulls);
    g_assert_cmpfloat_with_epsilon(median[0], 1, 1e-6);
    g_assert_true(isnan(median[1]));
}

static void test_weighted_median(void)
{
    g_autoptr(RvImage) map = rv_test_noise(37, 9, 1, 1);
    g_autoptr(RvImage) colour = rv_test_noise(37, 9, 3, 2);
    const RvJointFilter filter = {3, 1, 0.4f};
    g_autoptr(RvImage) median = rv_weighted_median(map, colour, &filter);
    g_autoptr(RvImage) mean = rv_weighted_mean(map, colour, &filter);
    for (int i = 0; i < 37 * 9; i++) {
        double total = 0, sum = 0, below = 0, up_to = 0;
        for (int tap = 0; tap < 49; tap++) {
            const int dx = tap % 7 - 3, dy = tap / 7 - 3, x = i % 37 + dx, y = i / 37 + dy;
            double unlike = 0;
            for (int c = 0; c < 3; c++)
                unlike += pow(rv_image_at(colour, c, x, y) - rv_image_plane(colour, c)[i], 2);
            const double weight =
                dx * dx + dy * dy > 9
                    ? 0
                    : exp(-(dx * dx + dy * dy) / (2 * 1.5 * 1.5) - unlike / (2 * 0.4 * 0.4));
            const float value = rv_image_at(map, 0, x, y);
            total += weight;
            sum += weight * value;
            below += value < median->data[i] - 0.002f ? weight : 0;
            up_to += value <= median->data[i] + 1e-6f ? weight : 0;
        }
        g_assert_true(below / total < 0.5001 && up_to / total > 0.4999);
        g_assert_cmpfloat_with_epsilon(mean->data[i], sum / total, 1e-4);
    }

    g_autoptr(RvImage) wanted = rv_image_new_like(map, 1);
    for (int i = 31; i < 37 * 9; i += 38)
        wanted->data[i] = 0.5f;
    g_autoptr(RvImage) some = rv_weighted_median(map, colour, &(RvJointFilter){3, 1, 0.4f, .wanted = wanted});
    for (int i = 31; i < 37 * 9; i += 38)
        g_assert_cmpfloat(some->data[i], ==, median->data[i]);
}

static void test_rolling_guidance(void)
{
    g_autoptr(RvImage) clean = rv_image_new(80, 40, 1);
    g_autoptr(RvImage) textured = rv_image_new_like(clean, 1);
    for (int i = 0; i < 80 * 40; i++) {
        clean->data[i] = i % 80 < 40 ? 0.2f : 0.8f;
        textured->data[i] = clean->data[i] + ((i + i / 80) % 2 ? 0.1f : -0.1f);
    }
    g_autoptr(RvImage) blurred = rv_rolling_guidance(textured, 3, 0.08f, 1);
    g_autoptr(RvImage) restored = rv_rolling_guidance(textured, 3, 0.08f, 5);
    for (int x = 8; x < 72; x++)
        if (x < 38 || x > 41)
            g_assert_cmpfloat_with_epsilon(rv_image_at(restored, 0, x, 20), rv_image_at(clean, 0, x, 20),
                                           0.03);
    g_assert_cmpfloat(rv_image_at(blurred, 0, 37, 20), >, 0.3);
}

static RvResult *regress(const RvPicture *picture, const RvSettings *settings)
{
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    return rv_evaluate(&(RvEvaluator){cache}, rv_plan_add(plan, rv_layer_named("regression"), 1), NULL);
}

static void test_an_example_gets_its_own_depth(gconstpointer descriptor)
{
    g_autoptr(RvLibrary) library = rv_library_open(rv_test_library(), FALSE, NULL);
    g_autoptr(GPtrArray) examples = rv_library_list(library, NULL);
    g_autoptr(RvExample) example = rv_library_read(library, ((RvExample *)examples->pdata[1])->id, NULL);
    g_autoptr(RvSettings) settings = rv_test_settings("examples", descriptor, "retrieval.count=2", NULL);
    rv_settings_set(settings, rv_setting_named("retrieval.library"), rv_test_library());
    g_autoptr(RvResult) result = regress(example->picture, settings);
    g_autoptr(RvImage) truth = rv_image_resize_like(example->nearness, result->images[0]);
    g_assert_cmpfloat(rv_correlation(truth->data, result->images[0]->data, rv_image_area(truth)), >, 0.98);

    const RvMatches *matches = rv_votes_matches(rv_votes_of(result));
    for (gsize i = 0; i < rv_image_area(matches->cost); i += 37)
        g_assert_cmpfloat_with_epsilon(
            rv_image_plane(matches->weight, 1)[i] / matches->weight->data[i],
            exp((matches->cost->data[i] - rv_image_plane(matches->cost, 1)[i]) / 0.49), 1e-3);

    g_autofree char *own = rv_id_list_with("", example->id, TRUE);
    g_autofree char *other = rv_id_list_with("", ((RvExample *)examples->pdata[3])->id, TRUE);
    rv_settings_set(settings, rv_setting_named("retrieval.excluded"), own);
    rv_settings_set(settings, rv_setting_named("retrieval.pinned"), other);
    rv_settings_set(settings, rv_setting_named("retrieval.count"), "1");
    g_autoptr(RvResult) chosen = regress(example->picture, settings);
    g_assert_cmpint(rv_votes_candidates(rv_votes_of(chosen))->count, ==, 1);
    g_assert_true(rv_id_list_has(other, rv_votes_candidates(rv_votes_of(chosen))->examples[0]->id));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/jeong/eq-1-retrieval", test_retrieval_ranks_by_distance);
    g_test_add_func("/jeong/sift-of-a-slope", test_sift_of_a_slope);
    g_test_add_func("/jeong/sift-finds-a-shift", test_sift_finds_a_shift_in_other_light);
    g_test_add_func("/jeong/match-is-exact", test_match_is_exact);
    g_test_add_func("/jeong/eq-2-4-5-weiszfeld", test_weiszfeld);
    g_test_add_func("/jeong/weighted-median", test_weighted_median);
    g_test_add_func("/jeong/rolling-guidance", test_rolling_guidance);
    g_test_add_data_func("/jeong/eq-3-own-depth/sift", "matching.descriptor=sift",
                         test_an_example_gets_its_own_depth);
    g_test_add_data_func("/jeong/eq-3-own-depth/patches", "matching.descriptor=patches",
                         test_an_example_gets_its_own_depth);
    return g_test_run();
}
