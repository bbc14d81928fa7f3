#include "rv-still.h"

#include "rv-converter.h"
#include "rv-output-file.h"
#include "rv-photo-depth.h"
#include "rv-photo-inventory.h"
#include "rv-photo-tags.h"
#include "rv-planes.h"
#include "rv-resample.h"
#include "rv-vips.h"

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error)
{
    if (width < 1 || height < 1)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has no pixels"));
    if ((double)width * (double)height > RV_MOST_PIXELS)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has %.0f megapixels; the limit is %.0f"),
                       ceil((double)width * (double)height / 1e6), RV_MOST_PIXELS / 1e6);
    return TRUE;
}

gboolean rv_fail_damaged_picture(GError **error, const char *cause)
{
    return rv_fail(error, RV_ERROR_FAILED, _("The picture is truncated or damaged (%s)"), cause);
}

gboolean rv_floats_are_bright(const float *rgba, gsize count)
{
    gboolean is_bright = FALSE;
    for (gsize i = 0; i < 4 * count; i++)
        is_bright |= rgba[i] > 2;
    return is_bright;
}

/* Raws come first, because libvips would take their thumbnails. */
static const RvPhotoDecoder *find_decoder(const char *path, GBytes *file)
{
    static const RvPhotoDecoder *const decoders[] = {&rv_raw_decoder, &rv_exr_decoder, &rv_vips_decoder,
                                                     &rv_bitmap_decoder};
    for (gsize i = 0; i < G_N_ELEMENTS(decoders) && g_bytes_get_size(file) > 0; i++)
        if (decoders[i]->recognises(path, file))
            return decoders[i];
    return NULL;
}

void rv_still_init(void)
{
    rv_vips_init();
}

gboolean rv_still_recognises(const char *path, GBytes *file)
{
    return find_decoder(path, file) != NULL;
}

static RvPicture *make_pixels_square(const RvPicture *stored, RvPhotoFacts *facts, GError **error)
{
    const double aspect = facts->is_uncorrected ? 1 : facts->pixel_aspect;
    facts->pixel_aspect = aspect >= 0.1 && aspect <= 10 && fabs(aspect - 1) > 0.005 ? aspect : 1;
    const gint64 width = MAX(llround(stored->width * facts->pixel_aspect), 1);
    return rv_check_picture_size(width, stored->height, error)
               ? rv_picture_resize(stored, (int)width, stored->height)
               : NULL;
}

static RvPicture *decode(const char *path, GBytes *file, RvPhotoFacts *facts, GError **error)
{
    const RvPhotoDecoder *decoder = find_decoder(path, file);
    if (!decoder) {
        rv_fail(error, RV_ERROR_FAILED, _("This is not a picture in a known format"));
        return NULL;
    }
    g_autoptr(RvPicture) stored = decoder->decode(path, file, facts, error);
    RvPicture *picture = stored ? make_pixels_square(stored, facts, error) : NULL;
    if (picture && facts->inventory)
        rv_photo_list(file, picture, facts);
    return picture;
}

RvPicture *rv_picture_decode(GBytes *bytes, GError **error)
{
    g_autoptr(RvPicture) own = decode("", bytes, &(RvPhotoFacts){0}, error);
    return own ? rv_picture_convert(own, &rv_srgb8) : NULL;
}

RvPicture *rv_photo_read(const char *path, RvPhotoFacts *facts, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error);
    return file ? decode(path, file, facts, error) : NULL;
}

RvPicture *rv_still_read(const char *path, GError **error)
{
    g_autoptr(RvPicture) own = rv_photo_read(path, &(RvPhotoFacts){0}, error);
    return own ? rv_picture_convert(own, &rv_srgb8) : NULL;
}

RvPicture *rv_pair_cut_eye(const RvPicture *both, int half)
{
    const int width = MAX(both->width / 2, 1), left = half * (both->width - width);
    RvPicture *eye = rv_picture_cut(both, left, 0, width, both->height);
    g_autoptr(RvPicture) own = rv_picture_own_as_rgb(both);
    eye->own = own != both ? rv_picture_cut(own, left, 0, width, both->height) : NULL;
    return eye;
}

typedef struct {
    RvReader reader;
    RvPicture *picture;
    RvImage *depth;
} Still;

static RvImage *depth(RvReader *reader, int number G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return rv_image_ref(((Still *)reader)->depth);
}

static RvPicture *frame(RvReader *reader, int number G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return rv_picture_ref(((Still *)reader)->picture);
}

static gboolean check_plain(RvReader *reader, GError **error)
{
    return !(reader->traits & RV_TRAIT_PACKED_STEREO) ||
           rv_fail(error, RV_ERROR_DOUBTFUL, _("This photo is stereo already, with both eyes side by side"));
}

static double time_of(const RvReader *reader G_GNUC_UNUSED, int number G_GNUC_UNUSED)
{
    return 0;
}

static void free_still(RvReader *reader)
{
    rv_picture_unref(((Still *)reader)->picture);
    rv_image_unref(((Still *)reader)->depth);
    g_clear_pointer(&reader->inventory, rv_inventory_free);
    g_free(reader);
}

RvReader *rv_still_new_for_picture(const RvPicture *picture)
{
    static const RvReaderClass class = {
        .frame = frame, .depth = depth, .check_plain = check_plain, .time = time_of, .free = free_still};
    Still *still = g_new(Still, 1);
    *still = (Still){.reader = {.class = &class,
                                .extent = {picture->width, picture->height, 1},
                                .format = rv_picture_own(picture)->format,
                                .stretch = 1},
                     .picture = rv_picture_ref(picture)};
    return &still->reader;
}

RvReader *rv_still_open(const char *path, RvSourceOptions options, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error);
    g_autoptr(RvInventory) inventory = rv_inventory_new();
    RvPhotoFacts facts = {.inventory = inventory, .is_uncorrected = options.is_uncorrected};
    g_autoptr(RvPicture) own = file ? decode(path, file, &facts, error) : NULL;
    g_autoptr(RvPicture) seen = own ? rv_picture_as_seen(own) : NULL;
    if (!seen || !rv_check_not_cancelled(error))
        return NULL;
    const RvTraits stereo = rv_photo_find_stereo(path, file);
    const gboolean is_pair = options.holds == RV_HOLDS_PAIR && !(stereo & RV_TRAIT_TWO_PICTURES);
    g_autoptr(RvPicture) shown =
        is_pair ? rv_pair_cut_eye(seen, rv_photo_is_crossed(path, file) ? 1 : 0) : rv_picture_ref(seen);
    RvReader *reader = rv_still_new_for_picture(shown);
    ((Still *)reader)->depth = is_pair ? NULL : rv_photo_find_depth(file, seen, &facts);
    reader->traits = is_pair ? 0 : facts.traits | stereo;
    if (reader->traits & RV_TRAIT_OWN_DEPTH) {
        rv_inventory_add(inventory, "depth", NULL, _("the photo's own depth"), NULL);
        rv_inventory_mark(inventory, RV_APPLIED, "depth|trailer|xmp:(DepthMap|Cameras|Container|Profiles)");
    }
    reader->inventory = g_steal_pointer(&inventory);
    reader->stretch = facts.pixel_aspect;
    reader->timecode = facts.timecode;
    return reader;
}
