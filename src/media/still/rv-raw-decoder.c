/* Camera raws, developed by LibRaw. Most are TIFF files whose first picture is only a thumbnail. */
#include "rv-photo-tags.h"
#include "rv-photo.h"
#include "rv-tiff-tags.h"

#include <libraw/libraw.h>

static gboolean is_raw_tiff(const char *path, GBytes *file)
{
    enum { SUBFILE_TYPE = 254, PHOTOMETRIC = 262, SUBDIRECTORIES = 330, DNG_VERSION = 50706 };
    enum { REDUCED = 1, MOSAIC = 32803 };
    const RvTiff tiff = {g_bytes_get_data(file, NULL), g_bytes_get_size(file)};
    if ((tiff.bytes[0] != 'I' && tiff.bytes[0] != 'M') || rv_tiff_number(tiff, 2, 2) != 42)
        return FALSE;
    g_autofree char *named_type = g_content_type_guess(path, NULL, 0, NULL);
    const gboolean starts_with_thumbnail =
        (rv_tiff_tag(tiff, SUBFILE_TYPE) & REDUCED) && rv_tiff_tag(tiff, SUBDIRECTORIES);
    return starts_with_thumbnail || rv_tiff_tag(tiff, DNG_VERSION) ||
           rv_tiff_tag(tiff, PHOTOMETRIC) == MOSAIC || rv_bytes_have(file, 8, "CR\2") ||
           g_content_type_is_a(named_type, "image/x-dcraw");
}

static gboolean recognises(const char *path, GBytes *file)
{
    static const struct {
        gsize offset;
        const char *text;
    } signatures[] = {{0, "FUJIFILM"}, {0, "IIRO"}, {0, "IIRS"},     {0, "MMOR"},    {0, "IIU"},
                      {0, "FOVb"},     {1, "MRM"},  {4, "ftypcrx "}, {6, "HEAPCCDR"}};
    for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (rv_bytes_have(file, signatures[i].offset, signatures[i].text))
            return TRUE;
    return is_raw_tiff(path, file);
}

#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 22)
typedef INT64 Offset;
#else
typedef int Offset;
#endif

static void note_damage(void *is_damaged, const char *file G_GNUC_UNUSED, Offset offset G_GNUC_UNUSED)
{
    *(gboolean *)is_damaged = TRUE;
}

static RvPicture *picture_of(const libraw_processed_image_t *developed)
{
    RvPicture *picture = rv_picture_new_in(&rv_srgb16, developed->width, developed->height, FALSE);
    const guint16 *in = (const void *)developed->data;
    guint16 *out = picture->samples;
    for (gsize i = 0; i < (gsize)picture->width * picture->height; i++, in += developed->colors)
        for (int c = 0; c < 4; c++)
            *out++ = c < 3 ? in[MIN(c, developed->colors - 1)] : G_MAXUINT16;
    return picture;
}

/* By the camera's exposure alone, never by what the picture shows. Cameras leave room above white, which a
 * DNG states. The highlights are rolled off into it. */
static void set_exposure(libraw_data_t *raw)
{
    const float usual_stops = 0.7f, stated = raw->color.dng_levels.baseline_exposure;
    raw->params.no_auto_bright = TRUE;
    raw->params.adjust_maximum_thr = 0;
    raw->params.exp_correc = TRUE;
    raw->params.exp_shift = exp2f(!raw->idata.dng_version ? usual_stops : fabsf(stated) < 10 ? stated : 0);
    raw->params.exp_preser = 1;
}

static RvPicture *develop(libraw_data_t *raw, GBytes *file, const RvPhotoFacts *facts, GError **error)
{
    gboolean is_damaged = FALSE;
    libraw_set_dataerror_handler(raw, note_damage, &is_damaged);
    raw->params.use_camera_wb = TRUE;
    raw->params.output_bps = 16;
    /* The curve of sRGB, in place of BT.709's. */
    raw->params.gamm[0] = 1 / 2.4;
    raw->params.gamm[1] = 12.92;
    int status = libraw_open_buffer(raw, (void *)g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    if (status == LIBRAW_SUCCESS && !rv_check_picture_size(raw->sizes.width, raw->sizes.height, error))
        return NULL;
    if (status == LIBRAW_SUCCESS)
        status = libraw_unpack(raw);
    if (!facts->is_uncorrected)
        set_exposure(raw);
    if (status == LIBRAW_SUCCESS)
        status = is_damaged ? LIBRAW_DATA_ERROR : libraw_dcraw_process(raw);
    libraw_processed_image_t *developed =
        status == LIBRAW_SUCCESS ? libraw_dcraw_make_mem_image(raw, &status) : NULL;
    if (!developed) {
        rv_fail(error, RV_ERROR_FAILED, _("This camera raw cannot be developed (%s)"),
                libraw_strerror(status));
        return NULL;
    }
    RvPicture *picture = picture_of(developed);
    libraw_dcraw_clear_mem(developed);
    return picture;
}

static RvPicture *decode(const char *path G_GNUC_UNUSED, GBytes *file, RvPhotoFacts *facts, GError **error)
{
    libraw_data_t *raw = libraw_init(0);
    RvPicture *picture = develop(raw, file, facts, error);
    rv_inventory_add(facts->inventory, "exif", "Make", _("Exif tags"), raw->idata.make);
    rv_inventory_add(facts->inventory, "exif", "Model", _("Exif tags"), raw->idata.model);
    if (*raw->other.artist)
        rv_inventory_add(facts->inventory, "exif", "Artist", _("Exif tags"), raw->other.artist);
    /* LibRaw takes the camera's clock for this machine's local time. */
    g_autoptr(GDateTime) time =
        raw->other.timestamp > 0 ? g_date_time_new_from_unix_local(raw->other.timestamp) : NULL;
    g_autofree char *date = time ? g_date_time_format(time, "%Y:%m:%d %H:%M:%S") : NULL;
    if (date)
        rv_inventory_add(facts->inventory, "exif", "DateTimeOriginal", _("Exif tags"), date);
    libraw_close(raw);
    return picture;
}

const RvPhotoDecoder rv_raw_decoder = {.recognises = recognises, .decode = decode};
