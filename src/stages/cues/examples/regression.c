#include "rv-align.h"
#include "rv-spread.h"
#include "rv-stages.h"
#include "rv-votes.h"

enum { NEARNESS, DISAGREEMENT, COST, TRANSFERRED };
enum { GEOMETRIC, PER_PIXEL };

typedef struct {
    int rule, patch, iterations;
} Parameters;

static const RvChoice rules[] = {
    {"geometric", N_("Geometric median of patches")}, {"per-pixel", N_("Median of each pixel")}, {0}};

static const RvParameter parameters[] = {
    {"rule", N_("Rule"), N_("Jeong et al. take the median of whole patches, Konrad et al. of single pixels."),
     RV_FIELD(CHOICE, rule), .choices = rules},
    {"patch", N_("Patch size"), N_("The side of a depth patch, at the size of the matching."),
     RV_FIELD(COUNT, patch), RV_RANGE(17, 1, 49), .unit = RV_UNIT_PIXELS},
    {"iterations", N_("Iterations"), N_("Weiszfeld's steps. At 0 the result is the weighted mean."),
     RV_FIELD(COUNT, iterations), RV_RANGE(8, 0, 30)},
    {0},
};

/* An average of overlapping patches. */
typedef struct {
    RvImage *sum, *count;
} Average;

static Average new_average(const RvImage *size, int channels)
{
    return (Average){rv_image_new_like(size, channels), rv_image_new_like(size, channels)};
}

static inline void add(const Average *average, int channel, gsize pixel, float value, float weight)
{
    rv_image_plane(average->sum, channel)[pixel] += weight * value;
    rv_image_plane(average->count, channel)[pixel] += weight;
}

/* Frees @average. NaN where nothing was added. */
static RvImage *finish(const Average *average)
{
    for (gsize i = 0; i < rv_image_area(average->sum) * average->sum->channels; i++)
        average->sum->data[i] =
            average->count->data[i] > 0 ? average->sum->data[i] / average->count->data[i] : NAN;
    rv_image_unref(average->count);
    return average->sum;
}

RV_VECTORISED static void add_ballot(const Average *averages, const RvBallot *ballot,
                                     const RvMatches *matches, int column, int row)
{
    const int side = ballot->median->width, width = matches->nearness->width;
    const int left = column * matches->step + matches->step / 2 - side / 2;
    const int top = row * matches->step + matches->step / 2 - side / 2;
    for (int j = 0; j < ballot->samples->channels; j++) {
        const float cost = rv_image_row(matches->cost, j, row)[column];
        for (int y = MAX(0, -top); y < MIN(side, matches->nearness->height - top); y++) {
            const float *median = rv_image_row(ballot->median, 0, y);
            const float *samples = rv_image_row(ballot->samples, j, y);
            const float *known = rv_image_row(ballot->known, j, y);
            const int end = MIN(side, width - left);
#pragma omp simd
            for (int x = MAX(0, -left); x < end; x++) {
                const float counts = isnan(median[x]) ? 0 : known[x];
                const float miss = isnan(median[x]) ? 0 : samples[x] - median[x];
                const gsize pixel = (gsize)(top + y) * width + left + x;
                add(&averages[DISAGREEMENT], 0, pixel, rv_square(miss), counts * ballot->weights[j]);
                add(&averages[COST], 0, pixel, cost, counts * ballot->weights[j]);
                add(&averages[TRANSFERRED], j, pixel, samples[x], counts);
            }
        }
    }
    for (int y = MAX(0, -top); y < MIN(side, matches->nearness->height - top); y++)
        for (int x = MAX(0, -left); x < MIN(side, width - left); x++)
            if (!isnan(rv_image_row(ballot->median, 0, y)[x]))
                add(&averages[NEARNESS], 0, (gsize)(top + y) * width + left + x,
                    rv_image_row(ballot->median, 0, y)[x], 1);
}

static void archive_votes(RvArchive *archive, gpointer details)
{
    RvVotes *votes = details;
    rv_archive_result(archive, &votes->matching, &rv_matches_type);
    rv_archive_plain(archive, &votes->patch);
    rv_archive_plain(archive, &votes->iterations);
    rv_archive_plain(archive, &votes->per_pixel);
    rv_archive_plain(archive, &votes->gain);
    rv_archive_plain(archive, &votes->offset);
    rv_archive_plain(archive, &votes->shares);
}

static void clear_votes(gpointer votes)
{
    rv_result_unref(((RvVotes *)votes)->matching);
}

const RvDetailsType rv_votes_type = {.size = sizeof(RvVotes), .archive = archive_votes, .clear = clear_votes};

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvMatches *matches = rv_result_details(run->inputs[0], &rv_matches_type);
    const int count = matches->nearness->channels;
    RvVotes *votes = rv_result_add_details(run->result, &rv_votes_type);
    *votes = (RvVotes){.matching = rv_result_ref(run->inputs[0]),
                       .patch = MAX(p->patch, matches->step),
                       .iterations = p->iterations,
                       .per_pixel = p->rule == PER_PIXEL};

    const Average averages[] = {new_average(matches->nearness, 1), new_average(matches->nearness, 1),
                                new_average(matches->nearness, 1), new_average(matches->nearness, count)};
    g_autoptr(RvBallot) ballot = rv_ballot_new(votes);
    for (int row = 0; row < matches->cost->height && rv_check_not_cancelled(NULL); row++) {
        for (int column = 0; column < matches->cost->width; column++) {
            rv_ballot_count(ballot, votes, column, row);
            add_ballot(averages, ballot, matches, column, row);
            for (int j = 0; j < count; j++)
                votes->shares[j] += ballot->pulls[j] / (float)rv_image_area(matches->cost);
        }
    }
    RvImage **out = run->result->images;
    for (int output = 0; output <= TRANSFERRED; output++)
        out[output] = finish(&averages[output]);
    const RvAlignment unit = rv_align_to_unit(out[NEARNESS], NULL);
    votes->gain = unit.gain;
    votes->offset = unit.offset;
    /* Where no candidate knows the depth it is taken from around, and not to be trusted. */
    for (gsize i = 0; i < rv_image_area(out[NEARNESS]); i++)
        out[DISAGREEMENT]->data[i] =
            rv_min(out[DISAGREEMENT]->data[i] * rv_square(RV_LEVELS * unit.gain), RV_SILENT_VARIANCE);
    rv_fill_unknown(out[NEARNESS], 0);
    rv_fill_unknown(out[COST], 0);
    rv_alignment_apply(unit, out[NEARNESS]);
    rv_alignment_apply(unit, out[TRANSFERRED]);
    return rv_check_not_cancelled(error);
}

const RvStageClass rv_regression_class = {
    .id = "regression",
    .title = N_("Initial depth"),
    .summary = N_("Takes the weighted median of the matched depth patches by Weiszfeld's iteration, and "
                  "averages where patches overlap."),
    .equation = "d = argmin Σ wₙ ‖d − dₙ‖;  d ← Σ (wₙ dₙ / ‖d − dₙ‖) / Σ (wₙ / ‖d − dₙ‖)",
    .symbols = N_("d: a patch of depth. dₙ: the one that example n offers. wₙ: how alike it looks. argmin: "
                  "the patch that makes the sum least."),
    .weakness = N_("The median ignores a few wrong votes, but follows a wrong majority."),
    .reference = "Jeong et al., eq. 2, 4, 5",
    .inputs = (const RvInput[]){{"matching.weight"}, {0}},
    .outputs =
        (const RvOutput[]){{"nearness", N_("Initial depth"), RV_KIND_NEARNESS},
                           {"disagreement", N_("Disagreement"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                           {"cost", N_("Match cost"), RV_KIND_AMOUNT},
                           {"transferred", N_("Depth from candidate"), RV_KIND_NEARNESS, .stacked = TRUE},
                           {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
