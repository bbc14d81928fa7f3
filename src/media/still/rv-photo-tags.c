#include "rv-photo-tags.h"

#include "rv-output-file.h"
#include "rv-tiff-tags.h"

#include <libheif/heif.h>

gboolean rv_bytes_have(GBytes *file, gsize offset, const char *text)
{
    return rv_slice_starts_with(rv_slice_after(rv_slice_of(file), offset), text);
}

/* Only before the pixels, where the chunks that matter here must stand. */
static RvSlice find_png_chunk(GBytes *file, const char *name)
{
    RvSlice rest = rv_bytes_have(file, 0, "\x89PNG") ? rv_slice_after(rv_slice_of(file), 8) : (RvSlice){0};
    for (RvBox chunk; rv_next_png_chunk(&rest, &chunk) && !g_str_equal(chunk.type, "IDAT");)
        if (g_str_equal(chunk.type, name))
            return chunk.body;
    return (RvSlice){0};
}

/* What follows @name in the next segment that starts with it, after the one in @previous. */
static RvSlice find_next_segment(GBytes *file, const char *name, RvSlice previous)
{
    const RvSlice jpeg = rv_bytes_have(file, 0, "\xff\xd8") ? rv_slice_of(file) : (RvSlice){0};
    RvSlice rest =
        rv_slice_after(jpeg, previous.bytes ? (gsize)(previous.bytes - jpeg.bytes) + previous.size : 2);
    for (RvBox segment; rv_next_jpeg_segment(&rest, &segment);)
        if (rv_slice_starts_with(segment.body, name))
            return rv_slice_after(segment.body, strlen(name));
    return (RvSlice){0};
}

static RvSlice find_jpeg_segment(GBytes *file, const char *name)
{
    return find_next_segment(file, name, (RvSlice){0});
}

GPtrArray *rv_jpeg_find_xmp(GBytes *file)
{
    /* After its name, a part of the extension has a zero, a digest, the whole length, and its own place. */
    enum { PART_HEAD = 1 + 32 + 4 + 4 };
    static const char extension[] = "http://ns.adobe.com/xmp/extension/";
    GPtrArray *packets = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const RvSlice standard = find_jpeg_segment(file, "http://ns.adobe.com/xap/1.0/");
    if (standard.size > 1)
        g_ptr_array_add(packets, g_bytes_new(standard.bytes + 1, standard.size - 1));
    g_autoptr(GByteArray) whole = g_byte_array_new();
    for (RvSlice part = find_jpeg_segment(file, extension); part.bytes;
         part = find_next_segment(file, extension, part))
        if (part.size > PART_HEAD && rv_slice_number(part, PART_HEAD - 4, 4) == whole->len)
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

enum { MPO_ENTRY_SIZE = 16, MPO_DISPARITY = 0x020002 };

typedef struct {
    RvTiff tiff;
    gsize entries, count; /* Where they start, and how many there are. */
} MpoIndex;

static MpoIndex find_mpo_index(GBytes *file)
{
    enum { COUNT_TAG = 0xb001, ENTRIES_TAG = 0xb002 };
    const RvSlice segment = find_jpeg_segment(file, "MPF");
    if (segment.size < 9)
        return (MpoIndex){0};
    const RvTiff tiff = {segment.bytes + 1, segment.size - 1};
    return (MpoIndex){tiff, rv_tiff_tag(tiff, ENTRIES_TAG),
                      MIN(rv_tiff_tag(tiff, COUNT_TAG), tiff.size / MPO_ENTRY_SIZE)};
}

/* Ordinary photos use the same index for previews and gain maps, so the type of each picture decides. Returns
 * the count if there is no eye from @first on. */
static gsize find_mpo_eye(MpoIndex index, gsize first)
{
    for (gsize i = first; i < index.count; i++)
        if ((rv_tiff_number(index.tiff, index.entries + i * MPO_ENTRY_SIZE, 4) & 0xffffff) == MPO_DISPARITY)
            return i;
    return index.count;
}

static gboolean is_stereo_mpo(GBytes *file)
{
    const MpoIndex index = find_mpo_index(file);
    return find_mpo_eye(index, 0) < index.count;
}

GBytes *rv_mpo_find_second(GBytes *file)
{
    enum { OFFSET_FIELD = 8 };
    const MpoIndex index = find_mpo_index(file);
    if (index.count < 2)
        return NULL;
    /* Some writers leave the types undefined. */
    const gsize entry = is_stereo_mpo(file) ? find_mpo_eye(index, 1) : 1;
    const RvSlice whole = rv_slice_of(file);
    const gsize offset = rv_tiff_number(index.tiff, index.entries + entry * MPO_ENTRY_SIZE + OFFSET_FIELD, 4);
    const gsize start = (gsize)(index.tiff.bytes - whole.bytes) + offset;
    return entry < index.count && rv_bytes_have(file, start, "\xff\xd8")
               ? g_bytes_new_from_bytes(file, start, whole.size - start)
               : NULL;
}

gboolean rv_photo_is_crossed(const char *path, GBytes *file)
{
    enum { JPS_FLAGS = 3, JPS_LEFT_FIRST = 0x04 };
    const RvSlice jps = find_jpeg_segment(file, "_JPSJPS_"), mode = find_png_chunk(file, "sTER");
    if (jps.size > JPS_FLAGS)
        return !(jps.bytes[JPS_FLAGS] & JPS_LEFT_FIRST);
    if (mode.size > 0)
        return mode.bytes[0] == 0;
    return rv_has_ending(path, "jps") || rv_has_ending(path, "pns") ||
           g_regex_match_simple("[-_. ]RL[-_. ][^/]*$", path, G_REGEX_RAW, 0);
}

static gboolean is_spatial_heif(GBytes *file)
{
    if (!rv_bytes_have(file, 4, "ftyp"))
        return FALSE;
    const RvSlice meta = rv_slice_after(rv_find_box(rv_slice_of(file), "meta").body, 4);
    return rv_find_box(meta, "grpl/ster").whole.bytes != NULL;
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
    const RvSlice heif = rv_slice_of(file);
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
    const RvSlice chunk = find_png_chunk(file, "cICP");
    if (chunk.size != 4)
        return FALSE;
    take_code_points(format, chunk.bytes[0], chunk.bytes[1]);
    *is_narrow = !chunk.bytes[3];
    return TRUE;
}

gboolean rv_photo_is_sequence(GBytes *file)
{
    const RvSlice control = find_png_chunk(file, "acTL");
    return rv_slice_number(control, 0, 4) > 1 || rv_bytes_have(file, 4, "ftypavis");
}

int rv_photo_peek_bits(GBytes *file)
{
    enum { PNG_BITS = 8, DPX_BITS = 803, BITS_TAG = 258, SAMPLES_TAG = 277 };
    const RvSlice header = find_png_chunk(file, "IHDR");
    const RvTiff tiff = rv_slice_of(file);
    guint32 bits = 0;
    if (header.size > PNG_BITS) {
        bits = header.bytes[PNG_BITS];
    } else if (rv_bytes_have(file, 0, "SDPX") || rv_bytes_have(file, 0, "XPDS")) {
        bits = (guint32)rv_slice_number(tiff, DPX_BITS, 1);
    } else if (rv_bytes_have(file, 0, "II") || rv_bytes_have(file, 0, "MM")) {
        const guint32 field = rv_tiff_tag(tiff, BITS_TAG);
        bits = rv_tiff_tag(tiff, SAMPLES_TAG) > 2 ? rv_tiff_number(tiff, field, 2) : field;
    }
    return (int)CLAMP(bits, 8, 64);
}
