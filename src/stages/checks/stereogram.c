#include "rv-stages.h"

enum { ANAGLYPH, LEFT, RIGHT };
enum { DOTS = 40000, DOT_PIXELS = 4 };

typedef struct {
    float range;
    int seed;
} Parameters;

static const RvParameter parameters[] = {
    {"range", N_("Range of disparity"),
     N_("How much further the nearest dots are shifted than the farthest."), RV_FIELD(NUMBER, range),
     RV_RANGE(3, 0, 10), .unit = N_("% of width")},
    {"seed", N_("Seed"), N_("Another number gives other dots, and the same depth."), RV_FIELD(COUNT, seed),
     RV_RANGE(1, 1, 100)},
    {0},
};

static void choose_size(const RvSource *source, RvExtent *size)
{
    *size = source->extent;
    rv_fit_area(&size->width, &size->height, DOTS);
}

/* Of two dots that land on one place, the one from further right is the nearer, and comes last. Places that
 * none reaches keep dots of their own. */
static void shift_row(const float *nearness, const float *left, int width, float range, float *right)
{
    for (int x = 0; x < width; x++) {
        const int place = x - rv_round(range * (nearness[x] - 0.5f));
        if (place >= 0 && place < width)
            right[place] = left[x];
    }
}

static RvImage *draw(const RvImage *red, const RvImage *cyan)
{
    RvImage *picture = rv_image_new(DOT_PIXELS * red->width, DOT_PIXELS * red->height, 3);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < picture->height; y++)
            for (int x = 0; x < picture->width; x++)
                rv_image_row(picture, c, y)[x] =
                    rv_image_at(c == 0 ? red : cyan, 0, x / DOT_PIXELS, y / DOT_PIXELS);
    return picture;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const RvImage *nearness = run->images[0];
    g_autoptr(GRand) random = g_rand_new_with_seed(p->seed);
    g_autoptr(RvImage) left = rv_image_new_like(nearness, 1);
    g_autoptr(RvImage) right = rv_image_new_like(nearness, 1);
    for (gsize i = 0; i < rv_image_area(nearness); i++) {
        left->data[i] = (float)g_rand_int_range(random, 0, 2);
        right->data[i] = (float)g_rand_int_range(random, 0, 2);
    }
    for (int y = 0; y < nearness->height; y++)
        shift_row(rv_image_row(nearness, 0, y), rv_image_row(left, 0, y), nearness->width,
                  p->range / 100 * (float)nearness->width, rv_image_row(right, 0, y));
    run->result->images[ANAGLYPH] = draw(left, right);
    run->result->images[LEFT] = draw(left, left);
    run->result->images[RIGHT] = draw(right, right);
    return TRUE;
}

const RvStageClass rv_stereogram_class = {
    .id = "stereogram",
    .title = N_("Random dots"),
    .summary = N_("The depth as a random-dot stereogram, after Julesz. Each eye alone sees only noise, so "
                  "disparity is the one cue that is left."),
    .inputs = (const RvInput[]){{"depth.nearness"}, {0}},
    .outputs = (const RvOutput[]){{"anaglyph", N_("Red and cyan"), RV_KIND_COLOUR},
                                  {"left", N_("Left eye"), RV_KIND_COLOUR},
                                  {"right", N_("Right eye"), RV_KIND_COLOUR},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .is_diagnostic = TRUE,
    .choose_size = choose_size,
    .run = run,
};
