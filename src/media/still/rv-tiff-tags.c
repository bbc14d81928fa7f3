#include "rv-tiff-tags.h"

#include "rv-error.h"

#include <libexif/exif-tag.h>

enum { FIELD_SIZE = 12, TYPE_TEXT = 2, TYPE_SHORT = 3 };

guint32 rv_tiff_number(RvTiff tiff, gsize offset, int length)
{
    const guint32 number = (guint32)rv_slice_number(tiff, offset, length);
    return rv_slice_starts_with(tiff, "M") ? number : GUINT32_SWAP_LE_BE(number) >> (32 - 8 * length);
}

/* Its offset, or 0. */
static gsize find_field(RvTiff tiff, guint16 tag)
{
    const gsize directory = rv_tiff_number(tiff, 4, 4);
    const guint32 count = rv_tiff_number(tiff, directory, 2);
    for (gsize i = 0; i < count; i++)
        if (rv_tiff_number(tiff, directory + 2 + i * FIELD_SIZE, 2) == tag)
            return directory + 2 + i * FIELD_SIZE;
    return 0;
}

guint32 rv_tiff_tag(RvTiff tiff, guint16 tag)
{
    const gsize field = find_field(tiff, tag);
    const gboolean is_short =
        rv_tiff_number(tiff, field + 2, 2) == TYPE_SHORT && rv_tiff_number(tiff, field + 4, 4) <= 2;
    return field ? rv_tiff_number(tiff, field + 8, is_short ? 2 : 4) : 0;
}

static RvSlice bytes_of(RvTiff tiff, gsize field)
{
    const gsize size = rv_tiff_number(tiff, field + 4, 4);
    const RvSlice rest = rv_slice_after(tiff, size <= 4 ? field + 8 : rv_tiff_number(tiff, field + 8, 4));
    return (RvSlice){rest.bytes, MIN(size, rest.size)};
}

RvSlice rv_tiff_bytes(RvTiff tiff, guint16 tag)
{
    const gsize field = find_field(tiff, tag);
    return field ? bytes_of(tiff, field) : (RvSlice){0};
}

/* They lay out the samples, or point to what is listed in its own right. */
static gboolean is_structural(guint32 tag)
{
    static const guint16 ranges[][2] = {
        {254, 266},     {273, 274},     {277, 284},     {296, 297},     {317, 317},     {320, 325},
        {330, 330},     {332, 332},     {338, 341},     {347, 347},     {512, 532},     {700, 700},
        {33421, 33422}, {34665, 34665}, {34675, 34675}, {34853, 34853}, {36864, 36864}, {37121, 37122},
        {40960, 40963}, {40965, 40965}, {50706, 50707}, {50710, 50730}, {50778, 50779}, {50829, 50830}};
    for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (tag >= ranges[i][0] && tag <= ranges[i][1])
            return TRUE;
    return FALSE;
}

static void list_directory(RvTiff tiff, gsize directory, ExifIfd kind, RvInventory *inventory)
{
    const guint32 count = directory ? rv_tiff_number(tiff, directory, 2) : 0;
    for (gsize i = 0; i < count && directory + 2 + (i + 1) * FIELD_SIZE <= tiff.size; i++) {
        const gsize field = directory + 2 + i * FIELD_SIZE;
        const guint32 tag = rv_tiff_number(tiff, field, 2);
        const char *known = exif_tag_get_name_in_ifd(tag, kind);
        g_autofree char *name = known ? g_strdup(known) : g_strdup_printf("%u", tag);
        g_autofree char *text =
            rv_tiff_number(tiff, field + 2, 2) == TYPE_TEXT ? rv_slice_text(bytes_of(tiff, field)) : NULL;
        if (tag == EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM && !text)
            text = g_strdup_printf("%u", rv_tiff_number(tiff, field + 8, 2));
        if (!text || *g_strstrip(text))
            rv_inventory_add(inventory, is_structural(tag) ? "stored" : "exif", name, _("Exif tags"), text);
    }
}

void rv_tiff_list(RvTiff tiff, RvInventory *inventory)
{
    enum { CLASSIC = 42 };
    if (rv_tiff_number(tiff, 2, 2) != CLASSIC) {
        rv_inventory_add(inventory, "exif", NULL, _("Exif tags"), NULL);
        return;
    }
    if (rv_tiff_tag(tiff, EXIF_TAG_GPS_INFO_IFD_POINTER))
        rv_inventory_add_sentence(inventory, "place",
                                  _("The GPS location where the photo was taken is left out."));
    list_directory(tiff, rv_tiff_number(tiff, 4, 4), EXIF_IFD_0, inventory);
    list_directory(tiff, rv_tiff_tag(tiff, EXIF_TAG_EXIF_IFD_POINTER), EXIF_IFD_EXIF, inventory);
}
