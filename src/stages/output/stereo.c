#include "rv-converter.h"
#include "rv-depth-script.h"
#include "rv-formats.h"
#include "rv-handles.h"
#include "rv-output-details.h"
#include "rv-plan.h"
#include "rv-stages.h"

enum { PICTURE, GRADED, DEPTH, CONVERGENCE, SUBTITLES, FILL, SHOTS };
enum { PACKED, LEFT_VIEW, RIGHT_VIEW, PARALLAX, HOLES, WIGGLE, VIDEO };
enum { EYES_BOTH, EYES_LEFT, EYES_RIGHT };

typedef struct {
    int format;
    float parallax, convergence;
    int eyes, fill;
    gboolean swap, tone_map;
    float margin, window[2];
    const char *shots;
    int quilt_columns, quilt_rows, quilt_size;
} Parameters;

/* A holographic display's views span about this many times the angle between two eyes. */
static const float quilt_reach = 6;
static const float wiggle_reach = 1.5f;

/* A headset shows about a quarter of a sphere's width at once. */
static const float sphere_in_view = 0.25f;

static const RvChoice eyes[] = {
    {"both", N_("Both")}, {"left", N_("Left only")}, {"right", N_("Right only")}, {0}};
static const RvChoice fills[] = {{"plate", N_("Soft outlines and a plate")},
                                 {"blend", N_("Blend")},
                                 {"mirror", N_("Mirror")},
                                 {"stretch", N_("Stretch")},
                                 {0}};

static const RvParameter parameters[] = {
    {"format", N_("Format"), N_("How the two views are put into one picture."), RV_FIELD(CHOICE, format)},
    {"swap", N_("Swap the eyes"), N_("For a screen or glasses that show the depth inside out."),
     RV_FIELD(SWITCH, swap)},
    {"parallax", N_("Strength"),
     N_("The parallax: how much further apart the views are for the nearest than for the "
        "farthest. Left automatic it is 2, which the grade lowers for a landscape or for the screen's "
        "limits."),
     RV_FIELD(NUMBER, parallax), RV_RANGE(NAN, 0, 20), .may_be_automatic = TRUE, .unit = N_("% of width"),
     .curved = TRUE, .keyed_by_stage = TRUE},
    {"convergence", N_("Convergence"),
     N_("The nearness that lies on the screen. Anything nearer comes out of it. Left automatic it is the "
        "subject's, or 0.5 without the grade."),
     RV_FIELD(NUMBER, convergence), RV_RANGE(NAN, 0, 1), .may_be_automatic = TRUE, .keyed_by_stage = TRUE},
    {"eyes", N_("Synthesised views"), N_("With one, the other eye sees the source untouched."),
     RV_FIELD(CHOICE, eyes), .choices = eyes},
    {"fill", N_("Fill"),
     N_("How the background is continued into what a near thing uncovers. All but the plate work on one row, "
        "and are quicker."),
     RV_FIELD(CHOICE, fill), .choices = fills},
    {"tone-map", N_("Convert to sRGB"),
     N_("Makes the views 8-bit sRGB, with HDR tone-mapped, whatever the file could hold."),
     RV_FIELD(SWITCH, tone_map)},
    {"margin", N_("Edge margin"),
     N_("Where an outline has no matte, this much beyond it moves with the foreground, which prevents a "
        "halo. Rounded up to whole pixels."),
     RV_FIELD(NUMBER, margin), RV_RANGE(0.12, 0, 1), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"window-left", N_("Floating window, left"),
     N_("Masks the left eye's left edge, so that the frame seems nearer than what it cuts. Left automatic, "
        "the grade sets it."),
     RV_FIELD(NUMBER, window[RV_LEFT]), RV_RANGE(NAN, 0, 10), .may_be_automatic = TRUE,
     .keyed_by_stage = TRUE, .unit = N_("% of width"), .curved = TRUE},
    {"window-right", N_("Floating window, right"), N_("The same for the right eye's right edge."),
     RV_FIELD(NUMBER, window[RV_RIGHT]), RV_RANGE(NAN, 0, 10), .may_be_automatic = TRUE,
     .keyed_by_stage = TRUE, .unit = N_("% of width"), .curved = TRUE},
    {"shots", N_("Shots"),
     N_("Grades for single shots. Each is “FIRST-LAST NAME=VALUE…”, and semicolons separate them."),
     RV_FIELD(TEXT, shots), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = rv_shot_keys_check},
    {"quilt-columns", N_("Quilt columns"), N_("8 for a Looking Glass Portrait, and 11 for a Go."),
     RV_FIELD(COUNT, quilt_columns), RV_RANGE(8, 1, 16)},
    {"quilt-rows", N_("Quilt rows"), N_("6 for both of those."), RV_FIELD(COUNT, quilt_rows),
     RV_RANGE(6, 1, 16)},
    {"quilt-size", N_("Quilt size"),
     N_("The views are reduced until the quilt has no more pixels than a square of this side."),
     RV_FIELD(COUNT, quilt_size), RV_RANGE(3360, 256, 8192), .unit = RV_UNIT_PIXELS},
    {0},
};

static gpointer list_formats(gpointer unused G_GNUC_UNUSED)
{
    GArray *choices = g_array_new(TRUE, FALSE, sizeof(RvChoice));
    for (const RvFormat *format = rv_formats; rv_format_is_picture(format); format++)
        g_array_append_vals(choices, &(RvChoice){.id = format->id, .label = format->title}, 1);
    return g_array_free(choices, FALSE);
}

static void declare(RvStage *stage)
{
    static GOnce once = G_ONCE_INIT;
    stage->parameters[0].choices = g_once(&once, list_formats, NULL);
}

/* A video's plate is made for every frame, so it reaches only as far as these eyes look. Steps of a quarter
 * keep a slider from making it again and again. */
static void constrain(const RvStage *stage, const RvSource *source, RvSettings *settings)
{
    const Parameters *p = rv_settings_of(settings, stage);
    const gboolean may_look_further = *p->shots || rv_formats[p->format].kind != RV_FORMAT_PAIR;
    if (!rv_source_has_motion(source) || may_look_further)
        return;
    const RvSetting reach = rv_setting_find(rv_settings_pipeline(settings), "fill.reach", NULL);
    const float strength = isnan(p->parallax) ? RV_USUAL_STRENGTH : p->parallax;
    const float convergence = isnan(p->convergence) ? 0.5f : p->convergence;
    const float shift = p->eyes == EYES_BOTH ? strength / 2 : strength;
    const float needed = shift * rv_max(rv_max(convergence, 1 - convergence) / RV_PLATE_SIDE_SHARE, 1);
    rv_settings_set_number(settings, reach, MIN(rv_settings_number(settings, reach), ceilf(4 * needed) / 4));
}

static gboolean is_packed(int output)
{
    return output == PACKED || output == VIDEO;
}

/* A video's views are squeezed before they are warped, which halves all the work. Other pictures are halved
 * afterwards, in linear light. */
static void choose_input_size(const RvPlanning *planning, RvExtent *size)
{
    const RvFormat *format = &rv_formats[((const Parameters *)planning->parameters)->format];
    if (is_packed(planning->output) && planning->source->reader->planes)
        rv_layout_view_size(&format->layout, &size->width, &size->height);
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const Parameters *p = planning->parameters;
    const gboolean has_views = is_packed(planning->output)
                                   ? rv_formats[p->format].kind != RV_FORMAT_RGBD
                                   : planning->output != PARALLAX && planning->output != HOLES;
    const gboolean shows_depth = is_packed(planning->output) && !has_views;
    if (input == GRADED)
        return !shows_depth;
    if (input == SHOTS)
        return planning->inputs[GRADED] && *p->shots && rv_source_has_motion(planning->source);
    if (input == CONVERGENCE)
        return !planning->inputs[GRADED];
    return input != FILL || (p->fill == RV_FILL_PLATE && has_views && (p->parallax != 0 || *p->shots));
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = planning->parameters;
    const RvComfort limits = rv_comfort_limits(planning->settings);
    if (planning->inputs[GRADED])
        rv_key_add(&planning->key, &limits, sizeof limits);
    planning->windows[SHOTS] = (RvFrameWindow){1, 1};
    const RvFormat *format = &rv_formats[p->format];
    planning->omits[VIDEO] = !planning->source->reader->planes || p->tone_map ||
                             format->kind != RV_FORMAT_PAIR || format->layout.packing == RV_PACK_ANAGLYPH;
    return TRUE;
}

/* Another shot's grade reaches this frame only through a dissolve. */
static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle G_GNUC_UNUSED, GError **error)
{
    RvSpan dissolve = {0};
    if (rv_run_can_fetch(run, SHOTS) && !rv_fetch_dissolve(run, SHOTS, run->frame, &dissolve, error))
        return FALSE;
    rv_framing_add_to_key(run->step->plan->settings, run->frame, dissolve, key);
    return TRUE;
}

typedef struct {
    RvRig rig;
    RvDepthReading reading;
} Details;

static const RvDetailsType details_type = {.size = sizeof(Details)};

const RvRig *rv_stereo_rig_of(const RvResult *stereo)
{
    return &((const Details *)rv_result_details(stereo, &details_type))->rig;
}

const RvDepthReading *rv_stereo_reading_of(const RvResult *stereo)
{
    return &((const Details *)rv_result_details(stereo, &details_type))->reading;
}

static RvRig make_rig(const Parameters *p, const RvImage *nearness, const RvRect *between_bars,
                      gboolean is_sphere)
{
    const float separation = p->parallax / 100 * (float)nearness->width * (is_sphere ? sphere_in_view : 1);
    float left_share = 0;
    if (p->eyes == EYES_BOTH)
        left_share = 0.5f;
    else if (p->eyes == EYES_LEFT)
        left_share = 1;
    const int margin = (int)ceilf(rv_image_length(nearness, p->margin));
    RvRig rig = {.place = between_bars && !is_sphere ? *between_bars
                                                     : (RvRect){0, 0, nearness->width, nearness->height},
                 .warps = {{separation * left_share, p->convergence, margin, p->fill},
                           {separation * (left_share - 1), p->convergence, margin, p->fill}},
                 .is_sphere = is_sphere};
    if (!is_sphere)
        for (int eye = 0; eye < 2; eye++)
            rig.window[eye] = rv_round(p->window[eye] / 100 * (float)nearness->width);
    return rig;
}

/* With no value left automatic. */
static Parameters framed(const Parameters *p, RvFraming framing)
{
    Parameters now = *p;
    now.parallax = framing.strength;
    now.convergence = framing.convergence;
    memcpy(now.window, framing.window, sizeof now.window);
    return now;
}

RvRig rv_stereo_rig_for(const RvSettings *settings, RvFraming framing, const RvImage *nearness,
                        const RvRect *place)
{
    const Parameters now = framed(rv_settings_of(settings, rv_layers()->stereo.stage), framing);
    return make_rig(&now, nearness, place, FALSE);
}

RvPicture *rv_stereo_wiggle_view(RvStereoPair pair, float viewpoint)
{
    RvWarp *warps = pair.rig.warps;
    warps[RV_LEFT].gain = -viewpoint * wiggle_reach * (warps[RV_LEFT].gain - warps[RV_RIGHT].gain) / 2;
    pair.rig.window[RV_LEFT] = pair.rig.window[RV_RIGHT] = 0;
    return rv_stereo_pack(&pair, &(RvLayout){RV_PACK_ALONE, RV_LEFT}, RV_STEREO_SRGB);
}

static RvStereoPair pair_of(const RvRun *run, const Parameters *p, const RvPicture *rgb)
{
    const RvImage *nearness = run->images[run->images[GRADED] ? GRADED : DEPTH];
    const RvRect *place = rv_rendered_place(run->inputs[GRADED], run->inputs[DEPTH]);
    const RvRect caption =
        rv_region_pixels(run->inputs[SUBTITLES] ? run->inputs[SUBTITLES]->region : RV_WHOLE, nearness->width,
                         nearness->height);
    return (RvStereoPair){.picture = rv_picture_own(run->pictures[PICTURE]),
                          .nearness = nearness,
                          .rig = make_rig(p, nearness, place, rv_source_has(run->source, RV_TRAIT_SPHERE)),
                          .plate = rv_plate_of(run->inputs[FILL]),
                          .rgb = rgb,
                          .caption = run->pictures[SUBTITLES],
                          .caption_x = caption.x,
                          .caption_y = caption.y};
}

static RvImage *parallax_of(const RvPicture *seen, const Parameters *p, const RvStereoPair *pair)
{
    RvImage *parallax = rv_image_new_like(pair->nearness, 1);
    for (int y = pair->rig.place.y; y < pair->rig.place.y + pair->rig.place.height; y++)
        for (int x = pair->rig.place.x; x < pair->rig.place.x + pair->rig.place.width; x++)
            if (rv_picture_get(seen, x, y).alpha > 0)
                rv_image_row(parallax, 0, y)[x] = rv_rig_share(&pair->rig, y, seen->height) * p->parallax *
                                                  (rv_image_row(pair->nearness, 0, y)[x] - p->convergence);
    return parallax;
}

/* Views either side of the source's, @reach times as far apart as the eyes', each of at most @pixels. */
static RvPicture *sweep(RvStereoPair pair, float reach, int columns, int rows, double pixels,
                        gboolean in_srgb)
{
    int width = pair.picture->width, height = pair.picture->height;
    rv_fit_area(&width, &height, pixels);
    pair.rig.warps[RV_LEFT].gain = reach * (pair.rig.warps[RV_LEFT].gain - pair.rig.warps[RV_RIGHT].gain) / 2;
    pair.rig.window[RV_LEFT] = pair.rig.window[RV_RIGHT] = 0;
    pair.rig.warps[RV_RIGHT].gain = -pair.rig.warps[RV_LEFT].gain;
    return rv_stereo_quilt(&pair, columns, rows, width, height, in_srgb);
}

static RvPicture *pack_pair(const RvRun *run, const Parameters *p, const RvStereoPair *pair, RvLayout layout)
{
    layout.halved &= pair->picture->width == run->width && pair->picture->height == run->height;
    const RvStereoSamples own = run->output == VIDEO ? RV_STEREO_OWN : RV_STEREO_RGB;
    return rv_stereo_pack(pair, &layout, p->tone_map ? RV_STEREO_SRGB : own);
}

static RvPicture *pack(const RvRun *run, const Parameters *p, const RvStereoPair *pair)
{
    const RvFormat *format = &rv_formats[p->format];
    if (format->kind == RV_FORMAT_QUILT)
        return sweep(*pair, p->swap ? -quilt_reach : quilt_reach, p->quilt_columns, p->quilt_rows,
                     (double)p->quilt_size * p->quilt_size / (p->quilt_columns * p->quilt_rows), p->tone_map);
    if (format->kind == RV_FORMAT_PAIR)
        return pack_pair(run, p, pair, (p->swap ? rv_format_swapped(format) : format)->layout);
    g_autoptr(RvPicture) depth = rv_picture_from_image(pair->nearness);
    return rv_picture_beside(run->pictures[PICTURE], depth);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvAdvice advice = rv_advice_of(run->inputs[GRADED], run->inputs[CONVERGENCE]);
    Parameters now = framed(run->parameters, rv_framing_at(run->step->plan->settings, run->frame, &advice));
    /* On a sphere, what has no parallax is infinitely far, and nothing can lie behind that. */
    if (rv_source_has(run->source, RV_TRAIT_SPHERE))
        now.convergence = 0;
    const RvPicture *seen = run->pictures[PICTURE];
    g_autoptr(RvPicture) rgb = run->inputs[FILL] ? rv_picture_own_as_rgb(seen) : NULL;
    const RvStereoPair pair = pair_of(run, &now, rgb);
    const RvLayout alone = {RV_PACK_ALONE, run->output == LEFT_VIEW ? RV_LEFT : RV_RIGHT};
    *(Details *)rv_result_add_details(run->result, &details_type) =
        (Details){pair.rig, rv_read_depth(pair.nearness, &pair.rig.place, advice)};
    if (run->output == PARALLAX)
        run->result->images[PARALLAX] = parallax_of(seen, &now, &pair);
    else if (run->output == HOLES)
        run->result->images[HOLES] = rv_stereo_holes(&pair);
    else if (run->output == WIGGLE)
        run->result->pictures[WIGGLE] = sweep(pair, wiggle_reach, 1, RV_WIGGLE_VIEWS, RV_WIGGLE_PIXELS, TRUE);
    else
        run->result->pictures[run->output] =
            is_packed(run->output) ? pack(run, &now, &pair) : pack_pair(run, &now, &pair, alone);
    return TRUE;
}

static const RvOutput outputs[] = {
    {"picture", N_("Stereo picture"), RV_KIND_COLOUR, .own_shape = TRUE},
    {"left", N_("Left view"), RV_KIND_COLOUR},
    {"right", N_("Right view"), RV_KIND_COLOUR},
    {"parallax", N_("Parallax"), RV_KIND_SIGNED, .unit = N_("% of width")},
    {"holes", N_("Filled holes"), RV_KIND_MASK},
    {"wiggle", N_("Wiggle"), RV_KIND_COLOUR, .own_shape = TRUE},
    {"video", N_("Stereo picture for a video"), RV_KIND_COLOUR, .own_shape = TRUE},
    {0},
};

const RvStageClass rv_stereo_class = {
    .id = "stereo",
    .title = N_("Stereo"),
    .summary = N_("Moves each pixel sideways by its depth to make the two eyes' views, and fills what opens "
                  "from the background."),
    .equation = "parallax = strength × (nearness − convergence)",
    .symbols = N_("Parallax and strength are in percent of the width. Nearness runs from 0 to 1, and "
                  "convergence is the nearness that lies on the screen."),
    .weakness =
        N_("What a near thing uncovers was never photographed. The stronger the depth, the more is made up."),
    .inputs = (const RvInput[]){{"source.picture"},
                                {"grade.nearness", .optional = TRUE},
                                {"depth.nearness", .is_fallback = TRUE},
                                {"convergence", .optional = TRUE},
                                {"subtitles", .optional = TRUE},
                                {"fill", .optional = TRUE},
                                {"shots.marks", .any_frame = TRUE},
                                {0}},
    .outputs = outputs,
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .find_edits = find_edits,
    .declare = declare,
    .constrain = constrain,
    .choose_input_size = choose_input_size,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
