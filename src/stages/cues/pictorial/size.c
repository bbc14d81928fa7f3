#include "rv-pictorial.h"
#include "rv-segments.h"

enum { OBJECTS = RV_PICTORIAL_OWN_INPUTS };
enum { PIXELS = 90000, LEAST_AREA = 40, COARSENESS = 500, LEAST_KIN = 3 };

typedef struct {
    RvPictorialParameters common;
    float tolerance;
    gboolean takes_objects;
} Parameters;

static const RvParameter parameters[] = {
    {"tolerance", N_("Tolerance of likeness"),
     N_("How far things may differ in colour and shape, and still be of a kind."),
     RV_FIELD(NUMBER, tolerance), RV_RANGE(1, 0.1, 4), .curved = TRUE},
    {"objects", N_("Compare the objects"),
     N_("If two or more objects have been picked, takes them to be equally large."),
     RV_FIELD(SWITCH, takes_objects), .default_value = TRUE},
    RV_PICTORIAL_PARAMETERS(200),
    {0},
};

/* Like things. */
typedef struct {
    RvImage *sizes; /* Of the thing at each pixel, in percent of the picture's, or 0. */
    int count;
    float least, most;
} Kind;

static void add_thing(Kind *kind, RvImage *sketch, RvPoint centre, float size)
{
    kind->least = kind->count++ ? rv_min(kind->least, size) : size;
    kind->most = rv_max(kind->most, size);
    rv_drawing_ring(sketch, centre, size / sqrtf(RV_PI), RV_INK_YELLOW);
}

/* 1 for an ellipse, and less for what is ragged or hollow. */
static float fullness(const RvSegment *s)
{
    return s->area / (4 * RV_PI * sqrtf(rv_max(s->xx * s->yy - s->xy * s->xy, 1e-3f)));
}

static gboolean is_a_thing(const RvSegment *s)
{
    return s->at_frame == 0 && fullness(s) > 0.85f &&
           hypotf(s->xx - s->yy, 2 * s->xy) < 0.9f * (s->xx + s->yy);
}

static gboolean are_alike(const RvSegment *a, const RvSegment *b, float tolerance)
{
    const float spread_a = a->xx + a->yy, spread_b = b->xx + b->yy;
    const float shape = hypotf((a->xx - a->yy) / spread_a - (b->xx - b->yy) / spread_b,
                               2 * (a->xy / spread_a - b->xy / spread_b));
    return is_a_thing(b) && rv_square(rv_segments_contrast(a, b) / 45) + rv_square(shape / 0.3f) +
                                    rv_square((fullness(a) - fullness(b)) / 0.08f) <
                                rv_square(tolerance);
}

/* The thing whose like cover most, or NULL. */
static const RvSegment *find_model(const RvSegments *found, float tolerance)
{
    const RvSegment *best = NULL, *end = found->segments + found->count;
    float most = 0;
    for (const RvSegment *model = found->segments; model < end; model++) {
        int count = 0;
        float cover = 0;
        for (const RvSegment *other = found->segments; is_a_thing(model) && other < end; other++) {
            const gboolean is_alike = are_alike(model, other, tolerance);
            count += is_alike;
            cover += is_alike ? sqrtf(other->area) : 0;
        }
        best = count >= LEAST_KIN && cover > most ? model : best;
        most = best == model ? cover : most;
    }
    return best;
}

static Kind find_like_things(const RvImage *guide, float tolerance, RvImage *sketch)
{
    g_autoptr(RvImage) colour = rv_image_shrink(guide, PIXELS);
    g_autoptr(RvSegments) found = rv_segments_find(colour, COARSENESS, LEAST_AREA);
    g_autofree float *sizes = g_new0(float, found->count);
    const RvSegment *model = find_model(found, tolerance);
    Kind kind = {0};
    for (int i = 0; model && i < found->count; i++) {
        const RvSegment *s = &found->segments[i];
        if (are_alike(model, s, tolerance))
            add_thing(&kind, sketch, rv_point_in(colour, s->x, s->y),
                      sizes[i] = sqrtf(s->area) / rv_image_length(colour, 1));
    }
    kind.sizes = rv_segments_paint(found, sizes);
    return kind;
}

static Kind measure_objects(const RvImage *masks, RvImage *sketch)
{
    Kind kind = {.sizes = rv_image_new_like(masks, 1)};
    for (int object = 0; object < masks->channels; object++) {
        const float *mask = rv_image_plane(masks, object);
        float area = 0, x = 0, y = 0;
        for (int i = 0; i < (int)rv_image_area(masks); i++) {
            const div_t place = div(i, masks->width);
            area += mask[i];
            x += mask[i] * (float)place.rem;
            y += mask[i] * (float)place.quot;
        }
        if (area < 1)
            continue;
        const float size = sqrtf(area) / rv_image_length(masks, 1);
        add_thing(&kind, sketch, rv_point_in(masks, x / area, y / area), size);
        for (gsize i = 0; i < rv_image_area(masks); i++)
            kind.sizes->data[i] = rv_max(kind.sizes->data[i], mask[i] > 0.5f ? size : 0);
    }
    return kind;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *guide = run->images[RV_PICTORIAL_GUIDE], *masks = run->images[OBJECTS];
    const gboolean is_given = masks && masks->channels > 1;
    RvImage *sketch = rv_pictorial_begin_evidence(run);
    const Kind kind = is_given
                          ? measure_objects(masks, sketch)
                          : find_like_things(guide, ((const Parameters *)run->parameters)->tolerance, sketch);
    g_autoptr(RvImage) sizes = kind.sizes;
    run->result->images[RV_PICTORIAL_MEASUREMENT] = rv_image_resize_like(sizes, guide);
    /* Of the rest, it knows only that the things stand before it. */
    g_autoptr(RvImage) local = rv_image_new_like(sizes, 1);
    for (gsize i = 0; i < rv_image_area(sizes); i++) {
        local->data[i] = sizes->data[i] > 0 ? 1 : 0.05f;
        sizes->data[i] = rv_max(sizes->data[i], kind.least / 2);
    }
    const float kin = is_given ? 1 : rv_smoothstep(LEAST_KIN - 1, 8, (float)kind.count);
    rv_pictorial_store(run, sizes,
                       kind.count > 1 ? kin * rv_smoothstep(1.1f, 1.6f, kind.most / kind.least) : 0, local);
    return TRUE;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input == OBJECTS ? ((const Parameters *)planning->parameters)->takes_objects
                            : rv_pictorial_needs_input(planning, input);
}

const RvStageClass rv_size_class = {
    .id = "size",
    .title = N_("Relative size"),
    .summary = N_("Of things that look alike, the larger are the nearer."),
    .equation = "D ∝ √area",
    .symbols = N_("D: nearness. The area is a thing's in the picture. ∝: grows in proportion to."),
    .weakness = N_("Similar things need not be equally large: a child seems to stand behind its parents."),
    .reference = "Li et al., future work",
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS, {"objects.masks", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Similar things")),
                                  {"measurement", N_("Size"), RV_KIND_AMOUNT, .unit = RV_UNIT_SIZE},
                                  {0}},
    .needs_input = needs_input,
    RV_PICTORIAL_CLASS,
};
