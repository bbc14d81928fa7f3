#include "rv-align.h"
#include "rv-descriptors.h"
#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-sift-flow.h"
#include "rv-spread.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-transfer.h"
#include "rv-votes.h"

enum { LUMINANCE, CANDIDATES };
enum { NEARNESS, VARIANCE, WARPED, CONFIDENCE, PRIOR };
enum { WIDTH = 160, HEIGHT = 120, STEP = 4, SIFT_CELL = 4, MOST_IN_PRIOR = 200 };

typedef struct {
    float stiffness, smoothness, prior_weight, step_weight;
} Parameters;

static const RvParameter parameters[] = {
    {"stiffness", N_("Stiffness of the flow"), N_("What neighbours pay for moving differently."),
     RV_FIELD(NUMBER, stiffness), RV_RANGE(0.3, 0, 3), .curved = TRUE},
    {"smoothness", N_("Smoothness"), N_("α: how strongly depth is evened out where the picture has no edge."),
     RV_FIELD(NUMBER, smoothness), RV_RANGE(10, 0, 100), .curved = TRUE},
    {"prior", N_("Weight of the prior"), N_("β: how much the library's mean depth counts."),
     RV_FIELD(NUMBER, prior_weight), RV_RANGE(0.5, 0, 10), .curved = TRUE},
    {"gradients", N_("Weight of the gradients"),
     N_("γ: how much the candidates' slopes count, beside their depths."), RV_FIELD(NUMBER, step_weight),
     RV_RANGE(10, 0, 100), .curved = TRUE},
    {0},
};

/* The logarithm of the nearness about its mean, since examples come in any unit. */
static RvImage *relative_depth(const RvExample *example)
{
    RvImage *map = rv_resize_known(example->nearness, WIDTH, HEIGHT);
    rv_fill_unknown(map, 1);
    const float mean = rv_mean(map->data, rv_image_area(map)) + 1e-20f;
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = logf(map->data[i] / mean + 0.1f);
    return map;
}

static RvResult *average_library(const char *folder, GError **error)
{
    g_autoptr(RvLibrary) library = rv_library_open(folder, FALSE, error);
    g_autoptr(GPtrArray) listing = library ? rv_library_list(library, error) : NULL;
    if (!listing)
        return NULL;
    g_autoptr(RvResult) result = rv_result_new(1);
    RvImage *mean = result->images[0] = rv_image_new(WIDTH, HEIGHT, 1);
    const guint count = MIN(listing->len, MOST_IN_PRIOR);
    for (guint n = 0; n < count; n++) {
        const RvExample *listed = listing->pdata[(gsize)n * listing->len / count];
        g_autoptr(RvExample) example =
            rv_check_not_cancelled(error) ? rv_library_read(library, listed->id, error) : NULL;
        if (!example)
            return NULL;
        g_autoptr(RvImage) map = relative_depth(example);
        for (gsize i = 0; i < rv_image_area(mean); i++)
            mean->data[i] += map->data[i] / (float)count;
    }
    return g_steal_pointer(&result);
}

static RvResult *find_prior(const RvRun *run, const char *folder, GError **error)
{
    g_autofree char *file = rv_library_file(folder);
    RvKey key = 0;
    rv_key_add_text(&key, "transfer's prior");
    rv_key_add_file(&key, file, NULL);
    RvResult *known = rv_run_recall(run, key);
    return known ? known
                 : rv_run_remember(run, key, average_library(folder, error), RV_KEEP_AS_CHECKPOINT, error);
}

typedef struct {
    const RvCandidates *candidates;
    const RvField *query;
    float stiffness;
    const RvTransfer *problem;
} Warping;

static void warp_candidate(const void *job, int k)
{
    const Warping *w = job;
    g_autoptr(RvImage) colour =
        rv_picture_to_image(w->candidates->examples[k]->picture, RV_WHOLE, WIDTH, HEIGHT, RV_FILTER_LINEAR);
    g_autoptr(RvImage) luminance = rv_luminance(colour);
    g_autoptr(RvField) field = rv_dense_sift(luminance, SIFT_CELL);
    g_autoptr(RvImage) flow = rv_sift_flow(w->query, field, STEP, w->stiffness);
    g_autoptr(RvImage) depth = relative_depth(w->candidates->examples[k]);
    for (int y = 0, i = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, i++) {
            const int u = x + (int)rv_image_at(flow, RV_MATCH_X, x / STEP, y / STEP);
            const int v = y + (int)rv_image_at(flow, RV_MATCH_Y, x / STEP, y / STEP);
            const float value = rv_image_plane(w->problem->values, k)[i] = rv_image_at(depth, 0, u, v);
            for (int down = 0; down < 2; down++)
                rv_image_plane(w->problem->steps[down], k)[i] =
                    rv_image_at(depth, 0, u + !down, v + down) - value;
            rv_image_plane(w->problem->weights, k)[i] =
                1 / (1 + expf((rv_image_at(flow, RV_MATCH_COST, x / STEP, y / STEP) - 0.5f) / 0.2f));
        }
    }
}

/* Back from logarithms, at the working size. */
static RvImage *to_nearness(const RvImage *logarithms, const RvImage *size, RvAlignment unit)
{
    RvImage *map = rv_image_resize_like(logarithms, size);
    for (gsize i = 0; i < rv_image_area(map) * map->channels; i++)
        map->data[i] = rv_clamp(expf(map->data[i]) * unit.gain + unit.offset, 0, 1);
    return map;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[LUMINANCE];
    const RvCandidates *candidates = rv_candidates_of(run->inputs[CANDIDATES]);
    g_autoptr(RvResult) prior = find_prior(run, candidates->library, error);
    if (!prior)
        return FALSE;
    g_autoptr(RvImage) luminance = rv_image_resize(size, WIDTH, HEIGHT, RV_FILTER_LINEAR);
    g_autoptr(RvField) query = rv_dense_sift(luminance, SIFT_CELL);
    g_autoptr(RvImage) values = rv_image_new_like(luminance, candidates->count);
    g_autoptr(RvImage) across = rv_image_copy(values);
    g_autoptr(RvImage) down = rv_image_copy(values);
    g_autoptr(RvImage) weights = rv_image_copy(values);
    const RvTransfer problem = {.values = values,
                                .steps = {across, down},
                                .weights = weights,
                                .prior = prior->images[0],
                                .luminance = luminance,
                                .smoothness = p->smoothness,
                                .prior_weight = p->prior_weight,
                                .step_weight = p->step_weight};
    rv_parallel_rows(candidates->count, warp_candidate,
                     &(Warping){candidates, query, p->stiffness, &problem});
    g_autoptr(RvImage) solved = rv_transfer_solve(&problem);

    RvImage **out = run->result->images;
    g_autoptr(RvImage) unscaled = rv_image_copy(solved);
    for (gsize i = 0; i < rv_image_area(unscaled); i++)
        unscaled->data[i] = expf(unscaled->data[i]);
    const RvAlignment unit = rv_align_to_unit(unscaled, NULL);
    out[NEARNESS] = to_nearness(solved, size, unit);
    out[WARPED] = to_nearness(values, size, unit);
    out[PRIOR] = to_nearness(problem.prior, size, unit);
    out[CONFIDENCE] = rv_image_ref(weights);
    out[VARIANCE] = rv_image_new_like(size, 1);
    for (int k = 0; k < candidates->count; k++)
        for (gsize i = 0; i < rv_image_area(size); i++)
            out[VARIANCE]->data[i] +=
                rv_square(RV_LEVELS * (rv_image_plane(out[WARPED], k)[i] - out[NEARNESS]->data[i])) /
                (float)candidates->count;
    return TRUE;
}

const RvStageClass rv_transfer_class = {
    .id = "transfer",
    .title = N_("Depth Transfer"),
    .summary = N_("Warps each candidate's depth to the picture by SIFT flow, and finds the one map that "
                  "agrees best with them all."),
    .equation = "D = argmin Σ w (|D − Cₖ| + γ |∇D − ∇Cₖ|) + α s |∇D| + β |D − prior|",
    .symbols = N_("D: depth. Cₖ: the warped depth of candidate k. w: how well it matches. ∇: the gradient. "
                  "s: small at the picture's edges. α, β, γ: the sliders."),
    .weakness =
        N_("The result is smooth: it has the layout of the candidates, and few of the picture's own things."),
    .reference = "Karsch, Liu and Kang, 2012",
    .inputs = (const RvInput[]){{"working.luminance"}, {"retrieval.pictures"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {"warped", N_("Warped candidate"), RV_KIND_NEARNESS, .stacked = TRUE},
                                  {"confidence", N_("Weight of candidate"), RV_KIND_WEIGHT, .stacked = TRUE},
                                  {"prior", N_("The library's mean"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
