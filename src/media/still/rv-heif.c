#include "rv-heif.h"

#include "rv-parallel.h"
#include "rv-photo-inventory.h"
#include "rv-tiff-tags.h"

#include <libheif/heif.h>

static gboolean check(struct heif_error status, GError **error)
{
    g_autofree char *cause = status.code ? g_strstrip(g_utf8_make_valid(status.message, -1)) : NULL;
    return !cause || rv_fail_damaged_picture(error, cause);
}

/* Over the whole range of 8 or 16 bits, with straight alpha. */
static VipsImage *copy_pixels(const struct heif_image *decoded, gboolean is_premultiplied)
{
    const int width = heif_image_get_width(decoded, heif_channel_interleaved);
    const int height = heif_image_get_height(decoded, heif_channel_interleaved);
    const int bits = heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved);
    const gsize row = (gsize)width * (bits > 8 ? 8 : 4);
    int stride;
    const guint8 *plane = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    void *samples = g_malloc0(row * height);
    for (int y = 0; y < height; y++)
        memcpy((guint8 *)samples + y * row, plane + (gssize)y * stride, row);
    for (guint16 *sample = samples; bits > 8 && sample < (guint16 *)samples + row * height / 2; sample++)
        *sample = (guint16)(*sample << (16 - bits) | *sample >> (2 * bits - 16));
    const VipsBandFormat type = bits > 8 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
    VipsImage *image = vips_image_new_from_memory(samples, row * height, width, height, 4, type);
    g_signal_connect_swapped(image, "postclose", G_CALLBACK(g_free), samples);
    VipsImage *cast = NULL;
    if (is_premultiplied &&
        rv_vips_apply(&image, "unpremultiply", "max_alpha", bits > 8 ? 65535.0 : 255.0, NULL) &&
        vips_cast(image, &cast, type, NULL) == 0) {
        g_object_unref(image);
        image = cast;
    }
    return image;
}

static VipsImage *decode(const struct heif_image_handle *handle, GError **error)
{
    const enum heif_chroma deep = G_BYTE_ORDER == G_BIG_ENDIAN ? heif_chroma_interleaved_RRGGBBAA_BE
                                                               : heif_chroma_interleaved_RRGGBBAA_LE;
    const enum heif_chroma layout =
        heif_image_handle_get_luma_bits_per_pixel(handle) > 8 ? deep : heif_chroma_interleaved_RGBA;
    struct heif_image *decoded = NULL;
    if (!rv_check_picture_size(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle),
                               error) ||
        !check(heif_decode_image(handle, &decoded, heif_colorspace_RGB, layout, NULL), error))
        return NULL;
    VipsImage *image = copy_pixels(decoded, heif_image_handle_is_premultiplied_alpha(handle));
    heif_image_release(decoded);
    const gsize size = heif_image_handle_get_raw_color_profile_size(handle);
    g_autofree void *profile = g_malloc(size);
    if (size > 0 && !heif_image_handle_get_raw_color_profile(handle, profile).code)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, profile, size);
    return image;
}

static void take_metadata(const struct heif_image_handle *handle, VipsImage *image, RvInventory *inventory)
{
    const int count = heif_image_handle_get_number_of_metadata_blocks(handle, NULL);
    g_autofree heif_item_id *ids = g_new0(heif_item_id, count);
    heif_image_handle_get_list_of_metadata_block_IDs(handle, NULL, ids, count);
    for (int i = 0; i < count; i++) {
        const gsize size = heif_image_handle_get_metadata_size(handle, ids[i]);
        const char *type = heif_image_handle_get_metadata_type(handle, ids[i]);
        g_autofree guint8 *bytes = g_malloc(size);
        if (size == 0 || heif_image_handle_get_metadata(handle, ids[i], bytes).code)
            continue;
        const RvSlice block = {bytes, size};
        if (g_str_equal(type, "Exif")) {
            rv_tiff_list(rv_slice_after(block, 4 + rv_slice_number(block, 0, 4)), inventory);
        } else if (strstr(heif_image_handle_get_metadata_content_type(handle, ids[i]), "rdf+xml")) {
            vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, bytes, size);
            rv_photo_list_xmp(block, inventory);
        } else {
            rv_inventory_add(inventory, "block", type, _("other data"), NULL);
        }
    }
}

/* From the boxes, since libheif lists only what it knows. */
static void list_properties(GBytes *file, RvInventory *inventory)
{
    const RvSlice meta = rv_slice_after(rv_find_box(rv_slice_of(file), "meta").body, 4);
    if (rv_slice_holds(rv_find_box(meta, "iinf").body, "tmap"))
        rv_photo_list_image("gain-map", inventory);
    RvSlice rest = rv_find_box(meta, "iprp/ipco").body;
    for (RvBox property; rv_next_box(&rest, &property);) {
        g_autofree char *kind = rv_slice_text(rv_slice_after(property.body, 4));
        if (!g_str_equal(property.type, "auxC")) {
            const gboolean is_square =
                g_str_equal(property.type, "pasp") &&
                rv_slice_number(property.body, 0, 4) == rv_slice_number(property.body, 4, 4);
            if (!is_square &&
                !strstr("ispe pixi hvcC av1C colr irot imir clap a1op a1lx lsel", property.type))
                rv_inventory_add(inventory, "block", property.type, _("other data"), NULL);
        } else if (!g_regex_match_simple("auxid:[12]$|:(alpha|depth)$", kind, G_REGEX_RAW, 0)) {
            rv_photo_list_image(strrchr(kind, ':') ? strrchr(kind, ':') + 1 : kind, inventory);
        }
    }
}

static void overwrite(RvSlice part, gsize offset, const void *bytes, gsize size)
{
    if (offset + size <= part.size)
        memcpy((guint8 *)part.bytes + offset, bytes, size);
}

/* Lets every picture do without the property of that @number. Returns whether the primary one has it. */
static gboolean make_optional(RvSlice meta, guint64 number)
{
    const RvSlice primary = rv_find_box(meta, "pitm").body, table = rv_find_box(meta, "iprp/ipma").body;
    const guint64 primary_id = rv_slice_number(primary, 4, rv_slice_number(primary, 0, 1) ? 4 : 2);
    const int id_size = rv_slice_number(table, 0, 1) ? 4 : 2;
    const int link_size = rv_slice_number(table, 3, 1) & 1 ? 2 : 1;
    const guint64 essential = link_size == 2 ? 0x8000 : 0x80;
    gboolean is_primarys = FALSE;
    for (RvSlice rest = rv_slice_after(table, 8); rest.size > 0;) {
        const guint64 id = rv_slice_number(rest, 0, id_size), links = rv_slice_number(rest, id_size, 1);
        rest = rv_slice_after(rest, id_size + 1);
        for (guint64 i = 0; i < links; i++, rest = rv_slice_after(rest, link_size)) {
            if ((rv_slice_number(rest, 0, link_size) & ~essential) != number)
                continue;
            overwrite(rest, 0, &(guint8){rest.bytes[0] & 0x7f}, 1);
            is_primarys |= id == primary_id;
        }
    }
    return is_primarys;
}

/* libheif 1.15 stumbles over a "meta" that runs to the end of the file and over groups that it does not know,
 * and mirrors only 8 bits. Changes @copy to avoid those, and returns the mirroring that is left to do. */
static VipsDirection simplify_boxes(RvSlice copy)
{
    const RvBox meta = rv_find_box(copy, "meta");
    const RvSlice children = rv_slice_after(meta.body, 4);
    const guint32 size = GUINT32_TO_BE((guint32)meta.whole.size);
    if (rv_slice_number(meta.whole, 0, 4) == 0)
        overwrite(meta.whole, 0, &size, sizeof size);
    overwrite(rv_find_box(children, "grpl").whole, 4, "free", 4);
    VipsDirection mirroring = VIPS_DIRECTION_LAST;
    RvSlice properties = rv_find_box(children, "iprp/ipco").body;
    RvBox property;
    for (guint64 number = 1; rv_next_box(&properties, &property); number++) {
        if (!g_str_equal(property.type, "imir"))
            continue;
        overwrite(property.whole, 4, "skip", 4);
        const gboolean swaps_sides = rv_slice_number(property.body, 0, 1) & 1;
        if (make_optional(children, number))
            mirroring = swaps_sides ? VIPS_DIRECTION_HORIZONTAL : VIPS_DIRECTION_VERTICAL;
    }
    return mirroring;
}

VipsImage *rv_heif_load(GBytes *file, RvInventory *inventory, GError **error)
{
    g_autoptr(GBytes) copy = g_bytes_new(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    const RvSlice whole = rv_slice_of(copy);
    const VipsDirection mirroring = simplify_boxes(whole);
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    /* The product's own limit on pixels stands in for libheif's on each side. */
    heif_context_set_maximum_image_size_limit(context, 0x8000);
    heif_context_set_max_decoding_threads(context, rv_parallel_threads());
    const gboolean is_open =
        check(heif_context_read_from_memory_without_copy(context, whole.bytes, whole.size, NULL), error) &&
        check(heif_context_get_primary_image_handle(context, &handle), error);
    VipsImage *image = is_open ? decode(handle, error) : NULL;
    if (image && mirroring != VIPS_DIRECTION_LAST)
        rv_vips_apply(&image, "flip", "direction", mirroring, NULL);
    if (image) {
        take_metadata(handle, image, inventory);
        list_properties(file, inventory);
        if (heif_context_get_number_of_top_level_images(context) > 1)
            rv_photo_list_image("HEIF", inventory);
    }
    g_clear_pointer(&handle, heif_image_handle_release);
    heif_context_free(context);
    return image;
}

GBytes *rv_heif_with_other_eye(GBytes *file, gboolean *is_left)
{
    /* After its version, a group has its own id, a count, and the ids of the left and the right eye. */
    enum { LEFT_AT = 12, RIGHT_AT = 16, ID_SIZE = 4 };
    g_autoptr(GBytes) copy = g_bytes_new(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    const RvSlice meta = rv_slice_after(rv_find_box(rv_slice_of(copy), "meta").body, 4);
    const RvSlice primary = rv_find_box(meta, "pitm").body, group = rv_find_box(meta, "grpl/ster").body;
    if (group.size < RIGHT_AT + ID_SIZE)
        return NULL;
    const int size = rv_slice_number(primary, 0, 1) ? ID_SIZE : 2;
    *is_left = rv_slice_number(primary, 4, size) == rv_slice_number(group, RIGHT_AT, ID_SIZE);
    overwrite(primary, 4, group.bytes + (*is_left ? LEFT_AT : RIGHT_AT) + ID_SIZE - size, size);
    return g_steal_pointer(&copy);
}
