#include "rv-photo-depth.h"

#include "rv-map-file.h"
#include "rv-photo-tags.h"
#include "rv-resample.h"
#include "rv-vips-map.h"
#include "rv-xmp.h"

#include <libheif/heif.h>

enum { MOST_ITEMS = 32 };

/* For a map that runs evenly from the distance @near at 0 to @far at 1. */
static void invert_distances(RvImage *map, double near, double far)
{
    const float least = near > 0 && far > near ? (float)fmax(near / (far - near), 1e-3) : 0.1f;
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = least / (least + rv_max(map->data[i], 0));
}

static RvImage *map_of_heif_image(const struct heif_image *image)
{
    int stride;
    const guint8 *plane = heif_image_get_plane_readonly(image, heif_channel_Y, &stride);
    if (!plane)
        return NULL;
    const int bits = heif_image_get_bits_per_pixel_range(image, heif_channel_Y);
    RvImage *map = rv_image_new(heif_image_get_width(image, heif_channel_Y),
                                heif_image_get_height(image, heif_channel_Y), 1);
    for (int y = 0; y < map->height; y++) {
        const void *row = plane + (gssize)y * stride;
        for (int x = 0; x < map->width; x++)
            rv_image_row(map, 0, y)[x] =
                (float)(bits > 8 ? ((const guint16 *)row)[x] : ((const guint8 *)row)[x]) /
                (float)((1 << bits) - 1);
    }
    return map;
}

static RvImage *decode_heif_depth(const struct heif_image_handle *photo, heif_item_id id)
{
    struct heif_image_handle *handle = NULL;
    struct heif_image *image = NULL;
    const struct heif_depth_representation_info *meaning = NULL;
    if (!heif_image_handle_get_depth_image_handle(photo, id, &handle).code &&
        rv_check_picture_size(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle),
                              NULL))
        heif_decode_image(handle, &image, heif_colorspace_undefined, heif_chroma_undefined, NULL);
    RvImage *map = image ? map_of_heif_image(image) : NULL;
    if (map && heif_image_handle_get_depth_image_representation_info(photo, id, &meaning)) {
        if (meaning->depth_representation_type == heif_depth_representation_type_uniform_Z)
            invert_distances(map, meaning->has_z_near ? meaning->z_near : 0,
                             meaning->has_z_far ? meaning->z_far : 0);
        heif_depth_representation_info_free(meaning);
    }
    g_clear_pointer(&image, heif_image_release);
    g_clear_pointer(&handle, heif_image_handle_release);
    return map;
}

static RvImage *read_heif(GBytes *file, gboolean *is_announced)
{
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *photo = NULL;
    heif_item_id id = 0;
    *is_announced = !heif_context_read_from_memory_without_copy(context, g_bytes_get_data(file, NULL),
                                                                g_bytes_get_size(file), NULL)
                         .code &&
                    !heif_context_get_primary_image_handle(context, &photo).code &&
                    heif_image_handle_get_list_of_depth_image_IDs(photo, &id, 1) == 1;
    RvImage *map = *is_announced ? decode_heif_depth(photo, id) : NULL;
    g_clear_pointer(&photo, heif_image_handle_release);
    heif_context_free(context);
    return map;
}

static char *item_property(int item, const char *name)
{
    return g_strdup_printf("Container/Directory\\[%d\\].*/%s$", item, name);
}

/* Dynamic Depth's files follow the photo in the order of its directory, up to the end. */
static GBytes *find_item(GHashTable *xmp, const char *address, GBytes *file)
{
    double end = (double)g_bytes_get_size(file);
    for (int item = MOST_ITEMS; item > 0; item--) {
        g_autofree char *length_path = item_property(item, "Length");
        g_autofree char *address_path = item_property(item, "DataURI");
        const double length = rv_xmp_number(xmp, length_path);
        if (!(length > 0))
            continue;
        end -= length;
        if (end >= 0 && g_strcmp0(rv_xmp_find(xmp, address_path), address) == 0)
            return g_bytes_new_from_bytes(file, (gsize)end, (gsize)length);
    }
    return NULL;
}

/* It lies in the property @inside, or is the file that the property @named names. */
static RvImage *read_stored_map(GHashTable *xmp, GBytes *file, const char *inside, const char *named)
{
    const char *encoded = rv_xmp_find(xmp, inside), *address = rv_xmp_find(xmp, named);
    g_autoptr(GBytes) stored = address && !encoded ? find_item(xmp, address, file) : NULL;
    if (encoded) {
        gsize size;
        guchar *bytes = g_base64_decode(encoded, &size);
        stored = g_bytes_new_take(bytes, size);
    }
    return stored && g_bytes_get_size(stored) > 0 ? rv_vips_decode_map(stored, FALSE, &(float){0}, NULL)
                                                  : NULL;
}

/* What the sensor has not measured is stored as the nearest. JPEG smears that over its neighbours. */
static void forget_unmeasured(RvImage *map, const RvImage *confidence)
{
    const float least = 0.07f; /* Half of Android's lowest level above none. */
    g_autoptr(RvImage) fitted = rv_image_resize_like(confidence, map);
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            for (int i = 0; i < 9; i++)
                if (rv_image_at(fitted, 0, x + i % 3 - 1, y + i / 3 - 1) < least)
                    rv_image_row(map, 0, y)[x] = NAN;
}

static RvImage *read_jpeg(GBytes *file, gboolean *is_announced)
{
    g_autoptr(GPtrArray) packets = rv_jpeg_find_xmp(file);
    g_autoptr(GHashTable) xmp = rv_xmp_new();
    for (guint i = 0; i < packets->len; i++)
        *is_announced |= g_strstr_len(g_bytes_get_data(packets->pdata[i], NULL),
                                      (gssize)g_bytes_get_size(packets->pdata[i]), "1.0/depthmap") != NULL;
    for (guint i = 0; *is_announced && i < packets->len; i++)
        rv_xmp_add(xmp, packets->pdata[i]);
    RvImage *map = read_stored_map(xmp, file, "^DepthMap/Data$", "DepthMap/DepthURI$");
    g_autoptr(RvImage) confidence =
        read_stored_map(xmp, file, "^DepthMap/Confidence$", "DepthMap/ConfidenceURI$");
    if (map && g_strcmp0(rv_xmp_find(xmp, "DepthMap/Format$"), "RangeLinear") == 0)
        invert_distances(map, rv_xmp_number(xmp, "DepthMap/Near$"), rv_xmp_number(xmp, "DepthMap/Far$"));
    else if (map)
        rv_image_rescale(map, -1, 1);
    if (map && confidence)
        forget_unmeasured(map, confidence);
    return map;
}

/* @orientation is Exif's. */
static RvImage *turn_upright(const RvImage *map, int orientation)
{
    const gboolean swaps = orientation > 4;
    const gboolean from_right = orientation == 2 || orientation == 3 || orientation > 6;
    const gboolean from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    RvImage *upright = rv_image_new(swaps ? map->height : map->width, swaps ? map->width : map->height, 1);
    for (int y = 0; y < upright->height; y++) {
        for (int x = 0; x < upright->width; x++) {
            const int column = swaps ? y : x;
            const int row = swaps ? x : y;
            rv_image_row(upright, 0, y)[x] =
                rv_image_at(map, 0, from_right ? map->width - 1 - column : column,
                            from_bottom ? map->height - 1 - row : row);
        }
    }
    return upright;
}

RvImage *rv_photo_find_depth(GBytes *file, const RvPicture *photo, RvPhotoFacts *facts)
{
    const gboolean is_heif = rv_bytes_have(file, 4, "ftyp");
    gboolean is_announced = FALSE;
    g_autoptr(RvImage) stored = is_heif ? read_heif(file, &is_announced) : read_jpeg(file, &is_announced);
    /* libheif has turned its own. */
    g_autoptr(RvImage) upright = stored ? turn_upright(stored, is_heif ? 1 : facts->orientation) : NULL;
    /* A photo that has been cropped or turned since may still carry its old depth. */
    const gboolean fits = upright && rv_check_map_shape(upright, photo->width, photo->height, 1, NULL);
    facts->traits |= fits ? RV_TRAIT_OWN_DEPTH : is_announced ? RV_TRAIT_UNUSABLE_DEPTH : 0;
    return fits ? g_steal_pointer(&upright) : NULL;
}
