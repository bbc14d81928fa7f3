#include "rv-filters.h"
#include "rv-grade.h"
#include "rv-morphology.h"
#include "rv-output-details.h"
#include "rv-stages.h"

enum { GRADED, DEPTH, PICTURE, FILL };
enum { MOST_PLACES = 20 };

/* In percent of the size: the deviation over which flaws add up, and the least distance between two places.
 */
static const float pooling = 1, spacing = 6;
/* Less than this is not worth a look. */
static const float least_risk = 0.03f;

static void archive_places(RvArchive *archive, gpointer places)
{
    rv_archive_array(archive, places, sizeof(RvRiskyPlace));
}

static void clear_places(gpointer places)
{
    g_clear_pointer((GArray **)places, g_array_unref);
}

static const RvDetailsType places_type = {
    .size = sizeof(GArray *), .archive = archive_places, .clear = clear_places};

const GArray *rv_risky_places_of(const RvResult *risk)
{
    GArray *const *places = rv_result_details(risk, &places_type);
    return places ? *places : NULL;
}

static float length_of(RvRgba colour)
{
    return sqrtf(rv_rgb_dot(colour, colour));
}

/* A slope of depth bends and stretches whatever edges lie on it. */
static RvImage *measure_stretches(const RvImage *nearness, const RvPicture *picture)
{
    g_autoptr(RvImage) gradient = rv_gradient(nearness, 0);
    RvImage *risk = rv_magnitude(gradient);
    const float size = rv_image_length(nearness, 1);
    for (int y = 0; y < risk->height; y++) {
        for (int x = 0; x < risk->width; x++) {
            const RvRgba change = rv_encoded_at(picture, MIN(x + 1, risk->width - 1), y) -
                                  rv_encoded_at(picture, MAX(x - 1, 0), y);
            rv_image_row(risk, 0, y)[x] *= size * length_of(change);
        }
    }
    return risk;
}

/* What opens there is as wide as the step. It errs as far as the background varies, and what the matte does
 * not account for moves with the wrong side. */
static float measure_tear(const RvPlateCell *cell)
{
    const float invented = sqrtf(cell->uncertainty);
    const float carried = cell->distance < -cell->edge.blur ? length_of(cell->colour - cell->behind) : 0;
    return 12 * (cell->near - cell->far) * (invented + carried);
}

static void add_tears(const RvPlate *plate, RvImage *risk)
{
    for (guint i = 0; i < plate->cells->len; i++) {
        const RvPlateCell *cell = &g_array_index(plate->cells, RvPlateCell, i);
        if (cell->kind == RV_CELL_BEYOND)
            continue;
        /* Eyes lie side by side, so a level outline hardly opens. */
        const float upright =
            (float)ABS(cell->to_outline[0]) / rv_max(hypotf(cell->to_outline[0], cell->to_outline[1]), 1);
        rv_image_row(risk, 0, cell->y)[cell->x] = rv_mix(0.3f, 1, upright) * measure_tear(cell);
    }
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    const RvRiskyPlace *a = first, *b = second;
    return (a->risk < b->risk) - (a->risk > b->risk);
}

/* The peaks, highest first. */
static GArray *find_places(const RvImage *risk, RvRegion region)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(RvRiskyPlace));
    const int radius = (int)rv_image_length(risk, spacing) + 1;
    g_autoptr(RvImage) highest = rv_dilate_square(risk, radius);
    for (int y = 0; y < risk->height; y++) {
        for (int x = 0; x < risk->width; x++) {
            const RvRiskyPlace place = {
                rv_mix(region.left, region.right, ((float)x + 0.5f) / (float)risk->width),
                rv_mix(region.top, region.bottom, ((float)y + 0.5f) / (float)risk->height),
                rv_image_row(risk, 0, y)[x]};
            if (place.risk < least_risk || place.risk < rv_image_row(highest, 0, y)[x])
                continue;
            g_array_append_val(places, place);
            /* A ridge of one height has one peak, and not one in each pixel. */
            for (int below = y; below < MIN(y + radius, risk->height); below++)
                for (int beside = MAX(x - radius, 0); beside < MIN(x + radius, risk->width); beside++)
                    rv_image_row(highest, 0, below)[beside] = INFINITY;
        }
    }
    g_array_sort(places, compare_places);
    return g_array_set_size(places, MIN(places->len, MOST_PLACES));
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvPlate *plate = rv_plate_of(run->inputs[FILL]);
    const RvRegion region = run->inputs[FILL]->region;
    run->result->region = region;
    const RvRect place = rv_region_pixels(region, run->width, run->height);
    g_autoptr(RvImage) nearness =
        rv_map_between_bars(run->images[run->images[GRADED] ? GRADED : DEPTH], &place);
    g_autoptr(RvPicture) picture = rv_picture_between_bars(run->pictures[PICTURE], &place);
    g_autoptr(RvImage) flaws = measure_stretches(plate->eased ? plate->eased : nearness, picture);
    add_tears(plate, flaws);
    RvImage *risk = run->result->images[0] = rv_gaussian(flaws, rv_image_length(flaws, pooling));
    *(GArray **)rv_result_add_details(run->result, &places_type) = find_places(risk, region);
    for (gsize i = 0; i < rv_image_area(risk); i++)
        risk->data[i] = 1 - expf(-2 * risk->data[i]);
    return TRUE;
}

const RvStageClass rv_risk_class = {
    .id = "risk",
    .title = N_("Risk"),
    .summary = N_("Where the made-up eyes are least to be trusted: a busy background is invented, something "
                  "moves with the wrong side, or a line is bent."),
    .weakness = N_("It cannot tell that a depth is wrong, only that a mistake there would show."),
    .inputs = (const RvInput[]){{"grade.nearness", .optional = TRUE},
                                {"depth.nearness", .is_fallback = TRUE},
                                {"source.picture"},
                                {"fill"},
                                {0}},
    .outputs = (const RvOutput[]){{"amount", N_("Risk of a flaw"), RV_KIND_AMOUNT}, {0}},
    .is_diagnostic = TRUE,
    .choose_size = rv_choose_plate_size,
    .run = run,
};
