#include "rv-photo-tags.h"

#include "rv-output-file.h"
#include "rv-tiff-tags.h"

#include <libheif/heif.h>

/* A part of a file. Its bytes are NULL if there is no such part. */
typedef struct {
    const guint8 *bytes;
    gsize size;
} Span;

gboolean rv_bytes_have(GBytes *file, gsize offset, const char *text)
{
    gsize size;
    const char *bytes = g_bytes_get_data(file, &size);
    return offset + strlen(text) <= size && memcmp(bytes + offset, text, strlen(text)) == 0;
}

static Span span_of(GBytes *file)
{
    return (Span){g_bytes_get_data(file, NULL), g_bytes_get_size(file)};
}

static gsize big_endian(const guint8 *bytes, int length)
{
    gsize number = 0;
    while (length-- > 0)
        number = number << 8 | *bytes++;
    return number;
}

/* Only before the pixels, where the chunks that matter here must stand. */
static Span find_png_chunk(GBytes *file, const char *name)
{
    const Span png = span_of(file);
    if (!rv_bytes_have(file, 0, "\x89PNG"))
        return (Span){0};
    for (gsize at = 8; at + 12 <= png.size && !rv_bytes_have(file, at + 4, "IDAT");) {
        const gsize size = big_endian(png.bytes + at, 4);
        if (rv_bytes_have(file, at + 4, name) && at + 12 + size <= png.size)
            return (Span){png.bytes + at + 8, size};
        at += 12 + size;
    }
    return (Span){0};
}

/* What follows @name in the next segment that starts with it, after the one in @previous. */
static Span find_next_segment(GBytes *file, const char *name, Span previous)
{
    enum { START_OF_SCAN = 0xda };
    const Span jpeg = span_of(file);
    if (!rv_bytes_have(file, 0, "\xff\xd8"))
        return (Span){0};
    for (gsize at = previous.bytes ? (gsize)(previous.bytes - jpeg.bytes) + previous.size : 2;
         at + 4 <= jpeg.size && jpeg.bytes[at] == 0xff && jpeg.bytes[at + 1] != START_OF_SCAN;) {
        const gsize body = at + 4 + strlen(name), end = at + 2 + big_endian(jpeg.bytes + at + 2, 2);
        if (rv_bytes_have(file, at + 4, name) && body <= end && end <= jpeg.size)
            return (Span){jpeg.bytes + body, end - body};
        at = end;
    }
    return (Span){0};
}

static Span find_jpeg_segment(GBytes *file, const char *name)
{
    return find_next_segment(file, name, (Span){0});
}

GPtrArray *rv_jpeg_find_xmp(GBytes *file)
{
    /* After its name, a part of the extension has a zero, a digest, the whole length, and its own place. */
    enum { PART_HEAD = 1 + 32 + 4 + 4 };
    static const char extension[] = "http://ns.adobe.com/xmp/extension/";
    GPtrArray *packets = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const Span standard = find_jpeg_segment(file, "http://ns.adobe.com/xap/1.0/");
    if (standard.size > 1)
        g_ptr_array_add(packets, g_bytes_new(standard.bytes + 1, standard.size - 1));
    g_autoptr(GByteArray) whole = g_byte_array_new();
    for (Span part = find_jpeg_segment(file, extension); part.bytes;
         part = find_next_segment(file, extension, part))
        if (part.size > PART_HEAD && big_endian(part.bytes + PART_HEAD - 4, 4) == whole->len)
            g_byte_array_append(whole, part.bytes + PART_HEAD, (guint)(part.size - PART_HEAD));
    if (whole->len > 0)
        g_ptr_array_add(packets, g_byte_array_free_to_bytes(g_steal_pointer(&whole)));
    return packets;
}

/* What is unsaid, and the curves of cameras, mean sRGB in a photo. */
static void take_code_points(RvSampleFormat *format, int primaries, int transfer)
{
    const RvSampleFormat said = {.primaries = primaries, .transfer = transfer};
    format->primaries =
        rv_sample_format_has_other_primaries(&said) || rv_sample_format_has_hdr_curve(&said) ? primaries : 0;
    format->transfer = rv_sample_format_has_other_curve(&said) ? transfer : 0;
}

/* The body of an ISO base media box that lies in @parent, after its first @skipped bytes. */
static Span find_box(Span parent, gsize skipped, const char *name)
{
    for (gsize at = skipped; at + 8 <= parent.size;) {
        const gsize size = big_endian(parent.bytes + at, 4);
        if (size < 8 || at + size > parent.size)
            break;
        if (memcmp(parent.bytes + at + 4, name, 4) == 0)
            return (Span){parent.bytes + at + 8, size - 8};
        at += size;
    }
    return (Span){0};
}

/* Ordinary photos use the same index for previews and gain maps, so the type of each picture decides. */
static gboolean is_stereo_mpo(GBytes *file)
{
    enum { COUNT_TAG = 0xb001, ENTRIES_TAG = 0xb002, ENTRY_SIZE = 16, DISPARITY = 0x020002 };
    const Span segment = find_jpeg_segment(file, "MPF");
    if (segment.size < 9)
        return FALSE;
    const RvTiff index = {segment.bytes + 1, segment.size - 1};
    const gsize entries = rv_tiff_tag(index, ENTRIES_TAG);
    const gsize count = MIN(rv_tiff_tag(index, COUNT_TAG), index.size / ENTRY_SIZE);
    for (gsize i = 0; i < count; i++)
        if ((rv_tiff_number(index, entries + i * ENTRY_SIZE, 4) & 0xffffff) == DISPARITY)
            return TRUE;
    return FALSE;
}

static gboolean is_spatial_heif(GBytes *file)
{
    if (!rv_bytes_have(file, 4, "ftyp"))
        return FALSE;
    const Span groups = find_box(find_box(span_of(file), 0, "meta"), 4, "grpl");
    return find_box(groups, 0, "ster").bytes != NULL;
}

RvTraits rv_photo_find_stereo(const char *path, GBytes *file)
{
    if (rv_has_ending(path, "jps") || rv_has_ending(path, "pns") ||
        find_jpeg_segment(file, "_JPSJPS_").bytes || find_png_chunk(file, "sTER").bytes)
        return RV_TRAIT_PACKED_STEREO;
    if (is_stereo_mpo(file) || is_spatial_heif(file) || rv_has_ending(path, "mpo"))
        return RV_TRAIT_TWO_PICTURES;
    return 0;
}

static gboolean find_nclx(GBytes *file, RvSampleFormat *format)
{
    const Span heif = span_of(file);
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *picture = NULL;
    struct heif_color_profile_nclx *nclx = NULL;
    if (!heif_context_read_from_memory_without_copy(context, heif.bytes, heif.size, NULL).code &&
        !heif_context_get_primary_image_handle(context, &picture).code &&
        heif_image_handle_get_raw_color_profile_size(picture) == 0)
        heif_image_handle_get_nclx_color_profile(picture, &nclx);
    const gboolean found = nclx != NULL;
    if (found)
        take_code_points(format, nclx->color_primaries, nclx->transfer_characteristics);
    g_clear_pointer(&nclx, heif_nclx_color_profile_free);
    g_clear_pointer(&picture, heif_image_handle_release);
    heif_context_free(context);
    return found;
}

gboolean rv_photo_find_code_points(GBytes *file, RvSampleFormat *format, gboolean *is_narrow)
{
    if (rv_bytes_have(file, 4, "ftyp"))
        return find_nclx(file, format);
    const Span chunk = find_png_chunk(file, "cICP");
    if (chunk.size != 4)
        return FALSE;
    take_code_points(format, chunk.bytes[0], chunk.bytes[1]);
    *is_narrow = !chunk.bytes[3];
    return TRUE;
}

gboolean rv_photo_is_sequence(GBytes *file)
{
    const Span control = find_png_chunk(file, "acTL");
    return (control.size >= 4 && big_endian(control.bytes, 4) > 1) || rv_bytes_have(file, 4, "ftypavis");
}

int rv_photo_peek_bits(GBytes *file)
{
    enum { PNG_BITS = 8, DPX_BITS = 803, BITS_TAG = 258, SAMPLES_TAG = 277 };
    const Span header = find_png_chunk(file, "IHDR"), whole = span_of(file);
    const RvTiff tiff = {whole.bytes, whole.size};
    guint32 bits = 0;
    if (header.size > PNG_BITS) {
        bits = header.bytes[PNG_BITS];
    } else if (rv_bytes_have(file, 0, "SDPX") || rv_bytes_have(file, 0, "XPDS")) {
        bits = rv_tiff_number(tiff, DPX_BITS, 1);
    } else if (rv_bytes_have(file, 0, "II") || rv_bytes_have(file, 0, "MM")) {
        const guint32 field = rv_tiff_tag(tiff, BITS_TAG);
        bits = rv_tiff_tag(tiff, SAMPLES_TAG) > 2 ? rv_tiff_number(tiff, field, 2) : field;
    }
    return (int)CLAMP(bits, 8, 64);
}
