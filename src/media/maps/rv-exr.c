#include "rv-exr.h"

#include "rv-output-file.h"

#include <openexr.h>

static void keep_quiet(exr_const_context_t file G_GNUC_UNUSED, exr_result_t code G_GNUC_UNUSED,
                       const char *message G_GNUC_UNUSED)
{
}

static char *name_channel(const RvImage *image, int channel)
{
    return image->channels == 1   ? g_strdup("Y")
           : image->channels <= 4 ? g_strndup(&"RGBA"[channel], 1)
                                  : g_strdup_printf("%04d", channel);
}

static exr_result_t encode_chunk(exr_context_t file, const RvImage *image, int top, int *height)
{
    exr_chunk_info_t chunk = {0};
    exr_encode_pipeline_t encoder = {0};
    exr_result_t status = exr_write_scanline_chunk_info(file, 0, top, &chunk);
    if (status != EXR_ERR_SUCCESS ||
        (status = exr_encoding_initialize(file, 0, &chunk, &encoder)) != EXR_ERR_SUCCESS)
        return status;
    /* The file keeps its channels in the order of the alphabet. */
    for (int c = 0; c < encoder.channel_count; c++) {
        exr_coding_channel_info_t *channel = &encoder.channels[c];
        channel->encode_from_ptr =
            (const uint8_t *)rv_image_row(image, image->channels <= 4 ? image->channels - 1 - c : c, top);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = image->width * (int)sizeof(float);
    }
    status = exr_encoding_choose_default_routines(file, 0, &encoder);
    if (status == EXR_ERR_SUCCESS)
        status = exr_encoding_run(file, 0, &encoder);
    exr_encoding_destroy(file, &encoder);
    *height = chunk.height;
    return status;
}

gboolean rv_exr_write(const char *path, const void *data, GError **error)
{
    const RvImage *image = data;
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = keep_quiet;
    exr_context_t file = NULL;
    int part;
    exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, &options);
    exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part);
    exr_initialize_required_attr_simple(file, 0, image->width, image->height, EXR_COMPRESSION_NONE);
    for (int c = 0; c < image->channels; c++) {
        g_autofree char *name = name_channel(image, c);
        exr_add_channel(file, 0, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1);
    }
    /* This fails if any call above did. */
    exr_result_t status = exr_write_header(file);
    for (int top = 0, height = 0; status == EXR_ERR_SUCCESS && top < image->height; top += height)
        status = encode_chunk(file, image, top, &height);
    const exr_result_t closed = exr_finish(&file);
    return (status == EXR_ERR_SUCCESS && closed == EXR_ERR_SUCCESS) || rv_fail_errno(error);
}
