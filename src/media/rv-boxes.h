/* Walking the parts of a file in memory: the boxes of MP4, QuickTime and HEIF, PNG's and WebP's chunks, and
 * JPEG's segments. Nothing here reads past the end, whatever the sizes claim. */
#pragma once

#include <glib.h>

/* Its bytes are NULL if there is no such part. */
typedef struct {
    const guint8 *bytes;
    gsize size;
} RvSlice;

RvSlice rv_slice_of(GBytes *bytes);
/* What follows its first @skipped bytes. */
RvSlice rv_slice_after(RvSlice slice, gsize skipped);
/* What follows the first place of @text. */
RvSlice rv_slice_after_text(RvSlice slice, const char *text);
/* Big-endian, of up to 8 bytes. 0 past the end. */
guint64 rv_slice_number(RvSlice slice, gsize offset, int length);
gboolean rv_slice_starts_with(RvSlice slice, const char *text);
gboolean rv_slice_holds(RvSlice slice, const char *text);
/* Up to its first zero. */
char *rv_slice_text(RvSlice slice);

typedef struct {
    char type[5]; /* For a JPEG's segment, the one byte of its marker. */
    RvSlice whole, body;
} RvBox;

/* Each takes the next part off @rest, and is FALSE if no whole one is there. */
typedef gboolean (*RvBoxWalk)(RvSlice *rest, RvBox *box);

gboolean rv_next_box(RvSlice *rest, RvBox *box);
gboolean rv_next_png_chunk(RvSlice *rest, RvBox *chunk);
gboolean rv_next_riff_chunk(RvSlice *rest, RvBox *chunk);
/* It stops at the pixels. */
gboolean rv_next_jpeg_segment(RvSlice *rest, RvBox *segment);

/* The first box at a @path such as "mdia/minf". */
RvBox rv_find_box(RvSlice parent, const char *path);

/* Writing. The number is big-endian, of up to 8 bytes. */
void rv_put_number(GString *bytes, int size, guint64 number);
/* Returns the box's place, which rv_end_box() takes once its body has been appended. */
gsize rv_begin_box(GString *bytes, const char *type);
void rv_end_box(GString *bytes, gsize start);
