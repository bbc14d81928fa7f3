#include "rv-layered-warp.h"

/* The near side goes on for this many pixels past the plate, so that no gap can open between the two layers.
 */
enum { OVERLAP = 3 };

/* In nearness: the ground hides only what is behind it by more than rounding and slope explain. */
static const float leeway = 0.012f;
/* In nearness: what differs by less is one surface. */
static const float same_surface = 0.04f;

/* In nearness: a greater step in the ground is where the plate ends. */
static const float greatest_stretch = 0.2f;
/* As a share of the width. */
static const float seam_width = 0.008f;

/* What a pixel holds of a near side. */
enum { HAS_CELL = 1, IS_PARTLY_NEAR = 2, IS_WHOLLY_NEAR = 4 };

struct RvLayeredRow {
    RvSourceRow source, ground;
    RvWarper *warper;
    int margin; /* By how much the ground is wider than the source, at each end. */
    RvRgba *ground_pixels, *view;
    float *ground_nearness, *view_nearness;

    /* The near sides, by column of the source. */
    guint8 *kinds; /* With OVERLAP zeroes before and after. */
    guint8 *is_laid;
    float *nearness, *clear, *targets;
    RvRgba *colours; /* Without what showed through. It is set only at and beside the laid pixels. */
    int *laid, n_laid;
};

RvLayeredRow *rv_layered_row_new(int width, int margin)
{
    const int wide = width + 2 * margin;
    RvLayeredRow *row = g_new(RvLayeredRow, 1);
    *row = (RvLayeredRow){.warper = rv_warper_new(wide),
                          .ground_pixels = g_new(RvRgba, wide + 2 * RV_ROW_MARGIN),
                          .view = g_new(RvRgba, wide),
                          .ground_nearness = g_new(float, wide),
                          .view_nearness = g_new(float, wide),
                          .kinds = g_new0(guint8, width + 2 * OVERLAP),
                          .is_laid = g_new(guint8, width),
                          .nearness = g_new(float, width),
                          .clear = g_new(float, width),
                          .targets = g_new(float, width),
                          .colours = g_new(RvRgba, width),
                          .laid = g_new(int, width)};
    return row;
}

void rv_layered_row_free(RvLayeredRow *row)
{
    rv_warper_free(row->warper);
    g_free(row->ground_pixels);
    g_free(row->view);
    g_free(row->ground_nearness);
    g_free(row->view_nearness);
    g_free(row->kinds);
    g_free(row->is_laid);
    g_free(row->nearness);
    g_free(row->clear);
    g_free(row->targets);
    g_free(row->colours);
    g_free(row->laid);
    g_free(row);
}

/* The matte was fitted to encoded colours, so the layers are mixed as those. */
static inline RvRgba encoded(const RvSourceRow *source, RvRgba pixel)
{
    return source->is_linear ? rv_rgba_from_light(pixel) : pixel;
}

static inline void part_nearness(RvLayeredRow *row, const RvPlateRow *plate)
{
    const int width = row->source.width;
    const float *own = row->source.nearness, *near = plate->near, *far = plate->far, *share = plate->clear;
    const guint8 *origin = plate->origin;
    float *ground = row->ground_nearness + row->margin, *nearness = row->nearness, *clear = row->clear;
    guint8 *kinds = row->kinds + OVERLAP;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const int has_cell = origin[x] != 0;
        const float behind = rv_min(own[x], far[x]), before = rv_max(own[x], near[x]), part = share[x];
        ground[x] = has_cell ? behind : own[x];
        nearness[x] = has_cell ? before : own[x];
        clear[x] = has_cell ? part : 0;
        kinds[x] =
            (guint8)(has_cell * (HAS_CELL + IS_PARTLY_NEAR * (part < 1) + IS_WHOLLY_NEAR * (part == 0)));
    }
}

/* Column @x, which lies @distance past a side. What was made up there starts as the picture's @mirrored
 * column, so that no seam shows. */
static inline RvRgba find_beyond(const RvSourceRow *source, const RvPlateRow *plate, int x, int mirrored,
                                 int distance)
{
    if (plate->origin[x] == RV_ORIGIN_OTHER_FRAME)
        return plate->behind[x];
    const RvRgba image = source->pixels[rv_clamp_index(mirrored, source->width)];
    const float share = rv_smoothstep(0, seam_width * (float)source->width, (float)distance);
    return plate->origin[x] ? image + share * (plate->behind[x] - image) : image;
}

static inline void make_ground(RvLayeredRow *row, const RvPlateRow *plate)
{
    const RvSourceRow *source = &row->source;
    const int width = source->width;
    RvRgba *pixels = row->ground_pixels + RV_ROW_MARGIN + row->margin;
    float *nearness = row->ground_nearness + row->margin;
    memcpy(pixels, source->pixels, width * sizeof *pixels);
    for (int i = 1; i <= row->margin; i++) {
        const int beyond = width - 1 + i;
        pixels[-i] = find_beyond(source, plate, -i, i - 1, i);
        pixels[beyond] = find_beyond(source, plate, beyond, width - i, i);
        nearness[-i] = source->nearness[0];
        nearness[beyond] = source->nearness[width - 1];
    }
    for (int i = 0; i < row->n_laid; i++)
        if (row->kinds[OVERLAP + row->laid[i]] & IS_PARTLY_NEAR)
            pixels[row->laid[i]] = plate->behind[row->laid[i]];
    row->ground = *source;
    row->ground.pixels = pixels - row->margin;
    row->ground.nearness = row->ground_nearness;
    row->ground.width = width + 2 * row->margin;
    rv_row_extend(pixels - row->margin, row->ground.width);
}

/* Those that have any of a near side, or border on one that has. */
static inline void list_laid_pixels(RvLayeredRow *row)
{
    const int width = row->source.width;
    const guint8 *kinds = row->kinds + OVERLAP;
    guint8 *is_laid = row->is_laid;
    G_STATIC_ASSERT(OVERLAP == 3);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const guint8 beside = kinds[x - 1] | kinds[x] | kinds[x + 1];
        const guint8 around = beside | kinds[x - 3] | kinds[x - 2] | kinds[x + 2] | kinds[x + 3];
        is_laid[x] = (kinds[x] ? beside & IS_PARTLY_NEAR : around & IS_WHOLLY_NEAR) != 0;
    }
    int count = 0;
    for (const guint8 *next = is_laid; (next = memchr(next, 1, is_laid + width - next));)
        for (int x = (int)(next - is_laid); x < width && is_laid[x]; x++, next++)
            if (kinds[x] || row->source.pixels[x][3] > 0)
                row->laid[count++] = x;
    row->n_laid = count;
}

static inline void find_colours(RvLayeredRow *row, const RvPlateRow *plate)
{
    const RvSourceRow *source = &row->source;
    for (int i = 0, x = 0; i < row->n_laid; i++) {
        for (x = MAX(x, row->laid[i] - 1); x <= MIN(row->laid[i] + 1, source->width - 1); x++) {
            const float clear = row->clear[x];
            row->colours[x] = encoded(source, source->pixels[x]);
            if (clear > 0)
                row->colours[x] -= clear * (clear < 1 ? encoded(source, plate->behind[x]) : row->colours[x]);
        }
    }
}

RV_VECTORISED void rv_layered_row_load(RvLayeredRow *row, const RvSourceRow *source, const RvPlateRow *plate)
{
    const gboolean reaches_beyond =
        plate->origin[-plate->margin] && plate->origin[source->width + plate->margin - 1];
    row->source = *source;
    row->margin = reaches_beyond ? plate->margin : 0;
    part_nearness(row, plate);
    list_laid_pixels(row);
    make_ground(row, plate);
    find_colours(row, plate);
}

/* A step within the near side is stretched over, or the plate would show through the crack. */
static inline gboolean is_one_thing(const RvLayeredRow *row, int x, int other)
{
    return (row->kinds[OVERLAP + x] || row->kinds[OVERLAP + other]) && row->clear[x] < 0.95f &&
           row->clear[other] < 0.95f;
}

/* Half the way to where its neighbour lands, or half a pixel at a tear. @neighbour becomes @x itself there.
 */
static inline float reach_towards(const RvLayeredRow *row, int x, int *neighbour)
{
    const float side = (float)(*neighbour - x);
    const float length = *neighbour >= 0 && *neighbour < row->source.width
                             ? side * (row->targets[*neighbour] - row->targets[x])
                             : 0;
    if (length > 0 && (length < 2.5f || is_one_thing(row, x, *neighbour)))
        return length / 2;
    /* Where three surfaces meet, the middle one passes from the near layer to the ground. */
    const gboolean goes_on = length != 0 && row->clear[x] < 0.5f &&
                             row->ground_nearness[row->margin + *neighbour] > row->nearness[x] - same_surface;
    *neighbour = x;
    return goes_on ? OVERLAP : 0.5f;
}

static inline void lay_pixel(const RvLayeredRow *row, const RvSampler *sampler, int x, RvRgba *out)
{
    const RvSourceRow *source = &row->source;
    const float *ground = row->view_nearness + row->margin, centre = row->targets[x];
    int before = x - 1, after = x + 1;
    const float back = reach_towards(row, x, &before), on = reach_towards(row, x, &after);
    for (int to = MAX((int)ceilf(centre - back), 0); (float)to < centre + on && to < source->width; to++) {
        if (row->nearness[x] < ground[to] - leeway)
            continue;
        const gboolean is_before = (float)to < centre;
        const int other = is_before ? before : after;
        const float share = other == x ? 0 : fabsf((float)to - centre) / (2 * (is_before ? back : on));
        const float clear = rv_mix(row->clear[x], row->clear[other], share);
        if (clear == 0) {
            const float place = (float)x + share * (float)(other - x);
            out[to] = rv_sample_at(sampler, source->pixels, rv_sample_step(place), source->is_linear);
        } else if (clear < 1) {
            const RvRgba own = row->colours[x] + share * (row->colours[other] - row->colours[x]);
            const RvRgba mixed = own + clear * encoded(source, out[to]);
            out[to] = source->is_linear ? rv_rgba_to_light(mixed) : mixed;
        }
    }
}

/* Of all that lands on one pixel, the nearer has come from further against the shift. So in this order it is
 * laid last. */
RV_VECTORISED static void lay_near_sides(const RvLayeredRow *row, const RvWarp *warp, RvRgba *out)
{
    const RvSampler *sampler = rv_sampler();
    const float gain = warp->gain, convergence = warp->convergence, *nearness = row->nearness;
    const int width = row->source.width;
    float *targets = row->targets;
#pragma omp simd
    for (int x = 0; x < width; x++)
        targets[x] = (float)x + gain * (nearness[x] - convergence);
    for (int i = 0; i < row->n_laid; i++)
        lay_pixel(row, sampler, row->laid[gain > 0 ? row->n_laid - 1 - i : i], out);
}

void rv_layered_row_warp(RvLayeredRow *row, const RvWarp *warp, RvRgba *out)
{
    /* The steps that are worth tearing have their own layer. */
    RvWarp gentle = *warp;
    gentle.greatest_stretch = greatest_stretch;
    rv_warp_row(row->warper, &gentle, &row->ground,
                &(RvViewRow){.pixels = row->view, .nearness = row->view_nearness});
    memcpy(out, row->view + row->margin, row->source.width * sizeof *out);
    if (row->n_laid > 0)
        lay_near_sides(row, warp, out);
}
