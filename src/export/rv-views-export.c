#include "rv-views-export.h"

#include "rv-formats.h"
#include "rv-grade.h"
#include "rv-object-list.h"
#include "rv-output-details.h"
#include "rv-overscan.h"
#include "rv-picture-file.h"
#include "rv-pipeline.h"

/* The farthest is called this many times as far as the nearest. */
static const float distance_range = 100;

typedef struct {
    GArray *planes;
    GPtrArray *images;  /* Which the planes point into. */
    RvImage *traces[2]; /* By eye. */
} Channels;

static void clear_channels(Channels *channels)
{
    g_array_unref(channels->planes);
    g_ptr_array_unref(channels->images);
    rv_image_unref(channels->traces[RV_LEFT]);
    rv_image_unref(channels->traces[RV_RIGHT]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Channels, clear_channels)

static void add_plane(Channels *channels, const char *layer, RvEye eye, const char *name, const RvImage *map,
                      gboolean is_half)
{
    const RvExrPlane plane = {g_strconcat(layer, eye == RV_RIGHT ? ".right." : ".left.", name, NULL),
                              map->data, 1, is_half};
    g_array_append_val(channels->planes, plane);
    g_ptr_array_add(channels->images, rv_image_ref(map));
}

/* Depth must not be mixed across an edge. */
static RvImage *as_eye_sees(const Channels *channels, RvEye eye, const RvImage *map, gboolean mixes)
{
    RvImage *seen = rv_image_new_like(map, 1);
    for (int y = 0; y < map->height; y++) {
        const float *origins = rv_image_row(channels->traces[eye], RV_EYE_ORIGIN, y);
        for (int x = 0; x < map->width; x++)
            rv_image_row(seen, 0, y)[x] =
                rv_image_sample(map, 0, mixes ? origins[x] : roundf(origins[x]), (float)y);
    }
    return seen;
}

static void add_mask(Channels *channels, const char *layer, const char *name, const RvImage *mask)
{
    for (RvEye eye = RV_LEFT; eye <= RV_RIGHT; eye++) {
        g_autoptr(RvImage) seen = as_eye_sees(channels, eye, mask, TRUE);
        add_plane(channels, layer, eye, name, seen, TRUE);
    }
}

/* How far to the right each pixel of that eye lies in the other. */
static RvImage *find_disparity(const RvRig *rig, RvEye eye, const RvImage *nearness)
{
    RvImage *disparity = rv_image_new_like(nearness, 1);
    const float gain = rig->warps[!eye].gain - rig->warps[eye].gain;
    for (int y = rig->place.y; y < rig->place.y + rig->place.height; y++)
        for (int x = rig->place.x; x < rig->place.x + rig->place.width; x++)
            rv_image_row(disparity, 0, y)[x] =
                rv_rig_share(rig, y, nearness->height) * gain *
                (rv_image_row(nearness, 0, y)[x] - rig->warps[eye].convergence);
    return disparity;
}

/* Nuke's depth grows with nearness, and Blender's with distance. Nuke has both disparities in both views. */
static void add_depth(Channels *channels, const RvStereoPair *pair, RvEye eye, const RvImage *source_nearness)
{
    g_autoptr(RvImage) nearness = as_eye_sees(channels, eye, source_nearness, FALSE);
    g_autoptr(RvImage) distance = rv_image_new_like(nearness, 1);
    for (gsize i = 0; i < rv_image_area(nearness); i++)
        distance->data[i] = 1 / rv_mix(1 / distance_range, 1, nearness->data[i]);
    g_autoptr(RvImage) rendered = as_eye_sees(channels, eye, pair->nearness, FALSE);
    g_autoptr(RvImage) disparity = find_disparity(&pair->rig, eye, rendered);
    g_autoptr(RvImage) none = rv_image_new_like(nearness, 1);
    g_autoptr(RvImage) holes = rv_image_copy_channel(channels->traces[eye], RV_EYE_HOLES);
    add_plane(channels, "depth", eye, "Z", nearness, FALSE);
    add_plane(channels, "ViewLayer.Depth", eye, "Z", distance, FALSE);
    add_plane(channels, "holes", eye, "A", holes, TRUE);
    for (RvEye view = RV_LEFT; view <= RV_RIGHT; view++) {
        add_plane(channels, eye == RV_LEFT ? "disparityL" : "disparityR", view, "x", disparity, FALSE);
        add_plane(channels, eye == RV_LEFT ? "disparityL" : "disparityR", view, "y", none, FALSE);
    }
}

static gboolean add_mattes(Channels *channels, const RvEvaluator *evaluator, const RvPlan *model,
                           GError **error)
{
    g_autoptr(GArray) objects =
        rv_objects_parse(rv_settings_text(model->settings, rv_parameters()->objects.list), NULL);
    g_autoptr(RvSettings) settings = rv_settings_copy(model->settings);
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        rv_settings_set_number(settings, rv_parameters()->matte.object, object->id);
        g_autoptr(RvPlan) plan = rv_plan_new(settings, model->source, model->frame);
        if (g_error_matches(rv_plan_add(plan, rv_layers()->matte, RV_FULL_SIZE)->absence, RV_ERROR,
                            RV_ERROR_ABSENT))
            continue;
        g_autoptr(RvLayer) matte = rv_evaluate_layer(evaluator, plan, rv_layers()->matte, error);
        if (!matte)
            return FALSE;
        g_autofree char *layer = g_strdup_printf("matte%d", object->id);
        add_mask(channels, layer, "A", matte->image);
    }
    return TRUE;
}

static RvPicture *make_view(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, const char *path,
                            RvRig *rig, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    if (!result)
        return NULL;
    *rig = *rv_stereo_rig_of(result);
    return rv_picture_for_file(result->pictures[id.output], path);
}

gboolean rv_export_views(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error)
{
    const RvLayers *layers = rv_layers();
    RvStereoPair pair = {0};
    g_autoptr(RvPicture) left =
        make_view(evaluator, plan, layers->stereo_left, export->path, &pair.rig, error);
    g_autoptr(RvPicture) right =
        left ? make_view(evaluator, plan, layers->stereo_right, export->path, &pair.rig, error) : NULL;
    g_autoptr(RvLayer) depth = right ? rv_evaluate_layer(evaluator, plan, layers->depth, error) : NULL;
    g_autoptr(RvLayer) uncertainty =
        depth ? rv_evaluate_layer(evaluator, plan, layers->depth_uncertainty, error) : NULL;
    g_autoptr(RvLayer) source =
        uncertainty ? rv_evaluate_layer(evaluator, plan, layers->source, error) : NULL;
    g_autoptr(RvLayer) rendered =
        source ? rv_evaluate_layer(evaluator, plan, rv_rendered_depth(plan), error) : NULL;
    if (!rendered)
        return FALSE;
    pair.picture = source->picture;
    pair.nearness = rendered->image;
    g_auto(Channels) channels = {rv_exr_planes_new(),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref),
                                 {rv_eye_trace(&pair, RV_LEFT), rv_eye_trace(&pair, RV_RIGHT)}};
    rv_exr_planes_add_picture(channels.planes, left, "", TRUE);
    rv_exr_planes_add_picture(channels.planes, right, "right.", TRUE);
    add_depth(&channels, &pair, RV_LEFT, depth->image);
    add_depth(&channels, &pair, RV_RIGHT, depth->image);
    add_mask(&channels, "uncertainty", "Y", uncertainty->image);
    const RvExrContents contents = {.width = left->width,
                                    .height = left->height,
                                    .planes = channels.planes,
                                    .has_views = TRUE,
                                    .chromaticities = left->format->chromaticities,
                                    .timing = rv_export_timing(plan)};
    if (!add_mattes(&channels, evaluator, plan, error))
        return FALSE;
    if (rv_export_keeps_overscan(export, plan))
        return rv_overscan_write(&contents, &pair, RV_LEFT, plan, export, error);
    return rv_exr_write(&contents, export->path, export->overwrite, error);
}

gboolean rv_export_eye_with_overscan(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                                     GError **error)
{
    RvStereoPair pair = {0};
    g_autoptr(RvPicture) view = make_view(evaluator, plan, export->layer, export->path, &pair.rig, error);
    g_autoptr(RvLayer) depth =
        view ? rv_evaluate_layer(evaluator, plan, rv_rendered_depth(plan), error) : NULL;
    if (!depth)
        return FALSE;
    pair.nearness = depth->image;
    g_autoptr(GArray) planes = rv_exr_planes_new();
    rv_exr_planes_add_picture(planes, view, "", view->has_alpha);
    const RvExrContents contents = {.width = view->width,
                                    .height = view->height,
                                    .planes = planes,
                                    .chromaticities = view->format->chromaticities,
                                    .timing = rv_export_timing(plan)};
    return rv_overscan_write(&contents, &pair, rv_format_chosen(plan->settings)->layout.first, plan, export,
                             error);
}
