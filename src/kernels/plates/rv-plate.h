/* What lies behind the outlines of a picture: a second layer of colour and depth, and how much of it shows
 * through the first. It belongs to the picture, so every eye and every strength shares it.
 *
 * Only pixels near a step in depth have a cell, so work follows the length of the outlines. */
#pragma once

#include "rv-picture.h"
#include "rv-sample-row.h"
#include "rv-srgb.h"

typedef enum {
    RV_ORIGIN_UNKNOWN,
    RV_ORIGIN_THIS_FRAME,
    RV_ORIGIN_OTHER_FRAME,
    RV_ORIGIN_INVENTED,
    RV_ORIGIN_CLEAN_PLATE
} RvPlateOrigin;

typedef enum {
    RV_CELL_SOFT,   /* Beside an outline, where it may be any mix of the two sides. */
    RV_CELL_HIDDEN, /* Further behind the near side. */
    RV_CELL_BEYOND, /* Left or right of the picture. */
} RvCellKind;

/* Colours are encoded, as rv_encoded_at() gives them. */
typedef struct {
    RvRgba colour, behind;
    RvRgba slope; /* How @clear falls with the colour, for pictures that are larger than the plate. */
    int x, y;
    float near, far; /* The nearness of its outline's two sides. */
    float distance;  /* From that outline, in pixels, and above 0 on the near side. */
    float clear;     /* The share of @behind in @colour. */
    gint16 to_outline[2];
    gint16 to_texture[2]; /* The way to where its grain is copied from, or zeroes. */
    guint8 roughest; /* In levels: grain that is stronger is some stray thing where it was copied from. */
    guint8 kind, origin;
} RvPlateCell;

typedef struct {
    int width, height;
    int margin;         /* How many columns lie beyond each side. */
    GArray *cells;      /* Row by row, from the left. */
    GArray *row_starts; /* An int for each row, and one more: its first cell. */
    RvPicture *clean;   /* Optional: the artist's own plate, at any size. */
} RvPlate;

/* A plate while it is being made. */
typedef struct {
    RvPlate *plate;
    const RvPicture *picture; /* In any interleaved format. */
    const RvImage *nearness;
    float band;       /* How far soft cells reach either side of an outline, in pixels. */
    float reach;      /* How far behind a step of 1 an eye may look, in pixels. */
    gboolean is_film; /* It must not flicker, and is seen too briefly to repay the finest work. */
    RvPlateCell *cells;
    int count;
    int *places; /* By pixel, margins included: one more than the number of its cell, or 0. */
} RvPlateWork;

void rv_plate_clear(RvPlate *plate);
void rv_plate_work_clear(RvPlateWork *work);

/* The steps, in order. */

/* Gives cells to the pixels around each step of at least @least_step, and to those behind it that may come
 * into view. @work needs its first six fields. */
void rv_plate_find_cells(RvPlateWork *work, float least_step, int margin);
/* How clear each soft cell is. Where an outline is that of the optional @matte, that decides. */
void rv_plate_matte(RvPlateWork *work, const RvImage *matte);
/* Optional: takes all that is behind from @clean, which has the picture's size, with its exposure matched. */
void rv_plate_take_clean(RvPlateWork *work, const RvPicture *clean);
/* Gives the cells that still have no origin a smooth blend of the background around them. */
void rv_plate_blend(RvPlateWork *work);
/* Adds structure and grain to those. For a film, nothing is searched for. */
void rv_plate_add_texture(RvPlateWork *work);
/* Corrects what is behind each soft cell by what shows of it. */
void rv_plate_unmix(RvPlateWork *work);

/* NULL if it has none. The place must lie within the picture and its margins. */
static inline RvPlateCell *rv_plate_cell_at(const RvPlateWork *work, int x, int y)
{
    const int place =
        work->places[(gsize)y * (work->plate->width + 2 * work->plate->margin) + x + work->plate->margin];
    return place ? work->cells + place - 1 : NULL;
}

/* What is nearer than this belongs to the near side of the cell's outline. */
static inline float rv_cell_limit(const RvPlateCell *cell)
{
    return rv_mix(cell->far, cell->near, 0.4f);
}

/* Calls @function for stretches of the cells, in parallel. */
void rv_plate_for_cells(const RvPlateWork *work, void (*function)(const void *job, int first, int end),
                        const void *job);

/* A pixel of an interleaved picture. Linear light gets a curve like sRGB's, on which differences count
 * alike. */
RvRgba rv_deep_encoded_at(const RvPicture *picture, int x, int y) G_GNUC_PURE;

static inline RvRgba rv_encoded_at(const RvPicture *picture, int x, int y)
{
    typedef int Whole __attribute__((vector_size(16)));
    if (G_UNLIKELY(picture->format->type != RV_SAMPLE_BYTE))
        return rv_deep_encoded_at(picture, x, y);
    gint32 word;
    memcpy(&word, rv_picture_rgba8(picture, y) + 4 * (gsize)x, sizeof word);
    const Whole bytes = ((Whole){0} + GINT32_FROM_LE(word)) >> (Whole){0, 8, 16, 24} & 0xff;
    return __builtin_convertvector(bytes, RvRgba) * (1 / RV_LEVELS);
}

/* Its green alone. */
static inline float rv_green_at(const RvPicture *picture, int x, int y)
{
    if (G_UNLIKELY(picture->format->type != RV_SAMPLE_BYTE))
        return rv_deep_encoded_at(picture, x, y)[1];
    return (float)rv_picture_rgba8(picture, y)[4 * (gsize)x + 1] * (1 / RV_LEVELS);
}

static inline float rv_rgb_dot(RvRgba a, RvRgba b)
{
    const RvRgba products = a * b;
    return products[0] + products[1] + products[2];
}
static inline RvRgba rv_tame_grain(const RvPlateCell *cell, RvRgba grain)
{
    const float most = (float)cell->roughest / RV_LEVELS, strength = sqrtf(rv_rgb_dot(grain, grain));
    return strength > most ? grain * rv_square(most / strength) : grain;
}
