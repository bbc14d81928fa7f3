#include "rv-matte.h"

#include "rv-parallel.h"
#include "rv-silhouette.h"
#include "rv-two-colours.h"

enum { N_TERMS = RV_SIDE_PRECISION, CONSTANT = RV_SIDE_CONSTANT };
/* Colours are learnt in blocks of this many cells a side. */
enum { BLOCK = 2 };

/* In logits. The network draws its outlines a little inside the true ones, and leaves out the fringe. */
static const float growth = 0.8f;
/* In levels²: the least variance of a side's colours. */
static const float noise = 30;
/* Takes the last of each side's own texture out of the matte. */
static const float contrast = 1.2f;

typedef struct {
    const RvPicture *picture;
    RvRegion place;
    const RvImage *logits, *distance;
    const RvMatteOptions *options;
    RvImage *sides[2]; /* Moments of the outside and of the inside. */
    RvImage *evidence; /* Colour's terms times their precision, and that precision. */
    RvImage *terms;
} Fitting;

/* Two single pixels of each cell. Averaged ones would hide how much a texture varies at full size. */
static void sample_blocks(const void *job, int block_row)
{
    const Fitting *f = job;
    const int width = f->terms->width, height = f->terms->height;
    const RvRect area = rv_region_pixels(f->place, f->picture->width, f->picture->height);
    const float across = (float)area.width / (float)width, down = (float)area.height / (float)height;
    for (int y = block_row * BLOCK; y < MIN((block_row + 1) * BLOCK, height); y++) {
        for (int x = 0; x < width; x++) {
            const float distance = rv_image_row(f->distance, 0, y)[x] / f->options->reach;
            const float purity = 1e-3f + rv_smoothstep(0.1f, 0.5f, fabsf(distance));
            for (int corner = 0; corner < 2 && fabsf(distance) < 3; corner++) {
                const float offset = corner ? 0.75f : 0.25f;
                const RvPixel pixel = rv_picture_get(f->picture, area.x + (int)(((float)x + offset) * across),
                                                     area.y + (int)(((float)y + offset) * down));
                rv_add_colour_sample(f->sides[distance > 0],
                                     (gsize)block_row * f->sides[0]->width + x / BLOCK, pixel.colour, purity);
            }
        }
    }
}

static void learn_colours(Fitting *f)
{
    for (int side = 0; side < 2; side++)
        f->sides[side] = rv_image_new((f->terms->width + BLOCK - 1) / BLOCK,
                                      (f->terms->height + BLOCK - 1) / BLOCK, RV_COLOUR_MOMENTS);
    rv_parallel_rows(f->sides[0]->height, sample_blocks, f);
    g_autoptr(RvImage) evidence = rv_tell_sides_apart(f->sides, 0.7f * f->options->reach / BLOCK, noise);
    f->evidence = rv_image_resize_like(evidence, f->terms);
}

static void fit_row(const void *job, int y)
{
    const Fitting *f = job;
    for (int x = 0; x < f->terms->width; x++) {
        const gsize cell = (gsize)y * f->terms->width + x;
        const float distance = f->distance->data[cell] / f->options->reach;
        const float belief = f->options->belief * (1 - rv_smoothstep(0.5f, 1, fabsf(distance)));
        /* The mask's opinion runs past 0 and 1, so that weak evidence cannot move it where it is sure. Far
         * from the outline it is always sure. */
        const float opinion = 0.25f * f->logits->data[cell] + 0.6f * rv_clamp(distance, -1, 1);
        const float scale = contrast / (belief * rv_image_plane(f->evidence, RV_SIDE_PRECISION)[cell] + 1);
        for (int term = 0; term < N_TERMS; term++)
            rv_image_plane(f->terms, term)[cell] = scale * belief * rv_image_plane(f->evidence, term)[cell];
        rv_image_plane(f->terms, CONSTANT)[cell] += 0.5f + scale * opinion;
    }
}

RvPatch rv_matte_fit(const RvImage *logits, const RvPicture *picture, const RvMatteOptions *options)
{
    const RvRect box = rv_silhouette_bounds(logits, 0, (int)(2 * options->reach) + 2);
    if (box.width == 0)
        return (RvPatch){0};
    g_autoptr(RvImage) part = rv_image_cut(logits, box);
    rv_image_rescale(part, 1, growth);
    g_autoptr(RvImage) distance = rv_silhouette_distance(part, 0);
    Fitting fitting = {.picture = picture,
                       .place = rv_rect_region(box, logits->width, logits->height),
                       .logits = part,
                       .distance = distance,
                       .options = options,
                       .terms = rv_image_new_like(part, N_TERMS)};
    learn_colours(&fitting);
    rv_parallel_rows(box.height, fit_row, &fitting);
    rv_image_unref(fitting.evidence);
    return (RvPatch){fitting.terms, fitting.place};
}

void rv_matte_row(const RvPatch *matte, const RvPicture *picture, int y, float *alpha)
{
    const int width = picture->width, height = picture->height;
    const RvRect area = rv_region_pixels(matte->place, width, height);
    memset(alpha, 0, width * sizeof *alpha);
    if (!matte->image || y < area.y || y >= area.y + area.height)
        return;
    const int colours = matte->image->channels - 1;
    g_autofree float *term = g_new(float, width);
    const guint8 *pixels = rv_picture_rgba8(picture, y);
    rv_patch_row(matte, colours, width, height, y, alpha);
    for (int c = 0; c < colours; c++) {
        rv_patch_row(matte, c, width, height, y, term);
        for (int x = area.x; x < area.x + area.width; x++)
            alpha[x] += term[x] * pixels[4 * x + c];
    }
    for (int x = area.x; x < area.x + area.width; x++)
        alpha[x] = rv_min(rv_max(alpha[x], 0), pixels[4 * x + 3] / RV_LEVELS);
}

typedef struct {
    const RvPatch *matte;
    const RvPicture *picture;
    RvImage *alpha;
} Adding;

static void add_row(const void *job, int y)
{
    const Adding *adding = job;
    float *sum = rv_image_row(adding->alpha, 0, y);
    g_autofree float *alpha = g_new(float, adding->alpha->width);
    rv_matte_row(adding->matte, adding->picture, y, alpha);
    for (int x = 0; x < adding->alpha->width; x++)
        sum[x] = rv_min(sum[x] + alpha[x], 1);
}

void rv_matte_add(const RvPatch *matte, const RvPicture *picture, RvImage *alpha)
{
    rv_parallel_rows(picture->height, add_row, &(Adding){matte, picture, alpha});
}
