#include "rv-exr.h"

#include "rv-output-file.h"

#include "rv-still.h"

#include <openexr.h>

static void keep_quiet(exr_const_context_t file G_GNUC_UNUSED, exr_result_t code G_GNUC_UNUSED,
                       const char *message G_GNUC_UNUSED)
{
}

static int depth_channel(const exr_decode_pipeline_t *decoder)
{
    static const char *const wanted[] = {"z", "*depth.z", "*depth*", "y", "g"};
    for (gsize rank = 0; rank < G_N_ELEMENTS(wanted); rank++) {
        for (int c = 0; c < decoder->channel_count; c++) {
            g_autofree char *name = g_ascii_strdown(decoder->channels[c].channel_name, -1);
            if (g_pattern_match_simple(wanted[rank], name))
                return c;
        }
    }
    return 0;
}

static exr_result_t decode_chunk(exr_context_t file, const exr_chunk_info_t *chunk, RvImage *map, int left,
                                 int top)
{
    if (left < 0 || top < 0 || left + chunk->width > map->width || top + chunk->height > map->height)
        return EXR_ERR_CORRUPT_CHUNK;
    exr_decode_pipeline_t decoder = {0};
    exr_result_t status = exr_decoding_initialize(file, 0, chunk, &decoder);
    if (status != EXR_ERR_SUCCESS)
        return status;
    /* Every channel is unpacked, because OpenEXR 3.1's fast paths do not skip unwanted ones. */
    g_autoptr(RvImage) all = rv_image_new(chunk->width, chunk->height, decoder.channel_count);
    for (int c = 0; c < decoder.channel_count; c++) {
        exr_coding_channel_info_t *channel = &decoder.channels[c];
        channel->decode_to_ptr = (uint8_t *)rv_image_plane(all, c);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = all->width * (int)sizeof(float);
    }
    status = exr_decoding_choose_default_routines(file, 0, &decoder);
    if (status == EXR_ERR_SUCCESS)
        status = exr_decoding_run(file, 0, &decoder);
    const int channel = depth_channel(&decoder);
    for (int y = 0; y < all->height; y++)
        memcpy(rv_image_row(map, 0, top + y) + left, rv_image_row(all, channel, y),
               all->width * sizeof(float));
    exr_decoding_destroy(file, &decoder);
    return status;
}

static exr_result_t decode_chunks(exr_context_t file, int first_row, RvImage *map)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    int32_t across = map->width, down = 1;
    exr_get_storage(file, 0, &storage);
    const gboolean tiled = storage == EXR_STORAGE_TILED;
    exr_result_t status = tiled ? exr_get_tile_sizes(file, 0, 0, 0, &across, &down)
                                : exr_get_scanlines_per_chunk(file, 0, &down);
    for (int top = 0; status == EXR_ERR_SUCCESS && top < map->height; top += down) {
        for (int left = 0; status == EXR_ERR_SUCCESS && left < map->width; left += across) {
            exr_chunk_info_t chunk;
            status = tiled ? exr_read_tile_chunk_info(file, 0, left / across, top / down, 0, 0, &chunk)
                           : exr_read_scanline_chunk_info(file, 0, first_row + top, &chunk);
            if (status == EXR_ERR_SUCCESS)
                status = decode_chunk(file, &chunk, map, left, top);
        }
    }
    return status;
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

RvImage *rv_exr_read_map(const char *path, GError **error)
{
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = keep_quiet;
    exr_context_t file = NULL;
    exr_attr_box2i_t box = {0};
    RvImage *map = NULL;
    exr_result_t status = exr_start_read(&file, path, &options);
    if (status == EXR_ERR_SUCCESS)
        status = exr_get_data_window(file, 0, &box);
    const gint64 width = (gint64)box.max.x - box.min.x + 1, height = (gint64)box.max.y - box.min.y + 1;
    if (status == EXR_ERR_SUCCESS && rv_check_picture_size(width, height, error)) {
        map = rv_image_new((int)width, (int)height, 1);
        status = decode_chunks(file, box.min.y, map);
    }
    exr_finish(&file);
    if (status != EXR_ERR_SUCCESS) {
        g_clear_pointer(&map, rv_image_unref);
        rv_fail(error, RV_ERROR_FAILED, _("The picture is truncated or damaged (%s)"),
                exr_get_default_error_message(status));
    }
    return map;
}
