#include "rv-handles.h"

static RvLayerId layer(const char *name)
{
    const RvLayerId id = rv_pipeline_find_layer(rv_pipeline(), name);
    g_assert(id.stage);
    return id;
}

static RvSetting setting(const char *stage_id, const char *id)
{
    const RvStage *stage = layer(stage_id).stage;
    const RvSetting found = rv_setting_of(stage, id);
    g_assert(found.parameter);
    return found;
}

static RvMapSettings map_settings(const char *stage)
{
    return (RvMapSettings){.file = setting(stage, "file"),
                           .holds = setting(stage, "holds"),
                           .stretch = setting(stage, "stretch")};
}

static gpointer find_layers(gpointer layers)
{
    *(RvLayers *)layers = (RvLayers){
        .source = layer("source"),
        .shots = layer("shots"),
        .shots_marks = layer("shots.marks"),
        .edges = layer("edges"),
        .convergence = layer("convergence"),
        .subtitles = layer("subtitles"),
        .working = layer("working"),
        .features = layer("features"),
        .network = layer("network"),
        .turned = layer("turned"),
        .defocus = layer("defocus"),
        .motion = layer("motion"),
        .regression = layer("regression"),
        .examples = layer("examples"),
        .imported = layer("imported"),
        .embedded = layer("embedded"),
        .segments = layer("segments"),
        .objects = layer("objects"),
        .matte = layer("matte"),
        .brush = layer("brush"),
        .calibration = layer("calibration"),
        .fusion = layer("fusion"),
        .settled = layer("settled"),
        .steady = layer("steady"),
        .depth = layer("depth"),
        .depth_uncertainty = layer("depth.uncertainty"),
        .depth_plain = layer("depth.plain"),
        .grade = layer("grade"),
        .fill = layer("fill"),
        .stereo = layer("stereo"),
        .stereo_video = layer("stereo.video"),
        .stereo_left = layer("stereo.left"),
        .stereo_right = layer("stereo.right"),
        .stereo_parallax = layer("stereo.parallax"),
        .stereo_wiggle = layer("stereo.wiggle"),
        .risk = layer("risk"),
        .comfort = layer("comfort"),
        .errors = layer("errors"),
    };
    return layers;
}

static gpointer find_parameters(gpointer parameters)
{
    *(RvParameters *)parameters = (RvParameters){
        .shots.interval = setting("shots", "interval"),
        .shots.failure = setting("shots", "failure"),
        .shots.cut = setting("shots", "cut"),
        .shots.cuts = setting("shots", "cuts"),
        .settled.window = setting("settled", "window"),
        .fill.window = setting("fill", "window"),
        .working.megapixels = setting("working", "megapixels"),
        .working.effort = setting("working", "effort"),
        .features.patches = setting("features", "patches"),
        .network.model = setting("network", "model"),
        .retrieval.library = setting("retrieval", "library"),
        .retrieval.pinned = setting("retrieval", "pinned"),
        .retrieval.excluded = setting("retrieval", "excluded"),
        .objects.list = setting("objects", "list"),
        .matte.object = setting("matte", "object"),
        .shaping.keys = setting("shaping", "keys"),
        .brush.strokes = setting("brush", "strokes"),
        .brush.spread = setting("brush", "spread"),
        .fusion.examples = setting("fusion", "examples"),
        .fusion.transfer = setting("fusion", "transfer"),
        .fusion.spare_cues = setting("fusion", "spare-cues"),
        .steady.enabled = setting("steady", "enabled"),
        .edges.radius = setting("edges", "radius"),
        .depth.curve = setting("depth", "curve"),
        .subtitles.track = setting("subtitles", "track"),
        .subtitles.file = setting("subtitles", "file"),
        .subtitles.encoding = setting("subtitles", "encoding"),
        .grade.when = setting("grade", "when"),
        .grade.roundness = setting("grade", "roundness"),
        .grade.smoothing = setting("grade", "smoothing"),
        .stereo.eyes = setting("stereo", "eyes"),
        .stereo.fill = setting("stereo", "fill"),
        .stereo.tone_map = setting("stereo", "tone-map"),
        .stereo.format = setting("stereo", "format"),
        .stereo.swap = setting("stereo", "swap"),
        .stereo.parallax = setting("stereo", "parallax"),
        .stereo.convergence = setting("stereo", "convergence"),
        .stereo.window_left = setting("stereo", "window-left"),
        .stereo.window_right = setting("stereo", "window-right"),
        .stereo.shots = setting("stereo", "shots"),
        .stereo.quilt_columns = setting("stereo", "quilt-columns"),
        .stereo.quilt_rows = setting("stereo", "quilt-rows"),
        .stereo.quilt_size = setting("stereo", "quilt-size"),
        .comfort.screen = setting("comfort", "screen"),
        .maps[RV_FINISHED_MAP] = map_settings("depth"),
        .maps[RV_IMPORTED_MAP] = map_settings("imported"),
        .maps[RV_TRUE_MAP] = map_settings("truth"),
    };
    return parameters;
}

const RvLayers *rv_layers(void)
{
    static RvLayers layers;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_layers, &layers);
}

const RvParameters *rv_parameters(void)
{
    static RvParameters parameters;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_parameters, &parameters);
}
