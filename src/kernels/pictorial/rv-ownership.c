#include "rv-ownership.h"

#include "rv-segment-motion.h"

enum { REACH = 5, SWEEPS = 300 };

static gpointer name_of(int a, int b)
{
    return GUINT_TO_POINTER((guint)MIN(a, b) << 16 | (guint)MAX(a, b));
}

/* It is added if it is new. Its a is the lower label. */
static RvOutline *outline_of(RvOwnership *ownership, int a, int b)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(ownership->places, name_of(a, b)));
    if (number == 0) {
        g_array_append_val(ownership->outlines, ((RvOutline){.a = MIN(a, b), .b = MAX(a, b)}));
        number = ownership->outlines->len;
        g_hash_table_insert(ownership->places, name_of(a, b), GUINT_TO_POINTER(number));
    }
    return &g_array_index(ownership->outlines, RvOutline, number - 1);
}

typedef struct {
    float share, x, y; /* Of the disc, and the sum of its offsets. */
} Sector;

/* What @label holds of the disc around a place between pixels. */
static Sector sector_of(const RvSegments *segments, int label, float x, float y)
{
    Sector sector = {0};
    float total = 0;
    for (int row = (int)y - REACH; row <= (int)y + REACH + 1; row++) {
        for (int column = (int)x - REACH; column <= (int)x + REACH + 1; column++) {
            const float dx = (float)column - x;
            const float dy = (float)row - y;
            const float inside = dx * dx + dy * dy <= REACH * REACH;
            const float own = rv_segments_label(segments, column, row) == label ? inside : 0;
            total += inside;
            sector = (Sector){sector.share + own, sector.x + own * dx, sector.y + own * dy};
        }
    }
    sector.share /= total;
    return sector;
}

/* At a T, the nearer segment holds half of the disc, and the two behind it share the rest. */
static void look_for_junction(RvOwnership *ownership, const RvSegments *segments, int x, int y)
{
    int labels[4] = {0}, count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int label = rv_segments_label(segments, x + corner % 2, y + corner / 2);
        labels[count] = label;
        count += !((count > 0 && labels[0] == label) || (count > 1 && labels[1] == label) ||
                   (count > 2 && labels[2] == label));
    }
    for (int i = 0; i < 3 && count == 3; i++) {
        const float cx = (float)x + 0.5f, cy = (float)y + 0.5f;
        const int top = labels[i], behind[] = {labels[(i + 1) % 3], labels[(i + 2) % 3]};
        const Sector bar = sector_of(segments, top, cx, cy);
        const float first = sector_of(segments, behind[0], cx, cy).share;
        const float second = sector_of(segments, behind[1], cx, cy).share;
        if (fabsf(bar.share - 0.48f) > 0.09f || rv_max(first, second) > bar.share - 0.04f ||
            rv_min(first, second) < 0.1f ||
            rv_segments_contrast(&segments->segments[behind[0]], &segments->segments[behind[1]]) < 20)
            continue;
        for (int k = 0; k < 2; k++)
            outline_of(ownership, top, behind[k])->by_junctions += top < behind[k] ? 1 : -1;
        const float length = hypotf(bar.x, bar.y) + 1e-6f;
        g_array_append_val(ownership->junctions, ((RvJunction){cx, cy, -bar.x / length, -bar.y / length}));
    }
}

typedef struct {
    RvFootage footage;
    const RvShift *shifts; /* By segment. NULL for a still. */
} Motion;

/* Of @count pixels from (@x, @y) on. */
static float loss_along(const RvFootage *footage, int x, int y, int dx, int dy, int count, RvShift shift)
{
    float loss = 0;
    for (int step = 0; step < count; step++)
        loss += rv_footage_loss(footage, x + step * dx, y + step * dy, shift);
    return loss;
}

/* How one side of an outline moves: with its segment, unless the flow there clearly fits better, as on
 * sloping ground. */
static RvShift shift_beside(const Motion *motion, int label, int x, int y, int dx, int dy)
{
    const float margin = 0.002f;
    x += REACH * dx;
    y += REACH * dy;
    const RvShift local = rv_footage_flow(&motion->footage, x, y), whole = motion->shifts[label];
    const float gain = loss_along(&motion->footage, x, y, dx, dy, REACH, whole) -
                       2 * loss_along(&motion->footage, x, y, dx, dy, REACH, local);
    return gain > margin ? local : whole;
}

static float compare_losses(float own, float other)
{
    return (other - own) / (other + own + 0.04f);
}

/* Positive if the side of (@x, @y) is in front. The outline moves with its owner, and the strip beside it is
 * lost on the side that gets covered. */
static float covering_at(const Motion *motion, int here, int there, int x, int y, int dx, int dy)
{
    const RvFootage *footage = &motion->footage;
    const RvShift own = shift_beside(motion, here, x, y, -dx, -dy);
    const RvShift other = shift_beside(motion, there, x + dx, y + dy, dx, dy);
    const float sliding = dx ? own.x - other.x : own.y - other.y;
    const float by_outline = compare_losses(loss_along(footage, x - dx, y - dy, dx, dy, 4, own),
                                            loss_along(footage, x - dx, y - dy, dx, dy, 4, other));
    const float by_strips = compare_losses(loss_along(footage, x, y, -dx, -dy, 2, own),
                                           loss_along(footage, x + dx, y + dy, dx, dy, 2, other));
    return rv_smoothstep(0.1f, 0.6f, fabsf(sliding)) * (by_outline + by_strips);
}

static void follow_outline(RvOwnership *ownership, const RvSegments *segments, const Motion *motion, int x,
                           int y, int down)
{
    const int here = rv_segments_label(segments, x, y);
    const int there = rv_segments_label(segments, x + !down, y + down);
    if (here == there)
        return;
    RvOutline *outline = outline_of(ownership, here, there);
    const float sign = here < there ? 1 : -1;
    const float cx = (float)x + (down ? 0 : 0.5f);
    const float cy = (float)y + (down ? 0.5f : 0);
    const float own = sector_of(segments, here, cx, cy).share;
    const float other = sector_of(segments, there, cx, cy).share;
    outline->length++;
    /* The side that bulges holds less of the disc. */
    outline->by_bulge += own + other > 0.99f ? sign * rv_clamp(other - own, -0.3f, 0.3f) : 0;
    outline->by_covering += motion->shifts ? sign * covering_at(motion, here, there, x, y, !down, down) : 0;
}

RvOwnership rv_find_ownership(const RvSegments *segments, const RvImage *luminance, const RvImage *flow,
                              const RvImage *next, RvOwnershipWeights weights)
{
    RvOwnership ownership = {.outlines = g_array_new(FALSE, FALSE, sizeof(RvOutline)),
                             .junctions = g_array_new(FALSE, FALSE, sizeof(RvJunction)),
                             .places = g_hash_table_new(NULL, NULL)};
    const RvFootage footage = {luminance, flow, next};
    g_autofree RvShift *shifts = flow ? rv_segments_follow(segments, &footage) : NULL;
    const Motion motion = {footage, shifts};
    for (int y = 0; y < segments->height; y++) {
        for (int x = 0; x < segments->width; x++) {
            follow_outline(&ownership, segments, &motion, x, y, 0);
            follow_outline(&ownership, segments, &motion, x, y, 1);
            look_for_junction(&ownership, segments, x, y);
        }
    }
    for (guint i = 0; i < ownership.outlines->len; i++) {
        RvOutline *outline = &g_array_index(ownership.outlines, RvOutline, i);
        const RvSegment *a = &segments->segments[outline->a], *b = &segments->segments[outline->b];
        /* What runs out of the frame on a long front is likelier to go on behind. */
        const float enclosed =
            rv_min(b->at_frame / sqrtf(b->area) / 3, 1) - rv_min(a->at_frame / sqrtf(a->area) / 3, 1);
        const float evidence = weights.junctions * outline->by_junctions / 2 +
                               weights.bulge * (8 * outline->by_bulge / (outline->length + 20) + enclosed) +
                               weights.covering * 6 * outline->by_covering / (outline->length + 20);
        outline->lead = tanhf(evidence) * rv_smoothstep(10, 50, rv_segments_contrast(a, b));
    }
    return ownership;
}

void rv_ownership_clear(RvOwnership *ownership)
{
    g_array_unref(ownership->outlines);
    g_array_unref(ownership->junctions);
    g_hash_table_unref(ownership->places);
}

float rv_ownership_lead(const RvOwnership *ownership, int near, int far)
{
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(ownership->places, name_of(near, far)));
    return number == 0
               ? 0
               : (near < far ? 1.0f : -1.0f) * g_array_index(ownership->outlines, RvOutline, number - 1).lead;
}

float *rv_ownership_rank(const RvOwnership *ownership, const RvSegments *segments)
{
    float *ranks = g_new0(float, segments->count);
    g_autofree float *sums = g_new0(float, segments->count);
    g_autofree float *totals = g_new0(float, segments->count);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (guint i = 0; i < ownership->outlines->len; i++) {
            const RvOutline *o = &g_array_index(ownership->outlines, RvOutline, i);
            /* An owner may be in front by any amount, so a wider gap pulls only weakly. */
            const gboolean is_met = (ranks[o->a] - ranks[o->b]) * o->lead > rv_square(o->lead);
            const float weight = sqrtf(o->length) * (is_met ? 1 - 0.9f * fabsf(o->lead) : 1);
            sums[o->a] += weight * (ranks[o->b] + o->lead);
            sums[o->b] += weight * (ranks[o->a] - o->lead);
            totals[o->a] += weight;
            totals[o->b] += weight;
        }
        for (int i = 0; i < segments->count; i++) {
            ranks[i] = rv_mix(ranks[i], sums[i] / (totals[i] + 0.05f), 0.7f);
            sums[i] = totals[i] = 0;
        }
    }
    return ranks;
}
