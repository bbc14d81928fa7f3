#include "rv-channels.h"

/* Channels without names, and those of ambisonics, keep their order. */
static gboolean goes_by_order(const AVChannelLayout *source)
{
    return source->order == AV_CHANNEL_ORDER_UNSPEC || source->order == AV_CHANNEL_ORDER_AMBISONIC;
}

/* The channel of @chosen that takes the source's of that @index whole, or -1. */
static int find_place(const AVChannelLayout *source, int index, const AVChannelLayout *chosen)
{
    static const enum AVChannel twins[][2] = {{AV_CHAN_SIDE_LEFT, AV_CHAN_BACK_LEFT},
                                              {AV_CHAN_SIDE_RIGHT, AV_CHAN_BACK_RIGHT},
                                              {AV_CHAN_STEREO_LEFT, AV_CHAN_FRONT_LEFT},
                                              {AV_CHAN_STEREO_RIGHT, AV_CHAN_FRONT_RIGHT}};
    if (goes_by_order(source))
        return index < chosen->nb_channels ? index : -1;
    const enum AVChannel channel = av_channel_layout_channel_from_index(source, index);
    int place = av_channel_layout_index_from_channel(chosen, channel);
    for (gsize i = 0; place < 0 && i < G_N_ELEMENTS(twins) * 2; i++) {
        const enum AVChannel own = twins[i / 2][i % 2], twin = twins[i / 2][1 - i % 2];
        if (channel == own && av_channel_layout_index_from_channel(source, twin) < 0)
            place = av_channel_layout_index_from_channel(chosen, twin);
    }
    return MAX(place, -1);
}

void rv_channels_choose(AVChannelLayout *chosen, const AVChannelLayout *source, enum AVCodecID encoder)
{
    static const char *const layouts[] = {"mono", "stereo", "3.0", "4.0", "quad", "5.0", "5.1", "6.1", "7.1"};
    gboolean fits = FALSE;
    for (gsize i = 0; !fits && i < G_N_ELEMENTS(layouts); i++) {
        av_channel_layout_from_string(chosen, layouts[i]);
        fits = encoder != AV_CODEC_ID_OPUS || !g_str_equal(layouts[i], "4.0");
        for (int channel = 0; channel < source->nb_channels; channel++)
            fits &= find_place(source, channel, chosen) >= 0;
    }
}

static double find_gain(const AVChannelLayout *source, int index, const AVChannelLayout *chosen, int place)
{
    const int own = find_place(source, index, chosen);
    if (own >= 0 || place > 1)
        return own == place;
    char name[64];
    av_channel_description(name, sizeof name, av_channel_layout_channel_from_index(source, index));
    const gboolean is_other_side = chosen->nb_channels > 1 && strstr(name, place == 0 ? "right" : "left");
    return is_other_side ? 0 : G_SQRT2 / 2;
}

static char *describe_pan(const AVChannelLayout *source, const AVChannelLayout *chosen)
{
    char name[64], gain[G_ASCII_DTOSTR_BUF_SIZE];
    av_channel_layout_describe(chosen, name, sizeof name);
    GString *filter = g_string_new("pan=");
    g_string_append(filter, name);
    /* Every channel is lowered alike, so that the fullest cannot clip. */
    double fullest = 1;
    for (int place = 0; place < chosen->nb_channels; place++) {
        double sum = 0;
        for (int i = 0; i < source->nb_channels; i++)
            sum += find_gain(source, i, chosen, place);
        fullest = MAX(fullest, sum);
    }
    for (int place = 0; place < chosen->nb_channels; place++) {
        g_string_append_printf(filter, "|c%d=", place);
        for (int i = 0; i < source->nb_channels; i++) {
            g_ascii_formatd(gain, sizeof gain, "%.4f", find_gain(source, i, chosen, place) / fullest);
            g_string_append_printf(filter, "%s%s*c%d", i > 0 ? "+" : "", gain, i);
        }
    }
    return g_string_free(filter, FALSE);
}

char *rv_channels_filter(AVChannelLayout *source, const AVChannelLayout *chosen)
{
    char *filter = describe_pan(source, chosen);
    /* Filters would guess names, and then drop the channels that they do not expect. */
    if (goes_by_order(source) && source->nb_channels == chosen->nb_channels)
        av_channel_layout_copy(source, chosen);
    else if (goes_by_order(source))
        av_channel_layout_from_mask(source, G_MAXUINT64 >> (64 - MIN(source->nb_channels, 64)));
    return filter;
}
