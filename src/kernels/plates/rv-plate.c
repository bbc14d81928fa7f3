#include "rv-plate.h"

#include "rv-buffer.h"
#include "rv-parallel.h"

enum { CELLS_AT_ONCE = 2048 };

void rv_plate_clear(RvPlate *plate)
{
    g_clear_pointer(&plate->cells, g_array_unref);
    g_clear_pointer(&plate->row_starts, g_array_unref);
    g_clear_pointer(&plate->ranges, g_array_unref);
    g_clear_pointer(&plate->clean, rv_picture_unref);
    g_clear_pointer(&plate->eased, rv_image_unref);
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
