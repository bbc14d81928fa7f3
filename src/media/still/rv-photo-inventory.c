#include "rv-photo-inventory.h"

#include "rv-photo-tags.h"
#include "rv-tiff-tags.h"
#include "rv-xmp.h"

static gboolean is_one_of(const char *type, const char *types)
{
    return strlen(type) == 4 && strstr(types, type);
}

void rv_photo_list_image(const char *kind, RvInventory *inventory)
{
    if (g_regex_match_simple("gain-?map|21496", kind, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        rv_inventory_add(inventory, "gain-map", NULL, _("the HDR gain map"), NULL);
    else
        rv_inventory_add(inventory, "image", kind, _("further pictures"), NULL);
}

void rv_photo_list_xmp(RvSlice packet, RvInventory *inventory)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(packet.bytes, packet.size);
    g_autoptr(GHashTable) xmp = rv_xmp_new();
    if (!rv_xmp_add(xmp, bytes))
        rv_inventory_add(inventory, "xmp", NULL, _("XMP tags"), NULL);
    if (rv_slice_holds(packet, "hdr-gain-map") || rv_slice_holds(packet, "HDRGainMap"))
        rv_photo_list_image("gain-map", inventory);
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(xmp), (GCompareFunc)g_strcmp0);
    for (const GList *link = paths; link; link = link->next) {
        const char *path = link->data;
        /* A list's first entry stands under the list's name. The language of an entry is no item. */
        const gboolean is_first = g_str_has_suffix(path, "[1]");
        const gboolean is_later = g_str_has_suffix(path, "]") && !is_first;
        g_autofree char *name = g_strndup(path, strcspn(path, is_later ? "/" : "[/"));
        if (!strstr(path, "/?"))
            rv_inventory_add(inventory, "xmp", name, _("XMP tags"), g_hash_table_lookup(xmp, path));
    }
}

static void list_exif(RvSlice block, RvInventory *inventory)
{
    rv_tiff_list(rv_slice_starts_with(block, "Exif") ? rv_slice_after(block, 6) : block, inventory);
}

static void list_unknown(const char *name, RvInventory *inventory)
{
    rv_inventory_add(inventory, "block", name, _("other data"), NULL);
}

static void list_text(const char *name, RvSlice words, RvInventory *inventory)
{
    g_autofree char *text = words.bytes ? rv_slice_text(words) : NULL;
    /* Encoders sign their work. */
    const gboolean is_signature = text && g_regex_match_simple("^(Lavc|CREATOR: gd-)", text, G_REGEX_RAW, 0);
    rv_inventory_add(inventory, is_signature ? "stored" : "text", name, _("texts"), text);
}

static void list_aspect(guint64 across, guint64 down, RvInventory *inventory)
{
    if (fabs((double)across - (double)down) > 0.01 * (double)down)
        rv_inventory_add(inventory, "aspect", NULL, _("the shape of the pixels, which viewers ignore"), NULL);
}

static void list_segment(RvBox segment, RvInventory *inventory)
{
    enum { APP0 = 0xe0, APP15 = 0xef, COMMENT = 0xfe };
    const guint8 marker = segment.type[0];
    g_autofree char *name = rv_slice_text((RvSlice){segment.body.bytes, MIN(segment.body.size, 40)});
    g_autofree char *title = g_strdup_printf("APP%d %s", marker - APP0, g_str_is_ascii(name) ? name : "");
    if (marker == COMMENT)
        list_text("Comment", segment.body, inventory);
    else if (marker < APP0 || marker > APP15 || strstr(name, "ns.adobe.com/x") ||
             g_strv_contains((const char *const[]){"ICC_PROFILE", "Adobe", "JFXX", NULL}, name))
        return;
    else if (g_str_equal(name, "JFIF"))
        list_aspect(rv_slice_number(segment.body, 8, 2), rv_slice_number(segment.body, 10, 2), inventory);
    else if (g_str_equal(name, "Exif"))
        list_exif(segment.body, inventory);
    else if (g_str_equal(name, "MPF") || strstr(name, "21496"))
        rv_photo_list_image(name, inventory);
    else
        list_unknown(g_str_has_prefix(name, "Photoshop") ? "IPTC, Photoshop" : title, inventory);
}

/* Between a JPEG's scans stand more segments, and in the scans a byte of ones is never a marker's. */
static RvSlice after_jpeg(RvSlice rest)
{
    enum { FIRST_WITH_LENGTH = 0xc0, FIRST_RESTART = 0xd0, END = 0xd9 };
    for (const guint8 *at; rest.size > 0 && (at = memchr(rest.bytes, 0xff, rest.size));) {
        rest = rv_slice_after(rest, (gsize)(at - rest.bytes) + 1);
        const guint64 marker = rv_slice_number(rest, 0, 1);
        if (marker == END)
            return rv_slice_after(rest, 1);
        if (marker >= FIRST_WITH_LENGTH && marker != 0xff && (marker < FIRST_RESTART || marker > END))
            rest = rv_slice_after(rest, 1 + rv_slice_number(rest, 1, 2));
    }
    return (RvSlice){0};
}

static void list_trailer(RvSlice trailer, RvInventory *inventory)
{
    enum { PADDING = 16 };
    if (rv_slice_holds(trailer, "ftyp"))
        rv_inventory_add(inventory, "motion", NULL, _("the video of a motion photo"), NULL);
    else if (trailer.size > PADDING && !rv_inventory_has(inventory, "image:MPF"))
        rv_inventory_add(inventory, "trailer", NULL, _("data after the picture"), NULL);
}

static void list_jpeg(GBytes *file, RvInventory *inventory)
{
    RvSlice rest = rv_slice_after(rv_slice_of(file), 2);
    for (RvBox segment; rv_next_jpeg_segment(&rest, &segment);)
        list_segment(segment, inventory);
    g_autoptr(GPtrArray) packets = rv_jpeg_find_xmp(file);
    for (guint i = 0; i < packets->len; i++)
        rv_photo_list_xmp(rv_slice_of(packets->pdata[i]), inventory);
    list_trailer(after_jpeg(rest), inventory);
}

static void list_png_text(RvBox chunk, RvInventory *inventory)
{
    g_autofree char *key = rv_slice_text(chunk.body);
    RvSlice words = rv_slice_after(chunk.body, strlen(key) + 1);
    const gboolean is_international = chunk.type[0] == 'i';
    if (chunk.type[0] == 'z' || (is_international && rv_slice_number(words, 0, 1)))
        words = (RvSlice){0};
    /* After two flags come a language and a translated key. */
    for (int i = 0; is_international && i < 2; i++) {
        words = rv_slice_after(words, i == 0 ? 2 : 0);
        g_autofree char *skipped = rv_slice_text(words);
        words = rv_slice_after(words, strlen(skipped) + 1);
    }
    if (words.bytes && g_str_equal(key, "XML:com.adobe.xmp"))
        rv_photo_list_xmp(words, inventory);
    else if (g_str_has_prefix(key, "date:")) /* ImageMagick's, of the file itself. */
        rv_inventory_add(inventory, "stored", key, _("texts"), NULL);
    else
        list_text(key, words, inventory);
}

/* Whether it is a gAMA or a cHRM that says no more than sRGB. */
static gboolean repeats_srgb(RvBox chunk)
{
    enum { GAMMA = 45455, RED_X = 64000, LEEWAY = 300 };
    const gint64 first = (gint64)rv_slice_number(chunk.body, 0, 4);
    const gint64 third = (gint64)rv_slice_number(chunk.body, 8, 4);
    return (g_str_equal(chunk.type, "gAMA") && ABS(first - GAMMA) < LEEWAY) ||
           (g_str_equal(chunk.type, "cHRM") && ABS(third - RED_X) < LEEWAY);
}

static void list_png(RvSlice rest, RvInventory *inventory)
{
    RvBox chunk = {0};
    while (!g_str_equal(chunk.type, "IEND") && rv_next_png_chunk(&rest, &chunk)) {
        if (is_one_of(chunk.type, "tEXt zTXt iTXt"))
            list_png_text(chunk, inventory);
        else if (g_str_equal(chunk.type, "eXIf"))
            list_exif(chunk.body, inventory);
        else if (g_str_equal(chunk.type, "pHYs"))
            list_aspect(rv_slice_number(chunk.body, 0, 4), rv_slice_number(chunk.body, 4, 4), inventory);
        else if (!repeats_srgb(chunk) &&
                 !is_one_of(chunk.type,
                            "IHDR PLTE IDAT IEND tRNS sRGB iCCP cICP sBIT bKGD tIME acTL fcTL fdAT sTER"))
            list_unknown(chunk.type, inventory);
    }
    list_trailer(rest, inventory);
}

static void list_webp(RvSlice rest, RvInventory *inventory)
{
    for (RvBox chunk; rv_next_riff_chunk(&rest, &chunk);) {
        if (g_str_equal(chunk.type, "EXIF"))
            list_exif(chunk.body, inventory);
        else if (g_str_equal(chunk.type, "XMP "))
            rv_photo_list_xmp(chunk.body, inventory);
        else if (!is_one_of(chunk.type, "VP8 ,VP8L,VP8X,ALPH,ICCP,ANIM,ANMF"))
            list_unknown(chunk.type, inventory);
    }
}

/* Those of HEIF, JPEG XL, JPEG 2000 and Canon's raws. */
static void list_boxes(RvSlice rest, RvInventory *inventory)
{
    for (RvBox box; rv_next_box(&rest, &box);) {
        if (g_str_equal(box.type, "Exif"))
            list_exif(rv_slice_after(box.body, 4), inventory);
        else if (g_str_equal(box.type, "xml "))
            rv_photo_list_xmp(box.body, inventory);
        else if (g_str_equal(box.type, "mpvd"))
            list_trailer(box.body, inventory);
        else if (!is_one_of(box.type, "ftyp,meta,mdat,free,skip,JXL ,jxlc,jxlp,jxll,jP  ,jp2h,jp2c"))
            list_unknown(box.type, inventory);
    }
}

static void list_tiff(RvTiff tiff, RvInventory *inventory)
{
    enum { XMP_TAG = 700 };
    rv_tiff_list(tiff, inventory);
    if (rv_tiff_bytes(tiff, XMP_TAG).size > 0)
        rv_photo_list_xmp(rv_tiff_bytes(tiff, XMP_TAG), inventory);
}

void rv_photo_list(GBytes *file, const RvPicture *picture, const RvPhotoFacts *facts)
{
    RvInventory *inventory = facts->inventory;
    const RvSlice whole = rv_slice_of(file);
    if (rv_slice_starts_with(whole, "\xff\xd8"))
        list_jpeg(file, inventory);
    else if (rv_slice_starts_with(whole, "\x89PNG"))
        list_png(rv_slice_after(whole, 8), inventory);
    else if (rv_slice_starts_with(whole, "RIFF"))
        list_webp(rv_slice_after(whole, 12), inventory);
    else if (rv_slice_starts_with(whole, "II") || rv_slice_starts_with(whole, "MM"))
        list_tiff(whole, inventory);
    else if (rv_slice_number(whole, 0, 2) == 0)
        list_boxes(whole, inventory);
    if (picture->has_alpha)
        rv_inventory_add_alpha(inventory);
    if (fabs(facts->pixel_aspect - 1) > 0)
        rv_inventory_add(inventory, "stored", "aspect", _("the shape of the pixels"), NULL);
    if (*facts->timecode.text)
        rv_inventory_add(inventory, "timecode", NULL, _("the timecode"), facts->timecode.text);
    rv_inventory_mark(inventory, RV_APPLIED, "stored:.*|xmp:(XMPToolkit|Orientation|HasExtendedXMP)");
}
