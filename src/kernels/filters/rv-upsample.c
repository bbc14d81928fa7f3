#include "rv-upsample.h"

#include "rv-filters.h"
#include "rv-parallel.h"

enum { TAPS = 4, MARGIN = 2, NEARNESS = 3, BANDS_AT_ONCE = 8, GREY = 128 };

/* Steps in nearness, across the taps, at which the picture starts to guide and guides wholly. */
static const float gentle_step = 0.02f, steep_step = 0.05f;

/* A column of taps, and two of them. */
typedef float Column __attribute__((vector_size(16), aligned(4)));
typedef float Columns __attribute__((vector_size(32), aligned(4)));

typedef struct {
    int first, end;
} Span;

typedef struct {
    const RvImage *map; /* Padded by MARGIN. */
    const RvPicture *picture;
    RvRect place;
    const Span *spans_across, *spans_down; /* By column and row of the map: the picture's that it covers. */
    float falloff;
    /* By pixel: the column or row of the map at or before it, and how far past that it lies. */
    const int *columns, *rows;
    const int *column_starts, *row_starts; /* The other way: the first pixel at or after each. */
    const float *across, *down;
    const float *spatial; /* TAPS weights for each pixel of a row. */
    RvImage *out;
} Upsampling;

/* What the rows between two of the map's share. */
typedef struct {
    float *guidance; /* By column: how far the taps around it make a step. */
    float
        *taps[4]; /* Colour in levels, and nearness, column by column, so that a pixel's taps lie together. */
    float *lows, *highs; /* Of each column of taps. */
    guint8 *flags;       /* Where there is any guidance. */
    int *guided, count;
} Band;

static inline void measure_steps(const RvImage *map, int top, const Band *band)
{
    const float *rows = rv_image_row(map, 0, top);
    const int width = map->width;
    float *lows = band->lows, *highs = band->highs, *guidance = band->guidance;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const float a = rows[x], b = rows[width + x], c = rows[2 * width + x], d = rows[3 * width + x];
        lows[x] = rv_min(rv_min(a, b), rv_min(c, d));
        highs[x] = rv_max(rv_max(a, b), rv_max(c, d));
    }
#pragma omp simd
    for (int x = 1; x < width - 2; x++) {
        const float low = rv_min(rv_min(lows[x - 1], lows[x]), rv_min(lows[x + 1], lows[x + 2]));
        const float high = rv_max(rv_max(highs[x - 1], highs[x]), rv_max(highs[x + 1], highs[x + 2]));
        guidance[x] = rv_smoothstep(gentle_step, steep_step, high - low);
    }
}

/* In levels. Whatever colour a file keeps under its transparent areas has no weight. */
static inline Column mean_colour(const RvPicture *picture, Span across, Span down)
{
    typedef int Whole __attribute__((vector_size(16)));
    Column sum = {0};
    for (int y = down.first; y < down.end; y++) {
        for (int x = across.first; x < across.end; x++) {
            gint32 word;
            memcpy(&word, rv_picture_rgba8(picture, y) + 4 * (gsize)x, sizeof word);
            const Whole bytes = ((Whole){0} + GINT32_FROM_LE(word)) >> (Whole){0, 8, 16, 24} & 0xff;
            const Column pixel = __builtin_convertvector(bytes, Column);
            sum += pixel[3] * (pixel - GREY);
        }
    }
    return GREY + sum / (float)(255 * (across.end - across.first) * (down.end - down.first));
}

static inline void gather_taps(const Upsampling *up, int row, int x, const Band *band)
{
    for (int j = 0; j < TAPS; j++) {
        const Column colour = mean_colour(up->picture, up->spans_across[x], up->spans_down[row - 1 + j]);
        band->taps[NEARNESS][x * TAPS + j] = rv_image_row(up->map, 0, row - 1 + j)[x];
        for (int c = 0; c < 3; c++)
            band->taps[c][x * TAPS + j] = colour[c];
    }
}

static inline void prepare_band(const Upsampling *up, int row, Band *band)
{
    const int width = up->map->width;
    const float *guidance = band->guidance;
    guint8 *flags = band->flags;
    measure_steps(up->map, row - 1, band);
#pragma omp simd
    for (int x = 1; x < width - 2; x++)
        flags[x] = guidance[x] > 0;
    int gathered = 0;
    band->count = 0;
    for (const guint8 *flag = flags; (flag = memchr(flag, 1, flags + width - flag));) {
        const int first = (int)(flag - flags);
        while (*flag)
            flag++;
        const int end = (int)(flag - flags);
        for (gathered = MAX(gathered, first - 1); gathered < end + 2; gathered++)
            gather_taps(up, row, gathered, band);
        for (int x = up->column_starts[first]; x < up->column_starts[end]; x++)
            band->guided[band->count++] = x;
    }
}

static inline float spatial_weight(float share, int tap)
{
    return rv_decay(0.9f * rv_square((float)(tap - 1) - share));
}

static inline void follow_colour(const Upsampling *up, const Band *band, int y, float *out)
{
    const guint8 *pixels = rv_picture_rgba8(up->picture, up->place.y + y) + 4 * up->place.x;
    Columns vertical;
    for (int j = 0; j < 2 * TAPS; j++)
        vertical[j] = spatial_weight(up->down[y], j % TAPS);
    for (int i = 0; i < band->count; i++) {
        const int x = band->guided[i], first = (up->columns[x] - 1) * TAPS;
        const Column horizontal = *(const Column *)(up->spatial + TAPS * x);
        const Columns halves[] = {__builtin_shufflevector(horizontal, horizontal, 0, 0, 0, 0, 1, 1, 1, 1),
                                  __builtin_shufflevector(horizontal, horizontal, 2, 2, 2, 2, 3, 3, 3, 3)};
        Columns sum = {0}, total = {0};
        for (int half = 0; half < 2; half++) {
            Columns unlike = {0};
            for (int c = 0; c < 3; c++) {
                const Columns difference =
                    *(const Columns *)(band->taps[c] + first + 2 * TAPS * half) - (float)pixels[4 * x + c];
                unlike += difference * difference;
            }
            /* A heavy tail: a colour unlike all its neighbours still gets a smooth answer. */
            unlike = 1 + unlike * up->falloff;
            unlike *= unlike;
            const Columns weight = halves[half] * vertical / (unlike * unlike);
            sum += weight * *(const Columns *)(band->taps[NEARNESS] + first + 2 * TAPS * half);
            total += weight;
        }
        const Columns paired = __builtin_shufflevector(sum, total, 0, 8, 1, 9, 4, 12, 5, 13) +
                               __builtin_shufflevector(sum, total, 2, 10, 3, 11, 6, 14, 7, 15);
        const Column both = __builtin_shufflevector(paired, paired, 0, 1, 2, 3) +
                            __builtin_shufflevector(paired, paired, 4, 5, 6, 7);
        out[x] = rv_mix(out[x], (both[0] + both[2]) / (both[1] + both[3]), band->guidance[up->columns[x]]);
    }
}

static inline void widen_row(const Upsampling *up, int row, float *wide)
{
    const float *map = rv_image_row(up->map, 0, row), *across = up->across;
    const int *columns = up->columns;
#pragma omp simd
    for (int x = 0; x < up->place.width; x++)
        wide[x] = rv_mix(map[columns[x]], map[columns[x] + 1], across[x]);
}

RV_VECTORISED static void upsample_bands(const void *job, int index)
{
    const Upsampling *up = job;
    const int first = index * BANDS_AT_ONCE + MARGIN - 1, width = up->map->width, wide = up->place.width;
    g_autofree float *floats = g_new(float, (gsize)(3 + 4 * TAPS) * width + 2 * wide);
    g_autofree int *guided = g_new(int, wide);
    g_autofree guint8 *flags = g_new0(guint8, width);
    Band band = {.guidance = floats,
                 .lows = floats + width,
                 .highs = floats + 2 * width,
                 .flags = flags,
                 .guided = guided};
    for (int c = 0; c < 4; c++)
        band.taps[c] = floats + (3 + c * TAPS) * width;
    float *widened = floats + (3 + 4 * TAPS) * width;
    widen_row(up, first, widened + first % 2 * wide);
    for (int row = first; row < MIN(first + BANDS_AT_ONCE, up->map->height - MARGIN); row++) {
        float *upper = widened + row % 2 * wide, *lower = widened + (row + 1) % 2 * wide;
        widen_row(up, row + 1, lower);
        if (up->falloff > 0)
            prepare_band(up, row, &band);
        for (int y = up->row_starts[row]; y < up->row_starts[row + 1]; y++) {
            float *out = rv_image_row(up->out, 0, up->place.y + y) + up->place.x;
            const float down = up->down[y];
#pragma omp simd
            for (int x = 0; x < wide; x++)
                out[x] = rv_mix(upper[x], lower[x], down);
            follow_colour(up, &band, y, out);
        }
    }
}

static int *find_starts(const int *cells, int length, int count)
{
    int *starts = g_new(int, count);
    for (int cell = 0, i = 0; cell < count; cell++) {
        while (i < length && cells[i] < cell)
            i++;
        starts[cell] = i;
    }
    return starts;
}

static void plan_axis(int from, int to, int *cells, float *shares)
{
    for (int i = 0; i < to; i++) {
        const double place = (i + 0.5) * from / to - 0.5 + MARGIN;
        cells[i] = (int)place;
        shares[i] = (float)(place - cells[i]);
    }
}

/* For @cells and their margins, which together cover @length pixels from @start on. */
static Span *find_spans(int cells, int start, int length)
{
    Span *spans = g_new(Span, cells + 2 * MARGIN);
    for (int i = 0; i < cells + 2 * MARGIN; i++) {
        const gint64 cell = rv_clamp_index(i - MARGIN, cells);
        int first = (int)((2 * cell * length + cells) / (2 * (gint64)cells));
        int end = (int)((2 * (cell + 1) * length + cells) / (2 * (gint64)cells));
        /* A cell that holds no pixel's centre takes the pixel under its own. */
        if (first == end) {
            first = (int)((2 * cell + 1) * length / (2 * (gint64)cells));
            end = first + 1;
        }
        spans[i] = (Span){start + first, start + end};
    }
    return spans;
}

void rv_upsample(const RvImage *map, const RvPicture *picture, RvRect place, float sigma_colour, RvImage *out)
{
    if (place.width <= map->width && place.height <= map->height) {
        g_autoptr(RvImage) small = rv_image_resize(map, place.width, place.height, RV_FILTER_LINEAR);
        for (int y = 0; y < place.height; y++)
            memcpy(rv_image_row(out, 0, place.y + y) + place.x, rv_image_row(small, 0, y),
                   place.width * sizeof(float));
        return;
    }
    g_autoptr(RvImage) padded_map = rv_pad(map, MARGIN, 0);
    g_autofree int *cells = g_new0(int, (gsize)place.width + place.height);
    g_autofree float *shares = g_new0(float, (gsize)place.width + place.height);
    g_autofree float *spatial = g_new(float, (gsize)TAPS *place.width);
    plan_axis(map->width, place.width, cells, shares);
    plan_axis(map->height, place.height, cells + place.width, shares + place.width);
    for (int i = 0; i < TAPS * place.width; i++)
        spatial[i] = spatial_weight(shares[i / TAPS], i % TAPS);
    g_autofree int *column_starts = find_starts(cells, place.width, padded_map->width);
    g_autofree int *row_starts = find_starts(cells + place.width, place.height, padded_map->height);
    g_autofree Span *spans_across = find_spans(map->width, place.x, place.width);
    g_autofree Span *spans_down = find_spans(map->height, place.y, place.height);
    const Upsampling up = {.map = padded_map,
                           .spans_across = spans_across,
                           .spans_down = spans_down,
                           .picture = picture,
                           .place = place,
                           .falloff =
                               sigma_colour > 0 ? 0.125f / rv_square(255 * rv_max(sigma_colour, 1e-3f)) : 0,
                           .columns = cells,
                           .rows = cells + place.width,
                           .column_starts = column_starts,
                           .row_starts = row_starts,
                           .across = shares,
                           .down = shares + place.width,
                           .spatial = spatial,
                           .out = out};
    rv_parallel_rows(map->height / BANDS_AT_ONCE + 1, upsample_bands, &up);
}
