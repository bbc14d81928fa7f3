#include "rv-flow-pull.h"

#include "rv-parallel.h"

typedef struct {
    const RvImage *image, *flow;
    RvImage *out;
} Pull;

RV_VECTORISED static void pull_row(const void *job, int y)
{
    const Pull *pull = job;
    const int width = pull->image->width;
    const int height = pull->image->height;
    const int right = width > 1;
    const int below = height > 1 ? width : 0;
    const int count = pull->out->width;
    const float *u = rv_image_row(pull->flow, 0, y), *v = rv_image_row(pull->flow, 1, y);
    const float last_x = (float)(width - 1), last_y = (float)(height - 1);
    for (int c = 0; c < pull->out->channels; c++) {
        const float *in = rv_image_plane(pull->image, c);
        float *out = rv_image_row(pull->out, c, y);
#pragma omp simd
        for (int x = 0; x < count; x++) {
            const float to_x = rv_clamp((float)x + u[x], 0, last_x);
            const float to_y = rv_clamp((float)y + v[x], 0, last_y);
            const int left = MIN((int)to_x, width - 1 - right);
            const int top = MIN((int)to_y, height - 1 - (height > 1));
            const int at = top * width + left;
            const float across = to_x - (float)left;
            out[x] = rv_mix(rv_mix(in[at], in[at + right], across),
                            rv_mix(in[at + below], in[at + below + right], across), to_y - (float)top);
        }
    }
}

RvImage *rv_flow_pull(const RvImage *image, const RvImage *flow)
{
    const Pull pull = {image, flow, rv_image_new_unset(flow->width, flow->height, image->channels)};
    rv_parallel_rows(flow->height, pull_row, &pull);
    rv_image_clear_if_cancelled(pull.out);
    return pull.out;
}
