/* What lies behind the outlines of a picture: a second layer of colour and depth, and how much of it shows
 * through the first. It belongs to the picture, so every eye and every strength shares it.
 *
 * Only pixels near a step in depth have a cell, so work follows the length of the outlines. */
#pragma once

#include "rv-picture.h"
#include "rv-sample-row.h"
#include "rv-srgb.h"

/* The way to each of a pixel's four neighbours. */
static const int rv_way_x[] = {1, -1, 0, 0}, rv_way_y[] = {0, 0, 1, -1};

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

/* How an outline looks in the picture. Lengths are in pixels. */
typedef struct {
    float blur;      /* Half its width. A sharp one has 1. */
    float reach;     /* How far the near side tints the far one. */
    float plainness; /* 1 if the background beyond that is plain, so that any ghost would show. */
} RvEdge;

/* Past the picture's sides, a plate has this share of its reach. An eye seldom sees further, and then gets a
 * mirror image. */
#define RV_PLATE_SIDE_SHARE 0.7f

#define RV_SHARP_EDGE ((RvEdge){1, 2.5f, 0})

/* The reach of a single hair. */
#define RV_HAIR_REACH 3.0f

/* No colour of either layer lies outside it. */
typedef struct {
    RvRgba low, high;
} RvColourRange;

/* Colours are encoded, as rv_encoded_at() gives them. */
typedef struct {
    RvRgba colour, behind;
    RvRgba slope; /* How @clear falls with the colour, for pictures that are larger than the plate. */

    int x, y;
    int range;         /* Its place in the plate's ranges. */
    float near, far;   /* The nearness of its outline's two sides. */
    float distance;    /* From that outline, in pixels, and above 0 on the near side. */
    float clear;       /* The share of @behind in @colour. */
    RvEdge edge;       /* Its outline's. */
    float spill;       /* How strongly the near side may have tinted it, from 0 to 1. */
    float uncertainty; /* The variance of @behind, as it is guessed from the background around. */
    gint16 to_outline[2];
    gint16 to_texture[2]; /* The way to where its grain is copied from, or zeroes. */
    guint8 roughest;  /* In levels: grain that is stronger is some stray thing where it was copied from. */
    guint8 otherness; /* In levels: how surely it shows some third thing, which keeps its colours. */
    guint8 kind, origin, line;
} RvPlateCell;

typedef struct {
    int width, height;
    int margin;         /* How many columns lie beyond each side. */
    GArray *cells;      /* Row by row, from the left. */
    GArray *row_starts; /* An int for each row, and one more: its first cell. */
    GArray *ranges;     /* Of RvColourRange. */
    RvPicture *clean;   /* Optional: the artist's own plate, at any size. */
    RvImage *eased;     /* Optional: the nearness to warp by, which is smooth but at the cells' outlines. */
} RvPlate;

/* A plate while it is being made. */
typedef struct {
    RvPlate *plate;
    const RvPicture *picture; /* In any interleaved format. */
    const RvImage *nearness;
    const RvImage *uncertainty; /* Optional: twice the deviation of @nearness, at its size. */
    const RvImage *matte;       /* Optional: that of the artist's objects, whose outlines are sure. */
    float least_step;           /* A smaller one gets no second layer. */
    float greatest_stretch;     /* Nor does one up to this, unless @uncertainty says that it is sure. */
    float band;                 /* How far soft cells reach either side of a sharp outline, in pixels. */
    float reach;                /* How far behind a step of 1 an eye may look, in pixels. */
    gboolean is_video;          /* It must not flicker, and is seen too briefly to repay the finest work. */
    RvPlateCell *cells;
    int count;
    int *places; /* By pixel, margins included: one more than the number of its cell, or 0. */
} RvPlateWork;

void rv_plate_clear(RvPlate *plate);
void rv_plate_work_clear(RvPlateWork *work);

/* The steps, in order. */

/* Gives cells to the pixels around each step, and to those behind it that may come into view. @work needs its
 * fields before @cells. */
void rv_plate_find_cells(RvPlateWork *work, int margin);
/* Optional, with an uncertainty: turns the steps that have no cells into gentle slopes. */
void rv_plate_ease(RvPlateWork *work);
/* How clear each soft cell is. Where an outline is an object's, its matte decides. */
void rv_plate_matte(RvPlateWork *work);
/* Optional: takes all that is behind from @clean, which has the picture's size, with its exposure matched. */
void rv_plate_take_clean(RvPlateWork *work, const RvPicture *clean);
/* Gives the cells that still have no origin a smooth blend of the background around them. */
void rv_plate_blend(RvPlateWork *work);
/* Adds structure and grain to those. For a video, nothing is searched for. */
void rv_plate_add_texture(RvPlateWork *work);
/* Corrects what is behind each soft cell by what shows of it. */
void rv_plate_unmix(RvPlateWork *work);

/* The place must lie within the picture and its margins. */
static inline int *rv_plate_place(const RvPlateWork *work, int x, int y)
{
    return work->places + (gsize)y * (work->plate->width + 2 * work->plate->margin) + x + work->plate->margin;
}

/* NULL if it has none. */
static inline RvPlateCell *rv_plate_cell_at(const RvPlateWork *work, int x, int y)
{
    const int place = *rv_plate_place(work, x, y);
    return place ? work->cells + place - 1 : NULL;
}

typedef struct {
    int x, y;
} RvPlatePlace;

/* Just past the blur on the near side of the cell's outline. It may lie outside the picture. */
static inline RvPlatePlace rv_cell_inside(const RvPlateCell *cell)
{
    const float length = rv_max(sqrtf(rv_square(cell->to_outline[0]) + rv_square(cell->to_outline[1])), 0.5f);
    const float inside = 2 + cell->edge.blur, onwards = 1 + (cell->distance > 0 ? -inside : inside) / length;
    return (RvPlatePlace){cell->x + rv_round((float)cell->to_outline[0] * onwards),
                          cell->y + rv_round((float)cell->to_outline[1] * onwards)};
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

static inline float rv_rgb_dot(RvRgba a, RvRgba b)
{
    const RvRgba products = a * b;
    return products[0] + products[1] + products[2];
}

static inline gboolean rv_is_opaque_at(const RvPicture *picture, int x, int y)
{
    return !picture->has_alpha || rv_encoded_at(picture, x, y)[3] > 0.99f;
}

/* The further @grain is stronger than @most, the less is left of it. */
static inline RvRgba rv_tame(RvRgba grain, float most)
{
    const float power = rv_rgb_dot(grain, grain);
    return power > most * most ? grain * (most * most / power) : grain;
}

static inline RvRgba rv_tame_grain(const RvPlateCell *cell, RvRgba grain)
{
    return rv_tame(grain, (float)cell->roughest / RV_LEVELS);
}

/* The most, up to @clear, that @behind can have of @colour, if the rest is to have a colour of the cell's
 * surroundings. */
static inline float rv_limit_clearness(const RvPlate *plate, const RvPlateCell *cell, RvRgba colour,
                                       RvRgba behind, float clear)
{
    const float noise = 5 / RV_LEVELS;
    const RvColourRange *range = &g_array_index(plate->ranges, RvColourRange, cell->range);
    const RvRgba low = rv_rgba_min(range->low, colour), high = rv_rgba_max(range->high, colour);
    const RvRgba tiny = {1e-6f, 1e-6f, 1e-6f, 1e-6f};
    const RvRgba most = rv_rgba_min((colour - low + noise) / rv_rgba_max(behind - low, tiny),
                                    (high - colour + noise) / rv_rgba_max(high - behind, tiny));
    return rv_min(rv_min(clear, most[0]), rv_min(most[1], most[2]));
}
