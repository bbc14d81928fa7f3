#include "rv-pipeline.h"

const RvMethod rv_methods[] = {
    {.id = "auto",
     .heading = N_("For converting"),
     .title = N_("Automatic"),
     .summary = N_("The best depth: a network, with other cues where they help"),
     .values =
         "bars.detect=true features.photo-factor=1.6 flow.backward=true "
         "motion.measure=parallax defocus.measure=edge-width height.style=regions "
         "retrieval.use-starter=false matching.descriptor=patches "
         "calibration.motion=1.25 fusion.rule=calibrated fusion.spare-cues=true "
         "fusion.network=1 fusion.motion=1 fusion.defocus=1 fusion.height=1 fusion.examples=1 "
         "fusion.turned=1 fusion.closer=1 fusion.embedded=1 "
         "fusion.size=1 fusion.perspective=1 fusion.texture=1 fusion.haze=1 "
         "fusion.shading=1 "
         "occlusion.stands-in=true size.stands-in=true size.objects=false perspective.stands-in=true "
         "texture.stands-in=true haze.stands-in=true shading.stands-in=true "
         "overlays.detect=true imported.snap=1.5 steady.enabled=true edges.radius=0.6 "
         "edges.sigma-colour=15 edges.ramp=60 edges.steepening=1.5 grade.when=estimated fill.stretch=75"},
    {.id = "network",
     .title = N_("Network"),
     .summary = N_("One pass of the depth network, and nothing else"),
     .values = "bars.detect=true features.photo-factor=1.6 fusion.rule=equal fusion.network=1"},
    {.id = "cues",
     .heading = N_("The two papers"),
     .title = N_("Cue fusion"),
     .summary = N_("Li et al. as published: motion, defocus and height, fused by reliability"),
     .values = "fusion.motion=1 fusion.defocus=1 fusion.height=1"},
    {.id = "examples",
     .title = N_("Depth by example"),
     .summary = N_("Jeong et al. as published: depth from similar pictures in a library"),
     .values = "fusion.rule=equal fusion.examples=1"},
    {.id = "motion",
     .heading = N_("One cue alone"),
     .title = N_("Motion alone"),
     .summary = N_("What moves fast is near; needs a video"),
     .values = "fusion.rule=equal fusion.motion=1"},
    {.id = "defocus",
     .title = N_("Defocus alone"),
     .summary = N_("What is sharp is near"),
     .values = "fusion.rule=equal fusion.defocus=1"},
    {.id = "height",
     .title = N_("Height alone"),
     .summary = N_("What stands low in the picture is near"),
     .values = "fusion.rule=equal fusion.height=1"},
    {.id = "colour",
     .title = N_("Colour alone"),
     .summary = N_("Warm colours are near"),
     .values = "fusion.rule=equal fusion.colour=1"},
    {.id = "occlusion",
     .title = N_("Occlusion alone"),
     .summary = N_("What hides another thing is near"),
     .values = "fusion.rule=equal fusion.occlusion=1"},
    {.id = "size",
     .title = N_("Size alone"),
     .summary = N_("Of similar things, the larger is near"),
     .values = "fusion.rule=equal fusion.size=1"},
    {.id = "perspective",
     .title = N_("Perspective alone"),
     .summary = N_("Where lines meet is far"),
     .values = "fusion.rule=equal fusion.perspective=1"},
    {.id = "texture",
     .title = N_("Texture alone"),
     .summary = N_("Coarse grain is near"),
     .values = "fusion.rule=equal fusion.texture=1"},
    {.id = "haze",
     .title = N_("Haze alone"),
     .summary = N_("What is pale is far"),
     .values = "fusion.rule=equal fusion.haze=1"},
    {.id = "shading",
     .title = N_("Shading alone"),
     .summary = N_("Relief from light and shade"),
     .values = "fusion.rule=equal fusion.shading=1"},
    {.id = "linear",
     .heading = N_("Baselines"),
     .title = N_("Equal weights"),
     .summary = N_("The plain average of motion, defocus and height"),
     .values = "fusion.rule=equal fusion.motion=1 fusion.defocus=1 fusion.height=1"},
    {.id = "median",
     .title = N_("Median of examples"),
     .summary = N_("Konrad et al.: the median of the examples that HOG finds"),
     .values =
         "retrieval.descriptor=hog matching.descriptor=none regression.rule=per-pixel regression.patch=1 "
         "guidance.iterations=0 "
         "examples.filter=bilateral fusion.rule=equal fusion.examples=1"},
    {.id = "transfer",
     .title = N_("Depth Transfer"),
     .summary = N_("Karsch et al.: GIST, SIFT flow and one global optimisation"),
     .values = "retrieval.descriptor=gist retrieval.count=7 fusion.rule=equal fusion.transfer=1"},
    {.id = "ramp",
     .title = N_("Ramp"),
     .summary = N_("The bottom is near, whatever the picture shows: the baseline to beat"),
     .values = "height.style=ramp fusion.rule=equal fusion.height=1"},
    {0},
};

const RvMethod *rv_method_find(const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const RvMethod *method = rv_methods; method->id; method++) {
        if (g_ascii_strcasecmp(method->id, id) == 0)
            return method;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", method->id);
    }
    rv_fail(error, RV_ERROR_USAGE, _("There is no method “%s”; choose from %s"), id, known->str);
    return NULL;
}

/* Sets each parameter that @method names: to the method's value, or to that of @instead if given. */
static void set_named(const RvMethod *method, RvSettings *settings, const RvSettings *instead)
{
    g_auto(GStrv) words = g_strsplit_set(method->values, " =", -1);
    for (char **word = words; *word; word += 2) {
        const RvSetting setting = rv_setting_find(rv_settings_pipeline(settings), word[0], NULL);
        g_assert(setting.parameter);
        if (instead)
            rv_settings_take(settings, instead, setting);
        else
            rv_settings_set(settings, setting, word[1]);
    }
}

void rv_method_apply(const RvMethod *method, RvSettings *settings)
{
    g_autoptr(RvSettings) defaults = rv_settings_new(rv_settings_pipeline(settings));
    for (const RvMethod *other = rv_methods; other->id; other++)
        set_named(other, settings, defaults);
    set_named(method, settings, NULL);
}

RvSettings *rv_method_settings(const RvMethod *method)
{
    RvSettings *settings = rv_settings_new(rv_pipeline());
    set_named(method, settings, NULL);
    return settings;
}
