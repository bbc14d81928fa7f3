#include "rv-tracer.h"

typedef struct {
    RvVec low, high;
    const RvSolid *solid; /* NULL for a branch, whose children follow it. */
    guint after;          /* The next node once this one's subtree is skipped. */
} Node;

struct RvTracer {
    GArray *nodes;
};

RvAxes rv_axes_new(float yaw, float pitch, float roll)
{
    const RvVec ahead = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    const RvVec level = {cosf(yaw), 0, -sinf(yaw)};
    const RvVec right =
        rv_vec_add(rv_vec_scale(level, cosf(roll)), rv_vec_scale(rv_vec_cross(ahead, level), sinf(roll)));
    return (RvAxes){right, rv_vec_cross(ahead, right), ahead};
}

static RvVec absolute(RvVec v)
{
    return (RvVec){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static RvVec reciprocal(RvVec v)
{
    return (RvVec){1 / v.x, 1 / v.y, 1 / v.z};
}

static RvVec lowest(RvVec a, RvVec b)
{
    return (RvVec){rv_min(a.x, b.x), rv_min(a.y, b.y), rv_min(a.z, b.z)};
}

static RvVec highest(RvVec a, RvVec b)
{
    return (RvVec){rv_max(a.x, b.x), rv_max(a.y, b.y), rv_max(a.z, b.z)};
}

static Node leaf_of_triangle(const RvSolid *solid)
{
    const RvVec margin = {1e-4f, 1e-4f, 1e-4f};
    const RvVec a = solid->corners[0].position;
    const RvVec b = solid->corners[1].position;
    const RvVec c = solid->corners[2].position;
    return (Node){.low = rv_vec_sub(lowest(lowest(a, b), c), margin),
                  .high = rv_vec_add(highest(highest(a, b), c), margin),
                  .solid = solid};
}

static Node leaf_of(const RvSolid *solid)
{
    if (solid->form >= RV_N_SOLIDS)
        return leaf_of_triangle(solid);
    const RvAxes spread = {absolute(solid->axes.right), absolute(solid->axes.up),
                           absolute(solid->axes.ahead)};
    const RvVec reach = rv_axes_to_world(&spread, solid->half_size);
    return (Node){.low = rv_vec_sub(solid->centre, reach),
                  .high = rv_vec_add(solid->centre, reach),
                  .solid = solid,
                  .after = 0};
}

static Node enclose(const Node *leaves, guint count)
{
    Node all = {.low = leaves[0].low,
                .high = leaves[0].high,
                .solid = count == 1 ? leaves[0].solid : NULL,
                .after = 0};
    for (guint i = 1; i < count; i++) {
        all.low = lowest(all.low, leaves[i].low);
        all.high = highest(all.high, leaves[i].high);
    }
    return all;
}

static float surface_of(const Node *node)
{
    const RvVec size = rv_vec_sub(node->high, node->low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* Orders 0 to 2 are the axes. Order 3 is by size, which parts the ground and walls from small things. */
static float rank_of(const Node *leaf, int order)
{
    const RvVec centre = leaf->solid->centre;
    return (const float[]){centre.x, centre.y, centre.z, surface_of(leaf)}[order];
}

static int compare_leaves(gconstpointer a, gconstpointer b, gpointer order)
{
    const float first = rank_of(a, GPOINTER_TO_INT(order)), second = rank_of(b, GPOINTER_TO_INT(order));
    return (first > second) - (first < second);
}

static void sort_leaves(Node *leaves, guint count, int order)
{
    g_qsort_with_data(leaves, (int)count, sizeof *leaves, compare_leaves, GINT_TO_POINTER(order));
}

/* Sorts the leaves for the split that a random ray is cheapest under, and returns where to split. */
static guint choose_split(Node *leaves, guint count)
{
    float least = INFINITY;
    int best_order = 0;
    guint best_split = count / 2;
    for (int order = 0; order < 4; order++) {
        sort_leaves(leaves, count, order);
        for (guint split = count - 1; split > 0; split -= MIN(split, 1 + (count - split) / 2)) {
            const Node first = enclose(leaves, split), second = enclose(leaves + split, count - split);
            const float cost =
                surface_of(&first) * (float)split + surface_of(&second) * (float)(count - split);
            if (cost < least) {
                least = cost;
                best_order = order;
                best_split = split;
            }
        }
    }
    sort_leaves(leaves, count, best_order);
    return best_split;
}

static void add_subtree(GArray *nodes, Node *leaves, guint count)
{
    const guint index = nodes->len;
    const Node root = enclose(leaves, count);
    g_array_append_val(nodes, root);
    if (count > 1) {
        const guint split = choose_split(leaves, count);
        add_subtree(nodes, leaves, split);
        add_subtree(nodes, leaves + split, count - split);
    }
    g_array_index(nodes, Node, index).after = nodes->len;
}

RvTracer *rv_tracer_new(const GArray *solids)
{
    RvTracer *tracer = g_new(RvTracer, 1);
    tracer->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    g_autofree Node *leaves = g_new(Node, solids->len);
    for (guint i = 0; i < solids->len; i++)
        leaves[i] = leaf_of(&g_array_index(solids, RvSolid, i));
    if (solids->len > 0)
        add_subtree(tracer->nodes, leaves, solids->len);
    return tracer;
}

void rv_tracer_free(RvTracer *tracer)
{
    g_array_unref(tracer->nodes);
    g_free(tracer);
}

static inline gboolean cross_box(RvVec low, RvVec high, RvVec origin, RvVec slowness, float reach,
                                 float *entry)
{
    const RvVec a = rv_vec_mul(rv_vec_sub(low, origin), slowness);
    const RvVec b = rv_vec_mul(rv_vec_sub(high, origin), slowness);
    const RvVec in = lowest(a, b), out = highest(a, b);
    *entry = rv_max(rv_max(in.x, in.y), in.z);
    return rv_max(*entry, 0) <= rv_min(rv_min(out.x, out.y), rv_min(out.z, reach));
}

static float enter_box(RvVec origin, RvVec direction, RvVec *normal)
{
    float entry;
    if (!cross_box((RvVec){-1, -1, -1}, (RvVec){1, 1, 1}, origin, reciprocal(direction), INFINITY, &entry))
        return -1;
    const RvVec p = rv_vec_add(origin, rv_vec_scale(direction, entry)), size = absolute(p);
    if (size.x > size.y && size.x > size.z)
        *normal = (RvVec){p.x, 0, 0};
    else if (size.y > size.z)
        *normal = (RvVec){0, p.y, 0};
    else
        *normal = (RvVec){0, 0, p.z};
    return entry;
}

/* The round solids are all x² + z² + a·y² + 2b·y + c = 0, cut off at y = ±1. */
static float enter_round(RvSolidForm form, RvVec o, RvVec d, RvVec *normal)
{
    static const RvVec terms[] = {[RV_SOLID_BALL] = {1, 0, -1},
                                  [RV_SOLID_CYLINDER] = {0, 0, -1},
                                  [RV_SOLID_CONE] = {-0.25f, 0.25f, -0.25f}};
    const float a = terms[form].x, b = terms[form].y, c = terms[form].z;
    if (form != RV_SOLID_BALL && fabsf(o.y) > 1) {
        const float y = copysignf(1, o.y), t = (y - o.y) / d.y;
        if (t > 0 && rv_square(o.x + t * d.x) + rv_square(o.z + t * d.z) + a + 2 * b * y + c < 0) {
            *normal = (RvVec){0, y, 0};
            return t;
        }
    }
    /* Doubles, because a thin pole far away is thousands of its radii from the camera. */
    const double qa = (double)d.x * d.x + (double)d.z * d.z + (double)a * d.y * d.y;
    const double qb = (double)o.x * d.x + (double)o.z * d.z + ((double)a * o.y + b) * d.y;
    const double qc = (double)o.x * o.x + (double)o.z * o.z + ((double)a * o.y + 2 * b) * o.y + c;
    const double discriminant = qb * qb - qa * qc;
    if (discriminant < 0)
        return -1;
    const float t = (float)((-qb - sqrt(discriminant)) / qa);
    const RvVec p = rv_vec_add(o, rv_vec_scale(d, t));
    *normal = (RvVec){p.x, a * p.y + b, p.z};
    return fabsf(p.y) <= 1.0001f ? t : -1;
}

static RvVec blend(RvVec a, RvVec b, RvVec c, float u, float v)
{
    return rv_vec_add(rv_vec_scale(a, 1 - u - v), rv_vec_add(rv_vec_scale(b, u), rv_vec_scale(c, v)));
}

/* After Möller and Trumbore, 1997. */
static void try_triangle(const RvSolid *solid, RvVec origin, RvVec direction, RvHit *nearest)
{
    /* So that no ray slips between two neighbours. */
    const float overlap = 1e-4f;
    const RvVertex *c = solid->corners;
    const RvVec first = rv_vec_sub(c[1].position, c[0].position);
    const RvVec second = rv_vec_sub(c[2].position, c[0].position);
    const RvVec from_corner = rv_vec_sub(origin, c[0].position);
    const RvVec p = rv_vec_cross(direction, second), q = rv_vec_cross(from_corner, first);
    const float determinant = rv_vec_dot(first, p);
    const float u = rv_vec_dot(from_corner, p) / determinant;
    const float v = rv_vec_dot(direction, q) / determinant;
    const float t = rv_vec_dot(second, q) / determinant;
    if (!(u >= -overlap && v >= -overlap && u + v <= 1 + overlap && t > 0 && t < nearest->distance))
        return;
    const RvVec normal = rv_vec_unit(blend(c[0].normal, c[1].normal, c[2].normal, u, v));
    const gboolean is_back = rv_vec_dot(normal, direction) > 0;
    if (!is_back || solid->form == RV_SOLID_SHEET)
        *nearest = (RvHit){solid, t, rv_vec_scale(normal, is_back ? -1 : 1),
                           blend(c[0].colour, c[1].colour, c[2].colour, u, v)};
}

static void try_solid(const RvSolid *solid, RvVec origin, RvVec direction, RvHit *nearest)
{
    if (solid->form >= RV_N_SOLIDS) {
        try_triangle(solid, origin, direction, nearest);
        return;
    }
    const RvVec shrink = reciprocal(solid->half_size);
    const RvVec o = rv_vec_mul(rv_axes_to_local(&solid->axes, rv_vec_sub(origin, solid->centre)), shrink);
    const RvVec d = rv_vec_mul(rv_axes_to_local(&solid->axes, direction), shrink);
    RvVec normal = {0};
    const float t =
        solid->form == RV_SOLID_BOX ? enter_box(o, d, &normal) : enter_round(solid->form, o, d, &normal);
    if (t > 0 && t < nearest->distance)
        *nearest = (RvHit){solid, t, rv_vec_unit(rv_vec_mul(normal, shrink))};
}

RvHit rv_tracer_cast(const RvTracer *tracer, RvVec origin, RvVec direction, float reach)
{
    const RvVec slowness = reciprocal(direction);
    RvHit nearest = {.distance = reach};
    for (guint i = 0; i < tracer->nodes->len;) {
        const Node *node = &g_array_index(tracer->nodes, Node, i);
        float entry;
        if (!cross_box(node->low, node->high, origin, slowness, nearest.distance, &entry)) {
            i = node->after;
            continue;
        }
        if (node->solid)
            try_solid(node->solid, origin, direction, &nearest);
        i++;
    }
    return nearest;
}
