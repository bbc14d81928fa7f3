#include "rv-plain-frame.h"

#include <libavutil/pixdesc.h>
#include <zimg.h>

/* zimg is given a ring of this many rows, which stays in the processor's cache. */
enum { ALIGNMENT = 64, LEAST_ALIGNMENT = 32, RING_ROWS = 8 };

typedef struct {
    guint8 *planes;
    gsize stride;
    RvPicture *picture;
} Packing;

gboolean rv_frame_is_plain(const AVFrame *frame)
{

    return (frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P) &&
           frame->width % 2 == 0 && frame->height % 2 == 0 &&
           (frame->colorspace == AVCOL_SPC_BT709 || frame->colorspace == AVCOL_SPC_SMPTE170M ||
            frame->colorspace == AVCOL_SPC_BT470BG);
}

RV_VECTORISED static int pack_row(void *data, unsigned y, unsigned left, unsigned right)
{
    const Packing *packing = data;
    const guint8 *red = packing->planes + y % RING_ROWS * packing->stride,
                 *green = red + RING_ROWS * packing->stride, *blue = green + RING_ROWS * packing->stride;
    guint32 *pixels = (void *)rv_picture_rgba8(packing->picture, (int)y);
#pragma omp simd
    for (gsize x = left; x < right; x++)
        pixels[x] = GUINT32_TO_LE(red[x] | green[x] << 8 | blue[x] << 16 | 0xff000000U);
    return 0;
}

/* Chroma is taken to lie between the pixels, where the encoder's scaler puts it again. */
static zimg_filter_graph *build_graph(const AVFrame *frame)
{
    zimg_image_format from, to;
    zimg_image_format_default(&to, ZIMG_API_VERSION);
    to.width = (unsigned)frame->width;
    to.height = (unsigned)frame->height;
    to.pixel_type = ZIMG_PIXEL_BYTE;
    from = to;
    to.color_family = ZIMG_COLOR_RGB;
    to.matrix_coefficients = ZIMG_MATRIX_RGB;
    to.pixel_range = ZIMG_RANGE_FULL;
    from.color_family = ZIMG_COLOR_YUV;
    from.matrix_coefficients = (zimg_matrix_coefficients_e)frame->colorspace;
    from.subsample_w = from.subsample_h = 1;
    from.chroma_location = ZIMG_CHROMA_CENTER;
    from.pixel_range = frame->color_range == AVCOL_RANGE_JPEG || frame->format == AV_PIX_FMT_YUVJ420P
                           ? ZIMG_RANGE_FULL
                           : ZIMG_RANGE_LIMITED;
    zimg_graph_builder_params options;
    zimg_graph_builder_params_default(&options, ZIMG_API_VERSION);
    options.resample_filter_uv = ZIMG_RESIZE_BICUBIC;
    return zimg_filter_graph_build(&from, &to, &options);
}

/* A decoder that crops leaves its rows where zimg cannot read them. */
static AVFrame *align_frame(const AVFrame *frame)
{
    AVFrame *aligned = av_frame_clone(frame);
    for (int plane = 0; plane < 3; plane++)
        if ((guintptr)frame->data[plane] % LEAST_ALIGNMENT != 0 ||
            frame->linesize[plane] % LEAST_ALIGNMENT != 0)
            av_frame_make_writable(aligned);
    return aligned;
}

RvPicture *rv_picture_of_plain_frame(const AVFrame *frame)
{
    AVFrame *aligned = align_frame(frame);
    zimg_filter_graph *graph = build_graph(frame);
    size_t scratch = 0;
    zimg_filter_graph_get_tmp_size(graph, &scratch);
    Packing packing = {.stride = ((gsize)frame->width / ALIGNMENT + 1) * ALIGNMENT,
                       .picture = rv_picture_new_unset(frame->width, frame->height, FALSE)};
    const gsize plane_size = RING_ROWS * packing.stride;
    packing.planes = g_aligned_alloc(1, 3 * plane_size + scratch, ALIGNMENT);
    zimg_image_buffer_const in = {.version = ZIMG_API_VERSION};
    zimg_image_buffer out = {.version = ZIMG_API_VERSION};
    for (int c = 0; c < 3; c++) {
        in.plane[c].data = aligned->data[c];
        in.plane[c].stride = aligned->linesize[c];
        in.plane[c].mask = ZIMG_BUFFER_MAX;
        out.plane[c].data = packing.planes + c * plane_size;
        out.plane[c].stride = (ptrdiff_t)packing.stride;
        out.plane[c].mask = RING_ROWS - 1;
    }
    zimg_filter_graph_process(graph, &in, &out, packing.planes + 3 * plane_size, NULL, NULL, pack_row,
                              &packing);
    g_aligned_free(packing.planes);
    zimg_filter_graph_free(graph);
    av_frame_free(&aligned);
    return packing.picture;
}
