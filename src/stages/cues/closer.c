#include "rv-effort.h"
#include "rv-filters.h"
#include "rv-network-pass.h"
#include "rv-resample.h"
#include "rv-spread.h"

enum { INTEREST_CELLS = 1200 };

/* Of a crop's side: how far its edges fade, and the size of the shapes that it cannot judge. */
static const float margin = 0.12f, shape_size = 0.12f;

typedef struct {
    float patches, side, weight;
    int count;
} Parameters;

static const RvParameter parameters[] = {
    RV_PASS_PATCHES(1),
    {"side", N_("Side"), N_("The side of each crop."), RV_FIELD(NUMBER, side), RV_RANGE(45, 20, 100),
     .unit = RV_UNIT_SIZE},
    {"count", N_("Crops"), N_("How many crops are taken."), RV_FIELD(COUNT, count), RV_RANGE(6, 1, 8)},
    {"weight", N_("Weight"), N_("Relative to the first pass, inside the crops."), RV_FIELD(NUMBER, weight),
     RV_RANGE(1, 0.2, 5)},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    return rv_check_best_effort(planning->inputs[RV_EXTRA_COLOUR], error);
}

/* High at steps in depth, where the subject's outline and most of the uncertainty are. */
static RvImage *find_interest(const RvRun *run)
{
    g_autoptr(RvImage) gradient = rv_gradient(run->images[RV_EXTRA_FIRST], 0);
    g_autoptr(RvImage) interest = rv_magnitude(gradient);
    for (gsize i = 0; i < rv_image_area(interest); i++)
        interest->data[i] *= sqrtf(run->images[RV_EXTRA_FIRST_VARIANCE]->data[i]);
    return rv_image_shrink(interest, INTEREST_CELLS);
}

/* 1 in the middle of a stretch from @start to @end, within 0 to 1. It fades to each end that is not the
 * picture's. */
static float fade(float place, float start, float end)
{
    const float width = margin * (end - start);
    return (start > 0 ? rv_smoothstep(start, start + width, place) : 1) *
           (end < 1 ? 1 - rv_smoothstep(end - width, end, place) : 1);
}

static float cover_at(RvRegion crop, const RvImage *size, int x, int y)
{
    return fade(((float)x + 0.5f) / (float)size->width, crop.left, crop.right) *
           fade(((float)y + 0.5f) / (float)size->height, crop.top, crop.bottom);
}

static float interest_in(const RvImage *interest, RvRect cells)
{
    const RvRegion crop = rv_rect_region(cells, interest->width, interest->height);
    float sum = 0;
    for (int y = cells.y; y < cells.y + cells.height; y++)
        for (int x = cells.x; x < cells.x + cells.width; x++)
            sum += rv_image_row(interest, 0, y)[x] * cover_at(crop, interest, x, y);
    return sum;
}

/* The square with the most interest, which then has less. */
static RvRegion choose_crop(RvImage *interest, float side)
{
    const int length = MAX(rv_round(rv_image_length(interest, side)), 1);
    RvRect cells = {.width = MIN(length, interest->width), .height = MIN(length, interest->height)};
    RvRect best = cells;
    float most = 0;
    for (cells.y = 0; cells.y + cells.height <= interest->height; cells.y++) {
        for (cells.x = 0; cells.x + cells.width <= interest->width; cells.x++) {
            const float sum = interest_in(interest, cells);
            best = sum > most ? cells : best;
            most = rv_max(most, sum);
        }
    }
    const RvRegion crop = rv_rect_region(best, interest->width, interest->height);
    for (int y = 0; y < interest->height; y++)
        for (int x = 0; x < interest->width; x++)
            rv_image_row(interest, 0, y)[x] *= 1 - 0.9f * cover_at(crop, interest, x, y);
    return crop;
}

/* Adds what the crop shows beyond the first pass to @detail, and its weight to @cover. */
static gboolean run_closer(const RvRun *run, RvRegion crop, RvImage *detail, RvImage *cover, GError **error)
{
    const RvRect place = rv_region_pixels(crop, detail->width, detail->height);
    const float share = ((const Parameters *)run->parameters)->patches;
    g_autoptr(RvImage) view = rv_pass_view(run, place, share, error);
    g_autoptr(RvImage) nearness = view ? rv_pass_by_leader(run, view, share, error) : NULL;
    if (!nearness)
        return FALSE;
    g_autoptr(RvImage) first = rv_image_cut(run->images[RV_EXTRA_FIRST], place);
    g_autoptr(RvImage) seen = rv_image_resize_like(nearness, first);
    const RvAlignment fit = rv_align(seen, first, NULL);
    for (gsize i = 0; i < rv_image_area(first); i++)
        seen->data[i] = seen->data[i] * fit.gain + fit.offset - first->data[i];
    g_autoptr(RvImage) shapes = rv_spread(seen, first, rv_image_length(seen, 100 * shape_size), 1);
    const float belief = rv_smoothstep(0.3f, 0.8f, fit.correlation);
    for (int y = 0; y < place.height; y++) {
        for (int x = 0; x < place.width; x++) {
            const float weight = belief * cover_at(crop, detail, place.x + x, place.y + y);
            rv_image_row(detail, 0, place.y + y)[place.x + x] +=
                weight * (rv_image_row(seen, 0, y)[x] - rv_image_row(shapes, 0, y)[x]);
            rv_image_row(cover, 0, place.y + y)[place.x + x] += weight;
        }
    }
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *first = run->images[RV_EXTRA_FIRST];
    RvImage **out = run->result->images;
    RvImage *nearness = rv_image_new_like(first, 1);
    out[RV_EXTRA_NEARNESS] = nearness;
    RvImage *cover = rv_image_new_like(first, 1);
    out[RV_EXTRA_SEEN] = cover;
    g_autoptr(RvImage) interest = find_interest(run);
    for (int i = 0; i < p->count; i++)
        if (!run_closer(run, choose_crop(interest, p->side), nearness, cover, error))
            return FALSE;
    RvImage *variance = rv_image_copy(run->images[RV_EXTRA_FIRST_VARIANCE]);
    out[RV_EXTRA_VARIANCE] = variance;
    for (gsize i = 0; i < rv_image_area(first); i++) {
        nearness->data[i] = rv_clamp(first->data[i] + nearness->data[i] / (cover->data[i] + 1e-3f), 0, 1);
        cover->data[i] = rv_min(cover->data[i], 1);
        variance->data[i] =
            rv_min(variance->data[i] / (p->weight * cover->data[i] + 1e-6f), RV_SILENT_VARIANCE);
    }
    return TRUE;
}

const RvStageClass rv_closer_class = {
    .id = "closer",
    .title = N_("Detail pass"),
    .summary =
        N_("The network sees enlarged crops where the outlines and the uncertainty are, and adds their "
           "detail to the first pass's shapes."),
    .weakness = N_("A crop may lack the surroundings that say what it shows."),
    .inputs = (const RvInput[]){RV_EXTRA_INPUT_TABLE, {0}},
    .outputs = (const RvOutput[]){RV_EXTRA_OUTPUT_TABLE, {"crops", N_("Crops taken"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .family = "network",
    .plan = plan,
    .run = run,
};
