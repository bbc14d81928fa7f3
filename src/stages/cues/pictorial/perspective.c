#include "rv-align.h"
#include "rv-filters.h"
#include "rv-lines.h"
#include "rv-pictorial.h"
#include "rv-sky.h"
#include "rv-slants.h"
#include "rv-statistics.h"

enum { PIXELS = 200000, SLANT_PIXELS = 77000, CELLS = 540 };

/* As a share of the height, unless many lines say otherwise. */
static const float usual_horizon = 0.3f;

typedef struct {
    RvPictorialParameters common;
    float least_length, tolerance, walls, ceiling, slants;
} Parameters;

static const RvParameter parameters[] = {
    {"length", N_("Shortest line"), N_("Shorter lines do not count."), RV_FIELD(NUMBER, least_length),
     RV_RANGE(3, 1, 30), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"tolerance", N_("Angle tolerance"), N_("By how much a line may miss the vanishing point."),
     RV_FIELD(NUMBER, tolerance), RV_RANGE(2.5, 0.3, 10), .unit = "°"},
    {"walls", N_("Nearness of the walls"), N_("The camera's height over its distance from the walls."),
     RV_FIELD(NUMBER, walls), RV_RANGE(0.5, 0, 2)},
    {"ceiling", N_("Nearness of the ceiling"), N_("The same for the ceiling, if lines run along one."),
     RV_FIELD(NUMBER, ceiling), RV_RANGE(0.7, 0, 2)},
    {"slants", N_("Weight of each line"),
     N_("How strongly the box is bent, so that upright lines keep their depth and level ones recede to the "
        "horizon."),
     RV_FIELD(NUMBER, slants), RV_RANGE(40, 0, 300), .curved = TRUE},
    RV_PICTORIAL_PARAMETERS(50),
    {0},
};

/* The length of the lines that run to the vanishing point, by where they lie. */
typedef struct {
    float left, right, above;
} Sides;

static Sides survey(const GArray *lines, RvVanishingPoint point, float tolerance, const RvImage *size,
                    RvImage *sketch)
{
    Sides sides = {0};
    for (guint i = 0; i < lines->len; i++) {
        const RvLine *line = &g_array_index(lines, RvLine, i);
        const float dx = line->dx * line->length / 2, dy = line->dy * line->length / 2;
        const float weight = point.support > 0 ? rv_line_runs_to(line, point, tolerance) : 0;
        const float length = weight * line->length / rv_image_length(size, 100);
        const float across = line->x - point.x, up = point.y - line->y;
        /* A line on the ground lies well below the horizon. */
        if (up > fabsf(across))
            sides.above += length;
        else if (up > -0.2f * fabsf(across))
            *(across < 0 ? &sides.left : &sides.right) += length;
        rv_drawing_line(sketch, rv_point_in(size, line->x - dx, line->y - dy),
                        rv_point_in(size, line->x + dx, line->y + dy), weight > 0.2f ? 0.25f : 0.08f,
                        weight > 0.2f ? RV_INK_YELLOW : RV_INK_BLUE);
    }
    if (point.support > 0) {
        const RvPoint at = rv_point_in(size, point.x, point.y);
        rv_drawing_line(sketch, (RvPoint){0, at.y}, (RvPoint){1, at.y}, 0.2f, RV_INK_PINK);
        rv_drawing_ring(sketch, at, 2, RV_INK_PINK);
    }
    return sides;
}

/* On a plane that runs to the point, nearness grows in step with the distance from it in the picture. */
static RvImage *build_box(const Parameters *p, RvVanishingPoint point, Sides sides, const RvImage *size)
{
    const float left = p->walls * (0.4f + 0.8f * rv_smoothstep(0, 0.6f, sides.left));
    const float right = p->walls * (0.4f + 0.8f * rv_smoothstep(0, 0.6f, sides.right));
    const float above = p->ceiling * rv_smoothstep(0.1f, 0.8f, sides.above);
    RvImage *box = rv_image_new_like(size, 1);
    for (int y = 0; y < box->height; y++) {
        for (int x = 0; x < box->width; x++) {
            const float across = (float)x - point.x, down = (float)y - point.y;
            rv_image_row(box, 0, y)[x] =
                rv_max(rv_max(down, -above * down), rv_max(right * across, -left * across));
        }
    }
    rv_alignment_apply(rv_align_to_unit(box, NULL), box);
    return box;
}

/* In place. As far as the box is in doubt, there is only ground. */
static void blend_with_ground(RvImage *box, float box_share, const RvImage *guide)
{
    g_autoptr(RvImage) found = rv_find_sky(guide);
    g_autoptr(RvImage) sky = rv_image_resize_like(found, box);
    for (int y = 0, i = 0; y < box->height; y++) {
        const float ground = powf(((float)y + 0.5f) / (float)box->height, 1.5f);
        for (int x = 0; x < box->width; x++, i++)
            box->data[i] = (1 - sky->data[i]) * rv_mix(ground, box->data[i], box_share);
    }
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const float tolerance = p->tolerance * RV_PI / 180;
    g_autoptr(RvImage) colour = rv_image_shrink(run->images[RV_PICTORIAL_COLOUR], PIXELS);
    g_autoptr(RvImage) luminance = rv_luminance(colour);
    g_autoptr(GArray) lines = rv_find_lines(luminance, rv_image_length(luminance, p->least_length));
    const RvVanishingPoint point = rv_find_vanishing_point(lines, luminance, tolerance);
    const Sides sides = survey(lines, point, tolerance, luminance, rv_pictorial_begin_evidence(run));
    const float certainty = rv_smoothstep(2, 6, point.support);
    g_autoptr(RvImage) box = build_box(p, point, sides, luminance);
    blend_with_ground(box, 0.4f * rv_smoothstep(0.15f, 1.1f, point.support) + 0.6f * certainty,
                      run->images[RV_PICTORIAL_GUIDE]);

    g_autoptr(RvImage) prior = rv_image_shrink(box, CELLS);
    g_autoptr(RvImage) small = rv_image_shrink(luminance, SLANT_PIXELS);
    g_autoptr(RvImage) slants = rv_measure_slants(small, prior);
    g_autoptr(RvImage) nearness = rv_follow_slants(
        prior, slants, rv_mix(usual_horizon, point.y / (float)luminance->height, certainty), p->slants);
    const gsize area = rv_image_area(slants);
    const float amount = rv_mean(slants->data, area) + rv_mean(rv_image_plane(slants, RV_SLANT_XX), area);
    rv_pictorial_store(run, nearness, lines->len > 0 ? rv_smoothstep(0.002f, 0.03f, amount) : 0, NULL);
    return TRUE;
}

const RvStageClass rv_perspective_class = {
    .id = "perspective",
    .title = N_("Linear perspective"),
    .summary = N_("Lines that are parallel in the world meet on the horizon. Floor, walls and ceiling come "
                  "nearer away from that point."),
    .equation = "box: D ∝ max(y − y₀, k |x − x₀|);  along a level line: D ∝ |y − y₀|",
    .symbols =
        N_("D: nearness at the place x, y. x₀, y₀: the vanishing point. k: the camera's height over its "
           "distance from the walls. ∝: grows in proportion to."),
    .weakness = N_("It takes every line for upright or level, and believes any that meet, parallel or not."),
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS, {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Lines and horizon")), {0}},
    .needs_input = rv_pictorial_needs_input,
    RV_PICTORIAL_CLASS,
};
