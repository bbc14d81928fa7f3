#include "rv-source-timing.h"

#include <libavutil/timecode.h>

RvRate rv_source_rate(const RvSource *source)
{
    /* The last frame's length is often a guess. */
    const int intervals = MAX(source->extent.frames - 1, 1);
    const double length = fmax(rv_source_time(source, intervals), 1e-6);
    const double rate = CLAMP(intervals / length, 1, RV_HIGHEST_RATE);
    const int whole = (int)lround(rate);
    const double whole_miss = fabs(intervals / (double)whole - length);
    const double slowed_miss = fabs(intervals * 1.001 / whole - length);
    /* Matroska rounds to milliseconds, and pulldown to fields. */
    if (fmin(whole_miss, slowed_miss) > fmin(0.5 / rate, 0.01 * length) + 1e-4 * length)
        return (RvRate){(int)lround(rate * 1000), 1000};
    return whole % 6 == 0 && slowed_miss < whole_miss ? (RvRate){whole * 1000, 1001} : (RvRate){whole, 1};
}

RvTimecode rv_source_timecode(const RvSource *source, int frame)
{
    const RvRate rate = rv_source_rate(source);
    RvTimecode now = {""};
    AVTimecode start;
    G_STATIC_ASSERT(sizeof now.text >= AV_TIMECODE_STR_SIZE);
    if (frame == 0)
        return source->reader->timecode;
    if (*source->reader->timecode.text &&
        av_timecode_init_from_string(&start, (AVRational){rate.frames, rate.seconds},
                                     source->reader->timecode.text, NULL) == 0) {
        start.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
        av_timecode_make_string(&start, now.text, frame);
    }
    return now;
}
