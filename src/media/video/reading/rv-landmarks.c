#include "rv-landmarks.h"

#include <libavutil/imgutils.h>

/* Frames that lean on the group before come out first. A demuxer needs a run-up to find a packet's start. */
enum { PATIENCE = 32, RUN_UP_BYTES = 1 << 16 };

static RvLandmark *landmark_at(const RvVideoIndex *index, guint place)
{
    return &g_array_index(index->landmarks, RvLandmark, place);
}

static RvKey fingerprint_of(const AVFrame *frame)
{
    const int bytes = av_image_get_linesize(frame->format, frame->width, 0);
    RvKey key = frame->pict_type;
    for (int y = 0; y < frame->height && bytes > 0; y += 4)
        rv_key_add(&key, frame->data[0] + (gssize)y * frame->linesize[0], bytes);
    return key;
}

void rv_trail_note_packet(const RvVideoIndex *index, const AVPacket *packet)
{
    if (packet->flags & AV_PKT_FLAG_KEY)
        g_array_append_vals(index->landmarks,
                            &(RvLandmark){.place = packet->pos, .time = packet->dts, .size = packet->size},
                            1);
}

void rv_trail_note_frame(RvTrail *trail, const RvVideoIndex *index, const AVFrame *frame)
{
    if (frame->pict_type == AV_PICTURE_TYPE_I && trail->shown < index->landmarks->len)
        landmark_at(index, trail->shown++)->number = (int)index->fingerprints->len;
    g_array_append_vals(index->fingerprints, &(RvKey){fingerprint_of(frame)}, 1);
}

void rv_trail_finish(RvTrail *trail, const RvVideoIndex *index)
{
    guint kept = 0;
    for (guint i = 0; i < trail->shown; i++)
        if (i == 0 || landmark_at(index, i)->place > landmark_at(index, kept - 1)->place)
            *landmark_at(index, kept++) = *landmark_at(index, i);
    g_array_set_size(index->landmarks, kept);
    *trail = (RvTrail){0};
}

int rv_landmark_before(const RvVideoIndex *index, int number)
{
    int landmark = (int)index->landmarks->len - 1;
    while (landmark > 0 && landmark_at(index, landmark)->number > number)
        landmark--;
    return MAX(landmark, 0);
}

int rv_trail_jump(RvTrail *trail, const RvVideoIndex *index, int landmark, AVFormatContext *container,
                  const AVStream *video)
{
    const RvLandmark *sought = landmark_at(index, landmark);
    *trail = (RvTrail){.has_jumped = TRUE, .sought = *sought, .patience = PATIENCE};
    return av_match_name("avi", container->iformat->name)
               ? av_seek_frame(container, video->index, sought->time, AVSEEK_FLAG_BACKWARD)
               : av_seek_frame(container, video->index, MAX(sought->place - RUN_UP_BYTES, 0),
                               AVSEEK_FLAG_BYTE);
}

gboolean rv_trail_admits(RvTrail *trail, const AVPacket *packet)
{
    if (packet->pos > trail->sought.place ||
        (packet->pos == trail->sought.place && packet->size == trail->sought.size))
        trail->sought.size = 0;
    return trail->sought.size == 0;
}

int rv_trail_number(RvTrail *trail, const RvVideoIndex *index, const AVFrame *frame, int last)
{
    const int number = trail->patience > 0 ? trail->sought.number : last + 1;
    if (!trail->has_jumped)
        return number;
    if ((guint)number < index->fingerprints->len &&
        g_array_index(index->fingerprints, RvKey, number) == fingerprint_of(frame)) {
        trail->patience = 0;
        return number;
    }
    return trail->patience > 0 && --trail->patience > 0 ? RV_NO_NUMBER : RV_OFF_THE_TRAIL;
}
