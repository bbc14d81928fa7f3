#include "rv-archive.h"

static gboolean is_reading(const RvArchive *archive)
{
    return archive->mode == RV_ARCHIVE_READS;
}

static gboolean has_room(RvArchive *archive, double bytes)
{
    if (is_reading(archive) && bytes > (double)(g_bytes_get_size(archive->input) - archive->size))
        archive->is_short = TRUE;
    return !archive->is_short;
}

void rv_archive_bytes(RvArchive *archive, gpointer bytes, gsize size)
{
    if (size == 0)
        return;
    if (!has_room(archive, (double)size)) {
        memset(bytes, 0, size);
        return;
    }
    if (is_reading(archive))
        memcpy(bytes, g_bytes_get_region(archive->input, 1, archive->size, size), size);
    else if (archive->mode == RV_ARCHIVE_WRITES)
        g_byte_array_append(archive->output, bytes, (guint)size);
    archive->size += size;
}

guint rv_archive_count(RvArchive *archive, guint count)
{
    rv_archive_plain(archive, &count);
    return has_room(archive, count) ? count : 0;
}

void rv_archive_text(RvArchive *archive, char **text)
{
    const guint size = rv_archive_count(archive, *text ? (guint)strlen(*text) + 1 : 0);
    if (size == 0)
        return;
    if (is_reading(archive))
        *text = g_malloc0(size);
    rv_archive_bytes(archive, *text, size - 1);
}

void rv_archive_interned_text(RvArchive *archive, const char **text)
{
    g_autofree char *copy = g_strdup(*text);
    rv_archive_text(archive, &copy);
    if (is_reading(archive))
        *text = g_intern_string(copy);
}

void rv_archive_image(RvArchive *archive, RvImage **image)
{
    guint shape[3] = {0};
    if (*image)
        memcpy(shape, (const int[]){(*image)->width, (*image)->height, (*image)->channels}, sizeof shape);
    rv_archive_plain(archive, &shape);
    const double bytes = (double)shape[0] * shape[1] * shape[2] * sizeof(float);
    if (bytes == 0 || !has_room(archive, bytes))
        return;
    if (is_reading(archive))
        *image = rv_image_new_unset((int)shape[0], (int)shape[1], (int)shape[2]);
    g_assert(*image);
    rv_archive_bytes(archive, (*image)->data, (gsize)bytes);
}

static void archive_format(RvArchive *archive, RvSampleFormat *format)
{
    rv_archive_bytes(archive, format, offsetof(RvSampleFormat, coding) + sizeof format->coding);
    const guint size =
        rv_archive_count(archive, format->profile ? (guint)g_bytes_get_size(format->profile) : 0);
    if (size > 0 && is_reading(archive))
        format->profile = g_bytes_new_take(g_malloc(size), size);
    if (size > 0)
        rv_archive_bytes(archive, (gpointer)g_bytes_get_data(format->profile, NULL), size);
}

static void archive_planes(RvArchive *archive, const RvPlane *planes, gsize sample_size)
{
    for (const RvPlane *plane = planes; plane < planes + RV_MOST_PLANES && plane->data; plane++)
        for (int y = 0; y < plane->height; y++)
            rv_archive_bytes(archive, plane->data + y * plane->stride, plane->width * sample_size);
}

void rv_archive_picture(RvArchive *archive, RvPicture **picture)
{
    guint shape[3] = {0};
    if (*picture)
        memcpy(shape, (const int[]){(*picture)->width, (*picture)->height, (*picture)->has_alpha},
               sizeof shape);
    rv_archive_plain(archive, &shape);
    const double pixels = (double)shape[0] * shape[1];
    if (pixels == 0 || !has_room(archive, pixels))
        return;
    RvSampleFormat format = *picture ? *(*picture)->format : rv_srgb8;
    archive_format(archive, &format);
    if (is_reading(archive)) {
        *picture =
            rv_picture_new_in(rv_sample_format_new(format), (int)shape[0], (int)shape[1], shape[2] != 0);
        g_bytes_unref(format.profile);
    }
    g_assert(*picture);
    if (rv_picture_is_planar(*picture))
        archive_planes(archive, (*picture)->planes, (*picture)->planes->type == RV_SAMPLE_BYTE ? 1 : 2);
    else
        rv_archive_bytes(archive, (*picture)->samples, rv_picture_bytes(*picture));
    rv_archive_picture(archive, &(*picture)->own);
}

void rv_archive_array(RvArchive *archive, GArray **array, guint element_size)
{
    const guint count = rv_archive_count(archive, *array ? (*array)->len : 0);
    if (is_reading(archive))
        *array = g_array_set_size(g_array_new(FALSE, TRUE, element_size), count);
    if (count > 0)
        rv_archive_bytes(archive, (*array)->data, (gsize)count * element_size);
}
