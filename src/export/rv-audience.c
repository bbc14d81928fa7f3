#include "rv-audience.h"

#include "rv-depth-script.h"
#include "rv-source-timing.h"

const RvAudience rv_audiences[] = {
    {.id = "headset",
     .title = N_("A headset, such as a Quest"),
     .format = "sbs",
     .screen = "headset",
     .codec = "hevc",
     .hdr_codec = "hevc",
     .video_ending = "mp4",
     .picture_ending = "jpg",
     .widest = 8192,
     .highest = 4096,
     .shows_spheres = TRUE},
    {.id = "vision-pro",
     .title = N_("Apple Vision Pro"),
     .format = "sbs",
     .screen = "headset",
     .codec = "hevc",
     .hdr_codec = "hevc",
     .video_ending = "mp4",
     .picture_ending = "heic",
     .widest = 8192,
     .highest = 4096,
     .shows_spheres = TRUE,
     .video_note =
         N_("This is no spatial video. It is side by side, and a Vision Pro needs a player for that.")},
    {.id = "television",
     .title = N_("A 3D television"),
     .format = "half-sbs",
     .screen = "television",
     .codec = "h264",
     .hdr_codec = "h264",
     .video_ending = "mp4",
     .picture_ending = "mpo",
     .widest = 1920,
     .highest = 1080,
     .has_fixed_frame = TRUE},
    {.id = "glasses",
     .title = N_("Red and cyan glasses"),
     .format = "anaglyph",
     .screen = "monitor",
     .codec = "h264",
     .hdr_codec = "h264",
     .video_ending = "mp4",
     .picture_ending = "jpg"},
    {.id = "youtube",
     .title = N_("YouTube"),
     .format = "half-sbs",
     .screen = "monitor",
     .codec = "h264",
     .hdr_codec = "hevc",
     .video_ending = "mp4",
     .picture_ending = "jpg",
     .shows_spheres = TRUE},
    {.id = "looking-glass",
     .title = N_("Looking Glass"),
     .format = "quilt",
     .screen = "monitor",
     .codec = "h264",
     .hdr_codec = "h264",
     .video_ending = "mp4",
     .picture_ending = "jpg"},
    {.id = "compositor",
     .title = N_("A compositor"),
     .format = "views",
     .video_ending = "exr",
     .picture_ending = "exr"},
    {0},
};

const RvAudience *rv_audience_find(const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const RvAudience *audience = rv_audiences; audience->id; audience++) {
        if (g_ascii_strcasecmp(audience->id, g_ascii_strcasecmp(id, "tv") == 0 ? "television" : id) == 0)
            return audience;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", audience->id);
    }
    rv_fail(error, RV_ERROR_USAGE, _("There is no preset for “%s”; choose from %s"), id, known->str);
    return NULL;
}

const RvFormat *rv_audience_format(const RvAudience *audience, const RvSource *source)
{
    return rv_format_find(audience->shows_spheres && rv_source_has(source, RV_TRAIT_SPHERE)
                              ? RV_SPHERE_FORMAT
                              : audience->format);
}

void rv_audience_apply(const RvAudience *audience, const RvSource *source, RvSettings *settings)
{
    const RvFormat *format = rv_audience_format(audience, source);
    if (rv_format_is_picture(format))
        rv_settings_set(settings, rv_parameters()->stereo.format, format->id);
    if (audience->screen)
        rv_settings_set(settings, rv_parameters()->comfort.screen, audience->screen);
    /* A compositor floats the window last, and black edges would be in the way. */
    for (RvGradeNumber side = RV_WINDOW_LEFT; format->kind == RV_FORMAT_VIEWS && side <= RV_WINDOW_RIGHT;
         side++)
        if (isnan(rv_settings_number(settings, rv_grade_setting(side))))
            rv_settings_set_number(settings, rv_grade_setting(side), 0);
}

static char *describe_lowering(const RvSource *source, RvSpan shot, float before, float after)
{
    if (!source->is_video)
        return g_strdup_printf(_("For the screen's limits, the strength is lowered from %.2f to %.2f %%."),
                               before, after);
    return g_strdup_printf(
        _("For the screen's limits, the strength of frames %d to %d is lowered from %.2f to %.2f %%."),
        shot.first, shot.last, before, after);
}

/* The frames around @frame that share its grade by hand, or that have none. */
static RvSpan find_frames_graded_alike(const GArray *keys, int frame, int frame_count)
{
    RvSpan span = {0, frame_count - 1};
    guint place;
    if (rv_shot_keys_find(keys, frame, &place) > 0) {
        const RvShotKey *key = &g_array_index(keys, RvShotKey, place);
        return (RvSpan){key->first, MIN(key->last, span.last)};
    }
    if (place > 0)
        span.first = g_array_index(keys, RvShotKey, place - 1).last + 1;
    if (place < keys->len)
        span.last = MIN(span.last, g_array_index(keys, RvShotKey, place).first - 1);
    return span;
}

gboolean rv_keep_comfortable(const RvEvaluator *evaluator, const RvSource *source, RvSpan frames,
                             RvSettings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frames.first);
    if (!rv_may_pass_limits(plan, frames))
        return TRUE;
    g_autoptr(GArray) keys =
        rv_shot_keys_parse(rv_settings_text(settings, rv_parameters()->stereo.shots), 0, G_MAXINT, NULL);
    g_autoptr(GArray) script = rv_script_new(source->extent.frames);
    for (int frame = frames.first; frame <= frames.last;) {
        RvSpan shot = find_frames_graded_alike(keys, frame, source->extent.frames);
        if (!rv_find_shot_within(evaluator, plan, frame, &shot, error))
            return FALSE;
        frame = shot.last + 1;
        if (rv_may_pass_limits(plan, shot) && !rv_script_measure(script, evaluator, plan, shot, error))
            return FALSE;
        const float before = rv_script_parallax(script, plan->settings, shot).framing.strength;
        if (rv_lower_to_limits(settings, script, shot))
            g_ptr_array_add(notes,
                            describe_lowering(source, shot, before,
                                              rv_script_parallax(script, settings, shot).framing.strength));
    }
    return TRUE;
}

const char *rv_audience_ending(const RvAudience *audience, const RvSource *source, gboolean is_video)
{
    /* A spatial photo cannot be a sphere. */
    const gboolean is_sphere = source && audience->shows_spheres && rv_source_has(source, RV_TRAIT_SPHERE);
    if (is_video)
        return audience->video_ending;
    if (is_sphere)
        return "jpg";
    return audience->picture_ending;
}

const char *rv_audience_codec(const RvAudience *audience, const RvSource *source)
{
    return rv_sample_format_has_hdr_curve(source->reader->format) ? audience->hdr_codec : audience->codec;
}

/* By how much the source's frames may grow for their views to fit. */
static double find_scale(const RvSource *source, const RvVideoLayout *layout, int width, int height)
{
    return fmin((double)width / (source->extent.width * layout->across),
                (double)height / (source->extent.height * layout->down));
}

/* A rate that is measured may lie a little above the one that was meant. */
static int find_step(double rate, double highest)
{
    return (int)ceil(rate / (1.004 * highest));
}

/* H.264's level 4.0, which DVB's 3D sets decode, holds 30 large frames a second, or 60 small ones. */
static RvScreenFrame choose_frame(const RvSource *source, const RvVideoLayout *layout)
{
    const RvRate exact = rv_source_rate(source);
    const double rate = (double)exact.frames / exact.seconds;
    const int large_step = find_step(rate, 30);
    const gboolean would_stutter = large_step > 1 && rate / large_step < 23;
    RvScreenFrame frame = {.width = 1920, .height = 1080, .level = 40, .step = large_step};
    if (would_stutter || find_scale(source, layout, 1280, 720) >= 1)
        frame = (RvScreenFrame){.width = 1280, .height = 720, .level = 40, .step = find_step(rate, 60)};
    const double scale = find_scale(source, layout, frame.width, frame.height);
    frame.picture_width = MAX((int)lround(scale * source->extent.width), 1);
    frame.picture_height = MAX((int)lround(scale * source->extent.height), 1);
    return frame;
}

void rv_audience_suit(const RvAudience *audience, const RvPlan *plan, RvExport *export,
                      RvVideoOptions *options)
{
    const RvSource *source = plan->source;
    const RvContainer *container = rv_container_for(export->path);
    if (!container || !source->is_video)
        return;
    for (const RvCodec *codec = rv_codecs; codec->id && !options->codec; codec++)
        if (g_strcmp0(codec->id, rv_audience_codec(audience, source)) == 0 &&
            rv_container_takes(container, codec))
            options->codec = codec->id;
    const RvVideoLayout layout = rv_format_video_layout(rv_format_chosen(plan->settings));
    int widest = audience->widest, highest = audience->highest;
    if (audience->has_fixed_frame && !layout.is_collage) {
        export->screen = choose_frame(source, &layout);
        widest = export->screen.width;
        highest = export->screen.height;
    }
    const double scale = find_scale(source, &layout, widest, highest);
    if (widest > 0 && scale < 1)
        export->pixels = scale * scale * source->extent.width * source->extent.height;
    export->video_note = audience->video_note;
}
