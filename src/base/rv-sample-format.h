/* How a picture's samples are stored, and which colours they mean. Pixels are interleaved RGBA, or
 * planes of Y′CbCr if the format has a matrix. */
#pragma once

#include "rv-math.h"

typedef enum { RV_SAMPLE_BYTE, RV_SAMPLE_SHORT, RV_SAMPLE_FLOAT } RvSampleType;

/* Numbers of ITU-T H.273. */
enum { RV_PRIMARIES_BT709 = 1, RV_PRIMARIES_BT2020 = 9, RV_PRIMARIES_P3 = 12 };
enum { RV_TRANSFER_LINEAR = 8, RV_TRANSFER_SRGB = 13, RV_TRANSFER_PQ = 16, RV_TRANSFER_HLG = 18 };

/* The x and y of red, green, blue and white. All are 0 where they are not said. */
typedef struct {
    float points[4][2];
} RvChromaticities;

/* What an HDR video says of the screen that it was graded on, and of its own light, in nits. 0 is unsaid. */
typedef struct {
    RvChromaticities screen;
    float darkest, brightest;
    int brightest_pixel, brightest_frame;
} RvMastering;

typedef struct {
    RvSampleType type;
    int bits;           /* Of a sample in the file. */
    float black, white; /* As they are stored. If @white is 0, and for bytes, the ends of the type's range. */
    int primaries, transfer;         /* If 0, those of sRGB. */
    RvChromaticities chromaticities; /* An EXR's, which its profile repeats. */
    gboolean is_premultiplied;
    float peak_nits; /* The light that tone mapping brings to white. 0 unless it is HDR. */
    RvMastering mastering;
    struct {
        gboolean is_video; /* Its ordinary curve is BT.709's, which is shown as it is. */
        int matrix;        /* Of H.273, or 0 for RGB. */
        gboolean is_full_range;
        int chroma_shift[2];
    } coding;
    GBytes *profile; /* An ICC profile of RGB, which goes before the primaries and the transfer. Or NULL. */
} RvSampleFormat;

/* The one lasting copy of @description, so that formats are compared by their addresses. */
const RvSampleFormat *rv_sample_format_new(RvSampleFormat description);

/* sRGB at 8 and at 16 bits, and linear floats with its primaries, multiplied by their alpha. */
extern const RvSampleFormat rv_srgb8, rv_srgb16, rv_linear_floats;

#define RV_USUAL_PEAK_NITS 1000

/* Whether a screen that takes the samples for sRGB shows the right colours. */
gboolean rv_sample_format_has_srgb_colours(const RvSampleFormat *format);
/* Whether it needs more than sRGB's primaries, or than its curve. */
gboolean rv_sample_format_has_other_primaries(const RvSampleFormat *format);
gboolean rv_sample_format_has_other_curve(const RvSampleFormat *format);

/* The same colours as planes of 8 to 16 @bits. @chroma_shift is 1 across or down where chroma is halved. */
const RvSampleFormat *rv_sample_format_as_planes(const RvSampleFormat *format, int bits, int matrix,
                                                 gboolean is_full_range, const int chroma_shift[2]);
/* The same planes with chroma for every pixel. */
const RvSampleFormat *rv_sample_format_with_full_chroma(const RvSampleFormat *planes);
/* The same colours interleaved: rv_srgb8 if that holds them. */
const RvSampleFormat *rv_sample_format_as_rgb(const RvSampleFormat *format);

/* Whether its transfer is PQ or HLG. */
static inline gboolean rv_sample_format_has_hdr_curve(const RvSampleFormat *format)
{
    return format->transfer == RV_TRANSFER_PQ || format->transfer == RV_TRANSFER_HLG;
}

/* In bytes, for an interleaved format. */
static inline gsize rv_pixel_size(const RvSampleFormat *format)
{
    return (gsize)4 << format->type;
}

/* @count interleaved pixels to floats on which black is 0 and white 1, and back. Whole numbers return
 * unchanged. */
void rv_samples_unpack(const RvSampleFormat *format, const void *samples, int count, float *rgba);
void rv_samples_pack(const RvSampleFormat *format, const float *rgba, int count, void *samples);
