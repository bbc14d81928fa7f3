#include "rv-silhouette.h"

enum { CUSHION_CELLS = 3600, CUSHION_SWEEPS = 70 };

RvRect rv_silhouette_bounds(const RvImage *mask, float level, int margin)
{
    int left = mask->width, top = mask->height, right = -1, bottom = -1;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            if (rv_image_row(mask, 0, y)[x] > level) {
                left = MIN(left, x);
                right = MAX(right, x);
                top = MIN(top, y);
                bottom = y;
            }
        }
    }
    if (right < 0)
        return (RvRect){0};
    left = MAX(left - margin, 0);
    top = MAX(top - margin, 0);
    return (RvRect){left, top, MIN(right + margin + 1, mask->width) - left,
                    MIN(bottom + margin + 1, mask->height) - top};
}

float rv_silhouette_overlap(const RvImage *a, const RvImage *b, float level)
{
    gsize both = 0, either = 0;
    for (gsize i = 0; i < rv_image_area(a); i++) {
        both += a->data[i] > level && b->data[i] > level;
        either += a->data[i] > level || b->data[i] > level;
    }
    return either ? (float)both / (float)either : 1;
}

gsize rv_silhouette_area(const RvImage *mask, float level)
{
    gsize area = 0;
    for (gsize i = 0; i < rv_image_area(mask); i++)
        area += mask->data[i] > level;
    return area;
}

/* Lists in @members the pixels that are joined to the first, on its side of 0, and returns their number. */
static int flood(const RvImage *logits, guint8 *seen, int *members)
{
    const int width = logits->width, area = (int)rv_image_area(logits);
    int count = 1;
    seen[members[0]] = TRUE;
    for (int i = 0; i < count; i++) {
        const int at = members[i];
        const int neighbours[] = {at % width > 0 ? at - 1 : -1, at % width < width - 1 ? at + 1 : -1,
                                  at - width, at + width};
        for (int side = 0; side < 4; side++) {
            const int next = neighbours[side];
            if (next >= 0 && next < area && !seen[next] &&
                (logits->data[next] > 0) == (logits->data[at] > 0)) {
                seen[next] = TRUE;
                members[count++] = next;
            }
        }
    }
    return count;
}

void rv_silhouette_tidy(RvImage *logits, int largest, float faint)
{
    g_autofree guint8 *seen = g_malloc0(rv_image_area(logits));
    g_autofree int *members = g_new(int, rv_image_area(logits));
    for (int start = 0; start < (int)rv_image_area(logits); start++) {
        if (seen[start])
            continue;
        members[0] = start;
        const int count = flood(logits, seen, members);
        gboolean is_speck = count <= largest;
        for (int i = 0; i < count && is_speck; i++)
            is_speck = fabsf(logits->data[members[i]]) < faint;
        for (int i = 0; i < count && is_speck; i++)
            logits->data[members[i]] += logits->data[members[i]] > 0 ? -faint : faint;
    }
}

/* Down the image with @step 1, and up it with -1. */
RV_VECTORISED static void sweep_distances(RvImage *distance, int step)
{
    const int width = distance->width, height = distance->height;
    for (int i = 0; i < height; i++) {
        const int y = step > 0 ? i : height - 1 - i;
        float *row = rv_image_row(distance, 0, y);
        const float *before = rv_image_row(distance, 0, i > 0 ? y - step : y);
        for (int x = 0; x < width; x++)
            row[x] = rv_min(row[x], before[x] + 1);
        for (int x = 1; x < width; x++)
            row[x] = rv_min(row[x], before[x - 1] + (float)G_SQRT2);
        for (int x = 1; x < width; x++)
            row[x - 1] = rv_min(row[x - 1], before[x] + (float)G_SQRT2);
        float running = INFINITY;
        for (int j = 0, x = step > 0 ? 0 : width - 1; j < width; j++, x += step)
            row[x] = running = rv_min(row[x], running + 1);
    }
}

static RvImage *distance_to_side(const RvImage *mask, float level, gboolean to_inside)
{
    RvImage *distance = rv_image_new_like(mask, 1);
    for (gsize i = 0; i < rv_image_area(mask); i++)
        distance->data[i] = (mask->data[i] > level) == to_inside ? 0 : (float)(mask->width + mask->height);
    sweep_distances(distance, 1);
    sweep_distances(distance, -1);
    return distance;
}

RvImage *rv_silhouette_distance(const RvImage *mask, float level)
{
    RvImage *inward = distance_to_side(mask, level, FALSE);
    g_autoptr(RvImage) outward = distance_to_side(mask, level, TRUE);
    for (gsize i = 0; i < rv_image_area(mask); i++)
        inward->data[i] = inward->data[i] > 0 ? inward->data[i] - 0.5f : 0.5f - outward->data[i];
    return inward;
}

/* Half a sweep of over-relaxation for Δu = -1, over the black or the white squares of a chessboard. A cell
 * that is partly outside is held down in proportion. */
static void relax(RvImage *u, const RvImage *alpha, int colour)
{
    const int last = u->width - 1;
    for (int y = 0; y < u->height; y++) {
        float *row = rv_image_row(u, 0, y);
        const float *above = rv_image_row(u, 0, MAX(y - 1, 0));
        const float *below = rv_image_row(u, 0, MIN(y + 1, u->height - 1));
        const float *share = rv_image_row(alpha, 0, y);
        for (int x = (y + colour) % 2; x <= last; x += 2)
            row[x] = rv_mix(
                row[x], share[x] * (row[MAX(x - 1, 0)] + row[MIN(x + 1, last)] + above[x] + below[x] + 1) / 4,
                1.85f);
    }
}

/* The root of that u is half a circle across a strip, and half a sphere on a disc. */
RvImage *rv_silhouette_inflate(const RvImage *alpha)
{
    g_autoptr(RvImage) coarse = rv_image_shrink(alpha, CUSHION_CELLS);
    g_autoptr(RvImage) u = rv_image_new_like(coarse, 1);
    for (gsize i = 0; i < rv_image_area(coarse); i++)
        coarse->data[i] = rv_smoothstep(0.1f, 0.9f, coarse->data[i]);
    for (int sweep = 0; sweep < 2 * CUSHION_SWEEPS; sweep++)
        relax(u, coarse, sweep % 2);
    float highest = 1e-6f;
    for (gsize i = 0; i < rv_image_area(u); i++)
        highest = rv_max(highest, u->data[i]);
    RvImage *cushion = rv_image_resize_like(u, alpha);
    for (gsize i = 0; i < rv_image_area(cushion); i++)
        cushion->data[i] = sqrtf(rv_clamp(cushion->data[i] / highest, 0, 1));
    return cushion;
}
