#include "rv-hevc-tiles.h"

#include "rv-av-frame.h"
#include "rv-boxes.h"
#include "rv-container.h"
#include "rv-converter.h"
#include "rv-parallel.h"

#include <libavcodec/avcodec.h>

enum { VIDEO_PARAMETERS = 32, SEQUENCE_PARAMETERS, PICTURE_PARAMETERS };

/* Takes the next unit off @rest, in which start codes part them. */
static RvSlice next_unit(RvSlice *rest)
{
    while (rest->size > 0 && rv_slice_number(*rest, 0, 3) != 1)
        *rest = rv_slice_after(*rest, 1);
    const RvSlice start = rv_slice_after(*rest, 3);
    gsize size = 0;
    while (size + 3 <= start.size && rv_slice_number(start, size, 3) > 1)
        size++;
    size = size + 3 <= start.size ? size : start.size;
    *rest = rv_slice_after(start, size);
    return (RvSlice){start.bytes, size};
}

static int type_of(RvSlice unit)
{
    return (int)rv_slice_number(unit, 0, 1) >> 1;
}

static RvSlice find_unit(RvSlice rest, int type)
{
    RvSlice unit = next_unit(&rest);
    while (unit.size > 0 && type_of(unit) != type)
        unit = next_unit(&rest);
    return unit;
}

static void append_unit(GString *bytes, int length_size, RvSlice unit)
{
    rv_put_number(bytes, length_size, unit.size);
    g_string_append_len(bytes, (const char *)unit.bytes, (gssize)unit.size);
}

/* ISO/IEC 14496-15, 8.3.3. */
static GBytes *make_configuration(RvSlice headers)
{
    enum { PROFILE_AT = 3, PROFILE_END = 13, ESCAPE = 3 };
    /* No segments, chroma of 4:2:0, 8 bits, no rate, one layer, and lengths of four bytes. Then three arrays.
     */
    static const char format[] = "\xf0\0\xfc\xfd\xf8\xf8\0\0\x0f\3";
    GString *record = g_string_new("\1");
    const RvSlice sequence = find_unit(headers, SEQUENCE_PARAMETERS);
    for (gsize i = PROFILE_AT; i < sequence.size && record->len < PROFILE_END; i++)
        if (rv_slice_number(sequence, i - 2, 3) != ESCAPE)
            g_string_append_c(record, (char)sequence.bytes[i]);
    g_string_append_len(record, format, sizeof format - 1);
    for (int type = VIDEO_PARAMETERS; type <= PICTURE_PARAMETERS; type++) {
        rv_put_number(record, 1, 0x80 | type);
        rv_put_number(record, 2, 1);
        append_unit(record, 2, find_unit(headers, type));
    }
    return g_string_free_to_bytes(record);
}

static GBytes *keep_slices(const AVPacket *packet)
{
    GString *slices = g_string_sized_new(packet->size);
    RvSlice rest = {packet->data, packet->size};
    for (RvSlice unit = next_unit(&rest); unit.size > 0; unit = next_unit(&rest))
        if (type_of(unit) < VIDEO_PARAMETERS)
            append_unit(slices, 4, unit);
    return g_string_free_to_bytes(slices);
}

/* Past the picture's end its border repeats, which costs no bits and does not ring. */
static AVFrame *cut_tile(const RvPicture *picture, int left, int top)
{
    const RvSampleFormat *planes =
        rv_sample_format_as_planes(&rv_srgb8, 8, AVCOL_SPC_SMPTE170M, TRUE, (const int[]){1, 1});
    const int width = MIN(RV_HEVC_TILE, picture->width - left);
    g_autoptr(RvPicture) tile = rv_picture_new_unset(RV_HEVC_TILE, RV_HEVC_TILE, FALSE);
    for (int y = 0; y < RV_HEVC_TILE; y++) {
        guint32 *row = rv_picture_at(tile, 0, y);
        memcpy(row, rv_picture_at(picture, left, MIN(top + y, picture->height - 1)), width * sizeof *row);
        for (int x = width; x < RV_HEVC_TILE; x++)
            row[x] = row[width - 1];
    }
    g_autoptr(RvPicture) coded = rv_picture_repack(tile, planes);
    return rv_av_frame_of_picture(coded);
}

static int open_encoder(AVCodecContext *encoder, int quality)
{
    encoder->width = encoder->height = RV_HEVC_TILE;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = (AVRational){1, 25};
    encoder->color_range = AVCOL_RANGE_JPEG;
    encoder->colorspace = AVCOL_SPC_SMPTE170M;
    encoder->thread_count = MIN(rv_parallel_threads(), 16);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    /* All tiles get one quantiser, or their borders would show. With keyint=1, x265 would claim a profile
     * that few devices decode. */
    g_autofree char *parameters =
        g_strdup_printf("log-level=none:info=0:open-gop=0:bframes=0:rc-lookahead=0:ipratio=1:qp=%d",
                        14 + (100 - quality) * 2 / 5);
    AVDictionary *options = NULL;
    /* The next preset takes three times as long, for files that are a fifth smaller. */
    av_dict_set(&options, "preset", "ultrafast", 0);
    av_dict_set(&options, "forced-idr", "1", 0);
    av_dict_set(&options, "x265-params", parameters, 0);
    const int status = avcodec_open2(encoder, NULL, &options);
    av_dict_free(&options);
    return status;
}

/* Takes @frame, which is NULL at the end. */
static int encode(AVCodecContext *encoder, AVFrame *frame, GPtrArray *tiles)
{
    AVPacket *packet = av_packet_alloc();
    int status = avcodec_send_frame(encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(encoder, packet)) >= 0)
        g_ptr_array_add(tiles, keep_slices(packet));
    av_packet_free(&packet);
    av_frame_free(&frame);
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

gboolean rv_hevc_tiles_encode(RvHevcTiles *tiles, const RvPicture *const *pictures, int count, int quality,
                              GError **error)
{
    *tiles = (RvHevcTiles){.tiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                           .columns = (pictures[0]->width + RV_HEVC_TILE - 1) / RV_HEVC_TILE,
                           .rows = (pictures[0]->height + RV_HEVC_TILE - 1) / RV_HEVC_TILE};
    const int each = tiles->columns * tiles->rows;
    rv_av_take_over_log();
    const AVCodec *codec = avcodec_find_encoder_by_name("libx265");
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    int status = codec ? open_encoder(encoder, quality) : AVERROR_ENCODER_NOT_FOUND;
    for (int i = 0; status >= 0 && i < count * each && rv_check_not_cancelled(NULL); i++) {
        const int place = i % each;
        AVFrame *frame = cut_tile(pictures[i / each], place % tiles->columns * RV_HEVC_TILE,
                                  place / tiles->columns * RV_HEVC_TILE);
        frame->pts = i;
        frame->pict_type = AV_PICTURE_TYPE_I;
        status = encode(encoder, frame, tiles->tiles);
    }
    if (status >= 0)
        status = encode(encoder, NULL, tiles->tiles);
    if (status >= 0)
        tiles->configuration = make_configuration((RvSlice){encoder->extradata, encoder->extradata_size});
    avcodec_free_context(&encoder);
    return rv_check_not_cancelled(error) &&
           (status >= 0 ||
            rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), av_err2str(status)));
}

void rv_hevc_tiles_clear(RvHevcTiles *tiles)
{
    g_clear_pointer(&tiles->configuration, g_bytes_unref);
    g_clear_pointer(&tiles->tiles, g_ptr_array_unref);
}
