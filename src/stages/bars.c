#include "rv-stages.h"
#include "rv-statistics.h"

enum { SAMPLED_FRAMES = 5, LONGEST_LINE = 512 };

typedef struct {
    gboolean detect;
    float black;
} Parameters;

static const RvParameter parameters[] = {
    {"detect", N_("Find bars"), N_("Keeps black bars out of the estimate, and at the screen."),
     RV_FIELD(SWITCH, detect)},
    {"black", N_("Black level"), N_("A bar is no brighter than this."), RV_FIELD(NUMBER, black),
     RV_RANGE(20, 0, 64), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean survey(RvSurvey *survey, GError **error)
{
    rv_key_add_number(&survey->key, survey->source->key);
    return ((const Parameters *)survey->parameters)->detect ||
           rv_fail(error, RV_ERROR_ABSENT, _("Bars are not looked for"));
}

/* The share of a row or a column that is not black. */
static float lit_share(const RvPicture *picture, gboolean is_row, int line, float black)
{
    const int length = is_row ? picture->width : picture->height, step = length / LONGEST_LINE + 1;
    int lit = 0, count = 0;
    for (int along = 0; along < length; along += step, count++) {
        const guint8 *pixel =
            is_row ? rv_picture_row(picture, line) + 4 * along : rv_picture_row(picture, along) + 4 * line;
        lit += (float)MAX(pixel[0], MAX(pixel[1], pixel[2])) > black;
    }
    return (float)lit / (float)count;
}

/* Bars come as a matching pair with straight inner edges. A night sky or a subject before black has neither.
 * @bars receives the two thicknesses as fractions. */
static gboolean find_pair(const RvPicture *picture, gboolean is_row, float black, float bars[2])
{
    const int lines = is_row ? picture->height : picture->width, ringing = 2;
    int thickness[2] = {0, 0};
    float inside[2];
    for (int side = 0; side < 2; side++) {
        /* A bar may carry subtitles, so its edge is the first line that is mostly lit. */
        int black_lines = 0;
        for (int i = 0; i < lines * 2 / 5; i++) {
            const float lit = lit_share(picture, is_row, side ? lines - 1 - i : i, black);
            if (lit > 0.45f)
                break;
            if (lit < 0.02f) {
                thickness[side] = i + 1;
                black_lines++;
            }
        }
        const int within = MIN(thickness[side] + ringing, lines - 1);
        inside[side] = 2 * black_lines > thickness[side]
                           ? lit_share(picture, is_row, side ? lines - 1 - within : within, black)
                           : 0;
        bars[side] = (float)thickness[side] / (float)lines;
    }
    return MIN(thickness[0], thickness[1]) >= 2 &&
           fabsf(bars[0] - bars[1]) <= 0.02f + 0.15f * rv_max(bars[0], bars[1]) &&
           rv_min(inside[0], inside[1]) > 0.1f && rv_max(inside[0], inside[1]) > 0.45f;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const int frames = run->source->extent.frames, samples = MIN(frames, SAMPLED_FRAMES);
    float bars[2][2] = {{1, 1}, {1, 1}};
    int found[2] = {0, 0};
    for (int sample = 0; sample < samples; sample++) {
        g_autoptr(RvPicture) frame =
            rv_source_frame(run->source, (int)((gint64)frames * (2 * sample + 1) / (2 * samples)), error);
        if (!frame)
            return FALSE;
        for (int is_row = 0; is_row < 2 && !frame->has_alpha; is_row++) {
            float pair[2];
            if (!find_pair(frame, is_row, p->black, pair))
                continue;
            found[is_row]++;
            for (int side = 0; side < 2; side++)
                bars[is_row][side] = rv_min(bars[is_row][side], pair[side]);
        }
    }
    for (int is_row = 0; is_row < 2; is_row++)
        if (2 * found[is_row] <= samples)
            bars[is_row][0] = bars[is_row][1] = 0;
    run->result->region = (RvRegion){bars[0][0], bars[1][0], 1 - bars[0][1], 1 - bars[1][1]};
    run->result->images[0] = rv_image_new_filled(1, 1, 1);
    return TRUE;
}

const RvStage rv_bars_stage = {
    .id = "bars",
    .title = N_("Bars"),
    .summary = N_("Finds the picture between letterbox or pillarbox bars, once for the whole source."),
    .weakness = N_("A dark, straight-edged band at both sides of a real scene can pass for bars."),
    .outputs = (const RvOutput[]){{"inside", N_("Between the bars"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .survey = survey,
    .run = run,
};
