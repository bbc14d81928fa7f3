#include "rv-stages.h"
#include "rv-subtitles.h"

typedef struct {
    int track;
    const char *file, *encoding;
} Parameters;

static const RvParameter parameters[] = {
    {"track", N_("Track"), N_("Which of the video's subtitle tracks is drawn, counted from 1. At 0 none is."),
     RV_FIELD(COUNT, track), RV_RANGE(0, 0, 99), .curved = TRUE, .of_source = TRUE},
    {"file", N_("File"), N_("A SubRip, ASS or WebVTT file to draw instead."), RV_FIELD(FILE, file),
     .of_source = TRUE},
    {"encoding", N_("Encoding"), N_("The file's code page, such as windows-1251. Unicode needs none."),
     RV_FIELD(TEXT, encoding), .of_source = TRUE},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    rv_plan_reading_frame(planning, NULL);
    if (*p->file)
        return rv_key_add_revision(&planning->key, p->file, error) || rv_blame(error, p->file);
    return p->track > 0 || rv_fail(error, RV_ERROR_ABSENT, _("No subtitles are chosen"));
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const float aspect = rv_run_pixel_aspect(run);
    const int width = aspect > 1 ? 2 * run->width : run->width;
    const int height = aspect < 1 ? 2 * run->height : run->height;
    /* A sphere's lower edge is under the viewer's feet, so it gets a screen of 90° × 45° straight ahead. */
    const int share = rv_source_has(run->source, RV_TRAIT_SPHERE) ? 4 : 1;
    const int screen_width = MAX(width / share, 1), screen_height = MAX(height / share, 1);
    RvRect place;
    g_autoptr(RvPicture) drawn =
        rv_subtitles_draw((RvSubtitleChoice){p->file, p->track, p->encoding}, run->source, run->frame,
                          screen_width, screen_height, &place, error);
    if (!drawn)
        return FALSE;
    place.x += (width - screen_width) / 2;
    place.y += (height - screen_height) / 2;
    run->result->region = rv_rect_region(place, width, height);
    const RvRect squeezed = rv_region_pixels(run->result->region, run->width, run->height);
    run->result->pictures[0] = rv_picture_resize(drawn, squeezed.width, squeezed.height);
    return TRUE;
}

const RvStageClass rv_subtitles_class = {
    .id = "subtitles",
    .title = N_("Subtitles"),
    .summary = N_("Draws a track or a file of subtitles. Both eyes see them at the nearest depth, so nothing "
                  "is before them."),
    .outputs = (const RvOutput[]){{"picture", N_("Subtitles"), RV_KIND_COLOUR}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .plan = plan,
    .run = run,
};
