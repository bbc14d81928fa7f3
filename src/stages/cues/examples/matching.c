#include "rv-descriptors.h"
#include "rv-filters.h"
#include "rv-match.h"
#include "rv-retrieval.h"
#include "rv-spread.h"
#include "rv-stages.h"
#include "rv-votes.h"

enum { LUMINANCE, CANDIDATES, FEATURES };
enum { DESCRIPTORS, WEIGHT, TRAVEL };
enum { SIFT, PATCHES, IN_PLACE };

typedef struct {
    int descriptor;
    float kilopixels;
    int step, cell;
    float position_weight, patch_position_weight, sigma;
} Parameters;

static const RvChoice descriptors[] = {{"sift", N_("Dense SIFT")},
                                       {"patches", N_("The network's patch features")},
                                       {"none", N_("None: the same place")},
                                       {0}};

static const RvParameter parameters[] = {
    {"descriptor", N_("Descriptor"), N_("What makes two patches alike."), RV_FIELD(CHOICE, descriptor),
     .choices = descriptors},
    {"kilopixels", N_("Size"),
     N_("The picture and the candidates are matched at this size: 160 × 120 by default."),
     RV_FIELD(NUMBER, kilopixels), RV_RANGE(19.2, 2, 50), .unit = N_("kilopixels")},
    {"step", N_("Step"), N_("The distance between patches."), RV_FIELD(COUNT, step), RV_RANGE(4, 2, 16),
     .unit = RV_UNIT_PIXELS},
    {"cell", N_("SIFT cell"), N_("A SIFT descriptor is four cells wide."), RV_FIELD(COUNT, cell),
     RV_RANGE(4, 1, 12), .unit = RV_UNIT_PIXELS},
    {"position-weight", N_("Position weight, SIFT"),
     N_("λ: the larger, the nearer its own place a patch is looked for."), RV_FIELD(NUMBER, position_weight),
     RV_RANGE(4, 0, 30), .unit = N_("per width"), .curved = TRUE},
    {"patch-position-weight", N_("Position weight, features"),
     N_("The same for the network's features, which need less."), RV_FIELD(NUMBER, patch_position_weight),
     RV_RANGE(0.3, 0, 30), .unit = N_("per width"), .curved = TRUE},
    {"sigma", N_("Tolerance"), N_("σ: a match counts less from about this distance between descriptors."),
     RV_FIELD(NUMBER, sigma), RV_RANGE(0.7, 0.05, 4), .curved = TRUE},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input != FEATURES || ((const Parameters *)planning->parameters)->descriptor == PATCHES;
}

static void archive_matches(RvArchive *archive, gpointer details)
{
    RvMatches *matches = details;
    rv_archive_result(archive, &matches->retrieval, &rv_candidates_type);
    rv_archive_plain(archive, &matches->step);
    RvImage **images[] = {&matches->nearness, &matches->dx, &matches->dy, &matches->cost, &matches->weight};
    for (gsize i = 0; i < G_N_ELEMENTS(images); i++)
        rv_archive_image(archive, images[i]);
}

static void clear_matches(gpointer details)
{
    RvMatches *matches = details;
    rv_result_unref(matches->retrieval);
    RvImage *images[] = {matches->nearness, matches->dx, matches->dy, matches->cost, matches->weight};
    for (gsize i = 0; i < G_N_ELEMENTS(images); i++)
        rv_image_unref(images[i]);
}

const RvDetailsType rv_matches_type = {
    .size = sizeof(RvMatches), .archive = archive_matches, .clear = clear_matches};

static RvMatches *new_matches(const RvRun *run)
{
    const Parameters *p = run->parameters;
    const RvImage *picture = run->images[LUMINANCE];
    const int count = rv_candidates_of(run->inputs[CANDIDATES])->count;
    const float cells = 1000 * p->kilopixels / (float)(p->step * p->step);
    const int rows =
        CLAMP(rv_round(sqrtf(cells * (float)picture->height / (float)picture->width)), 1, (int)cells);
    const int columns = MAX(1, rv_round(cells / (float)rows));
    RvMatches *matches = rv_result_add_details(run->result, &rv_matches_type);
    *matches = (RvMatches){.retrieval = rv_result_ref(run->inputs[CANDIDATES]),
                           .step = p->step,
                           .nearness = rv_image_new(columns * p->step, rows * p->step, count),
                           .dx = rv_image_new(columns, rows, count),
                           .dy = rv_image_new(columns, rows, count),
                           .cost = rv_image_new(columns, rows, count),
                           .weight = rv_image_new(columns, rows, count)};
    return matches;
}

/* @image is luminance for SIFT, at every pixel, and otherwise features, which are wanted once a patch. */
static RvField *describe(const Parameters *p, const RvMatches *matches, const RvImage *image)
{
    g_autoptr(RvImage) resized =
        rv_image_resize_like(image, p->descriptor == PATCHES ? matches->cost : matches->nearness);
    return p->descriptor == PATCHES ? rv_field_from_image(resized) : rv_dense_sift(resized, p->cell);
}

static RvField *describe_example(const Parameters *p, const RvMatches *matches, const RvExample *example,
                                 GError **error)
{
    if (p->descriptor == SIFT) {
        g_autoptr(RvImage) colour = rv_picture_to_image(example->picture, RV_WHOLE, matches->nearness->width,
                                                        matches->nearness->height, RV_FILTER_LINEAR);
        g_autoptr(RvImage) luminance = rv_luminance(colour);
        return describe(p, matches, luminance);
    }
    g_autoptr(RvLibrary) library =
        rv_library_open(rv_candidates_of(matches->retrieval)->library, FALSE, error);
    g_autoptr(RvImage) features = library ? rv_library_patches(library, example->id, error) : NULL;
    return features ? describe(p, matches, features) : NULL;
}

static void store_matches(const Parameters *p, RvMatches *matches, int candidate, const RvField *query,
                          const RvField *field)
{
    const int cell = matches->nearness->width / query->width;
    g_autoptr(RvImage) found = rv_match(
        query, field, p->step / cell, p->descriptor == SIFT ? p->position_weight : p->patch_position_weight);
    for (gsize i = 0; i < rv_image_area(found); i++) {
        rv_image_plane(matches->dx, candidate)[i] = (float)cell * rv_image_plane(found, RV_MATCH_X)[i];
        rv_image_plane(matches->dy, candidate)[i] = (float)cell * rv_image_plane(found, RV_MATCH_Y)[i];
        rv_image_plane(matches->cost, candidate)[i] = rv_image_plane(found, RV_MATCH_COST)[i];
    }
}

/* Examples come in any unit. */
static void store_nearness(RvMatches *matches, int candidate, const RvExample *example)
{
    g_autoptr(RvImage) map =
        rv_resize_known(example->nearness, matches->nearness->width, matches->nearness->height);
    double sum = 1e-20, count = 0;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        sum += isnan(map->data[i]) ? 0 : map->data[i];
        count += !isnan(map->data[i]);
    }
    for (gsize i = 0; i < rv_image_area(map); i++)
        rv_image_plane(matches->nearness, candidate)[i] = map->data[i] * (float)(count / sum);
}

/* Eq. 3, as shares. Costs count from the least, or every weight could underflow. */
static void weigh(const Parameters *p, RvMatches *matches, RvImage *travel)
{
    const gsize area = rv_image_area(matches->cost), end = area * matches->cost->channels;
    for (gsize patch = 0; patch < area; patch++) {
        float least = INFINITY, total = 0;
        for (gsize i = patch; i < end; i += area)
            least = rv_min(least, matches->cost->data[i]);
        for (gsize i = patch; i < end; i += area) {
            matches->weight->data[i] = rv_decay((matches->cost->data[i] - least) / rv_square(p->sigma));
            total += matches->weight->data[i];
        }
        for (gsize i = patch; i < end; i += area) {
            matches->weight->data[i] /= total;
            travel->data[i] =
                hypotf(matches->dx->data[i], matches->dy->data[i]) / rv_image_length(matches->nearness, 1);
        }
    }
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvCandidates *candidates = rv_candidates_of(run->inputs[CANDIDATES]);
    RvMatches *matches = new_matches(run);
    g_autoptr(RvField) query =
        describe(p, matches, run->images[p->descriptor == PATCHES ? FEATURES : LUMINANCE]);
    for (int i = 0; i < candidates->count; i++) {
        store_nearness(matches, i, candidates->examples[i]);
        if (p->descriptor == IN_PLACE)
            continue;
        g_autoptr(RvField) field = describe_example(p, matches, candidates->examples[i], error);
        if (!field)
            return FALSE;
        store_matches(p, matches, i, query, field);
    }
    RvImage **out = run->result->images;
    out[DESCRIPTORS] = rv_field_to_image(query, query->width / matches->cost->width);
    out[WEIGHT] = rv_image_ref(matches->weight);
    out[TRAVEL] = rv_image_new_like(matches->cost, candidates->count);
    weigh(p, matches, out[TRAVEL]);
    return TRUE;
}

const RvStageClass rv_matching_class = {
    .id = "matching",
    .title = N_("Matching"),
    .summary = N_("For each patch of the picture, finds the most similar patch nearby in each candidate."),
    .equation = "w = exp(−‖s − sₙ‖² / σ²)",
    .symbols = N_("w: the weight of a match. s, sₙ: the descriptors of the patch and of its match in "
                  "candidate n. σ: the tolerance."),
    .weakness =
        N_("Patches that look alike need not be equally far. SIFT sees only the directions of edges."),
    .reference = "Jeong et al., section 3.2, eq. 3",
    .inputs = (const RvInput[]){{"working.luminance"}, {"retrieval.pictures"}, {"features.patches"}, {0}},
    .outputs = (const RvOutput[]){{"descriptors", N_("Descriptors"), RV_KIND_FEATURES},
                                  {"weight", N_("Weight of candidate"), RV_KIND_WEIGHT, .stacked = TRUE},
                                  {"travel", N_("Offset in candidate"), RV_KIND_AMOUNT, .unit = RV_UNIT_SIZE,
                                   .stacked = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .run = run,
};
