#include "rv-plate.h"

#include "rv-buffer.h"
#include "rv-parallel.h"

enum { CELLS_AT_ONCE = 2048 };

void rv_plate_clear(RvPlate *plate)
{
    g_clear_pointer(&plate->cells, g_array_unref);
    g_clear_pointer(&plate->row_starts, g_array_unref);
    g_clear_pointer(&plate->clean, rv_picture_unref);
}

void rv_plate_work_clear(RvPlateWork *work)
{
    rv_buffer_free(work->places);
}

typedef struct {
    void (*function)(const void *job, int first, int end);
    const void *job;
    int count;
} Stretches;

static void run_stretch(const void *job, int index)
{
    const Stretches *stretches = job;
    stretches->function(stretches->job, index * CELLS_AT_ONCE,
                        MIN((index + 1) * CELLS_AT_ONCE, stretches->count));
}

void rv_plate_for_cells(const RvPlateWork *work, void (*function)(const void *job, int first, int end),
                        const void *job)
{
    rv_parallel_rows((work->count + CELLS_AT_ONCE - 1) / CELLS_AT_ONCE, run_stretch,
                     &(Stretches){function, job, work->count});
}

RV_VECTORISED RvRgba rv_deep_encoded_at(const RvPicture *picture, int x, int y)
{
    const RvSampleFormat *format = picture->format;
    RvRgba pixel;
    if (format->type == RV_SAMPLE_SHORT) {
        const guint16 *shorts = rv_picture_at(picture, x, y);
        pixel =
            ((RvRgba){shorts[0], shorts[1], shorts[2], 0} - format->black) / (format->white - format->black);
        pixel[3] = (float)shorts[3] / G_MAXUINT16;
    } else {
        pixel = *(const RvRgba *)rv_picture_at(picture, x, y);
    }
    if (format->transfer != RV_TRANSFER_LINEAR)
        return pixel;
    RvRgba light;
    for (int c = 0; c < 4; c++)
        light[c] = rv_clamp(pixel[c], -1e4f, 1e4f);
    RvRgba encoded = rv_rgba_from_light(light);
    encoded[3] = pixel[3];
    return encoded;
}

typedef struct {
    RvRgba mean;
    float variance;
} Side;

static inline Side sample_side(const RvPlateWork *work, const RvPlateCell *cell, gboolean is_near)
{
    const float length = rv_max(sqrtf(rv_square(cell->to_outline[0]) + rv_square(cell->to_outline[1])), 0.5f);
    const float onwards = 1 + ((cell->distance > 0) == is_near ? -3.f : 3.f) / length;
    const int centre_x = cell->x + rv_round((float)cell->to_outline[0] * onwards),
              centre_y = cell->y + rv_round((float)cell->to_outline[1] * onwards);
    float total = 1e-3f;
    RvRgba sum = total * cell->colour, squares = sum * cell->colour;
    for (int i = 0; i < 9; i += work->is_film ? 2 : 1) {
        const RvPlateCell *other =
            rv_plate_cell_at(work, rv_clamp_index(centre_x + 2 * (i % 3 - 1), work->plate->width),
                             rv_clamp_index(centre_y + 2 * (i / 3 - 1), work->plate->height));
        if (!other)
            continue;
        const float weight = is_near ? rv_square(rv_square(1 - other->clear)) : other->clear == 1;
        sum += weight * other->colour;
        squares += weight * other->colour * other->colour;
        total += weight;
    }
    const RvRgba mean = sum / total;
    return (Side){mean, rv_max((squares[0] + squares[1] + squares[2]) / total - rv_rgb_dot(mean, mean), 0)};
}

/* What the guesses leave unexplained is shared out by how much each may err: the far side, the near side, and
 * the matte. So a plain sky takes none of it, and keeps no ghost of the outline. */
RV_VECTORISED static void unmix_cells(const void *job, int first, int end)
{
    const RvPlateWork *work = job;
    for (RvPlateCell *cell = work->cells + first; cell < work->cells + end; cell++) {
        const float clear = cell->clear;
        if (clear == 1) {
            cell->behind = cell->colour;
        } else if (clear > 0) {
            const gboolean is_known =
                cell->origin == RV_ORIGIN_OTHER_FRAME || cell->origin == RV_ORIGIN_CLEAN_PLATE;
            const Side near = sample_side(work, cell, TRUE), far = sample_side(work, cell, FALSE);
            const RvRgba contrast = near.mean - far.mean;
            const float doubt = (is_known ? 0.1f : 1) * 2 * far.variance + 1e-4f;
            const float others =
                rv_square(1 - clear) * (near.variance + 2e-3f) + 2e-3f * rv_rgb_dot(contrast, contrast);
            cell->behind += (cell->colour - clear * cell->behind - (1 - clear) * near.mean) * doubt * clear /
                            (doubt * clear * clear + others);
        }
        cell->behind[3] = 1;
    }
}

void rv_plate_unmix(RvPlateWork *work)
{
    rv_plate_for_cells(work, unmix_cells, work);
}

void rv_plate_take_clean(RvPlateWork *work, const RvPicture *clean)
{
    RvRgba own = {1, 1, 1, 1}, other = own;
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        if (cell->clear == 1) {
            own += cell->colour;
            other += rv_encoded_at(clean, cell->x, cell->y);
        }
    }
    for (RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        if (cell->origin == RV_ORIGIN_UNKNOWN && cell->kind != RV_CELL_BEYOND) {
            cell->behind = rv_encoded_at(clean, cell->x, cell->y) * own / other;
            cell->origin = RV_ORIGIN_CLEAN_PLATE;
        }
    }
}
