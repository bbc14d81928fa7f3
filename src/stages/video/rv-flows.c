#include "rv-flows.h"

RvImage *rv_fetch_flow(const RvRun *run, int flows, int frame, int direction, RvRegion *region,
                       GError **error)
{
    const int input = flows + (direction < 0);
    g_autoptr(RvResult) result = rv_run_fetch(run, input, frame, error);
    if (!result)
        return NULL;
    if (region)
        *region = result->region;
    return rv_image_ref(result->images[run->stage->inputs[input].from.output]);
}

RvImage *rv_fetch_whole_flow(const RvRun *run, int flows, int frame, int direction, GError **error)
{
    RvRegion region;
    g_autoptr(RvImage) flow = rv_fetch_flow(run, flows, frame, direction, &region, error);
    if (!flow)
        return NULL;
    const float shares[] = {region.right - region.left, region.bottom - region.top};
    RvImage *whole =
        rv_image_new(rv_round((float)flow->width / shares[0]), rv_round((float)flow->height / shares[1]), 2);
    const RvRect place = rv_region_pixels(region, whole->width, whole->height);
    for (int c = 0; c < 2; c++)
        for (int y = 0; y < place.height; y++)
            for (int x = 0; x < place.width; x++)
                rv_image_row(whole, c, place.y + y)[place.x + x] = shares[c] * rv_image_at(flow, c, x, y);
    return whole;
}

RvImage *rv_chain_flows(const RvRun *run, int flows, int from, int to, GError **error)
{
    const int direction = to > from ? 1 : -1;
    g_autoptr(RvImage) way = NULL;
    for (int frame = from; frame != to; frame += direction) {
        g_autoptr(RvImage) step = rv_fetch_flow(run, flows, frame, direction, NULL, error);
        if (!step)
            return NULL;
        rv_image_replace(&way, way ? rv_flow_chain(way, step) : rv_image_ref(step));
    }
    return g_steal_pointer(&way);
}
