#include "rv-av-output.h"

#include "rv-container.h"

int rv_av_output_open(AVFormatContext **output, const char *muxer, const char *path)
{
    rv_av_take_over_log();
    g_autofree char *address = g_strconcat("file:", path, NULL);
    const int status = avformat_alloc_output_context2(output, NULL, muxer, address);
    return status < 0 ? status : avio_open(&(*output)->pb, address, AVIO_FLAG_WRITE);
}

int rv_av_output_close(AVFormatContext **output, int status)
{
    if (!*output)
        return status;
    if (status >= 0)
        status = av_write_trailer(*output);
    const int closed = avio_closep(&(*output)->pb);
    g_clear_pointer(output, avformat_free_context);
    return status < 0 ? status : closed;
}

int rv_av_add_encoded_stream(AVFormatContext *output, AVCodecContext *encoder, const char *options,
                             AVStream **stream)
{
    AVDictionary *dictionary = NULL;
    av_dict_parse_string(&dictionary, options, "=", " ", 0);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const int status = avcodec_open2(encoder, NULL, &dictionary);
    av_dict_free(&dictionary);
    if (status < 0)
        return status;
    *stream = avformat_new_stream(output, NULL);
    (*stream)->time_base = encoder->time_base;
    return avcodec_parameters_from_context((*stream)->codecpar, encoder);
}

int rv_av_encode(AVFormatContext *output, const AVStream *stream, AVCodecContext *encoder,
                 const AVFrame *frame)
{
    AVPacket *packet = av_packet_alloc();
    int status = avcodec_send_frame(encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(encoder, packet)) >= 0) {
        av_packet_rescale_ts(packet, encoder->time_base, stream->time_base);
        packet->stream_index = stream->index;
        status = av_interleaved_write_frame(output, packet);
    }
    av_packet_free(&packet);
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

gboolean rv_av_check_written(int status, GError **error)
{
    return status >= 0 ||
           rv_fail(error, RV_ERROR_FAILED, _("The video cannot be written (%s)"), av_err2str(status));
}
