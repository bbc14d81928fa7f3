/* The rendered pictures on which models are tried. */
#pragma once

#include "rv-depth-model.h"
#include "rv-scene.h"

typedef struct {
    RvImage *colour, *nearness; /* The nearness is the true one. */
} RvTrialScene;

RvTrialScene rv_trial_scene(RvSceneKind kind);
void rv_trial_scene_clear(RvTrialScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvTrialScene, rv_trial_scene_clear)

/* @model's raw answer to @colour, at the size of a video's key frame. */
RvImage *rv_trial_answer(const RvDepthModel *model, const RvImage *colour, GError **error);
