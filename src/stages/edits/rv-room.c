#include "rv-room.h"

#include "rv-math.h"
#include "rv-statistics.h"

static const float least_relief = 0.7f;

RvSqueeze rv_make_room(const float *values, gsize count, float move, float top)
{
    /* A few stray pixels must not hold the rest back. */
    const float back = rv_quantile(values, count, 0.01f), front = rv_quantile(values, count, 0.99f);
    if (back + move >= 0 && front + move <= top)
        return (RvSqueeze){1, move};
    const float relief = rv_max(front - back, 1e-6f);
    const float left = rv_min(front + move, top) - rv_max(back + move, 0);
    const float gain = rv_min(rv_clamp(left / relief, least_relief, 1), top / relief);
    return (RvSqueeze){gain, front + move > top ? top - gain * front : -gain * back};
}
