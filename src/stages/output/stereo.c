#include "rv-shot-stereo.h"
#include "rv-stages.h"
#include "rv-stereo.h"

enum { PICTURE, NEARNESS };
enum { PACKED, LEFT_VIEW, RIGHT_VIEW, PARALLAX, HOLES, WIGGLE };
enum { EYES_BOTH, EYES_LEFT, EYES_RIGHT };

typedef struct {
    int format;
    float parallax, convergence;
    int eyes, fill;
    float margin, window[2];
    const char *shots;
    int quilt_columns, quilt_rows, quilt_size;
} Parameters;

static const RvChoice formats[] = {
    {"anaglyph", N_("Anaglyph, red and cyan")},
    {"green-magenta", N_("Anaglyph, green and magenta")},
    {"amber-blue", N_("Anaglyph, amber and blue")},
    {"grey", N_("Anaglyph, grey, red and cyan")},
    {"sbs", N_("Side by side")},
    {"half-sbs", N_("Side by side, half width")},
    {"cross", N_("Side by side, cross-eyed")},
    {"tb", N_("Top and bottom")},
    {"half-tb", N_("Top and bottom, half height")},
    {"interleaved", N_("Interleaved rows")},
    {"left", N_("Left eye")},
    {"right", N_("Right eye")},
    {"rgbd", N_("Colour beside depth (RGB-D)")},
    {"quilt", N_("Looking Glass quilt")},
    {0},
};

enum { FORMAT_RGBD = G_N_ELEMENTS(formats) - 3, FORMAT_QUILT };

/* A holographic display's views span about this many times the angle between two eyes. */
static const float quilt_reach = 6;

static const RvLayout layouts[FORMAT_RGBD] = {
    {RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_RED_CYAN},
    {RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_GREEN_MAGENTA},
    {RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_AMBER_BLUE},
    {RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_GREY},
    {RV_PACK_BESIDE},
    {RV_PACK_BESIDE, .halved = TRUE},
    {RV_PACK_BESIDE, RV_RIGHT},
    {RV_PACK_ABOVE},
    {RV_PACK_ABOVE, .halved = TRUE},
    {RV_PACK_ROWS},
    {RV_PACK_ALONE},
    {RV_PACK_ALONE, RV_RIGHT},
};

static const RvChoice eyes[] = {
    {"both", N_("Both")}, {"left", N_("Left only")}, {"right", N_("Right only")}, {0}};
static const RvChoice fills[] = {
    {"blend", N_("Blend")}, {"mirror", N_("Mirror")}, {"stretch", N_("Stretch")}, {0}};

static const RvParameter parameters[] = {
    {"format", N_("Format"), N_("How the two views are put into one picture."), RV_FIELD(CHOICE, format),
     .choices = formats},
    {"parallax", N_("Strength"),
     N_("The parallax: how much further apart the views are for the nearest than for the "
        "farthest."),
     RV_FIELD(NUMBER, parallax), RV_RANGE(2, 0, 20), .unit = N_("% of width"), .curved = TRUE},
    {"convergence", N_("Convergence"),
     N_("The nearness that lies on the screen. Anything nearer comes out of it."),
     RV_FIELD(NUMBER, convergence), RV_RANGE(0.5, 0, 1)},
    {"eyes", N_("Synthesised views"), N_("With one, the other eye sees the source untouched."),
     RV_FIELD(CHOICE, eyes), .choices = eyes},
    {"fill", N_("Fill"), N_("How the background is continued into what a near thing uncovers."),
     RV_FIELD(CHOICE, fill), .choices = fills},
    {"margin", N_("Edge margin"),
     N_("This much beyond a depth edge moves with the foreground, which prevents a halo. Rounded up to whole "
        "pixels."),
     RV_FIELD(NUMBER, margin), RV_RANGE(0.12, 0, 1), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"window-left", N_("Floating window, left"),
     N_("Masks the left eye's left edge, so that the frame seems nearer than what it cuts."),
     RV_FIELD(NUMBER, window[RV_LEFT]), RV_RANGE(0, 0, 10), .unit = N_("% of width"), .curved = TRUE},
    {"window-right", N_("Floating window, right"), N_("The same for the right eye's right edge."),
     RV_FIELD(NUMBER, window[RV_RIGHT]), RV_RANGE(0, 0, 10), .unit = N_("% of width"), .curved = TRUE},
    {"shots", N_("Shots"),
     N_("Other values for some frames. Each is “FIRST-LAST PARALLAX CONVERGENCE”, and semicolons part them."),
     RV_FIELD(TEXT, shots), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE,
     .check = rv_shot_stereo_check},
    {"quilt-columns", N_("Quilt columns"), N_("8 for a Looking Glass Portrait, and 11 for a Go."),
     RV_FIELD(COUNT, quilt_columns), RV_RANGE(8, 1, 16)},
    {"quilt-rows", N_("Quilt rows"), N_("6 for both of those."), RV_FIELD(COUNT, quilt_rows),
     RV_RANGE(6, 1, 16)},
    {"quilt-size", N_("Quilt size"),
     N_("The views are reduced until the quilt has no more pixels than a square of this side."),
     RV_FIELD(COUNT, quilt_size), RV_RANGE(3360, 256, 8192), .unit = RV_UNIT_PIXELS},
    {0},
};

static RvStereoPair pair_of(const RvRun *run, const Parameters *p)
{
    const float separation = p->parallax / 100 * (float)run->width;
    const float left_share = p->eyes == EYES_BOTH ? 0.5f : p->eyes == EYES_LEFT ? 1 : 0;
    const int margin = (int)ceilf(rv_image_length(run->images[NEARNESS], p->margin));
    const RvRect *between_bars = run->inputs[NEARNESS]->details;
    return (RvStereoPair){
        run->pictures[PICTURE],
        run->images[NEARNESS],
        between_bars ? *between_bars : (RvRect){0, 0, run->width, run->height},
        {{separation * left_share, p->convergence, margin, p->fill},
         {separation * (left_share - 1), p->convergence, margin, p->fill}},
        {rv_round(p->window[RV_LEFT] / 100 * (float)run->width),
         rv_round(p->window[RV_RIGHT] / 100 * (float)run->width)},
    };
}

static RvImage *parallax_of(const Parameters *p, const RvStereoPair *pair)
{
    RvImage *parallax = rv_image_new_like(pair->nearness, 1);
    for (int y = pair->place.y; y < pair->place.y + pair->place.height; y++)
        for (int x = pair->place.x; x < pair->place.x + pair->place.width; x++)
            if (rv_picture_row(pair->picture, y)[4 * x + 3] > 0)
                rv_image_row(parallax, 0, y)[x] =
                    p->parallax * (rv_image_row(pair->nearness, 0, y)[x] - p->convergence);
    return parallax;
}

/* Views either side of the source's, @reach times as far apart as the eyes', each of at most @pixels. */
static RvPicture *sweep(RvStereoPair pair, float reach, int columns, int rows, double pixels)
{
    int width = pair.picture->width, height = pair.picture->height;
    rv_fit_area(&width, &height, pixels);
    pair.warps[RV_LEFT].gain = reach * (pair.warps[RV_LEFT].gain - pair.warps[RV_RIGHT].gain) / 2;
    pair.warps[RV_RIGHT].gain = -pair.warps[RV_LEFT].gain;
    return rv_stereo_quilt(&pair, columns, rows, width, height);
}

static RvPicture *pack(const Parameters *p, const RvStereoPair *pair)
{
    if (p->format == FORMAT_QUILT)
        return sweep(*pair, quilt_reach, p->quilt_columns, p->quilt_rows,
                     (double)p->quilt_size * p->quilt_size / (p->quilt_columns * p->quilt_rows));
    if (p->format != FORMAT_RGBD)
        return rv_stereo_pack(pair, &layouts[p->format]);
    g_autoptr(RvPicture) depth = rv_picture_from_image(pair->nearness);
    return rv_picture_beside(pair->picture, depth);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    Parameters now = *(const Parameters *)run->parameters;
    RvShotStereo shot;
    if (rv_shot_stereo_find(now.shots, run->frame, &shot)) {
        now.parallax = shot.parallax;
        now.convergence = shot.convergence;
    }
    const RvStereoPair pair = pair_of(run, &now);
    const RvLayout alone = {RV_PACK_ALONE, run->output == LEFT_VIEW ? RV_LEFT : RV_RIGHT};
    /* The floating window, for judging the edges. */
    run->result->details = g_memdup2(now.window, sizeof now.window);
    run->result->free_details = g_free;
    if (run->output == PARALLAX)
        run->result->images[PARALLAX] = parallax_of(&now, &pair);
    else if (run->output == HOLES)
        run->result->images[HOLES] = rv_stereo_holes(&pair);
    else if (run->output == WIGGLE)
        run->result->pictures[WIGGLE] = sweep(pair, 1.5f, 1, RV_WIGGLE_VIEWS, RV_WIGGLE_PIXELS);
    else
        run->result->pictures[run->output] =
            run->output == PACKED ? pack(&now, &pair) : rv_stereo_pack(&pair, &alone);
    return TRUE;
}

static const RvOutput outputs[] = {
    {"picture", N_("Stereo picture"), RV_KIND_COLOUR, .own_shape = TRUE},
    {"left", N_("Left view"), RV_KIND_COLOUR},
    {"right", N_("Right view"), RV_KIND_COLOUR},
    {"parallax", N_("Parallax"), RV_KIND_SIGNED, N_("% of width")},
    {"holes", N_("Filled holes"), RV_KIND_MASK},
    {"wiggle", N_("Views for wiggling"), RV_KIND_COLOUR, .own_shape = TRUE},
    {0},
};

const RvStage rv_stereo_stage = {
    .id = "stereo",
    .title = N_("Stereo"),
    .summary = N_("Moves each pixel sideways by its depth to make the two eyes' views, and fills what opens "
                  "from the background."),
    .equation = "separation = parallax / 100 × width × (nearness − convergence)",
    .weakness =
        N_("What a near thing uncovers was never photographed. The stronger the depth, the more is made up."),
    .inputs = (const RvInput[]){{"source.picture"}, {"depth.nearness"}, {0}},
    .outputs = outputs,
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .run = run,
};
