#include "rv-plate-row.h"

/* A scaled row reads this many columns beyond the plate's margins. */
enum { PADDING = 2 };

static int count_columns(const RvPlate *plate)
{
    return plate->width + 2 * (plate->margin + PADDING);
}

RvPlateRow rv_plate_row_new(const RvPlate *plate, int width)
{
    const int margin = (int)((gint64)plate->margin * width / plate->width);
    const gsize count = (gsize)width + 2 * margin;
    return (RvPlateRow){.margin = margin,
                        .behind = g_new0(RvRgba, count) + margin,
                        .near = g_new0(float, count) + margin,
                        .far = g_new0(float, count) + margin,
                        .clear = g_new0(float, count) + margin,
                        .origin = g_new0(guint8, count) + margin,
                        .cells = g_new(const RvPlateCell *, (gsize)2 * count_columns(plate))};
}

void rv_plate_row_clear(RvPlateRow *row)
{
    if (!row->origin)
        return;
    g_free(row->behind - row->margin);
    g_free(row->near - row->margin);
    g_free(row->far - row->margin);
    g_free(row->clear - row->margin);
    g_free(row->origin - row->margin);
    g_free(row->cells);
}

static const RvPlateCell *first_of_row(const RvPlate *plate, int y)
{
    return (const RvPlateCell *)(gconstpointer)plate->cells->data + g_array_index(plate->row_starts, int, y);
}

static inline void store(const RvPlateRow *row, int x, const RvPlateCell *cell, gboolean is_linear,
                         RvRgba behind, float clear)
{
    if (is_linear)
        for (int c = 0; c < 3; c++)
            behind[c] = rv_rough_light(behind[c]);
    row->behind[x] = behind;
    row->near[x] = cell->near;
    row->far[x] = cell->far;
    row->clear[x] = clear;
    row->origin[x] = cell->origin;
}

/* What the mean of the pixels @reach around lacks of this one. */
static inline RvRgba detail_at(const RvPicture *picture, int x, int y, int reach)
{
    const int left = rv_clamp_index(x - reach, picture->width);
    const int right = rv_clamp_index(x + reach, picture->width);
    const int top = rv_clamp_index(y - reach, picture->height);
    const int bottom = rv_clamp_index(y + reach, picture->height);
    const RvRgba around = rv_encoded_at(picture, left, top) + rv_encoded_at(picture, right, top) +
                          rv_encoded_at(picture, left, bottom) + rv_encoded_at(picture, right, bottom);
    return 0.8f *
           (rv_encoded_at(picture, rv_clamp_index(x, picture->width), rv_clamp_index(y, picture->height)) -
            around / 4);
}

typedef struct {
    const RvPlate *plate;
    const RvPicture *picture;
    RvRect place;
    int y;
    float scale;                 /* Pixels of the picture for each of the plate's. */
    const RvPlateCell **rows[2]; /* By column: the cells of the plate's rows above and below, or NULL. */
    float down;                  /* The share of the lower. */
} Scaling;

static inline RvRgba find_grain(const Scaling *s, const RvPlateCell *cell, int x)
{
    const RvPicture *clean = s->plate->clean;
    const int reach = (int)(s->scale / 2 + 0.6f);
    if (cell->origin == RV_ORIGIN_CLEAN_PLATE) {
        const float to_clean = (float)clean->width / (float)s->picture->width;
        return detail_at(clean, (int)((float)(s->place.x + x) * to_clean), (int)((float)s->y * to_clean),
                         (int)(to_clean * s->scale / 2 + 0.6f));
    }
    if (!cell->to_texture[0] && !cell->to_texture[1])
        return (RvRgba){0};
    return rv_tame_grain(cell, detail_at(s->picture,
                                         s->place.x + x + rv_round(s->scale * (float)cell->to_texture[0]),
                                         s->y + rv_round(s->scale * (float)cell->to_texture[1]), reach));
}

/* The four cells around a pixel, interpolated. */
typedef struct {
    RvRgba behind, colour, slope;
    float clear, near, far, spill;
    float edge; /* The mean square by which their backgrounds differ from the nearest's. */
} Sample;

static inline Sample interpolate(const Scaling *s, const RvPlateCell *nearest, int x)
{
    const float u = ((float)x + 0.5f) / s->scale - 0.5f, across = u - floorf(u);
    Sample sum = {0};
    for (int i = 0; i < 4; i++) {
        const RvPlateCell *cell = s->rows[i / 2][(int)floorf(u) + i % 2];
        const float weight = (i % 2 ? across : 1 - across) * (i / 2 ? s->down : 1 - s->down);
        cell = cell && (cell->kind == RV_CELL_BEYOND) == (nearest->kind == RV_CELL_BEYOND) ? cell : nearest;
        sum.behind += weight * cell->behind;
        sum.colour += weight * cell->colour;
        sum.slope += weight * cell->slope;
        sum.clear += weight * cell->clear;
        sum.spill += weight * cell->spill;
        sum.edge += rv_rgb_dot(cell->behind - nearest->behind, cell->behind - nearest->behind) / 4;
        const gboolean is_alike = fabsf(cell->near - nearest->near) + fabsf(cell->far - nearest->far) <
                                  0.5f * (nearest->near - nearest->far);
        sum.near += weight * (is_alike ? cell : nearest)->near;
        sum.far += weight * (is_alike ? cell : nearest)->far;
    }
    return sum;
}

/* Shares out what the pixel's @own colour has that the plate lacks: first to the matte, and then to the far
 * side, as far as that could have it. */
static inline void add_detail(const Scaling *s, const RvPlateCell *nearest, RvRgba own, Sample *sample)
{
    const RvRgba detail = own - sample->colour;
    const float change = rv_clamp(rv_rgb_dot(sample->slope, detail), sample->clear - 1, sample->clear);
    const RvRgba apart = (sample->colour - sample->behind) / rv_max(1 - sample->clear, 0.2f);
    sample->clear -= change;
    if (sample->clear > 0.98f && sample->spill < 0.01f) {
        sample->behind = own;
        sample->clear = 1;
        return;
    }
    const RvRgba grain = detail - change * apart;
    const float strongest = (6 / RV_LEVELS + 2 * sqrtf(nearest->uncertainty + sample->edge)) *
                            (1 - rv_smoothstep(0.3f, 0.7f, sample->spill));
    const float suspicion = rv_smoothstep(0, 0.3f, sample->spill);
    sample->behind += rv_square(sample->clear) * (grain + suspicion * (rv_tame(grain, strongest) - grain));
    sample->clear = rv_limit_clearness(s->plate, nearest, own, sample->behind, rv_min(sample->clear, 0.999f));
}

static inline void read_scaled_pixel(const Scaling *s, const RvPlateCell *nearest, int x,
                                     const RvPlateRow *row)
{
    Sample sample = interpolate(s, nearest, x);
    sample.behind += rv_square(1 - sample.clear) * find_grain(s, nearest, x);
    if (sample.clear > 0 && x >= 0 && x < s->place.width)
        add_detail(s, nearest, rv_encoded_at(s->picture, s->place.x + x, s->y), &sample);
    sample.behind[3] = 1;
    store(row, x, nearest, s->picture->format->transfer == RV_TRANSFER_LINEAR, sample.behind, sample.clear);
    row->near[x] = sample.near;
    row->far[x] = sample.far;
}

RV_VECTORISED static void read_scaled(const RvPlate *plate, const RvPicture *picture, RvRect place, int y,
                                      const RvPlateRow *row)
{
    const float v =
        rv_clamp(((float)(y - place.y) + 0.5f) * (float)plate->height / (float)place.height - 0.5f, 0,
                 (float)(plate->height - 1));
    Scaling s = {.plate = plate,
                 .picture = picture,
                 .place = place,
                 .y = y,
                 .scale = (float)place.width / (float)plate->width,
                 .down = v - floorf(v)};
    memset(row->cells, 0, sizeof(gpointer) * 2 * count_columns(plate));
    for (int i = 0; i < 2; i++) {
        const int own_row = MIN((int)v + i, plate->height - 1);
        s.rows[i] = row->cells + i * count_columns(plate) + plate->margin + PADDING;
        for (const RvPlateCell *cell = first_of_row(plate, own_row); cell < first_of_row(plate, own_row + 1);
             cell++)
            s.rows[i][cell->x] = cell;
    }
    const int nearest_row = MIN(rv_round(v), plate->height - 1);
    for (const RvPlateCell *cell = first_of_row(plate, nearest_row);
         cell < first_of_row(plate, nearest_row + 1); cell++) {
        const int first = (int)ceilf((float)cell->x * s.scale - 0.5f);
        const int end = (int)ceilf((float)(cell->x + 1) * s.scale - 0.5f);
        for (int x = MAX(first, -row->margin); x < MIN(end, place.width + row->margin); x++)
            read_scaled_pixel(&s, cell, x, row);
    }
}

void rv_plate_read_row(const RvPlate *plate, const RvPicture *picture, RvRect place, int y,
                       const RvPlateRow *row)
{
    memset(row->origin - row->margin, RV_ORIGIN_UNKNOWN, place.width + 2 * row->margin);
    if (place.width != plate->width || place.height != plate->height) {
        read_scaled(plate, picture, place, y, row);
        return;
    }
    for (const RvPlateCell *cell = first_of_row(plate, y - place.y);
         cell < first_of_row(plate, y - place.y + 1); cell++)
        store(row, cell->x, cell, picture->format->transfer == RV_TRANSFER_LINEAR, cell->behind, cell->clear);
}

RV_VECTORISED void rv_plate_read_eased(const RvPlate *plate, RvRect place, int y, float *nearness)
{
    const RvImage *eased = plate->eased;
    const float v =
        rv_clamp(((float)(y - place.y) + 0.5f) * (float)eased->height / (float)place.height - 0.5f, 0,
                 (float)(eased->height - 1));
    const float *upper = rv_image_row(eased, 0, (int)v);
    const float *lower = rv_image_row(eased, 0, MIN((int)v + 1, eased->height - 1));
    const float down = v - floorf(v), scale = (float)eased->width / (float)place.width;
    const int last = eased->width - 1;
#pragma omp simd
    for (int x = 0; x < place.width; x++) {
        const float u = rv_max(((float)x + 0.5f) * scale - 0.5f, 0);
        const int left = MIN((int)u, last), right = MIN(left + 1, last);
        nearness[x] = rv_mix(rv_mix(upper[left], lower[left], down), rv_mix(upper[right], lower[right], down),
                             u - (float)left);
    }
}
