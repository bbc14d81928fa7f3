#include "rv-exif.h"

#include <libexif/exif-data.h>
#include <stdlib.h>

RvDateTaken rv_date_taken_parse(const char *text, const char *zone)
{
    enum { YEAR = 1, MONTH, DAY, MINUTES, SECONDS, ZONE };
    RvDateTaken taken = {0};
    g_autoptr(GRegex) regex = g_regex_new(
        "^(\\d{4})[-:](\\d\\d)[-:](\\d\\d)[ T](\\d\\d:\\d\\d)(:\\d\\d|)[.\\d]*(Z|[-+]\\d\\d:\\d\\d|)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return taken;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_snprintf(taken.time, sizeof taken.time, "%s:%s:%s %s%s", parts[YEAR], parts[MONTH], parts[DAY],
               parts[MINUTES], *parts[SECONDS] ? parts[SECONDS] : ":00");
    if (*parts[ZONE])
        zone = *parts[ZONE] == 'Z' ? "+00:00" : parts[ZONE];
    if (zone && g_regex_match_simple("^[-+]\\d\\d:\\d\\d$", zone, G_REGEX_RAW, 0))
        g_strlcpy(taken.zone, zone, sizeof taken.zone);
    return taken;
}

/* With its usual value, if libexif knows one. It belongs to @directory. */
static ExifEntry *add_entry(ExifContent *directory, ExifTag tag)
{
    ExifEntry *entry = exif_entry_new();
    entry->tag = tag;
    exif_content_add_entry(directory, entry);
    exif_entry_initialize(entry, tag);
    exif_entry_unref(entry);
    return entry;
}

static void add_text(ExifContent *directory, ExifTag tag, const char *text)
{
    if (!*text)
        return;
    ExifEntry *entry = add_entry(directory, tag);
    free(entry->data);
    entry->format = EXIF_FORMAT_ASCII;
    entry->data = (unsigned char *)strdup(text);
    entry->size = strlen(text) + 1;
    entry->components = entry->size;
}

GBytes *rv_exif_new(int width, int height, gboolean is_srgb, const RvDateTaken *taken)
{
    enum { UPRIGHT = 1, SRGB = 1, UNCALIBRATED = 0xffff };
    const ExifByteOrder order = EXIF_BYTE_ORDER_MOTOROLA;
    ExifData *data = exif_data_new();
    ExifContent *first = data->ifd[EXIF_IFD_0], *own = data->ifd[EXIF_IFD_EXIF];
    exif_data_set_byte_order(data, order);
    exif_data_set_data_type(data, EXIF_DATA_TYPE_COMPRESSED);
    exif_set_short(add_entry(first, EXIF_TAG_ORIENTATION)->data, order, UPRIGHT);
    exif_set_short(add_entry(own, EXIF_TAG_COLOR_SPACE)->data, order, is_srgb ? SRGB : UNCALIBRATED);
    exif_set_long(add_entry(own, EXIF_TAG_PIXEL_X_DIMENSION)->data, order, width);
    exif_set_long(add_entry(own, EXIF_TAG_PIXEL_Y_DIMENSION)->data, order, height);
    memcpy(add_entry(own, EXIF_TAG_EXIF_VERSION)->data, "0231", 4);
    add_text(own, EXIF_TAG_DATE_TIME_ORIGINAL, taken->time);
    add_text(own, EXIF_TAG_OFFSET_TIME_ORIGINAL, taken->zone);
    /* This adds the other fields that are demanded. */
    exif_data_fix(data);
    unsigned char *bytes = NULL;
    unsigned int size = 0;
    exif_data_save_data(data, &bytes, &size);
    exif_data_unref(data);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}
