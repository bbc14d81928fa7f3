#include "rv-trial-scene.h"

#include "rv-networks.h"
#include "rv-resample.h"

enum { WIDTH = 336, HEIGHT = 252 };

RvTrialScene rv_trial_scene(RvSceneKind kind)
{
    g_autoptr(RvWorld) world = rv_world_new(kind, 1, NULL);
    RvImage *truth = NULL;
    g_autoptr(RvPicture) picture =
        rv_world_render(world, &(RvShot){.width = WIDTH, .height = HEIGHT}, &truth);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        truth->data[i] = 1 / truth->data[i];
    return (RvTrialScene){rv_picture_to_image(picture, RV_WHOLE, WIDTH, HEIGHT, RV_FILTER_LINEAR), truth};
}

void rv_trial_scene_clear(RvTrialScene *scene)
{
    g_clear_pointer(&scene->colour, rv_image_unref);
    g_clear_pointer(&scene->nearness, rv_image_unref);
}

RvImage *rv_trial_answer(const RvDepthModel *model, const RvImage *colour, GError **error)
{
    int width = colour->width, height = colour->height;
    rv_depth_model_fit(model, RV_DEFAULT_PATCHES, &width, &height);
    g_autoptr(RvImage) view = rv_image_resize(colour, width, height, RV_FILTER_CUBIC);
    return rv_depth_model_run(model, view, NULL, error);
}
