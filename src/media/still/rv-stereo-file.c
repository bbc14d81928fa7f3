#include "rv-stereo-file.h"

#include "rv-output-file.h"
#include "rv-picture-file.h"

enum { APP1 = 0xffe1, APP2 = 0xffe2, APP3 = 0xffe3, SEGMENT_HEAD = 4 };
enum { LONG = 4, RATIONAL = 5, UNDEFINED = 7, SIGNED_RATIONAL = 10 }; /* TIFF's types. */

static void put_number(GString *bytes, int size, gsize number)
{
    while (size-- > 0)
        g_string_append_c(bytes, (char)(number >> 8 * size));
}

static void put_segment(GString *file, int marker, const char *body, gsize size)
{
    put_number(file, 2, marker);
    put_number(file, 2, size + 2);
    g_string_append_len(file, body, (gssize)size);
}

/* What follows the start marker and the JFIF segment, whose place the stereo segments take. */
static GBytes *encode_body(const RvPicture *picture, GError **error)
{
    g_autoptr(GBytes) jpeg = rv_picture_encode_jpeg(picture, error);
    if (!jpeg)
        return NULL;
    const guint8 *bytes = g_bytes_get_data(jpeg, NULL);
    const gsize head = bytes[3] == 0xe0 ? 4 + 256 * bytes[4] + bytes[5] : 2;
    return g_bytes_new_from_bytes(jpeg, head, g_bytes_get_size(jpeg) - head);
}

static void put_body(GString *file, GBytes *body)
{
    g_string_append_len(file, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
}

gboolean rv_jps_write(const RvPicture *left, const RvPicture *right, const char *path, gboolean overwrite,
                      GError **error)
{
    /* A descriptor of four bytes: no separation, the right view first, side by side, stereo. No comment. */
    static const char descriptor[] = "_JPSJPS_\0\4\0\0\2\1\0\0";
    g_autoptr(RvPicture) pair = rv_picture_beside(right, left);
    g_autoptr(GBytes) body = encode_body(pair, error);
    if (!body)
        return rv_blame(error, path);
    g_autoptr(GString) file = g_string_new("\xff\xd8");
    put_segment(file, APP3, descriptor, sizeof descriptor - 1);
    put_body(file, body);
    return rv_write_bytes(path, overwrite, file->str, file->len, error);
}

static void put_field(GString *bytes, int tag, int type, int count, gsize value)
{
    put_number(bytes, 2, tag);
    put_number(bytes, 2, type);
    put_number(bytes, 4, count);
    put_number(bytes, 4, value);
}

/* The segment starts with "MPF\0", and offsets count from after that. */
enum { MPF_NAME = 4, VERSION_0100 = 0x30313030, FIELD = 12, ENTRY = 16 };

static void put_index(GString *mpf, const gsize sizes[2], gsize second_offset)
{
    const gsize entries = mpf->len - MPF_NAME + 2 + 3 * FIELD + 4;
    put_number(mpf, 2, 3);
    put_field(mpf, 0xb000, UNDEFINED, 4, VERSION_0100);
    put_field(mpf, 0xb001, LONG, 1, 2);
    put_field(mpf, 0xb002, UNDEFINED, 2 * ENTRY, entries);
    put_number(mpf, 4, entries + 2 * ENTRY);
    for (int eye = 0; eye < 2; eye++) {
        put_number(mpf, 4,
                   (eye ? 0 : 0x20000000) | 0x020002); /* A view of a pair; the first stands for both. */
        put_number(mpf, 4, sizes[eye]);
        put_number(mpf, 4, eye ? second_offset : 0);
        put_number(mpf, 4, 0);
    }
}

static void put_attributes(GString *mpf, int eye)
{
    const gsize unknown = mpf->len - MPF_NAME + 2 + 5 * FIELD + 4;
    put_number(mpf, 2, 5);
    put_field(mpf, 0xb000, UNDEFINED, 4, VERSION_0100);
    put_field(mpf, 0xb101, LONG, 1, eye + 1);            /* The view's number, from the left. */
    put_field(mpf, 0xb204, LONG, 1, 1);                  /* The base view. */
    put_field(mpf, 0xb205, SIGNED_RATIONAL, 1, unknown); /* The convergence angle. */
    put_field(mpf, 0xb206, RATIONAL, 1, unknown);        /* The base line. */
    put_number(mpf, 4, 0);
    put_number(mpf, 8, G_MAXUINT64);
}

/* The standard builds on Exif, so each picture gets the least of it: upright. */
static const char exif[] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\1\0\0\0\0\0\0";

static GString *make_head(int eye, const gsize sizes[2])
{
    GString *head = g_string_new("\xff\xd8");
    put_segment(head, APP1, exif, sizeof exif - 1);
    g_autoptr(GString) mpf = g_string_new_len("MPF\0MM\0*\0\0\0\10", 12);
    if (eye == 0)
        put_index(mpf, sizes, sizes[0] - (head->len + SEGMENT_HEAD + MPF_NAME));
    put_attributes(mpf, eye);
    put_segment(head, APP2, mpf->str, mpf->len);
    return head;
}

gboolean rv_mpo_write(const RvPicture *left, const RvPicture *right, const char *path, gboolean overwrite,
                      GError **error)
{
    g_autoptr(GBytes) first = encode_body(left, error);
    g_autoptr(GBytes) second = first ? encode_body(right, error) : NULL;
    if (!second)
        return rv_blame(error, path);
    gsize sizes[2] = {g_bytes_get_size(first), g_bytes_get_size(second)};
    for (int eye = 0; eye < 2; eye++) {
        g_autoptr(GString) trial = make_head(eye, sizes);
        sizes[eye] += trial->len;
    }
    g_autoptr(GString) file = make_head(0, sizes);
    g_autoptr(GString) second_head = make_head(1, sizes);
    put_body(file, first);
    g_string_append_len(file, second_head->str, (gssize)second_head->len);
    put_body(file, second);
    return rv_write_bytes(path, overwrite, file->str, file->len, error);
}
