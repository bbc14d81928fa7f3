#include "rv-lines.h"

#include "rv-filters.h"

enum { MOST_LINES = 400, PROPOSERS = 70 };

static const float least_slope = 2 / RV_LEVELS, least_agreement = 0.94f;

/* Fills @queue with the pixels joined to its first whose gradients agree, and clears them in @slope. */
static int gather(const RvImage *gradient, RvImage *slope, int *queue)
{
    const float *gx = gradient->data, *gy = rv_image_plane(gradient, 1);
    float sum_x = gx[queue[0]] / slope->data[queue[0]], sum_y = gy[queue[0]] / slope->data[queue[0]];
    int count = 1;
    slope->data[queue[0]] = 0;
    for (int next = 0; next < count; next++) {
        for (int around = 0; around < 9; around++) {
            const int i =
                rv_clamp_index(queue[next] / slope->width + around / 3 - 1, slope->height) * slope->width +
                rv_clamp_index(queue[next] % slope->width + around % 3 - 1, slope->width);
            if (slope->data[i] < least_slope ||
                gx[i] * sum_x + gy[i] * sum_y < least_agreement * slope->data[i] * hypotf(sum_x, sum_y))
                continue;
            sum_x += gx[i] / slope->data[i];
            sum_y += gy[i] / slope->data[i];
            slope->data[i] = 0;
            queue[count++] = i;
        }
    }
    return count;
}

/* Its length is 0 unless the pixels lie along a thin line. */
static RvLine fit(const int *pixels, int count, int width)
{
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < count; i++) {
        const div_t place = div(pixels[i], width);
        x += (double)place.rem / count;
        y += (double)place.quot / count;
        xx += (double)place.rem * place.rem / count;
        xy += (double)place.rem * place.quot / count;
        yy += (double)place.quot * place.quot / count;
    }
    xx -= x * x;
    xy -= x * y;
    yy -= y * y;
    const double angle = atan2(2 * xy, xx - yy) / 2;
    const double mean = (xx + yy) / 2;
    const double half_gap = hypot((xx - yy) / 2, xy);
    return (RvLine){.x = (float)x,
                    .y = (float)y,
                    .dx = (float)cos(angle),
                    .dy = (float)sin(angle),
                    .length =
                        mean + half_gap > 30 * (mean - half_gap) ? (float)sqrt(12 * (mean + half_gap)) : 0};
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return (((const RvLine *)a)->length < ((const RvLine *)b)->length) -
           (((const RvLine *)a)->length > ((const RvLine *)b)->length);
}

GArray *rv_find_lines(const RvImage *luminance, float least_length)
{
    g_autoptr(RvImage) smooth = rv_gaussian(luminance, 0.7f);
    g_autoptr(RvImage) gradient = rv_gradient(smooth, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    g_autofree int *queue = g_new(int, rv_image_area(slope));
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(RvLine));
    /* The strongest edges have the first pick of the pixels. */
    for (int strength = 16; strength > 0; strength /= 2) {
        for (int seed = 0; seed < (int)rv_image_area(slope); seed++) {
            if (!(slope->data[seed] >= (float)strength * least_slope))
                continue;
            queue[0] = seed;
            const RvLine line = fit(queue, gather(gradient, slope, queue), slope->width);
            if (line.length >= rv_max(least_length, 4))
                g_array_append_val(lines, line);
        }
    }
    g_array_sort(lines, compare_lines);
    return g_array_set_size(lines, MIN(lines->len, MOST_LINES));
}

static float obliqueness(const RvLine *line)
{
    return rv_smoothstep(0.05f, 0.2f, fabsf(line->dy)) * rv_smoothstep(0.15f, 0.35f, fabsf(line->dx));
}

float rv_line_runs_to(const RvLine *line, RvVanishingPoint point, float tolerance)
{
    const float dx = point.x - line->x, dy = point.y - line->y, squared_distance = dx * dx + dy * dy;
    /* No line passes its own vanishing point. */
    if (squared_distance <= rv_square(line->length / 2))
        return 0;
    return obliqueness(line) *
           rv_max(1 - rv_square((dx * line->dy - dy * line->dx) / tolerance) / squared_distance, 0);
}

static float support_of(const GArray *lines, RvVanishingPoint point, float tolerance)
{
    float total = 0, doubled_x = 0, doubled_y = 0;
    for (guint i = 0; i < lines->len; i++) {
        const RvLine *line = &g_array_index(lines, RvLine, i);
        const float weight = line->length * rv_line_runs_to(line, point, tolerance);
        total += weight;
        doubled_x += weight * (rv_square(line->dx) - rv_square(line->dy));
        doubled_y += weight * 2 * line->dx * line->dy;
    }
    return sqrtf(total * rv_max(total - hypotf(doubled_x, doubled_y), 0));
}

RvVanishingPoint rv_find_vanishing_point(const GArray *lines, const RvImage *size, float tolerance)
{
    const RvLine *proposers[PROPOSERS];
    int count = 0;
    for (guint i = 0; i < lines->len && count < PROPOSERS; i++)
        if (obliqueness(&g_array_index(lines, RvLine, i)) > 0.3f)
            proposers[count++] = &g_array_index(lines, RvLine, i);
    const float width = (float)size->width, height = (float)size->height;
    RvVanishingPoint best = {.x = width / 2, .y = height / 2};
    for (int first = 0; first < count; first++) {
        for (int second = 0; second < first; second++) {
            const RvLine *a = proposers[first], *b = proposers[second];
            const float along =
                ((b->x - a->x) * b->dy - (b->y - a->y) * b->dx) / (a->dx * b->dy - a->dy * b->dx);
            RvVanishingPoint point = {.x = a->x + along * a->dx, .y = a->y + along * a->dy};
            if (!(fabsf(point.x - width / 2) < 1.5f * width &&
                  fabsf(point.y - 0.3f * height) < 0.7f * height))
                continue;
            point.support = support_of(lines, point, tolerance) / rv_image_length(size, 100);
            best = point.support > best.support ? point : best;
        }
    }
    return best;
}
