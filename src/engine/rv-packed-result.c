#include "rv-packed-result.h"

#include <zstd.h>

enum { NEARNESS_LEVELS = 8192, WORD = sizeof(guint32), FAST_LEVEL = 1 };

/* Nearly all of a result is floats that differ little from their neighbours. The bytes of the differences are
 * sorted by their place in the word, so that most runs are of zeroes. */
RV_VECTORISED static void spread_words(const guint32 *words, gsize count, guint8 *planes)
{
    guint32 before = 0;
    for (gsize i = 0; i < count; i++) {
        const guint32 difference = words[i] - before + 0x80808080U;
        for (int place = 0; place < WORD; place++)
            planes[place * count + i] = (guint8)(difference >> 8 * place);
        before = words[i];
    }
}

RV_VECTORISED static void gather_words(const guint8 *planes, gsize count, guint32 *words)
{
#pragma omp simd
    for (gsize i = 0; i < count; i++)
        words[i] = (planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 |
                    (guint32)planes[3 * count + i] << 24) -
                   0x80808080U;
    for (gsize i = 1; i < count; i++)
        words[i] += words[i - 1];
}

GBytes *rv_result_pack(const RvResult *result)
{
    g_autoptr(GByteArray) plain = g_bytes_unref_to_array(rv_result_store(result));
    g_byte_array_append(plain, (const guint8[WORD]){0}, -plain->len % WORD);
    g_autofree guint8 *planes = g_malloc(plain->len);
    spread_words((const void *)plain->data, plain->len / WORD, planes);
    const gsize room = ZSTD_compressBound(plain->len);
    void *packed = g_malloc(room);
    const gsize size = ZSTD_compress(packed, room, planes, plain->len, FAST_LEVEL);
    return g_bytes_new_take(packed, ZSTD_isError(size) ? 0 : size);
}

RvResult *rv_result_unpack(GBytes *packed, const RvDetailsType *type)
{
    const guint64 size = ZSTD_getFrameContentSize(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    g_autofree guint8 *planes = size <= G_MAXINT && size % WORD == 0 ? g_malloc(size) : NULL;
    if (!planes ||
        ZSTD_decompress(planes, size, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)) != size)
        return NULL;
    guint32 *words = g_malloc(size);
    gather_words(planes, size / WORD, words);
    g_autoptr(GBytes) plain = g_bytes_new_take(words, size);
    return rv_result_load(plain, type);
}

RV_VECTORISED RvImage *rv_image_coarsen(const RvImage *image, RvKind kind)
{
    RvImage *coarse = rv_image_new_unset(image->width, image->height, image->channels);
    const gsize count = rv_image_area(image) * image->channels;
    const float *in = image->data;
    float *out = coarse->data;
#pragma omp simd
    for (gsize i = 0; i < count; i++) {
        guint32 bits;
        float shortened;
        memcpy(&bits, &in[i], sizeof bits);
        bits = (bits + 0x8000) & 0xffff0000U;
        memcpy(&shortened, &bits, sizeof bits);
        out[i] = kind == RV_KIND_NEARNESS ? rintf(in[i] * NEARNESS_LEVELS) / NEARNESS_LEVELS : shortened;
    }
    return coarse;
}
