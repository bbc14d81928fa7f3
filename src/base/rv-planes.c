#include "rv-planes.h"

#include <libavutil/csp.h>

/* Rows go through arrays on the stack, this many pixels at a time. */
enum { CHUNK = 640 };

typedef struct {
    float red, green, blue;                          /* Their shares of luma. */
    float black, range, grey, chroma_range, largest; /* In codes. */
    int shift_x, shift_y;
} Coding;

static Coding coding_of(const RvSampleFormat *format)
{
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(format->coding.matrix);
    const gboolean is_full = format->coding.is_full_range;
    const float level = (float)(1 << (format->bits - 8)), largest = 256 * level - 1;
    return (Coding){.red = (float)av_q2d(luma->cr),
                    .green = (float)av_q2d(luma->cg),
                    .blue = (float)av_q2d(luma->cb),
                    .black = is_full ? 0 : 16 * level,
                    .range = is_full ? largest : 219 * level,
                    .grey = 128 * level,
                    .chroma_range = is_full ? largest : 224 * level,
                    .largest = largest,
                    .shift_x = format->coding.chroma_shift[0],
                    .shift_y = format->coding.chroma_shift[1]};
}

RvDecoding rv_decoding_of(const RvSampleFormat *format)
{
    const Coding coding = coding_of(format), *c = &coding;
    const float red = 2 * (1 - c->red) / c->chroma_range, blue = 2 * (1 - c->blue) / c->chroma_range;
    return (RvDecoding){.black = c->black,
                        .grey = c->grey,
                        .luma = 1 / c->range,
                        .red_by_cr = red,
                        .green_by_cb = -c->blue * blue / c->green,
                        .green_by_cr = -c->red * red / c->green,
                        .blue_by_cb = blue};
}

static inline void read_codes(const RvPlane *plane, int x, int y, int count, float *restrict codes)
{
    const void *row = plane->data + y * plane->stride;
    if (plane->type == RV_SAMPLE_BYTE) { // NOLINT(bugprone-branch-clone): it does not see past the pragmas.
#pragma omp simd
        for (int i = 0; i < count; i++)
            codes[i] = ((const guint8 *)row)[x + i];
    } else {
#pragma omp simd
        for (int i = 0; i < count; i++)
            codes[i] = ((const guint16 *)row)[x + i];
    }
}

static inline void write_codes(const RvPlane *plane, int x, int y, int count, const float *restrict codes,
                               float largest)
{
    void *row = plane->data + y * plane->stride;
    if (plane->type == RV_SAMPLE_BYTE) { // NOLINT(bugprone-branch-clone): it does not see past the pragmas.
#pragma omp simd
        for (int i = 0; i < count; i++)
            ((guint8 *)row)[x + i] = (guint8)(int)rv_clamp(codes[i] + 0.5f, 0.25f, largest + 0.25f);
    } else {
#pragma omp simd
        for (int i = 0; i < count; i++)
            ((guint16 *)row)[x + i] = (guint16)(int)rv_clamp(codes[i] + 0.5f, 0.25f, largest + 0.25f);
    }
}

RV_VECTORISED void rv_plane_read(const RvPlane *plane, int x, int y, int count, float *codes)
{
    read_codes(plane, x, y, count, codes);
}

RV_VECTORISED void rv_plane_write(const RvPlane *plane, int x, int y, int count, const float *codes,
                                  float largest)
{
    write_codes(plane, x, y, count, codes, largest);
}

/* The two pixels that share a sample lie either side of it along its slope, so their mean gives it back
 * exactly. This is the step down the picture, to row @y of the luma. */
static inline void read_chroma_row(const RvPlane *plane, const Coding *c, int x, int y, int count, float *out)
{
    const int row = y >> c->shift_y;
    read_codes(plane, x, row, count, out);
    if (!c->shift_y || row == 0 || row + 1 == plane->height)
        return;
    float above[CHUNK], below[CHUNK];
    read_codes(plane, x, row - 1, count, above);
    read_codes(plane, x, row + 1, count, below);
    const float down = y % 2 ? 0.125f : -0.125f;
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] += down * (below[i] - above[i]);
}

/* The same across it. */
static inline void read_chroma(const RvPlane *plane, const Coding *c, int x, int y, int count, float *out)
{
    if (!c->shift_x) {
        read_chroma_row(plane, c, x, y, count, out);
        return;
    }
    const int first = x / 2, samples = (count + 1) / 2;
    const int before = first > 0, after = first + samples < plane->width;
    float padded[CHUNK / 2 + 2], *narrow = padded + 1;
    narrow[-1] = narrow[samples] = 0;
    read_chroma_row(plane, c, first - before, y, samples + before + after, narrow - before);
#pragma omp simd
    for (int i = 0; i < samples; i++) {
        const float slope = 0.125f * (narrow[i + 1] - narrow[i - 1]);
        out[2 * i] = narrow[i] - slope;
        out[2 * i + 1] = narrow[i] + slope;
    }
    if (!before)
        out[0] = out[1] = narrow[0];
    if (!after)
        out[2 * samples - 2] = out[2 * samples - 1] = narrow[samples - 1];
}

static inline void read_alpha(const RvPicture *picture, const Coding *c, int x, int y, int count, float *out)
{
    if (!picture->has_alpha) {
        for (int i = 0; i < count; i++)
            out[i] = 1;
        return;
    }
    read_codes(&picture->planes[RV_ALPHA], x, y, count, out);
    for (int i = 0; i < count; i++)
        out[i] /= c->largest;
}

/* Left to itself, GCC stores each float alone. */
static inline void interleave(float channels[4][CHUNK], int count, float *rgba)
{
    typedef float Eight __attribute__((vector_size(32), aligned(4)));
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        Eight in[4], pairs[4], pixels[2], *out = (Eight *)(rgba + 4 * i);
        for (int c = 0; c < 4; c++)
            in[c] = *(const Eight *)(channels[c] + i);
        for (int c = 0; c < 4; c += 2) {
            pairs[c] = __builtin_shufflevector(in[c], in[c + 1], 0, 8, 1, 9, 4, 12, 5, 13);
            pairs[c + 1] = __builtin_shufflevector(in[c], in[c + 1], 2, 10, 3, 11, 6, 14, 7, 15);
        }
        for (int half = 0; half < 2; half++) {
            pixels[0] = __builtin_shufflevector(pairs[half], pairs[half + 2], 0, 1, 8, 9, 4, 5, 12, 13);
            pixels[1] = __builtin_shufflevector(pairs[half], pairs[half + 2], 2, 3, 10, 11, 6, 7, 14, 15);
            out[half] = __builtin_shufflevector(pixels[0], pixels[1], 0, 1, 2, 3, 8, 9, 10, 11);
            out[half + 2] = __builtin_shufflevector(pixels[0], pixels[1], 4, 5, 6, 7, 12, 13, 14, 15);
        }
    }
    for (; i < count; i++)
        for (int c = 0; c < 4; c++)
            rgba[4 * i + c] = channels[c][i];
}

RV_VECTORISED static void read_planar_row(const RvPicture *picture, int y, float *restrict rgba)
{
    const Coding c = coding_of(picture->format);
    const RvDecoding decoding = rv_decoding_of(picture->format);
    for (int x = 0; x < picture->width; x += CHUNK, rgba += 4 * CHUNK) {
        const int count = MIN(CHUNK, picture->width - x);
        float luma[CHUNK], cb[CHUNK], cr[CHUNK];
        read_codes(&picture->planes[RV_LUMA], x, y, count, luma);
        read_chroma(&picture->planes[RV_CB], &c, x, y, count, cb);
        read_chroma(&picture->planes[RV_CR], &c, x, y, count, cr);
        float channels[4][CHUNK];
#pragma omp simd
        for (int i = 0; i < count; i++)
            rv_decode(&decoding, luma[i], cb[i], cr[i], &channels[0][i], &channels[1][i], &channels[2][i]);
        read_alpha(picture, &c, x, y, count, channels[3]);
        interleave(channels, count, rgba);
    }
}

void rv_picture_read_row(const RvPicture *picture, int y, float *rgba)
{
    if (rv_picture_is_planar(picture))
        read_planar_row(picture, y, rgba);
    else
        rv_samples_unpack(picture->format, rv_picture_at(picture, 0, y), picture->width, rgba);
}

void rv_picture_read_pixel(const RvPicture *picture, int x, int y, float rgba[4])
{
    if (!rv_picture_is_planar(picture)) {
        rv_samples_unpack(picture->format, rv_picture_at(picture, x, y), 1, rgba);
        return;
    }
    const RvDecoding decoding = rv_decoding_of(picture->format);
    rv_planes_pixel(&decoding, picture, x, y, rgba);
    rgba[3] = picture->has_alpha
                  ? rv_plane_code(&picture->planes[RV_ALPHA], x, y) / coding_of(picture->format).largest
                  : 1;
}

/* @sums holds blue or red less luma, added up over @rows rows. A sample is the mean of its pixels. */
static inline void write_chroma(const RvPlane *plane, const Coding *c, int x, int y, int count, float *sums,
                                float share_of_luma, int rows)
{
    const float gain = c->chroma_range / (2 * (1 - share_of_luma) * (float)(rows << c->shift_x));
    const int samples = (count + c->shift_x) >> c->shift_x;
    float codes[CHUNK];
    if (c->shift_x) {
        sums[2 * samples - 1] = sums[count - 1];
#pragma omp simd
        for (int i = 0; i < samples; i++)
            codes[i] = c->grey + gain * (sums[2 * i] + sums[2 * i + 1]);
    } else {
#pragma omp simd
        for (int i = 0; i < samples; i++)
            codes[i] = c->grey + gain * sums[i];
    }
    write_codes(plane, x >> c->shift_x, y >> c->shift_y, samples, codes, c->largest);
}

/* The @n_rows rows, from @y on, that share one row of chroma. */
RV_VECTORISED static void write_planar_rows(RvPicture *picture, int x, int y, int width,
                                            const float *const *rows, int n_rows)
{
    const Coding c = coding_of(picture->format);
    for (int done = 0; done < width; done += CHUNK) {
        const int count = MIN(CHUNK, width - done);
        float codes[CHUNK], cb[CHUNK], cr[CHUNK];
        for (int row = 0; row < n_rows; row++) {
            const float *rgba = rows[row] + 4 * done;
#pragma omp simd
            for (int i = 0; i < count; i++) {
                const float level =
                    c.red * rgba[4 * i] + c.green * rgba[4 * i + 1] + c.blue * rgba[4 * i + 2];
                codes[i] = c.black + c.range * level;
                cb[i] = (row > 0 ? cb[i] : 0) + rgba[4 * i + 2] - level;
                cr[i] = (row > 0 ? cr[i] : 0) + rgba[4 * i] - level;
            }
            write_codes(&picture->planes[RV_LUMA], x + done, y + row, count, codes, c.largest);
            if (!picture->has_alpha)
                continue;
            for (int i = 0; i < count; i++)
                codes[i] = c.largest * rgba[4 * i + 3];
            write_codes(&picture->planes[RV_ALPHA], x + done, y + row, count, codes, c.largest);
        }
        write_chroma(&picture->planes[RV_CB], &c, x + done, y, count, cb, c.blue, n_rows);
        write_chroma(&picture->planes[RV_CR], &c, x + done, y, count, cr, c.red, n_rows);
    }
}

void rv_picture_write_rows(RvPicture *picture, int x, int y, int count, const float *const rows[2])
{
    const int n_rows = rows[1] ? 2 : 1;
    if (picture->format->coding.chroma_shift[1]) {
        write_planar_rows(picture, x, y, count, rows, n_rows);
        return;
    }
    for (int i = 0; i < n_rows; i++) {
        if (rv_picture_is_planar(picture))
            write_planar_rows(picture, x, y + i, count, rows + i, 1);
        else
            rv_samples_pack(picture->format, rows[i], count, rv_picture_at(picture, x, y + i));
    }
}

RV_VECTORISED void rv_image_decode(RvImage *image, const RvSampleFormat *format)
{
    const Coding c = coding_of(format);
    const RvDecoding decoding = rv_decoding_of(format);
    const gsize area = rv_image_area(image);
    float *first = image->data;
    if (image->channels == 1) {
#pragma omp simd
        for (gsize i = 0; i < area; i++)
            first[i] = rv_clamp((first[i] - decoding.black) * decoding.luma, 0, 1);
        return;
    }
    float *second = rv_image_plane(image, 1), *third = rv_image_plane(image, 2);
#pragma omp simd
    for (gsize i = 0; i < area; i++) {
        float red, green, blue;
        rv_decode(&decoding, first[i], second[i], third[i], &red, &green, &blue);
        first[i] = rv_clamp(red, 0, 1);
        second[i] = rv_clamp(green, 0, 1);
        third[i] = rv_clamp(blue, 0, 1);
    }
    for (gsize i = 0; image->channels > RV_ALPHA && i < area; i++)
        rv_image_plane(image, RV_ALPHA)[i] /= c.largest;
}

void rv_picture_read_own(const RvPicture *picture, int x, int y, float rgba[4])
{
    const RvPicture *own = rv_picture_own(picture);
    rv_picture_read_pixel(own, x, y, rgba);
    for (int c = 0; c < 3 && rv_picture_is_planar(own); c++)
        rgba[c] = rv_clamp(rgba[c], 0, 1);
    for (int c = 0; c < 4 && own->format->type != RV_SAMPLE_FLOAT; c++)
        rgba[c] = (float)rv_round(rgba[c] * (float)((1 << own->format->bits) - 1));
}
