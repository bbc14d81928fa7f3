#include "rv-npy.h"

#include "rv-photo.h"

enum { VERSION_AT = 6, LENGTH_AT = 8, MOST_AXES = 4 };

typedef struct {
    char kind; /* f, u or i. */
    int size;
    gboolean is_big_endian, by_columns;
    gint64 height, width;
    gsize start;
} Layout;

static guint64 read_bits(const guint8 *bytes, int size, gboolean is_big_endian)
{
    guint64 bits = 0;
    for (int i = 0; i < size; i++)
        bits = bits << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static float from_half(guint bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const float size = exponent == 31
                           ? (bits & 1023 ? NAN : INFINITY)
                           : ldexpf((float)((bits & 1023) + (exponent ? 1024 : 0)), MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

static float white_of(const Layout *layout)
{
    if (layout->kind != 'u' || layout->size > 2)
        return 1;
    return layout->size == 1 ? G_MAXUINT8 : G_MAXUINT16;
}

static float read_number(const Layout *layout, const guint8 *bytes)
{
    const guint64 bits = read_bits(bytes, layout->size, layout->is_big_endian);
    const union {
        guint32 bits;
        float value;
    } single = {(guint32)bits};
    const union {
        guint64 bits;
        double value;
    } wide = {bits};
    const int unused = 64 - 8 * MAX(layout->size, 1);
    if (layout->kind == 'f')
        return layout->size == 2   ? from_half(single.bits)
               : layout->size == 4 ? single.value
                                   : (float)wide.value;
    if (layout->kind == 'i')
        return (float)((gint64)(bits << unused) >> unused);
    return (float)bits / white_of(layout);
}

static gboolean read_shape(const char *text, Layout *layout)
{
    g_auto(GStrv) words = g_strsplit(text, ",", MOST_AXES + 1);
    gint64 lengths[MOST_AXES + 1];
    int count = 0;
    for (char **word = words; *word; word++)
        if (*g_strstrip(*word) && !g_str_equal(*word, "1"))
            lengths[count++] = g_ascii_strtoll(*word, NULL, 10);
    if (count == 2) {
        layout->height = lengths[0];
        layout->width = lengths[1];
    }
    return count == 2;
}

static gboolean read_header(GBytes *file, Layout *layout, GError **error)
{
    gsize size;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    const int length_size = size > LENGTH_AT && bytes[VERSION_AT] == 1 ? 2 : 4;
    const gsize header_at = LENGTH_AT + length_size;
    layout->start = header_at + (size > header_at ? read_bits(bytes + LENGTH_AT, length_size, FALSE) : 0);
    if (layout->start >= size)
        return rv_fail(error, RV_ERROR_FAILED, _("The file's header is damaged"));
    g_autofree char *header =
        g_strndup((const char *)bytes + header_at, MIN(layout->start - header_at, 4096));
    g_auto(GStrv) type =
        g_regex_split_simple("'descr': *'([<>|])(f[248]|[ui][1248])'", header, G_REGEX_RAW, 0);
    g_auto(GStrv) shape = g_regex_split_simple("'shape': *\\(([0-9, ]*)\\)", header, G_REGEX_RAW, 0);
    if (g_strv_length(type) < 3 || g_strv_length(shape) < 2 || !read_shape(shape[1], layout))
        return rv_fail(error, RV_ERROR_FAILED, _("This array is not one plane of numbers"));
    layout->is_big_endian = type[1][0] == '>';
    layout->kind = type[2][0];
    layout->size = type[2][1] - '0';
    layout->by_columns = g_regex_match_simple("'fortran_order': *True", header, G_REGEX_RAW, 0);
    return rv_check_picture_size(layout->width, layout->height, error) &&
           ((gsize)(layout->width * layout->height * layout->size) <= size - layout->start ||
            rv_fail(error, RV_ERROR_FAILED, _("The file is truncated: part of the picture is missing")));
}

RvImage *rv_npy_decode(GBytes *file, float *white, GError **error)
{
    Layout layout = {0};
    if (!read_header(file, &layout, error))
        return NULL;
    *white = white_of(&layout);
    const guint8 *numbers = (const guint8 *)g_bytes_get_data(file, NULL) + layout.start;
    RvImage *map = rv_image_new((int)layout.width, (int)layout.height, 1);
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            rv_image_row(map, 0, y)[x] =
                read_number(&layout, numbers + layout.size * (layout.by_columns ? x * layout.height + y
                                                                                : y * layout.width + x));
    return map;
}

/* Version 1.0, whose header is padded to a multiple of 64 bytes. */
gboolean rv_npy_write(FILE *stream, const void *data, GError **error G_GNUC_UNUSED)
{
    const RvImage *image = data;
    g_autofree char *third = image->channels > 1 ? g_strdup_printf(", %d", image->channels) : g_strdup("");
    g_autofree char *header =
        g_strdup_printf("{'descr': '%cf4', 'fortran_order': False, 'shape': (%d, %d%s), }",
                        G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', image->height, image->width, third);
    fprintf(stream, "\x93NUMPY%c%c%c%c%-117s\n", 1, 0, 118, 0, header);
    g_autofree float *row = g_new(float, (gsize)image->width * image->channels);
    for (int y = 0; y < image->height; y++) {
        for (int c = 0; c < image->channels; c++)
            for (int x = 0; x < image->width; x++)
                row[(gsize)x * image->channels + c] = rv_image_row(image, c, y)[x];
        fwrite(row, sizeof *row * image->channels, image->width, stream);
    }
    return TRUE;
}
