#include "rv-packed-result.h"

#include <zstd.h>

enum { NEARNESS_LEVELS = 8192, FAST_LEVEL = 1, SHORTEST_MATCH = 7 };

/* The 16 bits that stand for a value. A map that is not coarse takes both of its halves. */
typedef enum { LEVEL, HIGH_HALF, LOW_HALF } Code;

typedef struct {
    gint32 width, height, channels;
    gint32 first_code, last_code;
} Header;

static inline guint32 bits_of(float value)
{
    guint32 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float value_of(guint32 bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline guint16 encode(float value, Code code)
{
    if (code == LEVEL)
        return (guint16)(int)(value * NEARNESS_LEVELS);
    return (guint16)(code == HIGH_HALF ? bits_of(value) >> 16 : bits_of(value));
}

static inline float decode(guint16 word, Code code, float so_far)
{
    if (code == LEVEL)
        return (float)word / NEARNESS_LEVELS;
    return value_of(code == HIGH_HALF ? (guint32)word << 16 : bits_of(so_far) | word);
}

RV_VECTORISED static Header describe(const RvImage *image)
{
    const gsize count = rv_image_area(image) * image->channels;
    const float *values = image->data;
    guint32 off_levels = 0, all_bits = 0;
#pragma omp simd reduction(| : off_levels, all_bits)
    for (gsize i = 0; i < count; i++) {
        const float level = rintf(rv_min(fabsf(values[i]), 1) * NEARNESS_LEVELS);
        off_levels |= bits_of(level / NEARNESS_LEVELS) ^ bits_of(values[i]);
        all_bits |= bits_of(values[i]);
    }
    if (!off_levels)
        return (Header){image->width, image->height, image->channels, LEVEL, LEVEL};
    return (Header){image->width, image->height, image->channels, HIGH_HALF,
                    all_bits & 0xffff ? LOW_HALF : HIGH_HALF};
}

/* Each word is taken as its difference from the one above, which is small. The low bytes of those come first,
 * and then the high ones, which are nearly all alike. */
RV_VECTORISED static void write_planes(const RvImage *image, Code code, guint8 *planes)
{
    const int width = image->width, rows = image->height * image->channels;
    g_autofree guint16 *above = g_new0(guint16, width);
    for (int y = 0; y < rows; y++) {
        const float *values = image->data + (gsize)y * width;
        guint8 *low = planes + (gsize)y * width, *high = low + (gsize)rows * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const guint16 word = encode(values[x], code), difference = (guint16)(word - above[x] + 0x80);
            low[x] = (guint8)difference;
            high[x] = (guint8)(difference >> 8);
            above[x] = word;
        }
    }
}

RV_VECTORISED static void read_planes(const guint8 *planes, Code code, RvImage *image)
{
    const int width = image->width, rows = image->height * image->channels;
    g_autofree guint16 *words = g_new0(guint16, width);
    for (int y = 0; y < rows; y++) {
        float *values = image->data + (gsize)y * width;
        const guint8 *low = planes + (gsize)y * width, *high = low + (gsize)rows * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            words[x] = (guint16)(words[x] + (low[x] | high[x] << 8) - 0x80);
            values[x] = decode(words[x], code, code == LOW_HALF ? values[x] : 0);
        }
    }
}

static void append_map(GByteArray *bytes, const RvImage *image)
{
    const Header header = image ? describe(image) : (Header){0};
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    for (int code = header.first_code; image && code <= header.last_code; code++) {
        const guint start = bytes->len;
        g_byte_array_set_size(bytes, start + (guint)(2 * rv_image_area(image) * image->channels));
        write_planes(image, code, bytes->data + start);
    }
}

/* Moves @start past it. FALSE if it does not fit before @end. */
static gboolean take_map(const guint8 **start, const guint8 *end, RvImage **image)
{
    Header header;
    if (end - *start < (gssize)sizeof header)
        return FALSE;
    memcpy(&header, *start, sizeof header);
    *start += sizeof header;
    if (header.width <= 0 || header.height <= 0 || header.channels <= 0)
        return TRUE;
    const double size = 2.0 * header.width * header.height * header.channels;
    if (size * (header.last_code - header.first_code + 1) > (double)(end - *start))
        return FALSE;
    *image = rv_image_new_unset(header.width, header.height, header.channels);
    for (int code = header.first_code; code <= header.last_code; code++, *start += (gsize)size)
        read_planes(*start, code, *image);
    return TRUE;
}

static void free_compressor(gpointer context)
{
    ZSTD_freeCCtx(context);
}

/* Short matches save nothing on such planes, and are slow to find and to follow. */
static GBytes *compress(const GByteArray *plain)
{
    static GPrivate contexts = G_PRIVATE_INIT(free_compressor);
    if (!g_private_get(&contexts))
        g_private_set(&contexts, ZSTD_createCCtx());
    ZSTD_CCtx *context = g_private_get(&contexts);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, FAST_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, SHORTEST_MATCH);
    const gsize room = ZSTD_compressBound(plain->len);
    void *packed = g_malloc(room);
    const gsize size = ZSTD_compress2(context, packed, room, plain->data, plain->len);
    return g_bytes_new_take(packed, ZSTD_isError(size) ? 0 : size);
}

/* The length of all but the maps, then that, and then the maps. */
GBytes *rv_result_pack(const RvResult *result)
{
    g_autofree RvImage **no_images = g_new0(RvImage *, result->n_outputs);
    RvResult without_maps = *result;
    without_maps.images = no_images;
    g_autoptr(GBytes) rest = rv_result_store(&without_maps);
    const guint32 length = (guint32)g_bytes_get_size(rest);
    g_autoptr(GByteArray) plain = g_byte_array_new();
    g_byte_array_append(plain, (const guint8 *)&length, sizeof length);
    g_byte_array_append(plain, g_bytes_get_data(rest, NULL), length);
    for (int i = 0; i < result->n_outputs; i++)
        append_map(plain, result->images[i]);
    return compress(plain);
}

RvResult *rv_result_unpack(GBytes *packed, const RvDetailsType *type)
{
    guint32 length;
    const guint64 size = ZSTD_getFrameContentSize(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    g_autofree guint8 *plain = size >= sizeof length && size <= G_MAXINT ? g_malloc(size) : NULL;
    if (!plain ||
        ZSTD_decompress(plain, size, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)) != size)
        return NULL;
    memcpy(&length, plain, sizeof length);
    if (length > size - sizeof length)
        return NULL;
    g_autoptr(GBytes) rest = g_bytes_new_static(plain + sizeof length, length);
    g_autoptr(RvResult) result = rv_result_load(rest, type);
    const guint8 *next = plain + sizeof length + length;
    for (int i = 0; result && i < result->n_outputs; i++)
        if (!take_map(&next, plain + size, &result->images[i]))
            return NULL;
    return g_steal_pointer(&result);
}

RV_VECTORISED RvImage *rv_image_coarsen(const RvImage *image, RvKind kind)
{
    RvImage *coarse = rv_image_new_unset(image->width, image->height, image->channels);
    const gsize count = rv_image_area(image) * image->channels;
    const float *in = image->data;
    float *out = coarse->data;
#pragma omp simd
    for (gsize i = 0; i < count; i++) {
        const float shortened = value_of((bits_of(in[i]) + 0x8000) & 0xffff0000U);
        /* Adding 0 takes the sign off a zero. */
        out[i] =
            kind == RV_KIND_NEARNESS ? rintf(in[i] * NEARNESS_LEVELS) / NEARNESS_LEVELS + 0.0f : shortened;
    }
    return coarse;
}
