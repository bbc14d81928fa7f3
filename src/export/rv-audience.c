#include "rv-audience.h"

#include "rv-depth-script.h"

const RvAudience rv_audiences[] = {
    {.id = "headset",
     .title = N_("A headset"),
     .format = "sbs",
     .screen = "headset",
     .codec = "hevc",
     .hdr_codec = "hevc",
     .film_ending = "mp4",
     .picture_ending = "jpg",
     .widest = 8192,
     .highest = 4096,
     .shows_spheres = TRUE},
    {.id = "television",
     .title = N_("A 3D television"),
     .format = "half-sbs",
     .screen = "television",
     .codec = "h264",
     .hdr_codec = "h264",
     .film_ending = "mp4",
     .picture_ending = "mpo",
     .widest = 1920,
     .highest = 1080},
    {.id = "youtube",
     .title = N_("YouTube"),
     .format = "half-sbs",
     .screen = "monitor",
     .codec = "h264",
     .hdr_codec = "hevc",
     .film_ending = "mp4",
     .picture_ending = "jpg",
     .shows_spheres = TRUE},
    {.id = "looking-glass",
     .title = N_("Looking Glass"),
     .format = "quilt",
     .screen = "monitor",
     .codec = "h264",
     .hdr_codec = "h264",
     .film_ending = "mp4",
     .picture_ending = "jpg"},
    {.id = "compositor",
     .title = N_("A compositor"),
     .format = "views",
     .film_ending = "exr",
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

gboolean rv_keep_comfortable(const RvEvaluator *evaluator, const RvSource *source, RvSpan frames,
                             RvSettings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frames.first);
    if (!rv_may_pass_limits(plan, frames))
        return TRUE;
    g_autoptr(GArray) shots = rv_list_shots(evaluator, plan, frames, error);
    g_autoptr(GArray) script = rv_script_new(source->extent.frames);
    for (guint i = 0; shots && i < shots->len; i++) {
        const RvSpan shot = g_array_index(shots, RvSpan, i);
        if (rv_may_pass_limits(plan, shot) && !rv_script_measure(script, evaluator, plan, shot, error))
            return FALSE;
        const float before = rv_script_parallax(script, plan->settings, shot).framing.strength;
        if (rv_lower_to_limits(settings, script, shot))
            g_ptr_array_add(notes,
                            describe_lowering(source, shot, before,
                                              rv_script_parallax(script, settings, shot).framing.strength));
    }
    return shots != NULL;
}

void rv_audience_choose_codec(const RvAudience *audience, const RvSource *source, const char *path,
                              RvFilmOptions *options)
{
    const RvContainer *container = rv_container_for(path);
    const char *id =
        rv_sample_format_has_hdr_curve(source->reader->format) ? audience->hdr_codec : audience->codec;
    for (const RvCodec *codec = rv_codecs; container && codec->id && !options->codec; codec++)
        if (g_strcmp0(codec->id, id) == 0 && rv_container_takes(container, codec))
            options->codec = id;
}

double rv_audience_pixels(const RvAudience *audience, const RvSource *source, const RvFormat *format)
{
    const RvFilmLayout layout = rv_format_film_layout(format);
    const double width = source->extent.width, height = source->extent.height;
    const double scale =
        fmin(audience->widest / (width * layout.across), audience->highest / (height * layout.down));
    return source->is_video && audience->widest > 0 && scale < 1 ? scale * scale * width * height : 0;
}
