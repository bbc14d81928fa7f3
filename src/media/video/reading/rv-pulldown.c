#include "rv-pulldown.h"

#include <libavutil/pixdesc.h>

void rv_cadence_add(RvCadence *cadence, const AVFrame *previous, const AVFrame *frame)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    const AVFrame *const pair[] = {previous, frame};
    const int width = MIN(frame->width, previous->width), height = MIN(frame->height, previous->height);
    const double unit = 2.0 / width / height / (1 << pixels->comp[0].depth);
    g_autofree guint16 *rows = g_new(guint16, (gsize)2 * width);
    for (int y = 0; y < height && previous->format == frame->format; y++) {
        for (int i = 0; i < 2; i++)
            av_read_image_line(rows + i * width, (const uint8_t **)pair[i]->data, pair[i]->linesize, pixels,
                               0, y, 0, width, 0);
        gint64 sum = 0;
        for (int x = 0; x < width; x++)
            sum += ABS(rows[x] - rows[width + x]);
        cadence->changes[y % 2][cadence->frames % RV_STORED_CYCLE] += (double)sum * unit;
    }
    cadence->frames++;
}

/* In film each field is repeated once in a cycle, the one two or three frames after the other. */
RvCadenceKind rv_cadence_judge(const RvCadence *cadence)
{
    const double least_motion = 0.002, most_in_a_repeat = 0.5;
    int repeated[2] = {0};
    gboolean has_repeats = TRUE, moves = FALSE;
    for (int field = 0; field < 2; field++) {
        const double *changes = cadence->changes[field];
        double next_least = G_MAXDOUBLE;
        for (int i = 1; i < RV_STORED_CYCLE; i++) {
            next_least = MIN(next_least, MAX(changes[i], changes[repeated[field]]));
            repeated[field] = changes[i] < changes[repeated[field]] ? i : repeated[field];
        }
        moves |= next_least * RV_STORED_CYCLE > least_motion * cadence->frames;
        has_repeats &= changes[repeated[field]] < most_in_a_repeat * next_least;
    }
    const int gap = ABS(repeated[0] - repeated[1]);
    if (!moves)
        return RV_CADENCE_STILL;
    return has_repeats && (gap == 2 || gap == 3) ? RV_CADENCE_FILM : RV_CADENCE_VIDEO;
}
