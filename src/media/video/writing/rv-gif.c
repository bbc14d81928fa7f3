#include "rv-gif.h"

#include "rv-av-frame.h"
#include "rv-av-output.h"
#include "rv-converter.h"
#include "rv-filter-chain.h"
#include "rv-output-file.h"

enum { HUNDREDTHS_A_FRAME = 4 };

typedef struct {
    const RvPicture *strip;
    int count;
} Animation;

/* One palette and an ordered dither for the whole strip, so that nothing shimmers. */
static int reduce_colours(AVFrame *frame)
{
    RvFilterChain chain = {0};
    int status = rv_filter_chain_open(&chain, frame,
                                      "split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse="
                                      "dither=bayer:bayer_scale=4:alpha_threshold=0");
    frame->pts = 0;
    if (status >= 0)
        status = av_buffersrc_add_frame(chain.in, frame);
    if (status >= 0)
        status = av_buffersrc_add_frame(chain.in, NULL);
    if (status >= 0)
        status = av_buffersink_get_frame(chain.out, frame);
    rv_filter_chain_close(&chain);
    return status;
}

static gboolean write_animation(const char *path, const void *data, GError **error)
{
    const Animation *animation = data;
    g_autoptr(RvPicture) seen = rv_picture_convert(animation->strip, &rv_srgb8);
    g_autoptr(RvPicture) strip = rv_picture_on_white(seen);
    AVFrame *frame = rv_av_frame_of_picture(strip);
    AVFormatContext *output = NULL;
    AVStream *stream = NULL;
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_GIF));
    encoder->width = frame->width;
    encoder->height = frame->height / animation->count;
    encoder->pix_fmt = AV_PIX_FMT_PAL8;
    encoder->time_base = (AVRational){HUNDREDTHS_A_FRAME, 100};
    int status = rv_av_output_open(&output, "gif", path);
    if (status >= 0 && (status = reduce_colours(frame)) >= 0 &&
        (status = rv_av_add_encoded_stream(output, encoder, "", &stream)) >= 0)
        status = avformat_write_header(output, NULL);
    guint8 *top = frame->data[0];
    frame->height = encoder->height;
    for (int i = 0, turn = 2 * animation->count - 2; i < turn && status >= 0; i++) {
        frame->data[0] = top + (gssize)MIN(i, turn - i) * frame->height * frame->linesize[0];
        frame->pts = i;
        status = rv_av_encode(output, stream, encoder, frame);
    }
    status = rv_av_output_close(&output, status < 0 ? status : rv_av_encode(output, stream, encoder, NULL));
    avcodec_free_context(&encoder);
    av_frame_free(&frame);
    return rv_av_check_written(status, error);
}

gboolean rv_gif_write(const RvPicture *strip, int count, const char *path, gboolean overwrite, GError **error)
{
    return rv_write_named_file(path, NULL, overwrite, write_animation, &(Animation){strip, count}, error);
}
