#include "rv-side-tracks.h"

#include "rv-clock.h"
#include "rv-recoder.h"
#include "rv-telemetry.h"

#include <libavutil/avstring.h>

/* Seconds. Streams lie at most this far apart in a file, and sound needs a run-up of at most that. */
static const double interleaving = 10, run_up = 0.1;

typedef struct {
    AVStream *stream; /* In the output, or NULL. */
    RvRecoder *recoder;
    gint64 next_time;
} Track;

struct RvSideTracks {
    AVFormatContext *input, *output;
    RvTimeWindow window;
    GPtrArray *notes;
    const RvVideoIndex *index;
    RvClock *clock;
    GArray *tracks;
    double reached; /* The time of the last packet read. */
    gboolean tells_place;
};

/* By a list of what is harmless, because cameras record the place under many names. */
static void copy_tags(RvSideTracks *self, AVDictionary **to, const AVDictionary *from)
{
    static const char *const kept[] = {"title",     "language",    "artist",   "album",   "genre",
                                       "copyright", "description", "filename", "mimetype"};
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++) {
        const AVDictionaryEntry *tag = av_dict_get(from, kept[i], NULL, 0);
        if (tag && rv_text_has_coordinates(tag->value))
            self->tells_place = TRUE;
        else if (tag)
            av_dict_set(to, kept[i], tag->value, 0);
    }
}

static AVStream *copy_stream(AVFormatContext *output, const AVStream *track)
{
    AVStream *stream = avformat_new_stream(output, NULL);
    avcodec_parameters_copy(stream->codecpar, track->codecpar);
    stream->codecpar->codec_tag = 0;
    stream->time_base = track->time_base;
    return stream;
}

static gboolean is_text(const AVCodecParameters *codec)
{
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec->codec_id);
    return descriptor && (descriptor->props & AV_CODEC_PROP_TEXT_SUB);
}

static void note_left_out(const RvSideTracks *self, const AVStream *track, const RvContainer *container)
{
    const enum AVMediaType type = track->codecpar->codec_type;
    const char *what = track->disposition & AV_DISPOSITION_ATTACHED_PIC ? _("cover picture")
                       : type == AVMEDIA_TYPE_VIDEO                     ? _("another video")
                       : type == AVMEDIA_TYPE_DATA ? _("data, such as a camera's record of its place")
                                                   : avcodec_get_name(track->codecpar->codec_id);
    if (type == AVMEDIA_TYPE_DATA && av_dict_get(track->metadata, "timecode", NULL, 0))
        return;
    /* MP4 keeps chapters in a track of their own, as it does the timecode. */
    if (type != AVMEDIA_TYPE_DATA || track->codecpar->codec_id != AV_CODEC_ID_BIN_DATA ||
        self->input->nb_chapters == 0)
        g_ptr_array_add(self->notes, g_strdup_printf(_("Track %d (%s) is left out of this .%s file."),
                                                     track->index, what, container->ending));
}

static gboolean logs_place(const RvSideTracks *self, const AVStream *track)
{
    const GArray *telemetry = self->index->telemetry;
    return (guint)track->index < telemetry->len &&
           rv_telemetry_gives_place(&g_array_index(telemetry, RvTelemetry, track->index));
}

/* Subtitles need their fonts. Any other attachment may be a flight's log, or a photo with its place. */
static gboolean is_font(const AVStream *attachment)
{
    const AVDictionaryEntry *type = av_dict_get(attachment->metadata, "mimetype", NULL, 0);
    const AVDictionaryEntry *name = av_dict_get(attachment->metadata, "filename", NULL, 0);
    return (type && (strstr(type->value, "font") || strstr(type->value, "opentype"))) ||
           (name && av_match_ext(name->value, "ttf,otf,ttc"));
}

static Track add_track(RvSideTracks *self, const AVStream *from, const RvContainer *container)
{
    const AVCodecParameters *codec = from->codecpar;
    const char *name = avcodec_get_name(codec->codec_id);
    /* A broadcast may announce a sound track that it never sends. */
    const gboolean is_sound = codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->sample_rate > 0;
    Track track = {.next_time = G_MININT64};
    if (logs_place(self, from)) {
        g_ptr_array_add(
            self->notes,
            g_strdup_printf(_("Track %d tells where the film was shot, and is left out."), from->index));
        return track;
    }
    if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT
            ? g_str_equal(container->muxer, "matroska") && is_font(from)
            : av_match_name(name, is_sound ? container->sounds : container->subtitles))
        track.stream = copy_stream(self->output, from);
    else if (is_sound || is_text(codec))
        track.recoder =
            rv_recoder_new(from, is_sound ? container->sound_encoder : container->subtitle_encoder,
                           self->output, &track.stream);

    if (!track.stream) {
        note_left_out(self, from, container);
        return track;
    }
    if (track.recoder)
        g_ptr_array_add(self->notes,
                        g_strdup_printf(_("Track %d is converted from %s to %s, as a .%s file needs."),
                                        from->index, name, avcodec_get_name(track.stream->codecpar->codec_id),
                                        container->ending));
    track.stream->disposition = from->disposition;
    copy_tags(self, &track.stream->metadata, from->metadata);
    return track;
}

static void copy_chapters(RvSideTracks *self)
{
    for (unsigned i = 0; i < self->input->nb_chapters; i++) {
        const AVChapter *from = self->input->chapters[i];
        const double unit = av_q2d(from->time_base),
                     start = fmax((double)from->start * unit, self->window.zero),
                     end = fmin((double)from->end * unit, self->window.end);
        if (end < start || (end == start && from->end > from->start))
            continue;
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        *chapter = (AVChapter){.id = i + 1,
                               .time_base = {1, 1000},
                               .start = llround(1000 * (start - self->window.zero)),
                               .end = llround(1000 * (end - self->window.zero))};
        copy_tags(self, &chapter->metadata, from->metadata);
        av_dynarray_add((void *)&self->output->chapters, (int *)&self->output->nb_chapters, chapter);
    }
}

RvSideTracks *rv_side_tracks_new(const RvCarriage *carriage)
{
    const AVFormatContext *input = carriage->input;
    RvSideTracks *self = g_new(RvSideTracks, 1);
    *self = (RvSideTracks){.input = carriage->input,
                           .output = carriage->output,
                           .window = carriage->window,
                           .notes = carriage->notes,
                           .index = carriage->index,
                           .clock = rv_clock_new(input),
                           .tracks = g_array_new(FALSE, TRUE, sizeof(Track)),
                           .reached = -INFINITY};
    g_array_set_size(self->tracks, input->nb_streams);
    for (unsigned i = 0; i < input->nb_streams; i++)
        if (input->streams[i] != carriage->video &&
            input->streams[i] != rv_container_subtitles(input, carriage->drawn_subtitles))
            g_array_index(self->tracks, Track, i) = add_track(self, input->streams[i], carriage->container);
    copy_chapters(self);
    copy_tags(self, &self->output->metadata, input->metadata);
    if (self->tells_place || av_dict_get(input->metadata, "location", NULL, AV_DICT_IGNORE_SUFFIX) ||
        av_dict_get(input->metadata, "com.apple.quicktime.location", NULL, AV_DICT_IGNORE_SUFFIX))
        g_ptr_array_add(self->notes, g_strdup(_("Where the film was shot is left out.")));
    return self;
}

static int copy_packet(const RvSideTracks *self, Track *track, AVPacket *packet, AVRational time_base)
{
    av_packet_rescale_ts(packet, time_base, track->stream->time_base);
    /* Muxers refuse the repeated timestamps that recordings have. */
    packet->pts = packet->dts = MAX(packet->pts, track->next_time);
    track->next_time = packet->pts + 1;
    packet->stream_index = track->stream->index;
    return av_interleaved_write_frame(self->output, packet);
}

static int carry(RvSideTracks *self, AVPacket *packet)
{
    rv_clock_correct(self->clock, self->index->shifts, packet);
    if (self->index->truncated && (packet->flags & AV_PKT_FLAG_CORRUPT))
        return 0;
    if ((guint)packet->stream_index >= self->tracks->len || packet->pts == AV_NOPTS_VALUE)
        return 0;
    Track *track = &g_array_index(self->tracks, Track, packet->stream_index);
    const AVStream *from = self->input->streams[packet->stream_index];
    const double unit = av_q2d(from->time_base), start = (double)packet->pts * unit,
                 end = start + (double)packet->duration * unit;
    const gboolean is_subtitle = from->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
    self->reached = is_subtitle ? self->reached : start;
    if (!track->stream || start >= self->window.end ||
        (is_subtitle      ? end < self->window.zero
         : track->recoder ? end < self->window.zero - run_up
                          : start < fmax(self->window.start, self->window.zero - run_up)))
        return 0;
    packet->pts -= llround(self->window.zero / unit);
    if (is_subtitle && packet->pts < 0) {
        packet->duration += packet->pts;
        packet->pts = 0;
    }
    packet->dts = packet->pts;
    return track->recoder ? rv_recoder_put(track->recoder, packet)
                          : copy_packet(self, track, packet, from->time_base);
}

static int finish_recoders(const RvSideTracks *self)
{
    int status = 0;
    for (guint i = 0; i < self->tracks->len && status >= 0; i++) {
        RvRecoder *recoder = g_array_index(self->tracks, Track, i).recoder;
        status = recoder ? rv_recoder_put(recoder, NULL) : 0;
        if (recoder && rv_recoder_count_lost(recoder) > 0)
            g_ptr_array_add(self->notes, g_strdup_printf(_("Track %u is damaged, and has gaps."), i));
    }
    return status;
}

int rv_side_tracks_advance(RvSideTracks *self, double time)
{
    AVPacket *packet = av_packet_alloc();
    int status = 0;
    while (self->reached < fmin(self->window.zero + time, self->window.end + interleaving) && status >= 0) {
        status = av_read_frame(self->input, packet);
        if (status >= 0) {
            status = carry(self, packet);
        } else if (status == AVERROR_EOF || self->index->truncated) {
            self->reached = INFINITY;
            status = 0;
        }
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    return status >= 0 && isinf(time) ? finish_recoders(self) : status;
}

void rv_side_tracks_free(RvSideTracks *self)
{
    for (guint i = 0; i < self->tracks->len; i++)
        g_clear_pointer(&g_array_index(self->tracks, Track, i).recoder, rv_recoder_free);
    g_array_unref(self->tracks);
    rv_clock_free(self->clock);
    g_free(self);
}
