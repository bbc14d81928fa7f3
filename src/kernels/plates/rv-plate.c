#include "rv-plate.h"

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
    g_free(work->places);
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

RvRgba rv_deep_encoded_at(const RvPicture *picture, int x, int y)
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
    for (int c = 0; c < 3 && format->transfer == RV_TRANSFER_LINEAR; c++)
        pixel[c] = rv_rough_encoded(rv_clamp(pixel[c], -1e4f, 1e4f));
    return pixel;
}

/* The least change to both sides that explains the pixel. The near side is taken to be like its own opaque
 * pixels. */
static RvRgba find_near_colour(const RvPlateWork *work, const RvPlateCell *cell)
{
    const float length = rv_max(hypotf(cell->to_outline[0], cell->to_outline[1]), 0.5f);
    const float inwards = (cell->distance > 0 ? -2.5f : 2.5f) / length;
    const int centre_x = cell->x + rv_round((float)cell->to_outline[0] * (1 + inwards)),
              centre_y = cell->y + rv_round((float)cell->to_outline[1] * (1 + inwards));
    RvRgba sum = 1e-3f * cell->colour;
    float total = 1e-3f;
    for (int i = 0; i < 9; i++) {
        const RvPlateCell *other =
            rv_plate_cell_at(work, rv_clamp_index(centre_x + 2 * (i % 3 - 1), work->plate->width),
                             rv_clamp_index(centre_y + 2 * (i / 3 - 1), work->plate->height));
        const float weight = other ? rv_square(rv_square(1 - other->clear)) : 0;
        sum += other ? weight * other->colour : (RvRgba){0};
        total += weight;
    }
    return sum / total;
}

static void unmix_cells(const void *job, int first, int end)
{
    const RvPlateWork *work = job;
    for (RvPlateCell *cell = work->cells + first; cell < work->cells + end; cell++) {
        const float clear = cell->clear;
        const gboolean is_known =
            cell->origin == RV_ORIGIN_OTHER_FRAME || cell->origin == RV_ORIGIN_CLEAN_PLATE;
        if (clear == 1) {
            cell->behind = cell->colour;
        } else if (clear > 0) {
            const RvRgba unexplained =
                cell->colour - clear * cell->behind - (1 - clear) * find_near_colour(work, cell);
            const float doubt = is_known ? 0.1f : 1;
            cell->behind += unexplained * doubt * clear / (doubt * clear * clear + rv_square(1 - clear));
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
