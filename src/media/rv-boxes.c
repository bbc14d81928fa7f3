#define _GNU_SOURCE /* NOLINT: for memmem() */
#include "rv-boxes.h"

#include <string.h>

RvSlice rv_slice_of(GBytes *bytes)
{
    return (RvSlice){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

RvSlice rv_slice_after(RvSlice slice, gsize skipped)
{
    return slice.bytes && skipped <= slice.size ? (RvSlice){slice.bytes + skipped, slice.size - skipped}
                                                : (RvSlice){0};
}

guint64 rv_slice_number(RvSlice slice, gsize offset, int length)
{
    guint64 number = 0;
    for (int i = 0; i < length && offset + length <= slice.size; i++)
        number = number << 8 | slice.bytes[offset + i];
    return number;
}

gboolean rv_slice_starts_with(RvSlice slice, const char *text)
{
    return slice.bytes && strlen(text) <= slice.size && memcmp(slice.bytes, text, strlen(text)) == 0;
}

RvSlice rv_slice_after_text(RvSlice slice, const char *text)
{
    const guint8 *found = slice.bytes ? memmem(slice.bytes, slice.size, text, strlen(text)) : NULL;
    return found ? rv_slice_after(slice, (gsize)(found - slice.bytes) + strlen(text)) : (RvSlice){0};
}

gboolean rv_slice_holds(RvSlice slice, const char *text)
{
    return rv_slice_after_text(slice, text).bytes != NULL;
}

char *rv_slice_text(RvSlice slice)
{
    return slice.bytes ? g_strndup((const char *)slice.bytes, strnlen((const char *)slice.bytes, slice.size))
                       : g_strdup("");
}

typedef struct {
    gsize type_at, type_size;
    guint64 head, body, tail; /* Sizes. */
} Layout;

static gboolean take(RvSlice *rest, RvBox *box, Layout layout)
{
    if (layout.body > rest->size || layout.head + layout.body + layout.tail > rest->size)
        return FALSE;
    *box = (RvBox){.whole = {rest->bytes, layout.head + layout.body + layout.tail},
                   .body = {rest->bytes + layout.head, layout.body}};
    memcpy(box->type, rest->bytes + layout.type_at, layout.type_size);
    *rest = rv_slice_after(*rest, box->whole.size);
    return TRUE;
}

gboolean rv_next_box(RvSlice *rest, RvBox *box)
{
    const guint64 said = rv_slice_number(*rest, 0, 4), head = said == 1 ? 16 : 8;
    guint64 size = said;
    if (said == 1)
        size = rv_slice_number(*rest, 8, 8);
    else if (said == 0)
        size = rest->size;
    /* QuickTime ends some lists with zeroes. */
    return size >= head && rv_slice_number(*rest, 4, 4) != 0 &&
           take(rest, box, (Layout){4, 4, head, size - head});
}

gboolean rv_next_png_chunk(RvSlice *rest, RvBox *chunk)
{
    return take(rest, chunk, (Layout){4, 4, 8, rv_slice_number(*rest, 0, 4), 4});
}

gboolean rv_next_riff_chunk(RvSlice *rest, RvBox *chunk)
{
    const guint32 size = GUINT32_SWAP_LE_BE((guint32)rv_slice_number(*rest, 4, 4));
    return take(rest, chunk, (Layout){0, 4, 8, size, size % 2});
}

gboolean rv_next_jpeg_segment(RvSlice *rest, RvBox *segment)
{
    enum { PADDING = 0xffff, START_OF_SCAN = 0xffda };
    while (rv_slice_number(*rest, 0, 2) == PADDING)
        *rest = rv_slice_after(*rest, 1);
    const guint64 marker = rv_slice_number(*rest, 0, 2), size = rv_slice_number(*rest, 2, 2);
    return marker >> 8 == 0xff && marker != START_OF_SCAN && size >= 2 &&
           take(rest, segment, (Layout){1, 1, 4, size - 2});
}

RvBox rv_find_box(RvSlice parent, const char *path)
{
    for (RvBox box; rv_next_box(&parent, &box);) {
        if (strncmp(box.type, path, 4) != 0)
            continue;
        if (!path[4])
            return box;
        parent = box.body;
        path += 5;
    }
    return (RvBox){0};
}

void rv_put_number(GString *bytes, int size, guint64 number)
{
    while (size-- > 0)
        g_string_append_c(bytes, (char)(number >> 8 * size));
}

gsize rv_begin_box(GString *bytes, const char *type)
{
    const gsize start = bytes->len;
    rv_put_number(bytes, 4, 0);
    g_string_append(bytes, type);
    return start;
}

void rv_end_box(GString *bytes, gsize start)
{
    const guint32 size = GUINT32_TO_BE((guint32)(bytes->len - start));
    memcpy(bytes->str + start, &size, sizeof size);
}
