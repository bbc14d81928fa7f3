#include "rv-stereo-file.h"

#include "rv-boxes.h"
#include "rv-output-file.h"

enum { APP1 = 0xffe1, APP2 = 0xffe2, APP3 = 0xffe3, SEGMENT_HEAD = 4 };
enum { SHORT = 3, LONG = 4, RATIONAL = 5, UNDEFINED = 7, SIGNED_RATIONAL = 10 }; /* TIFF's types. */

static void put_segment(GString *file, int marker, const char *body, gsize size)
{
    rv_put_number(file, 2, marker);
    rv_put_number(file, 2, size + 2);
    g_string_append_len(file, body, (gssize)size);
}

/* What follows the start marker and the JFIF segment, whose place the stereo segments take. */
static GBytes *encode_body(const RvPicture *picture, RvFileOptions options, GError **error)
{
    const RvFileOptions bare = {.quality = options.quality, .halves_chroma = options.halves_chroma};
    g_autoptr(GBytes) jpeg = rv_picture_encode_jpeg(picture, bare, error);
    if (!jpeg)
        return NULL;
    const guint8 *bytes = g_bytes_get_data(jpeg, NULL);
    const gsize head = bytes[3] == 0xe0 ? 4 + 256 * bytes[4] + bytes[5] : 2;
    return g_bytes_new_from_bytes(jpeg, head, g_bytes_get_size(jpeg) - head);
}

static void put_exif(GString *file, const RvPicture *picture, const RvFileOptions *options)
{
    g_autoptr(GBytes) exif = rv_exif_new(picture->width, picture->height, TRUE, &options->taken);
    put_segment(file, APP1, g_bytes_get_data(exif, NULL), g_bytes_get_size(exif));
}

static void put_xmp(GString *file, const char *xmp)
{
    static const char name[] = "http://ns.adobe.com/xap/1.0/";
    if (!xmp)
        return;
    g_autoptr(GString) body = g_string_append(g_string_new_len(name, sizeof name), xmp);
    if (body->len + SEGMENT_HEAD <= G_MAXUINT16)
        put_segment(file, APP1, body->str, body->len);
}

static void put_body(GString *file, GBytes *body)
{
    g_string_append_len(file, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
}

gboolean rv_jps_write(const RvPicture *left, const RvPicture *right, RvFileOptions options, const char *path,
                      gboolean overwrite, GError **error)
{
    /* A descriptor of four bytes: no separation, the right view first, side by side, stereo. No comment. */
    static const char descriptor[] = "_JPSJPS_\0\4\0\0\2\1\0\0";
    g_autoptr(RvPicture) pair = rv_picture_beside(right, left);
    g_autoptr(GBytes) body = encode_body(pair, options, error);
    if (!body)
        return rv_blame(error, path);
    g_autoptr(GString) file = g_string_new("\xff\xd8");
    if (*options.taken.time)
        put_exif(file, pair, &options);
    put_xmp(file, options.xmp);
    put_segment(file, APP3, descriptor, sizeof descriptor - 1);
    put_body(file, body);
    return rv_write_bytes(path, overwrite, file->str, file->len, error);
}

static void put_field(GString *bytes, int tag, int type, int count, gsize value)
{
    rv_put_number(bytes, 2, tag);
    rv_put_number(bytes, 2, type);
    rv_put_number(bytes, 4, count);
    rv_put_number(bytes, 4, type == SHORT ? value << 16 : value);
}

/* The segment starts with "MPF\0", and offsets count from after that. */
enum { MPF_NAME = 4, VERSION_0100 = 0x30313030, FIELD = 12, ENTRY = 16 };

static void put_index(GString *mpf, const gsize sizes[2], gsize second_offset)
{
    const gsize entries = mpf->len - MPF_NAME + 2 + 3 * FIELD + 4;
    rv_put_number(mpf, 2, 3);
    put_field(mpf, 0xb000, UNDEFINED, 4, VERSION_0100);
    put_field(mpf, 0xb001, LONG, 1, 2);
    put_field(mpf, 0xb002, UNDEFINED, 2 * ENTRY, entries);
    rv_put_number(mpf, 4, entries + 2 * ENTRY);
    for (int eye = 0; eye < 2; eye++) {
        rv_put_number(mpf, 4,
                      (eye ? 0 : 0x20000000) | 0x020002); /* A view of a pair; the first stands for both. */
        rv_put_number(mpf, 4, sizes[eye]);
        rv_put_number(mpf, 4, eye ? second_offset : 0);
        rv_put_number(mpf, 4, 0);
    }
}

static void put_attributes(GString *mpf, int eye)
{
    const gsize unknown = mpf->len - MPF_NAME + 2 + 5 * FIELD + 4;
    rv_put_number(mpf, 2, 5);
    put_field(mpf, 0xb000, UNDEFINED, 4, VERSION_0100);
    put_field(mpf, 0xb101, LONG, 1, eye + 1);            /* The view's number, from the left. */
    put_field(mpf, 0xb204, LONG, 1, 1);                  /* The base view. */
    put_field(mpf, 0xb205, SIGNED_RATIONAL, 1, unknown); /* The convergence angle. */
    put_field(mpf, 0xb206, RATIONAL, 1, unknown + 8);    /* The base line. */
    rv_put_number(mpf, 4, 0);
    rv_put_number(mpf, 8, G_MAXUINT64);
    rv_put_number(mpf, 8, G_MAXUINT64);
}

/* The standard builds on Exif, which comes first. */
static GString *make_head(const RvPicture *picture, const RvFileOptions *options, int eye,
                          const gsize sizes[2])
{
    GString *head = g_string_new("\xff\xd8");
    put_exif(head, picture, options);
    g_autoptr(GString) mpf = g_string_new_len("MPF\0MM\0*\0\0\0\10", 12);
    if (eye == 0)
        put_index(mpf, sizes, sizes[0] - (head->len + SEGMENT_HEAD + MPF_NAME));
    put_attributes(mpf, eye);
    put_segment(head, APP2, mpf->str, mpf->len);
    put_xmp(head, options->xmp);
    return head;
}

gboolean rv_mpo_write(const RvPicture *left, const RvPicture *right, RvFileOptions options, const char *path,
                      gboolean overwrite, GError **error)
{
    g_autoptr(GBytes) first = encode_body(left, options, error);
    g_autoptr(GBytes) second = first ? encode_body(right, options, error) : NULL;
    if (!second)
        return rv_blame(error, path);
    gsize sizes[2] = {g_bytes_get_size(first), g_bytes_get_size(second)};
    for (int eye = 0; eye < 2; eye++) {
        g_autoptr(GString) trial = make_head(left, &options, eye, sizes);
        sizes[eye] += trial->len;
    }
    g_autoptr(GString) file = make_head(left, &options, 0, sizes);
    g_autoptr(GString) second_head = make_head(right, &options, 1, sizes);
    put_body(file, first);
    g_string_append_len(file, second_head->str, (gssize)second_head->len);
    put_body(file, second);
    return rv_write_bytes(path, overwrite, file->str, file->len, error);
}
