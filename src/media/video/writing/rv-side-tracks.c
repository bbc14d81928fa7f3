#include "rv-side-tracks.h"

#include "rv-captions.h"
#include "rv-clock.h"
#include "rv-recoder.h"
#include "rv-video-inventory.h"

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
    double reached;       /* The time of the last packet read. */
    RvCaptions *captions; /* NULL if there are none. Theirs is the last of the tracks. */
};

static AVStream *copy_stream(AVFormatContext *output, const AVStream *track)
{
    AVStream *stream = avformat_new_stream(output, NULL);
    avcodec_parameters_copy(stream->codecpar, track->codecpar);
    stream->codecpar->codec_tag = 0;
    stream->time_base = track->time_base;
    return stream;
}

static void note_recoding(const RvSideTracks *self, const AVStream *from, const AVStream *to,
                          const RvContainer *container)
{
    const int channels = from->codecpar->ch_layout.nb_channels;
    g_ptr_array_add(self->notes,
                    g_strdup_printf(_("Track %d is converted from %s to %s, as a .%s file needs."),
                                    from->index, avcodec_get_name(from->codecpar->codec_id),
                                    avcodec_get_name(to->codecpar->codec_id), container->ending));
    if (channels > to->codecpar->ch_layout.nb_channels)
        g_ptr_array_add(self->notes,
                        g_strdup_printf(_("The %d channels of track %d are mixed into %d."), channels,
                                        from->index, to->codecpar->ch_layout.nb_channels));
}

static Track add_track(const RvSideTracks *self, const AVStream *from, RvCarrying carrying,
                       const RvContainer *container)
{
    const gboolean is_sound = from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    Track track = {.next_time = G_MININT64};
    if (carrying == RV_TRACK_COPIED)
        track.stream = copy_stream(self->output, from);
    else if (carrying == RV_TRACK_RECODED)
        track.recoder =
            rv_recoder_new(from, is_sound ? container->sound_encoder : container->subtitle_encoder,
                           self->output, &track.stream);
    if (track.stream) {
        track.stream->disposition = from->disposition;
        rv_copy_tags(&track.stream->metadata, from->metadata, RV_TAGS_OF_TRACK);
    }
    return track;
}

static void mark_ambisonics(const RvCarriage *carriage, const AVStream *from, const AVStream *to)
{
    g_autofree char *id = g_strdup_printf("ambisonic/%d", from->index);
    const char *encoded = rv_inventory_value(carriage->inventory, id);
    if (!encoded || !carriage->changes)
        return;
    if (from->codecpar->ch_layout.nb_channels != to->codecpar->ch_layout.nb_channels) {
        g_ptr_array_add(carriage->notes, g_strdup_printf(_("Track %d is no longer ambisonic."), from->index));
        return;
    }
    gsize size;
    guchar *box = g_base64_decode(encoded, &size);
    g_array_append_vals(carriage->changes,
                        &(RvMp4Change){to->index + 1, .boxes = g_bytes_new_take(box, size)}, 1);
}

static void add_own_track(RvSideTracks *self, const AVStream *from, const RvCarriage *carriage)
{
    const RvCarrying carrying = rv_track_carrying(from, self->index, carriage->container);
    const Track track = g_array_index(self->tracks, Track, from->index) =
        add_track(self, from, carrying, carriage->container);
    if (track.recoder)
        note_recoding(self, from, track.stream, carriage->container);
    if (track.stream)
        mark_ambisonics(carriage, from, track.stream);
    else if (carrying != RV_TRACK_LEFT_OUT)
        g_ptr_array_add(self->notes,
                        g_strdup_printf(_("Track %d cannot be decoded (%s), and is left out."), from->index,
                                        avcodec_get_name(from->codecpar->codec_id)));
}

static void add_captions(RvSideTracks *self, const RvContainer *container)
{
    const GArray *seconds = self->index->seconds;
    self->captions =
        rv_captions_decode(self->index->captions, g_array_index(seconds, double, seconds->len - 1));
    if (g_queue_is_empty(&self->captions->cues)) {
        g_clear_pointer(&self->captions, rv_captions_free);
        g_ptr_array_add(self->notes, g_strdup(_("The closed captions cannot be read, and are left out.")));
        return;
    }
    const Track track = add_track(self, self->captions->track, RV_TRACK_RECODED, container);
    g_array_append_val(self->tracks, track);
    g_ptr_array_add(self->notes,
                    g_strdup(_("The first channel of the closed captions becomes a track of subtitles.")));
}

/* FFmpeg turns on the first subtitles if none is the default, and drops a language that old Macs lacked. */
static void keep_flags_and_languages(const AVFormatContext *output, GArray *changes)
{
    for (unsigned i = 0; i < output->nb_streams; i++) {
        const AVStream *stream = output->streams[i];
        const AVDictionaryEntry *language = av_dict_get(stream->metadata, "language", NULL, 0);
        const gboolean is_subtitle = stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
        RvMp4Change change = {stream->index + 1,
                              .disables = is_subtitle && !(stream->disposition & AV_DISPOSITION_DEFAULT)};
        if (language && g_regex_match_simple("^[a-z]{3}$", language->value, G_REGEX_RAW, 0))
            g_strlcpy(change.language, language->value, sizeof change.language);
        g_array_append_val(changes, change);
    }
}

static void copy_chapters(RvSideTracks *self)
{
    for (unsigned i = 0; i < self->input->nb_chapters; i++) {
        const AVChapter *from = self->input->chapters[i];
        const double unit = av_q2d(from->time_base);
        const double start = fmax((double)from->start * unit, self->window.zero);
        const double end = fmin((double)from->end * unit, self->window.end);
        if (end < start || (end == start && from->end > from->start))
            continue;
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        *chapter = (AVChapter){.id = i + 1,
                               .time_base = {1, 1000},
                               .start = llround(1000 * (start - self->window.zero)),
                               .end = llround(1000 * (end - self->window.zero))};
        rv_copy_tags(&chapter->metadata, from->metadata, RV_TAGS_OF_TRACK);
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
            add_own_track(self, input->streams[i], carriage);
    if (self->index->captions->len > 0)
        add_captions(self, carriage->container);
    if (carriage->changes)
        keep_flags_and_languages(self->output, carriage->changes);
    copy_chapters(self);
    rv_copy_tags(&self->output->metadata, input->metadata, RV_TAGS_OF_VIDEO);
    /* FFmpeg fills QuickTime's description from this. */
    const AVDictionaryEntry *description = av_dict_get(self->output->metadata, "description", NULL, 0);
    if (description && g_str_equal(carriage->container->muxer, "mov"))
        av_dict_set(&self->output->metadata, "comment", description->value, 0);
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

static int carry(RvSideTracks *self, Track *track, const AVStream *from, AVPacket *packet)
{
    const double unit = av_q2d(from->time_base);
    const double start = (double)packet->pts * unit;
    const double end = start + (double)packet->duration * unit;
    const gboolean is_subtitle = from->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
    self->reached = is_subtitle ? self->reached : start;
    gboolean is_too_early;
    if (is_subtitle)
        is_too_early = end < self->window.zero;
    else if (track->recoder)
        is_too_early = end < self->window.zero - run_up;
    else
        is_too_early = start < fmax(self->window.start, self->window.zero - run_up);
    if (!track->stream || start >= self->window.end || is_too_early)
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

static int carry_packet(RvSideTracks *self, AVPacket *packet)
{
    const guint number = packet->stream_index;
    rv_clock_correct(self->clock, self->index->shifts, packet);
    if (self->index->truncated && (packet->flags & AV_PKT_FLAG_CORRUPT))
        return 0;
    if (number >= self->tracks->len - (self->captions != NULL) || packet->pts == AV_NOPTS_VALUE)
        return 0;
    return carry(self, &g_array_index(self->tracks, Track, number), self->input->streams[number], packet);
}

static int carry_captions(RvSideTracks *self, double until)
{
    int status = 0;
    for (AVPacket *cue; status >= 0 && (cue = g_queue_peek_head(&self->captions->cues)) &&
                        (double)cue->pts / 1000 < until;) {
        status = carry(self, &g_array_index(self->tracks, Track, self->tracks->len - 1),
                       self->captions->track, cue);
        g_queue_pop_head(&self->captions->cues);
        av_packet_free(&cue);
    }
    return status;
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
    int status = self->captions ? carry_captions(self, self->window.zero + time) : 0;
    while (self->reached < fmin(self->window.zero + time, self->window.end + interleaving) && status >= 0) {
        status = av_read_frame(self->input, packet);
        if (status >= 0) {
            status = carry_packet(self, packet);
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
    g_clear_pointer(&self->captions, rv_captions_free);
    rv_clock_free(self->clock);
    g_free(self);
}
