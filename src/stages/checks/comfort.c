#include "rv-comfort.h"
#include "rv-depth-script.h"
#include "rv-output-details.h"
#include "rv-srgb.h"
#include "rv-stages.h"

enum { PICTURE, PARALLAX };
enum { OVERLAY, VERDICT };
enum { COMFORTABLE, TOO_FAR, TOO_NEAR, CUT_BY_EDGE };

typedef struct {
    int screen;
} Parameters;

static const RvChoice screens[] = {{"television", N_("Television")}, {"phone", N_("Phone")},
                                   {"monitor", N_("Monitor")},       {"cinema", N_("Cinema")},
                                   {"headset", N_("Headset")},       {0}};

/* Television has Sky's rules. The others allow one degree of vergence, and behind the screen no more than the
 * 63 mm between the eyes, for the screens of rv_screen_of(). */
static const RvComfort limits[] = {{1, 2}, {4, 4}, {2, 2}, {2.1f, 0.6f}, {1.5f, 1.5f}};

static const RvParameter parameters[] = {
    {"screen", N_("Screen"),
     N_("The larger the screen is for its distance, the less parallax is comfortable."),
     RV_FIELD(CHOICE, screen), .choices = screens},
    {0},
};

RvComfort rv_comfort_limits(const RvSettings *settings)
{
    return limits[(int)rv_settings_number(settings, rv_parameters()->comfort.screen)];
}

float rv_bearable_strength(RvComfort comfort, float convergence, float farthest, float nearest)
{
    return rv_min(comfort.front / rv_max(nearest - convergence, 1e-3f),
                  comfort.behind / rv_max(convergence - farthest, 1e-3f));
}

static int judge(RvComfort comfort, const float *window, float parallax, float across)
{
    const gboolean is_right = across > 50;
    /* Not window[is_right], which GCC 12 vectorises wrongly. */
    const float masked = is_right ? window[RV_RIGHT] : window[RV_LEFT];
    if (parallax > masked + RV_HARMLESS_CUT && (is_right ? 100 - across : across) < parallax + 1)
        return CUT_BY_EDGE;
    if (parallax > comfort.front)
        return TOO_NEAR;
    if (parallax < -comfort.behind)
        return TOO_FAR;
    return COMFORTABLE;
}

static RvPicture *paint_overlay(const RvPicture *picture, const RvImage *verdicts)
{
    static const guint8 tints[][3] = {
        [TOO_FAR] = {0, 158, 115}, [TOO_NEAR] = {230, 159, 0}, [CUT_BY_EDGE] = {204, 121, 167}};
    RvPicture *overlay = rv_picture_new(picture->width, picture->height, FALSE);
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const RvPixel pixel = rv_picture_get(picture, x, y);
            const float grey = rv_luma(pixel.colour[0], pixel.colour[1], pixel.colour[2]);
            const int verdict = (int)rv_image_row(verdicts, 0, y)[x];
            RvPixel tinted = {.alpha = RV_LEVELS};
            for (int c = 0; c < 3; c++)
                tinted.colour[c] =
                    floorf(rv_mix(grey, tints[verdict][c], verdict == COMFORTABLE ? 0.25f : 0.7f));
            rv_picture_set(overlay, x, y, tinted);
        }
    }
    return overlay;
}

/* The depth script lets a few pixels pass, and so must their marks. */
static void spare_what_passes(const RvRun *run, RvComfort *comfort, float window[2])
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(run->step->plan->settings, 0, G_MAXINT);
    const RvParallax whole = rv_parallax_of(grades, run->frame, rv_stereo_reading_of(run->inputs[PARALLAX]));
    if (!(whole.trouble & RV_TOO_NEAR))
        comfort->front = INFINITY;
    if (!(whole.trouble & RV_TOO_FAR))
        comfort->behind = INFINITY;
    for (int side = 0; side < 2; side++)
        if (rv_parallax_is_cut(&whole, side))
            window[side] = whole.framing.window[side];
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *parallax = run->images[PARALLAX];
    RvComfort comfort = limits[((const Parameters *)run->parameters)->screen];
    const RvRig *rig = rv_stereo_rig_of(run->inputs[PARALLAX]);
    float window[2] = {INFINITY, INFINITY};
    if (!rig->is_sphere)
        spare_what_passes(run, &comfort, window);
    g_autoptr(RvImage) verdicts = rv_image_new_like(parallax, 1);
    for (int y = 0; y < parallax->height; y++)
        for (int x = 0; x < parallax->width; x++)
            rv_image_row(verdicts, 0, y)[x] = (float)judge(comfort, window, rv_image_row(parallax, 0, y)[x],
                                                           100 * ((float)x + 0.5f) / (float)parallax->width);
    if (run->output == OVERLAY)
        run->result->pictures[OVERLAY] = paint_overlay(run->pictures[PICTURE], verdicts);
    else
        run->result->images[VERDICT] = g_steal_pointer(&verdicts);
    return TRUE;
}

static const char *const verdict_labels[] = {N_("Comfortable"), N_("Too far behind"), N_("Too far in front"),
                                             N_("Cut by the edge"), NULL};

const RvStageClass rv_comfort_class = {
    .id = "comfort",
    .title = N_("Comfort"),
    .summary = N_("Marks what would strain the eyes: orange is too far in front, green too far behind, and "
                  "pink is in front of the screen yet cut by its edge."),
    .weakness = N_("The limits are rules of thumb for long viewing. A brief moment may exceed them."),
    .inputs = (const RvInput[]){{"source.picture"}, {"stereo.parallax"}, {0}},
    .outputs = (const RvOutput[]){{"overlay", N_("Trouble spots"), RV_KIND_COLOUR},
                                  {"verdict", N_("Kind of trouble"), RV_KIND_LABEL, .labels = verdict_labels},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .is_diagnostic = TRUE,
    .full_size = TRUE,
    .run = run,
};
