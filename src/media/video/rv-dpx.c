#include "rv-dpx.h"

#include "rv-av-frame.h"
#include "rv-av-output.h"
#include "rv-boxes.h"
#include "rv-container.h"
#include "rv-filter-chain.h"

#include <libavutil/intfloat.h>

enum { LABEL_AT = 801, PRINTING_DENSITY = 1, LOGARITHMIC = 3, BT709 = 6, ADX = 13 };

/* FFmpeg has alpha only at 8 and 16 bits. */
static int make_frame(const RvPicture *picture, AVFrame **frame)
{
    const int bits = picture->format->bits;
    if (!picture->has_alpha && (bits == 10 || bits == 12)) {
        *frame = rv_planar_rgb_frame(picture, bits);
        return 0;
    }
    *frame = rv_av_frame_of_picture(picture);
    RvFilterChain chain = {0};
    const char *drop_alpha = bits == 8 ? "format=rgb24" : "format=rgb48";
    int status = rv_filter_chain_open(&chain, *frame, picture->has_alpha ? "null" : drop_alpha);
    if (status >= 0)
        status = rv_filter_chain_run(&chain, *frame);
    rv_filter_chain_close(&chain);
    return status;
}

static void put_number(GString *file, gsize offset, guint32 number)
{
    number = file->str[0] == 'S' ? GUINT32_TO_BE(number) : GUINT32_TO_LE(number);
    memcpy(file->str + offset, &number, sizeof number);
}

/* It stands in the industry's header, which FFmpeg leaves out. Ones there mean that a field is not given. */
static void add_timing(GString *file, const RvExrTiming *timing)
{
    enum { PIXELS_AT = 4, FILE_SIZE_AT = 16, INDUSTRY_SIZE_AT = 28, ELEMENT_AT = 808, TIMECODE_AT = 1920 };
    enum { FILM_RATE_AT = 1724, VIDEO_RATE_AT = 1940 };
    enum { GENERIC_SIZE = 1664, INDUSTRY_SIZE = 384 };
    char header[INDUSTRY_SIZE] = {0};
    memset(header + TIMECODE_AT - GENERIC_SIZE, 0xff, 52);
    guint32 digits = 0;
    for (const char *letter = timing->timecode; *letter; letter++)
        digits = g_ascii_isdigit(*letter) ? digits << 4 | g_ascii_digit_value(*letter) : digits;
    g_string_insert_len(file, GENERIC_SIZE, header, sizeof header);
    put_number(file, PIXELS_AT, GENERIC_SIZE + INDUSTRY_SIZE);
    put_number(file, ELEMENT_AT, GENERIC_SIZE + INDUSTRY_SIZE);
    put_number(file, FILE_SIZE_AT, (guint32)file->len);
    put_number(file, INDUSTRY_SIZE_AT, INDUSTRY_SIZE);
    put_number(file, TIMECODE_AT, digits);
    const guint32 rate = av_float2int((float)timing->frames / (float)MAX(timing->seconds, 1));
    put_number(file, FILM_RATE_AT, rate);
    put_number(file, VIDEO_RATE_AT, rate);
}

GBytes *rv_dpx_encode(const RvPicture *picture, guint16 label, const RvExrTiming *timing, GError **error)
{
    rv_av_take_over_log();
    AVFrame *frame = NULL;
    AVPacket *packet = av_packet_alloc();
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_DPX));
    int status = make_frame(picture, &frame);
    encoder->width = picture->width;
    encoder->height = picture->height;
    encoder->pix_fmt = frame->format;
    encoder->time_base = encoder->sample_aspect_ratio = (AVRational){1, 1};
    if (status >= 0 && (status = avcodec_open2(encoder, NULL, NULL)) >= 0 &&
        (status = avcodec_send_frame(encoder, frame)) >= 0)
        status = avcodec_receive_packet(encoder, packet);
    /* FFmpeg calls every picture linear. */
    if (status >= 0) {
        packet->data[LABEL_AT] = label ? label >> 8 : BT709;
        packet->data[LABEL_AT + 1] = label ? label & 255 : BT709;
    }
    GString *file = status >= 0 ? g_string_new_len((const char *)packet->data, packet->size) : NULL;
    if (file && *timing->timecode)
        add_timing(file, timing);
    GBytes *bytes = file ? g_string_free_to_bytes(file) : NULL;
    if (!bytes)
        rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), av_err2str(status));
    avcodec_free_context(&encoder);
    av_packet_free(&packet);
    av_frame_free(&frame);
    return bytes;
}

void rv_dpx_list(GBytes *file, RvInventory *inventory)
{
    static const struct {
        const char *name;
        gsize offset, size;
    } texts[] = {{"Project", 260, 200},          {"Copyright", 460, 200}, {"Description", 820, 32},
                 {"InputDeviceName", 1556, 32},  {"FilmCode", 1664, 16},  {"FrameID", 1732, 32},
                 {"SlateInformation", 1764, 100}};
    const RvSlice whole = rv_slice_of(file);
    const guint64 transfer = rv_slice_number(whole, LABEL_AT, 1);
    g_autofree char *label = g_strdup_printf("%04x", (guint)rv_slice_number(whole, LABEL_AT, 2));
    if (transfer == PRINTING_DENSITY || transfer == LOGARITHMIC || transfer == ADX)
        rv_inventory_add(inventory, "dpx-label", NULL, _("the label that the numbers are logarithmic"),
                         label);
    /* The header ends where the pixels start. */
    const guint32 start = (guint32)rv_slice_number(whole, 4, 4);
    const gsize header = rv_slice_starts_with(whole, "S") ? start : GUINT32_SWAP_LE_BE(start);
    for (gsize i = 0; i < G_N_ELEMENTS(texts) && texts[i].offset + texts[i].size <= MIN(header, whole.size);
         i++) {
        g_autofree char *text = rv_slice_text((RvSlice){whole.bytes + texts[i].offset, texts[i].size});
        if (g_ascii_isgraph(*text))
            rv_inventory_add(inventory, "text", texts[i].name, _("texts"), text);
    }
}
