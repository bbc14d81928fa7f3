#include "rv-filters.h"
#include "rv-ownership.h"
#include "rv-pictorial.h"

enum { FLOW = RV_PICTORIAL_OWN_INPUTS, NEXT };
enum { PIXELS = 40000, LEAST_AREA = 70 };

typedef struct {
    RvPictorialParameters common;
    float coarseness;
    RvOwnershipWeights weights;
} Parameters;

static const RvParameter parameters[] = {
    {"coarseness", N_("Coarseness"), N_("The larger this is, the fewer segments the picture is parted into."),
     RV_FIELD(NUMBER, coarseness), RV_RANGE(300, 20, 3000), .curved = TRUE},
    {"junctions", N_("Weight of T-junctions"), N_("An outline that ends against another lies behind it."),
     RV_FIELD(NUMBER, weights.junctions), RV_RANGE(1, 0, 4)},
    {"bulge", N_("Weight of convexity"), N_("What bulges, or is enclosed, is in front."),
     RV_FIELD(NUMBER, weights.bulge), RV_RANGE(1, 0, 4)},
    {"covering", N_("Weight of covering"), N_("In a video, what gets covered or uncovered is behind."),
     RV_FIELD(NUMBER, weights.covering), RV_RANGE(1, 0, 4)},
    RV_PICTORIAL_PARAMETERS(110),
    {0},
};

static void draw_outlines(RvImage *sketch, const RvImage *size, const RvSegments *segments,
                          const RvOwnership *ownership)
{
    for (int y = 0; y < size->height; y++) {
        for (int x = 0; x < size->width; x++) {
            for (int down = 0; down < 2; down++) {
                const float lead = rv_ownership_lead(ownership, rv_segments_label(segments, x, y),
                                                     rv_segments_label(segments, x + !down, y + down));
                for (int side = 0; side < 2 && fabsf(lead) > 0.3f; side++) {
                    const RvPoint at = rv_point_in(size, (float)(x + side * !down), (float)(y + side * down));
                    rv_drawing_line(sketch, at, at, 0.25f,
                                    (lead > 0) == (side == 0) ? RV_INK_YELLOW : RV_INK_BLUE);
                }
            }
        }
    }
    for (guint i = 0; i < ownership->junctions->len; i++) {
        const RvJunction *t = &g_array_index(ownership->junctions, RvJunction, i);
        const float dx = 4 * t->stem_x, dy = 4 * t->stem_y;
        rv_drawing_line(sketch, rv_point_in(size, t->x, t->y), rv_point_in(size, t->x + dx, t->y + dy), 0.3f,
                        RV_INK_PINK);
        rv_drawing_line(sketch, rv_point_in(size, t->x - dy, t->y + dx),
                        rv_point_in(size, t->x + dy, t->y - dx), 0.3f, RV_INK_PINK);
    }
}

/* How much outline has an owner, and how much of that the ranks do not contradict. */
static float confidence_of(const RvOwnership *ownership, const float *ranks, const RvImage *size)
{
    float owned = 1e-6f, agreeing = 0;
    for (guint i = 0; i < ownership->outlines->len; i++) {
        const RvOutline *o = &g_array_index(ownership->outlines, RvOutline, i);
        owned += o->length * fabsf(o->lead);
        agreeing += o->length * (ranks[o->a] > ranks[o->b] ? o->lead : -o->lead);
    }
    return rv_smoothstep(0.1f, 1.5f, owned / rv_image_length(size, 100)) * rv_max(agreeing / owned, 0);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) colour = rv_image_shrink(run->images[RV_PICTORIAL_GUIDE], PIXELS);
    g_autoptr(RvImage) sharp = rv_image_resize_like(run->images[RV_PICTORIAL_COLOUR], colour);
    g_autoptr(RvImage) luminance = rv_luminance(sharp);
    const gboolean moves = run->images[FLOW] && run->images[NEXT];
    g_autoptr(RvImage) flow = moves ? rv_image_resize_like(run->images[FLOW], colour) : NULL;
    g_autoptr(RvImage) next = moves ? rv_image_resize_like(run->images[NEXT], colour) : NULL;
    if (flow)
        rv_image_rescale(flow, rv_image_length(flow, 1), 0);

    g_autoptr(RvSegments) segments = rv_segments_find(colour, p->coarseness, LEAST_AREA);
    g_auto(RvOwnership) ownership = rv_find_ownership(segments, luminance, flow, next, p->weights);
    g_autofree float *ranks = rv_ownership_rank(&ownership, segments);
    g_autoptr(RvImage) order = rv_segments_paint(segments, ranks);
    draw_outlines(rv_pictorial_begin_evidence(run), colour, segments, &ownership);
    run->result->images[RV_PICTORIAL_MEASUREMENT] =
        rv_image_resize_like(order, run->images[RV_PICTORIAL_GUIDE]);
    rv_pictorial_store(run, order, confidence_of(&ownership, ranks, colour), NULL);
    return TRUE;
}

const RvStageClass rv_occlusion_class = {
    .id = "occlusion",
    .title = N_("Occlusion"),
    .summary = N_("What hides another thing is nearer. Each outline is yellow on the side that owns it, and "
                  "blue on the side that goes on behind."),
    .equation = "D = argmin Σ wᵢⱼ (Dᵢ − Dⱼ − ownsᵢⱼ)²",
    .symbols = N_("Dᵢ: the rank of patch i. ownsᵢⱼ: 1 if it hides patch j, and −1 if j hides it. wᵢⱼ: a "
                  "weight that grows with their outline. argmin: the ranks that make the sum least."),
    .weakness =
        N_("It gives an order and no distances, and takes a hole or a painted patch for a thing in front."),
    .reference = "Li et al., future work",
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS,
                                {"flow.vectors", .optional = TRUE},
                                {"working.luminance", .frame = 1, .optional = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Owners and T-junctions")),
                                  {"measurement", N_("Rank"), RV_KIND_SIGNED},
                                  {0}},
    .needs_input = rv_pictorial_needs_input,
    RV_PICTORIAL_CLASS,
};
