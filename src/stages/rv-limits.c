#include "rv-limits.h"

#include "rv-warp.h"

typedef struct {
    const char *name;
    double low, high;
} Limit;

static const Limit draft[] = {
    {"overlays.detect", FALSE, FALSE},
    {"working.megapixels", 0, 0.045},
    {"luma.megapixels", 0, 0.02},
    {"features.patches", 0, 220},
    {"shots.interval", 18, INFINITY},
    {"shots.failure", 12, 100},
    {"settled.smoothing", 0, 1},
    {"settled.window", 0, 2},
    {"steady.recover", FALSE, FALSE},
    {"depth.edge-tolerance", 0, 0},
    {"stereo.fill", RV_FILL_BLEND, INFINITY},
    {0},
};

static const Limit best[] = {{"working.megapixels", 0.6, INFINITY}, {0}};

static const Limit no_plate[] = {{"stereo.fill", RV_FILL_BLEND, INFINITY}, {0}};

static const Limit photo_sketch[] = {
    {"working.megapixels", 0.06, 0.06},
    {"stereo.fill", RV_FILL_BLEND, INFINITY},
    {0},
};

static const Limit video_sketch[] = {
    {"working.megapixels", 0.06, 0.06},
    {"features.patches", 96, 96},
    {"steady.enabled", FALSE, FALSE},
    {"edges.radius", 0, 0},
    {"grade.smoothing", 0, 0},
    {"stereo.fill", RV_FILL_BLEND, INFINITY},
    {0},
};

/* Beside the draft's. Fast action must cost no more than any other, and the first frame must come soon. */
static const Limit playback[] = {{"shots.failure", 100, 100}, {"settled.window", 1, 1}, {0}};

static const Limit *const tables[] = {
    [RV_LIMITS_DRAFT] = draft,
    [RV_LIMITS_BEST] = best,
    [RV_LIMITS_NO_PLATE] = no_plate,
    [RV_LIMITS_PHOTO_SKETCH] = photo_sketch,
    [RV_LIMITS_VIDEO_SKETCH] = video_sketch,
    [RV_LIMITS_PLAYBACK] = playback,
};

void rv_settings_limit(RvSettings *settings, RvLimits limits)
{
    for (const Limit *limit = tables[limits]; limit->name; limit++) {
        const RvSetting setting = rv_setting_find(rv_settings_pipeline(settings), limit->name, NULL);
        const double value = rv_settings_number(settings, setting);
        rv_settings_set_number(settings, setting, CLAMP(value, limit->low, limit->high));
    }
}
