#include "rv-telemetry.h"

#include <libavcodec/avcodec.h>

enum { LONGEST_CUE = 4096, NUMBERS_IN_A_READING = 4 };

typedef struct {
    GRegex *coordinates, *markup, *number;
} Patterns;

static gpointer compile_patterns(gpointer data)
{
    static const char coordinates[] =
        /* After a label, as in "GPS (2.2950, 48.8577)" and "[latitude: 48.8577]". */
        "(gps|lat|lon|lng|home)[a-z_]{0,8}[^a-z0-9]{0,6}[nsew]?[^a-z0-9]{0,3}\\d{1,5}[.,]\\d{3}"
        /* A bare pair, as in "N48.8577 E2.2950" and "+48.8577+002.2950". */
        "|\\d\\.\\d{4}\\d{0,12}[^a-z0-9.]{0,4}([nsew][^a-z0-9.]{0,4}){0,2}(?<!\\d)\\d{1,5}\\.\\d{4}"
        /* Degrees and minutes, as in 48°51'27"N. */
        "|\\d ?(°|º|deg) ?\\d{1,2}([.,]\\d{1,8})? ?('|′|’)"
        /* A receiver's own sentences. */
        "|\\$g[a-z](rmc|gga|gll)";
    const GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS;
    *(Patterns *)data =
        (Patterns){g_regex_new(coordinates, flags, 0, NULL),
                   g_regex_new("\\{\\\\[^{}]*\\\\p[1-9].*|\\{\\\\[^{}]*\\}|</?font[^<>]*>", flags, 0, NULL),
                   g_regex_new("\\d+(?:[.,]\\d+)?", flags, 0, NULL)};
    return data;
}

static const Patterns *patterns(void)
{
    static Patterns compiled;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, compile_patterns, &compiled);
}

gboolean rv_text_has_coordinates(const char *text)
{
    return g_regex_match(patterns()->coordinates, text, 0, NULL);
}

/* Without the fields, positions and drawings, whose numbers are no readings. */
static char *words_of(const AVStream *track, const AVPacket *packet)
{
    const int length = MIN(packet->size, LONGEST_CUE);
    g_autofree char *bytes = g_malloc0(length + 1);
    for (int i = 0, end = 0; i < length; i++)
        if (packet->data[i])
            bytes[end++] = (char)packet->data[i];
    const char *text = bytes;
    for (int field = 0; track->codecpar->codec_id == AV_CODEC_ID_ASS && field < 8 && strchr(text, ',');
         field++)
        text = strchr(text, ',') + 1;
    char *words = g_regex_replace_literal(patterns()->markup, text, -1, 0, " ", 0, NULL);
    return words ? words : g_strdup(text);
}

void rv_telemetry_count(RvTelemetry *telemetry, const AVStream *track, const AVPacket *packet)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(track->codecpar->codec_id);
    /* MP4 fills the pauses with cues that hold only their length. */
    if (!codec || !(codec->props & AV_CODEC_PROP_TEXT_SUB) || packet->size <= 2)
        return;
    g_autofree char *words = words_of(track, packet);
    g_auto(GStrv) around_numbers = g_regex_split(patterns()->number, words, 0);
    const gboolean has_coordinates = rv_text_has_coordinates(words);
    telemetry->cues++;
    telemetry->readings += has_coordinates || g_strv_length(around_numbers) > NUMBERS_IN_A_READING;
    telemetry->has_coordinates |= has_coordinates;
}

gboolean rv_telemetry_gives_place(const RvTelemetry *telemetry)
{
    return telemetry->has_coordinates && 2 * telemetry->readings >= telemetry->cues;
}
