/* The boxes are those of a Vision Pro's own photos, in their order. ISO/IEC 23008-12 has their fields. */
#include "rv-spatial-photo.h"

#include "rv-boxes.h"
#include "rv-hevc-tiles.h"
#include "rv-output-file.h"
#include "rv-profile.h"

enum { DEFAULT_QUALITY = 90, MOST_TILES_ALONG = 256 };
enum { EYES_APART_MICROMETRES = 64000 };
/* In the order of their boxes. */
enum { COLOUR = 1, CODEC, TILE_SIZE, EYE_SIZE, BITS, LENS, LEFT_PLACE, RIGHT_PLACE, DISPARITY };
enum { ESSENTIAL = 0x80 };

/* An item's id is its index plus one. Each eye has its tiles, their grid, its Exif and perhaps its XMP. */
typedef struct {
    const char *type;
    GBytes *data;
    int eye;
} Item;

typedef struct {
    GArray *items;
    int grids[2]; /* Their ids. */
    const RvHevcTiles *tiles;
    int width, height;
    GBytes *profile; /* NULL for sRGB. */
    double focal_length;
} Photo;

static gboolean is_of_type(const Item *item, const char *type)
{
    return g_str_equal(item->type, type);
}

static const Item *item_of(const Photo *photo, guint id)
{
    return &g_array_index(photo->items, Item, id - 1);
}

static void clear_item(gpointer item)
{
    g_bytes_unref(((Item *)item)->data);
}

static void append_bytes(GString *file, GBytes *bytes)
{
    g_string_append_len(file, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

static gsize begin_full_box(GString *file, const char *type, int version, int flags)
{
    const gsize start = rv_begin_box(file, type);
    rv_put_number(file, 1, version);
    rv_put_number(file, 3, flags);
    return start;
}

#define PUT_BOX(file, type, body) put_box(file, type, body, sizeof(body) - 1)

static void put_box(GString *file, const char *type, const void *body, gsize size)
{
    const gsize box = rv_begin_box(file, type);
    g_string_append_len(file, body, (gssize)size);
    rv_end_box(file, box);
}

static GBytes *describe_grid(const Photo *photo)
{
    const int size = MAX(photo->width, photo->height) > G_MAXUINT16 ? 4 : 2;
    GString *grid = g_string_new(NULL);
    rv_put_number(grid, 2, size == 4);
    rv_put_number(grid, 1, photo->tiles->rows - 1);
    rv_put_number(grid, 1, photo->tiles->columns - 1);
    rv_put_number(grid, size, photo->width);
    rv_put_number(grid, size, photo->height);
    return g_string_free_to_bytes(grid);
}

static void add_items(Photo *photo, int eye, const RvFileOptions *options)
{
    const guint count = photo->tiles->tiles->len / 2;
    for (guint i = 0; i < count; i++)
        g_array_append_vals(
            photo->items, &(Item){"hvc1", g_bytes_ref(photo->tiles->tiles->pdata[eye * count + i]), eye}, 1);
    g_array_append_vals(photo->items, &(Item){"grid", describe_grid(photo), eye}, 1);
    photo->grids[eye] = (int)photo->items->len;
    g_autoptr(GBytes) block = rv_exif_new(photo->width, photo->height, !photo->profile, &options->taken);
    GString *exif = g_string_new(NULL);
    rv_put_number(exif, 4, strlen("Exif") + 2);
    append_bytes(exif, block);
    g_array_append_vals(photo->items, &(Item){"Exif", g_string_free_to_bytes(exif), eye}, 1);
    if (options->xmp)
        g_array_append_vals(photo->items,
                            &(Item){"mime", g_bytes_new(options->xmp, strlen(options->xmp)), eye}, 1);
}

static void put_item_list(GString *file, const Photo *photo)
{
    static const char xmp_type[] = "application/rdf+xml";
    const gsize list = begin_full_box(file, "iinf", 0, 0);
    rv_put_number(file, 2, photo->items->len);
    for (guint id = 1; id <= photo->items->len; id++) {
        const Item *item = item_of(photo, id);
        const gboolean is_hidden = !is_of_type(item, "grid");
        const gsize entry = begin_full_box(file, "infe", 2, is_hidden);
        rv_put_number(file, 2, id);
        rv_put_number(file, 2, 0);
        g_string_append_len(file, item->type, 5);
        if (is_of_type(item, "mime"))
            g_string_append_len(file, xmp_type, sizeof xmp_type);
        rv_end_box(file, entry);
    }
    rv_end_box(file, list);
}

static void put_reference(GString *file, const char *type, int from, int first, int count)
{
    const gsize box = rv_begin_box(file, type);
    rv_put_number(file, 2, from);
    rv_put_number(file, 2, count);
    for (int i = 0; i < count; i++)
        rv_put_number(file, 2, first + i);
    rv_end_box(file, box);
}

static void put_references(GString *file, const Photo *photo)
{
    const int count = photo->tiles->columns * photo->tiles->rows;
    const gsize box = begin_full_box(file, "iref", 0, 0);
    for (int eye = 0; eye < 2; eye++)
        put_reference(file, "dimg", photo->grids[eye], photo->grids[eye] - count, count);
    for (guint id = 1; id <= photo->items->len; id++) {
        const Item *item = item_of(photo, id);
        if (is_of_type(item, "Exif") || is_of_type(item, "mime"))
            put_reference(file, "cdsc", (int)id, photo->grids[item->eye], 1);
    }
    rv_end_box(file, box);
}

/* A box of 32-bit numbers. @uuid may be NULL. */
static void put_numbers(GString *file, const char *type, const char *uuid, const guint32 *numbers, int count)
{
    const gsize box = rv_begin_box(file, type);
    if (uuid)
        g_string_append_len(file, uuid, 16);
    for (int i = 0; i < count; i++)
        rv_put_number(file, 4, numbers[i]);
    rv_end_box(file, box);
}

static void put_colour(GString *file, const Photo *photo)
{
    if (!photo->profile) {
        /* sRGB's primaries and curve, BT.601's matrix, and full range. */
        PUT_BOX(file, "colr", "nclx\0\1\0\15\0\6\x80");
        return;
    }
    const gsize box = rv_begin_box(file, "colr");
    g_string_append(file, "prof");
    append_bytes(file, photo->profile);
    rv_end_box(file, box);
}

static void put_properties(GString *file, const Photo *photo)
{
    enum { SHIFT = 30, ONE = 1 << SHIFT, HAS_X = 1 };
    static const char lens[] = "\x22\xcc\x04\xc7\xd6\xd9\x4e\x07\x9d\x90\x4e\xb6\xec\xba\xf3\xa3";
    static const char place[] = "\x43\x63\xe9\x14\x5b\x7d\x4a\xab\x97\xae\xbe\xa6\x98\x03\xb4\x34";
    static const char disparity[] = "\xde\x22\x50\x85\x36\xcb\x43\x65\x87\x43\x2f\x87\x05\xe7\xc7\x8a";
    /* From a view of 90°, the widest that Apple advises, to what the number can hold. */
    const guint32 focal_length = (guint32)(CLAMP(photo->focal_length, 0.5, 1.99) * ONE);
    const RvSlice configuration = rv_slice_of(photo->tiles->configuration);
    const gsize box = rv_begin_box(file, "ipco");
    put_colour(file, photo);
    put_box(file, "hvcC", configuration.bytes, configuration.size);
    put_numbers(file, "ispe", NULL, (const guint32[]){0, RV_HEVC_TILE, RV_HEVC_TILE}, 3);
    put_numbers(file, "ispe", NULL, (const guint32[]){0, photo->width, photo->height}, 3);
    PUT_BOX(file, "pixi", "\0\0\0\0\3\10\10\10");
    put_numbers(file, "uuid", lens, (const guint32[]){SHIFT << 8, focal_length, ONE / 2, ONE / 2}, 4);
    put_numbers(file, "uuid", place, (const guint32[]){0}, 1);
    put_numbers(file, "uuid", place, (const guint32[]){HAS_X, EYES_APART_MICROMETRES}, 2);
    /* The eyes converge as they are. */
    put_numbers(file, "uuid", disparity, (const guint32[]){0}, 1);
    rv_end_box(file, box);
}

static void put_associations(GString *file, const Photo *photo)
{
    const gsize box = begin_full_box(file, "ipma", 0, 0);
    rv_put_number(file, 4, photo->tiles->tiles->len + 2);
    for (guint id = 1; id <= photo->items->len; id++) {
        const Item *item = item_of(photo, id);
        const guint8 of_tile[] = {3, ESSENTIAL | TILE_SIZE, ESSENTIAL | COLOUR, ESSENTIAL | CODEC};
        const guint8 of_grid[] = {6,    ESSENTIAL | COLOUR, EYE_SIZE, BITS, LEFT_PLACE + item->eye,
                                  LENS, DISPARITY};
        if (!is_of_type(item, "hvc1") && !is_of_type(item, "grid"))
            continue;
        const guint8 *list = is_of_type(item, "grid") ? of_grid : of_tile;
        rv_put_number(file, 2, id);
        g_string_append_len(file, (const char *)list, list[0] + 1);
    }
    rv_end_box(file, box);
}

/* A grid lies within the header, and all else in the data, which starts at @data_start. */
static void put_locations(GString *file, const Photo *photo, gsize data_start)
{
    const RvSlice grid = rv_slice_of(item_of(photo, photo->grids[0])->data);
    const gsize header_data = rv_begin_box(file, "idat");
    for (int eye = 0; eye < 2; eye++)
        g_string_append_len(file, (const char *)grid.bytes, (gssize)grid.size);
    rv_end_box(file, header_data);
    gsize offsets[2] = {data_start, 0};
    const gsize box = begin_full_box(file, "iloc", 1, 0);
    rv_put_number(file, 2, 0x4400); /* Offsets and lengths have four bytes. */
    rv_put_number(file, 2, photo->items->len);
    for (guint id = 1; id <= photo->items->len; id++) {
        const gboolean is_in_header = is_of_type(item_of(photo, id), "grid");
        const gsize size = g_bytes_get_size(item_of(photo, id)->data);
        rv_put_number(file, 2, id);
        rv_put_number(file, 2, is_in_header);
        rv_put_number(file, 2, 0); /* In this file, */
        rv_put_number(file, 2, 1); /* and in one piece. */
        rv_put_number(file, 4, offsets[is_in_header]);
        rv_put_number(file, 4, size);
        offsets[is_in_header] += size;
    }
    rv_end_box(file, box);
}

static GString *make_header(const Photo *photo, gsize data_start)
{
    GString *file = g_string_new(NULL);
    PUT_BOX(file, "ftyp", "heic\0\0\0\0heicmif1");
    const gsize meta = begin_full_box(file, "meta", 0, 0);
    PUT_BOX(file, "hdlr", "\0\0\0\0\0\0\0\0pict\0\0\0\0\0\0\0\0\0\0\0\0\0");
    PUT_BOX(file, "dinf", "\0\0\0\34dref\0\0\0\0\0\0\0\1\0\0\0\14url \0\0\0\1");
    const gsize primary = begin_full_box(file, "pitm", 0, 0);
    rv_put_number(file, 2, photo->grids[0]);
    rv_end_box(file, primary);
    put_item_list(file, photo);
    put_references(file, photo);
    const gsize properties = rv_begin_box(file, "iprp");
    put_properties(file, photo);
    put_associations(file, photo);
    rv_end_box(file, properties);
    const gsize groups = rv_begin_box(file, "grpl");
    put_numbers(file, "ster", NULL,
                (const guint32[]){0, photo->items->len + 1, 2, photo->grids[0], photo->grids[1]}, 5);
    rv_end_box(file, groups);
    put_locations(file, photo, data_start);
    rv_end_box(file, meta);
    return file;
}

static GString *make_file(const Photo *photo)
{
    enum { BOX_HEAD = 8 };
    g_autoptr(GString) trial = make_header(photo, 0);
    GString *file = make_header(photo, trial->len + BOX_HEAD);
    const gsize data = rv_begin_box(file, "mdat");
    for (guint id = 1; id <= photo->items->len; id++)
        if (!is_of_type(item_of(photo, id), "grid"))
            append_bytes(file, item_of(photo, id)->data);
    rv_end_box(file, data);
    return file;
}

gboolean rv_spatial_photo_write(const RvPicture *left, const RvPicture *right, double focal_length,
                                RvFileOptions options, const char *path, gboolean overwrite, GError **error)
{
    if (MAX(left->width, left->height) > MOST_TILES_ALONG * RV_HEVC_TILE)
        return rv_fail_on(error, path, _("The picture is too long for a spatial photo"));
    g_autoptr(RvPicture) opaque_left = rv_picture_on_white(left);
    g_autoptr(RvPicture) opaque_right = rv_picture_on_white(right);
    g_auto(RvHevcTiles) tiles = {0};
    if (!rv_hevc_tiles_encode(&tiles, (const RvPicture *[]){opaque_left, opaque_right}, 2,
                              options.quality ? options.quality : DEFAULT_QUALITY, error))
        return rv_blame(error, path);
    g_autoptr(GBytes) profile =
        rv_sample_format_has_srgb_colours(left->format) ? NULL : rv_profile_for(left->format);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_array_set_clear_func(items, clear_item);
    /* With halved chroma, a grid must be even. */
    Photo photo = {.items = items,
                   .tiles = &tiles,
                   .width = left->width + left->width % 2,
                   .height = left->height + left->height % 2,
                   .profile = profile,
                   .focal_length = focal_length};
    for (int eye = 0; eye < 2; eye++)
        add_items(&photo, eye, &options);
    g_autoptr(GString) file = make_file(&photo);
    return rv_write_bytes(path, overwrite, file->str, file->len, error);
}
