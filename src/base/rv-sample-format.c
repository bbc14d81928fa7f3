#include "rv-sample-format.h"

#include "rv-key.h"

#include <zimg.h>

const RvSampleFormat rv_srgb8 = {.type = RV_SAMPLE_BYTE,
                                 .bits = 8,
                                 .white = G_MAXUINT8,
                                 .primaries = RV_PRIMARIES_BT709,
                                 .transfer = RV_TRANSFER_SRGB};
const RvSampleFormat rv_srgb16 = {.type = RV_SAMPLE_SHORT,
                                  .bits = 16,
                                  .white = G_MAXUINT16,
                                  .primaries = RV_PRIMARIES_BT709,
                                  .transfer = RV_TRANSFER_SRGB};
const RvSampleFormat rv_linear_floats = {.type = RV_SAMPLE_FLOAT,
                                         .bits = 32,
                                         .white = 1,
                                         .primaries = RV_PRIMARIES_BT709,
                                         .transfer = RV_TRANSFER_LINEAR,
                                         .is_premultiplied = TRUE};

static float largest_of(RvSampleType type)
{
    if (type == RV_SAMPLE_BYTE)
        return G_MAXUINT8;
    if (type == RV_SAMPLE_SHORT)
        return G_MAXUINT16;
    return 1;
}

static RvKey key_of(const RvSampleFormat *format)
{
    RvKey key = 0;
    rv_key_add(&key, format, offsetof(RvSampleFormat, coding) + sizeof format->coding);
    if (format->profile)
        rv_key_add(&key, g_bytes_get_data(format->profile, NULL), g_bytes_get_size(format->profile));
    return key;
}

static void remember(GHashTable *known, const RvSampleFormat *format)
{
    g_hash_table_insert(known, g_memdup2(&(RvKey){key_of(format)}, sizeof(RvKey)), (gpointer)format);
}

static void fill_in_defaults(RvSampleFormat *format)
{
    format->bits = format->bits ? format->bits : 8 << format->type;
    format->white = format->white != 0 ? format->white : largest_of(format->type);
    format->primaries = format->primaries ? format->primaries : RV_PRIMARIES_BT709;
    format->transfer = format->transfer ? format->transfer : RV_TRANSFER_SRGB;
    if (!rv_sample_format_has_hdr_curve(format))
        return;
    format->peak_nits = format->peak_nits > 0 ? format->peak_nits : RV_USUAL_PEAK_NITS;
    if (format->primaries == ZIMG_PRIMARIES_UNSPECIFIED)
        format->primaries = RV_PRIMARIES_BT2020;
}

const RvSampleFormat *rv_sample_format_new(RvSampleFormat description)
{
    static GMutex lock;
    static GHashTable *known;
    fill_in_defaults(&description);
    const RvKey key = key_of(&description);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!known) {
        known = g_hash_table_new(g_int64_hash, g_int64_equal);
        remember(known, &rv_srgb8);
        remember(known, &rv_srgb16);
        remember(known, &rv_linear_floats);
    }
    if (!g_hash_table_contains(known, &key)) {
        description.profile = description.profile ? g_bytes_ref(description.profile) : NULL;
        remember(known, g_memdup2(&description, sizeof description));
    }
    return g_hash_table_lookup(known, &key);
}

/* Standard definition's primaries are so near BT.709's that players leave them, and videos are graded so. */
gboolean rv_sample_format_has_other_primaries(const RvSampleFormat *format)
{
    return format->primaries == ZIMG_PRIMARIES_BT470_M ||
           (format->primaries >= ZIMG_PRIMARIES_FILM && format->primaries <= ZIMG_PRIMARIES_ST432_1);
}

/* A video's other curves describe its camera; screens show them all alike. */
gboolean rv_sample_format_has_other_curve(const RvSampleFormat *format)
{
    const int transfer = format->transfer;
    return rv_sample_format_has_hdr_curve(format) || transfer == RV_TRANSFER_LINEAR ||
           transfer == ZIMG_TRANSFER_LOG_100 || transfer == ZIMG_TRANSFER_LOG_316 ||
           (!format->coding.is_video &&
            (transfer == ZIMG_TRANSFER_BT470_M || transfer == ZIMG_TRANSFER_BT470_BG));
}

gboolean rv_sample_format_has_srgb_colours(const RvSampleFormat *format)
{
    return !format->profile && !rv_sample_format_has_other_primaries(format) &&
           !rv_sample_format_has_other_curve(format);
}

const RvSampleFormat *rv_sample_format_as_planes(const RvSampleFormat *format, int bits, int matrix,
                                                 gboolean is_full_range, const int chroma_shift[2])
{
    RvSampleFormat planes = *format;
    planes.type = bits > 8 ? RV_SAMPLE_SHORT : RV_SAMPLE_BYTE;
    planes.bits = bits;
    planes.black = planes.white = 0;
    planes.coding.is_video = TRUE;
    planes.coding.matrix = matrix;
    planes.coding.is_full_range = is_full_range;
    memcpy(planes.coding.chroma_shift, chroma_shift, sizeof planes.coding.chroma_shift);
    return rv_sample_format_new(planes);
}

const RvSampleFormat *rv_sample_format_with_full_chroma(const RvSampleFormat *planes)
{
    return rv_sample_format_as_planes(planes, planes->bits, planes->coding.matrix,
                                      planes->coding.is_full_range, (const int[]){0, 0});
}

const RvSampleFormat *rv_sample_format_as_rgb(const RvSampleFormat *format)
{
    if (!format->coding.matrix)
        return format;
    if (format->bits == 8 && rv_sample_format_has_srgb_colours(format))
        return &rv_srgb8;
    RvSampleFormat rgb = *format;
    rgb.type = RV_SAMPLE_SHORT;
    rgb.bits = MAX(format->bits, 10);
    rgb.white = 0;
    memset(&rgb.coding, 0, sizeof rgb.coding);
    rgb.coding.is_video = TRUE;
    return rv_sample_format_new(rgb);
}

/* By channel. Alpha spans its whole type. */
typedef struct {
    float black[4], range[4];
} Scale;

static Scale scale_of(const RvSampleFormat *format)
{
    Scale scale;
    for (int c = 0; c < 4; c++) {
        scale.black[c] = c == 3 ? 0 : format->black;
        scale.range[c] = c == 3 ? largest_of(format->type) : format->white - format->black;
    }
    return scale;
}

RV_VECTORISED void rv_samples_unpack(const RvSampleFormat *format, const void *samples, int count,
                                     float *rgba)
{
    if (format->type == RV_SAMPLE_FLOAT) {
        memcpy(rgba, samples, count * rv_pixel_size(format));
    } else if (format->type == RV_SAMPLE_BYTE) {
#pragma omp simd
        for (int i = 0; i < 4 * count; i++)
            rgba[i] = (float)((const guint8 *)samples)[i] * (1.0f / G_MAXUINT8);
    } else {
        const Scale scale = scale_of(format);
        for (int x = 0; x < count; x++)
#pragma omp simd
            for (int c = 0; c < 4; c++)
                rgba[4 * x + c] =
                    ((float)((const guint16 *)samples)[4 * x + c] - scale.black[c]) / scale.range[c];
    }
}

RV_VECTORISED void rv_samples_pack(const RvSampleFormat *format, const float *rgba, int count, void *samples)
{
    if (format->type == RV_SAMPLE_FLOAT) {
        memcpy(samples, rgba, count * rv_pixel_size(format));
    } else if (format->type == RV_SAMPLE_BYTE) {
#pragma omp simd
        for (int i = 0; i < 4 * count; i++)
            ((guint8 *)samples)[i] =
                (guint8)(int)rv_clamp(rgba[i] * G_MAXUINT8 + 0.5f, 0.25f, G_MAXUINT8 + 0.25f);
    } else {
        const Scale scale = scale_of(format);
        for (int x = 0; x < count; x++)
#pragma omp simd
            for (int c = 0; c < 4; c++)
                ((guint16 *)samples)[4 * x + c] = (guint16)(int)rv_clamp(
                    rgba[4 * x + c] * scale.range[c] + scale.black[c] + 0.5f, 0.25f, G_MAXUINT16 + 0.25f);
    }
}
