#include "rv-clock.h"

#include <math.h>

/* In seconds. A shorter gap is a loss of signal, and stays. Guessed timestamps may slip back by the slack. */
static const double longest_gap = 10, slack = 0.15;

typedef struct {
    int run;
    gboolean has_begun;
    double last, end; /* Of its last packet, by the rough shifts. */
    double shown_end;
} Track;

/* A track's passage from one run into a later one. */
typedef struct {
    int from, to;
    double overlap;
} Entry;

struct RvClock {
    const AVFormatContext *container;
    gboolean may_reset, may_jump;
    GArray *tracks, *entries;
    GArray *shifts; /* Rough ones, from the first packet of each run. */
    double now;     /* Where the foremost track of picture or sound ends. */
};

RvClock *rv_clock_new(const AVFormatContext *container)
{
    RvClock *clock = g_new(RvClock, 1);
    *clock = (RvClock){.container = container,
                       .may_reset = av_match_name(container->iformat->name, "mpeg,mpegts,flv"),
                       .may_jump = av_match_name(container->iformat->name, "mpeg,mpegts"),
                       .tracks = g_array_new(FALSE, TRUE, sizeof(Track)),
                       .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                       .shifts = g_array_new(FALSE, TRUE, sizeof(double)),
                       .now = NAN};
    g_array_set_size(clock->shifts, 1);
    return clock;
}

void rv_clock_free(RvClock *clock)
{
    g_array_unref(clock->tracks);
    g_array_unref(clock->entries);
    g_array_unref(clock->shifts);
    g_free(clock);
}

static double shift_of(const RvClock *clock, int run)
{
    return g_array_index(clock->shifts, double, run);
}

static gboolean fits(const RvClock *clock, const Track *track, int run, double stamp)
{
    const double time = stamp + shift_of(clock, run);
    /* Sound may overlap its own end where it enters a later run. Settling mends that. */
    const double earliest =
        track->has_begun && run <= track->run ? track->last - slack : clock->now - longest_gap;
    return time >= earliest && (!clock->may_jump || time <= clock->now + longest_gap);
}

/* Of the runs that some track is in, the one that puts @stamp nearest to the present. -1 if none fits. */
static int find_fitting_run(const RvClock *clock, const Track *track, double stamp)
{
    const double own = stamp + shift_of(clock, track->run);
    if (track->has_begun && own >= track->last - slack && own < track->end + 0.5)
        return track->run;
    int best = -1;
    double least = INFINITY;
    for (guint i = 0; i < clock->tracks->len; i++) {
        const Track *other = &g_array_index(clock->tracks, Track, i);
        const double distance = fabs(stamp + shift_of(clock, other->run) - clock->now);
        if (other->has_begun && distance < least && fits(clock, track, other->run, stamp)) {
            best = other->run;
            least = distance;
        }
    }
    return best;
}

static int choose_run(RvClock *clock, const Track *track, double stamp)
{
    const int run = isnan(clock->now) ? 0 : find_fitting_run(clock, track, stamp);
    if (run >= 0)
        return run;
    g_array_append_vals(clock->shifts, &(double){fmax(clock->now, track->end) - stamp}, 1);
    return (int)clock->shifts->len - 1;
}

/* A muxer may hold back the last sound before a gap until the gap ends. */
static double find_latest_end(const RvClock *clock)
{
    double latest = -INFINITY;
    for (guint i = 0; i < clock->tracks->len; i++) {
        const Track *track = &g_array_index(clock->tracks, Track, i);
        latest = track->has_begun ? fmax(latest, track->end) : latest;
    }
    return latest;
}

int rv_clock_find_run(RvClock *clock, const AVPacket *packet)
{
    if (!clock->may_reset)
        return 0;
    g_array_set_size(clock->tracks, MAX(clock->tracks->len, (guint)packet->stream_index + 1));
    Track *track = &g_array_index(clock->tracks, Track, packet->stream_index);
    const AVStream *stream = clock->container->streams[packet->stream_index];
    const gint64 decoded = packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (decoded == AV_NOPTS_VALUE)
        return track->run;
    const double unit = av_q2d(stream->time_base), stamp = (double)decoded * unit;
    const enum AVMediaType type = stream->codecpar->codec_type;
    /* Subtitles are too sparse to tell a jump by, and go with the rest. */
    if (type != AVMEDIA_TYPE_VIDEO && type != AVMEDIA_TYPE_AUDIO)
        return track->run = MAX(find_fitting_run(clock, &(Track){0}, stamp), track->run);

    const int run = choose_run(clock, track, stamp);
    const double time = stamp + shift_of(clock, run), length = (double)packet->duration * unit;
    const double shown = packet->pts == AV_NOPTS_VALUE ? time + stream->codecpar->video_delay * length
                                                       : time + (double)(packet->pts - decoded) * unit;
    if (track->has_begun && run > track->run)
        g_array_append_vals(clock->entries, &(Entry){track->run, run, track->shown_end - shown}, 1);
    const double shown_end =
        track->has_begun && run == track->run ? fmax(track->shown_end, shown + length) : shown + length;
    *track =
        (Track){.run = run, .has_begun = TRUE, .last = time, .end = time + length, .shown_end = shown_end};
    clock->now = find_latest_end(clock);
    return run;
}

/* Each run starts as early as it can without any track overlapping itself. */
GArray *rv_clock_settle(const RvClock *clock)
{
    g_autofree double *delays = g_new0(double, clock->shifts->len);
    g_autofree gboolean *is_entered = g_new0(gboolean, clock->shifts->len);
    for (guint i = 0; i < clock->entries->len; i++) {
        const Entry *entry = &g_array_index(clock->entries, Entry, i);
        const double delay = delays[entry->from] + entry->overlap;
        delays[entry->to] = is_entered[entry->to] ? fmax(delays[entry->to], delay) : delay;
        is_entered[entry->to] = TRUE;
    }
    GArray *shifts = g_array_copy(clock->shifts);
    for (guint run = 0; run < shifts->len; run++)
        g_array_index(shifts, double, run) += delays[run];
    return shifts;
}

void rv_clock_correct(RvClock *clock, const GArray *shifts, AVPacket *packet)
{
    const guint run = (guint)rv_clock_find_run(clock, packet);
    const double unit = av_q2d(clock->container->streams[packet->stream_index]->time_base);
    const gint64 shift = llround(g_array_index(shifts, double, MIN(run, shifts->len - 1)) / unit);
    packet->pts += packet->pts == AV_NOPTS_VALUE ? 0 : shift;
    packet->dts += packet->dts == AV_NOPTS_VALUE ? 0 : shift;
}
