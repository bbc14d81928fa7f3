#include "rv-jpeg.h"

#include "rv-profile.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* libjpeg leaves by longjmp, so all that must be freed afterwards is kept here. */
typedef struct {
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg;
    JOCTET *profile;
    unsigned profile_size;
    RvPicture *picture;
} Reading;

static void leave(j_common_ptr jpeg)
{
    longjmp(((Reading *)jpeg->client_data)->escape, 1);
}

static gboolean lacks_data(const struct jpeg_error_mgr *errors)
{
    return errors->msg_code == JWRN_JPEG_EOF || errors->msg_code == JWRN_HIT_MARKER;
}

static void watch(j_common_ptr jpeg, int level G_GNUC_UNUSED)
{
    if (lacks_data(jpeg->err))
        leave(jpeg);
}

static void read_with(Reading *reading, GBytes *file, void (*decode)(Reading *reading))
{
    reading->jpeg =
        (struct jpeg_decompress_struct){.err = jpeg_std_error(&reading->errors), .client_data = reading};
    reading->errors.error_exit = leave;
    reading->errors.emit_message = watch;
    if (setjmp(reading->escape) == 0) {
        jpeg_create_decompress(&reading->jpeg);
        jpeg_mem_src(&reading->jpeg, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
        jpeg_save_markers(&reading->jpeg, JPEG_APP0 + 2, 0xffff);
        jpeg_read_header(&reading->jpeg, TRUE);
        decode(reading);
    }
    jpeg_destroy_decompress(&reading->jpeg);
}

/* An eighth of the size finds a gap cheaply. A file that lacks only its closing marker has lost nothing. */
static void skim(Reading *reading)
{
    j_decompress_ptr jpeg = &reading->jpeg;
    jpeg->scale_denom = 8;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    while (jpeg->output_scanline + 1 < jpeg->output_height)
        jpeg_read_scanlines(jpeg, row, 1);
}

gboolean rv_jpeg_is_cut_short(GBytes *file)
{
    Reading reading = {0};
    read_with(&reading, file, skim);
    return lacks_data(&reading.errors);
}

static void decode_inks(Reading *reading)
{
    j_decompress_ptr jpeg = &reading->jpeg;
    if (jpeg->out_color_space != JCS_CMYK ||
        !jpeg_read_icc_profile(jpeg, &reading->profile, &reading->profile_size))
        return;
    jpeg_start_decompress(jpeg);
    reading->picture = rv_picture_new((int)jpeg->output_width, (int)jpeg->output_height, FALSE);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){rv_picture_row(reading->picture, (int)jpeg->output_scanline)},
                            1);
}

RvPicture *rv_jpeg_read_inks(GBytes *file)
{
    Reading reading = {0};
    read_with(&reading, file, decode_inks);
    g_autoptr(GBytes) profile =
        g_bytes_new_with_free_func(reading.profile, reading.profile_size, free, reading.profile);
    g_autoptr(RvPicture) picture = reading.picture;
    return picture && rv_profile_apply_to_inks(profile, picture) ? g_steal_pointer(&picture) : NULL;
}
