#include "rv-captions.h"

#include "rv-boxes.h"

#include <libavcodec/avcodec.h>

enum { TRIPLET = 3, FIRST_FIELD = 0xfc, PARITY = 0x80 };

static void take_triplets(GArray *pairs, const guint8 *triplets, gsize size, double second)
{
    for (const guint8 *at = triplets; at + TRIPLET <= triplets + size; at += TRIPLET) {
        const gboolean is_padding = ((at[1] | at[2]) & ~PARITY) == 0;
        if ((at[0] & 7) == (FIRST_FIELD & 7) && !is_padding)
            g_array_append_vals(pairs, &(RvCaptionPair){second, {at[1], at[2]}}, 1);
    }
}

void rv_captions_take_packet(GArray *pairs, const AVPacket *packet, double second)
{
    /* They stand before the picture's slices, after their count. */
    enum { FARTHEST = 4096 };
    const RvSlice found = rv_slice_after_text((RvSlice){packet->data, MIN(packet->size, FARTHEST)}, "GA94\3");
    const RvSlice triplets = rv_slice_after(found, 2);
    if (triplets.bytes)
        take_triplets(pairs, triplets.bytes, MIN(triplets.size, TRIPLET * (found.bytes[0] & 31U)), second);
}

void rv_captions_take_frame(GArray *pairs, const AVFrame *frame, double second)
{
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (data)
        take_triplets(pairs, data->data, data->size, second);
}

static int compare_seconds(gconstpointer a, gconstpointer b)
{
    const double first = ((const RvCaptionPair *)a)->second, second = ((const RvCaptionPair *)b)->second;
    return (first > second) - (first < second);
}

static void decode_pair(RvCaptions *captions, AVCodecContext *decoder, RvCaptionPair pair)
{
    AVPacket *packet = av_packet_alloc();
    AVSubtitle subtitle = {0};
    int is_decoded = 0;
    av_new_packet(packet, TRIPLET);
    memcpy(packet->data, (guint8[]){FIRST_FIELD, pair.bytes[0], pair.bytes[1]}, TRIPLET);
    packet->pts = llround(1000 * pair.second);
    avcodec_decode_subtitle2(decoder, &subtitle, &is_decoded, packet);
    for (unsigned i = 0; is_decoded && i < subtitle.num_rects; i++) {
        AVPacket *cue = av_packet_alloc();
        av_new_packet(cue, (int)strlen(subtitle.rects[i]->ass));
        memcpy(cue->data, subtitle.rects[i]->ass, cue->size);
        cue->pts = subtitle.pts / (AV_TIME_BASE / 1000);
        cue->duration = subtitle.end_display_time;
        g_queue_push_tail(&captions->cues, cue);
    }
    avsubtitle_free(&subtitle);
    av_packet_free(&packet);
}

RvCaptions *rv_captions_decode(const GArray *pairs, double end)
{
    RvCaptions *captions = g_new0(RvCaptions, 1);
    captions->holder = avformat_alloc_context();
    captions->track = avformat_new_stream(captions->holder, NULL);
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_EIA_608));
    decoder->pkt_timebase = captions->track->time_base = (AVRational){1, 1000};
    g_autoptr(GArray) sorted = g_array_copy((GArray *)pairs);
    g_array_sort(sorted, compare_seconds);
    const RvCaptionPair erase = {end, {0x94, 0x2c}};
    g_array_append_val(sorted, erase);
    const gboolean is_open = avcodec_open2(decoder, NULL, NULL) >= 0;
    for (guint i = 0; is_open && i < sorted->len; i++)
        decode_pair(captions, decoder, g_array_index(sorted, RvCaptionPair, i));
    AVCodecParameters *codec = captions->track->codecpar;
    codec->codec_type = AVMEDIA_TYPE_SUBTITLE;
    codec->codec_id = AV_CODEC_ID_ASS;
    codec->extradata_size = decoder->subtitle_header_size;
    codec->extradata = av_mallocz(codec->extradata_size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (is_open)
        memcpy(codec->extradata, decoder->subtitle_header, codec->extradata_size);
    captions->track->disposition = AV_DISPOSITION_HEARING_IMPAIRED;
    av_dict_set(&captions->track->metadata, "title", "CC1", 0);
    avcodec_free_context(&decoder);
    return captions;
}

static void free_cue(gpointer cue)
{
    av_packet_free((AVPacket **)&cue);
}

void rv_captions_free(RvCaptions *captions)
{
    g_queue_clear_full(&captions->cues, free_cue);
    avformat_free_context(captions->holder);
    g_free(captions);
}
