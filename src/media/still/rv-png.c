#include "rv-png.h"

#include "rv-photo.h"
#include "rv-profile.h"

#include <png.h>
#include <zlib.h>

static void leave_reading(png_structp png, png_const_charp message)
{
    rv_fail(png_get_error_ptr(png), RV_ERROR_FAILED, _("The picture is truncated or damaged (%s)"), message);
    png_longjmp(png, 1);
}

static void leave_writing(png_structp png, png_const_charp message G_GNUC_UNUSED)
{
    rv_fail_errno(png_get_error_ptr(png));
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png G_GNUC_UNUSED, png_const_charp message G_GNUC_UNUSED)
{
}

static float sample_at(const png_byte *pixel, int channel)
{
    return (float)(pixel[2 * channel] << 8 | pixel[2 * channel + 1]) / 65535;
}

static RvImage *grey_of(png_structp png, png_infop info, GError **error)
{
    const int channels = png_get_channels(png, info);
    g_autoptr(RvImage) map =
        rv_image_new((int)png_get_image_width(png, info), (int)png_get_image_height(png, info), 1);
    gsize coloured = 0;
    for (int y = 0; y < map->height; y++) {
        const png_byte *pixel = png_get_rows(png, info)[y];
        for (int x = 0; x < map->width; x++, pixel += 2 * channels) {
            const float grey = sample_at(pixel, channels >= 3 ? 1 : 0);
            coloured +=
                channels >= 3 && fabsf(sample_at(pixel, 0) - grey) + fabsf(sample_at(pixel, 2) - grey) > 0.1f;
            rv_image_row(map, 0, y)[x] = grey;
        }
    }
    if (coloured > rv_image_area(map) / 10) {
        rv_fail(error, RV_ERROR_FAILED, _("This picture is in colour; a depth map must be grey"));
        return NULL;
    }
    return g_steal_pointer(&map);
}

/* libpng leaves by longjmp, so these three hold nothing that would need freeing. */
static gboolean decode(png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16, NULL);
    return TRUE;
}

static gboolean check_header(FILE *stream, GError **error)
{
    png_byte header[24] = {0};
    const gboolean whole = fread(header, sizeof header, 1, stream) == 1;
    rewind(stream);
    return !whole || rv_check_picture_size(png_get_uint_32(header + 16), png_get_uint_32(header + 20), error);
}

RvImage *rv_png_read_map(FILE *stream, GError **error)
{
    if (!check_header(stream, error))
        return NULL;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, leave_reading, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    RvImage *map = decode(png, info) ? grey_of(png, info, error) : NULL;
    png_destroy_read_struct(&png, &info, NULL);
    return map;
}

static void encode_map(png_structp png, png_infop info, const RvImage *map, png_bytep row)
{
    png_set_IHDR(png, info, map->width, map->height, 16, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++)
            png_save_uint_16(row + 2 * x, rv_round(rv_clamp(rv_image_row(map, 0, y)[x], 0, 1) * 65535));
        png_write_row(png, row);
    }
}

/* A map, or else a picture with what describes it. */
typedef struct {
    const RvImage *map;
    png_bytep row;
    const RvPicture *picture;
    const char *xmp;
    GBytes *profile;
} Contents;

static void encode_picture(png_structp png, png_infop info, const Contents *contents)
{
    const RvPicture *picture = contents->picture;
    const RvSampleFormat *format = picture->format;
    png_set_IHDR(png, info, picture->width, picture->height, 8 << format->type,
                 picture->has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 0, 0, 0);
    /* libpng is stricter with profiles than the programs that made them. */
    png_set_benign_errors(png, TRUE);
    if (contents->profile)
        png_set_iCCP(png, info, "Source", 0, g_bytes_get_data(contents->profile, NULL),
                     (png_uint_32)g_bytes_get_size(contents->profile));
    if (contents->xmp)
        png_set_text(png, info,
                     &(png_text){.compression = PNG_ITXT_COMPRESSION_NONE,
                                 .key = (char *)"XML:com.adobe.xmp",
                                 .text = (char *)contents->xmp},
                     1);
    png_write_info_before_PLTE(png, info);
    if (!format->profile && !rv_sample_format_has_srgb_colours(format))
        png_write_chunk(png, (png_const_bytep) "cICP",
                        (const png_byte[]){format->primaries, format->transfer, 0, 1}, 4);
    png_write_info(png, info);
    if (!picture->has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, rv_picture_at(picture, 0, y));
}

static gboolean encode(png_structp png, png_infop info, const Contents *contents)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    /* Several times faster than the defaults, for files a few percent larger. A photo's grain leaves nothing
     * to search for, while a smooth map repeats itself. */
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, contents->map ? Z_DEFAULT_STRATEGY : Z_RLE);
    png_set_filter(png, 0, contents->map ? PNG_FILTER_UP : PNG_FILTER_PAETH);
    if (contents->map)
        encode_map(png, info, contents->map, contents->row);
    else
        encode_picture(png, info, contents);
    png_write_end(png, NULL);
    return TRUE;
}

static gboolean write_png(FILE *stream, const Contents *contents, GError **error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, leave_writing, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    const gboolean done = encode(png, info, contents);
    png_destroy_write_struct(&png, &info);
    return done;
}

gboolean rv_png_write_map(FILE *stream, const void *image, GError **error)
{
    const RvImage *map = image;
    g_autofree png_bytep row = g_malloc((gsize)map->width * 2);
    return write_png(stream, &(Contents){.map = map, .row = row}, error);
}

gboolean rv_png_write_picture(FILE *stream, const void *png_picture, GError **error)
{
    const RvPngPicture *what = png_picture;
    const RvSampleFormat *format = what->picture->format;
    g_autoptr(GBytes) profile = rv_sample_format_has_srgb_colours(format) ? NULL : rv_profile_for(format);
    return write_png(stream, &(Contents){.picture = what->picture, .xmp = what->xmp, .profile = profile},
                     error);
}
