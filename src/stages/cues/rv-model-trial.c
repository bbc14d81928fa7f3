#include "rv-model-trial.h"

#include "rv-device.h"
#include "rv-networks.h"
#include "rv-output-file.h"
#include "rv-resample.h"
#include "rv-result.h"
#include "rv-sam.h"
#include "rv-scene.h"
#include "rv-silhouette.h"
#include "rv-statistics.h"

#include <glib/gstdio.h>

enum { WIDTH = 336, HEIGHT = 252 };

/* The built-in head scores over 0.9. A model that is fed or read wrongly scores near 0 or below. */
static const double least_correlation = 0.5, least_accelerated_correlation = 0.85;

static RvImage *predict(const RvModel *model, const RvImage *colour, GError **error)
{
    if (model != &rv_models[RV_DINOV2])
        return rv_listed_model_depth(model, colour, error);
    g_autoptr(RvImage) features = rv_features(colour, RV_DEFAULT_PATCHES / 2, error);
    g_auto(RvHeadAnswer) answer = {0};
    return features && rv_head(features, colour, &answer, error) ? rv_image_ref(answer.nearness) : NULL;
}

static gboolean try_on_scene(const RvModel *model, RvSceneKind kind, double *correlation, GError **error)
{
    g_autoptr(RvWorld) world = rv_world_new(kind, 1, NULL);
    g_autoptr(RvImage) truth = NULL;
    g_autoptr(RvPicture) picture =
        rv_world_render(world, &(RvShot){.width = WIDTH, .height = HEIGHT}, &truth);
    g_autoptr(RvImage) colour = rv_picture_to_image(picture, RV_WHOLE, WIDTH, HEIGHT, RV_FILTER_LINEAR);
    g_autoptr(RvImage) predicted = predict(model, colour, error);
    if (!predicted)
        return FALSE;
    g_autoptr(RvImage) nearness = rv_image_resize_like(predicted, truth);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        truth->data[i] = 1 / truth->data[i];
    *correlation = rv_correlation(nearness->data, truth->data, rv_image_area(truth));
    return TRUE;
}

/* A box around an orange disc on blue must give the disc. */
static char *find_fault_in_picking(void)
{
    enum { SIDE = 256 };
    g_autoptr(RvImage) colour = rv_image_new(SIDE, SIDE, 3);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const gboolean is_inside = hypot(x - 0.4 * SIDE, y - 0.6 * SIDE) < 0.25 * SIDE;
            rv_image_row(colour, is_inside ? 0 : 2, y)[x] = 0.9f;
            rv_image_row(colour, 1, y)[x] = 0.5f;
        }
    }
    const RvSamPoint box[] = {{0.15f, 0.35f, RV_SAM_TOP_LEFT}, {0.65f, 0.85f, RV_SAM_BOTTOM_RIGHT}};
    g_autoptr(GError) error = NULL;
    g_autoptr(RvResult) maps = rv_result_new(RV_SAM_MAPS);
    RvSamAnswer answer;
    if (!rv_sam_encode(colour, SIDE, SIDE, maps->images, &error) ||
        !rv_sam_decode(maps->images, &(RvSamPrompt){.points = box, .n_points = 2}, &answer, &error))
        return g_strdup(error->message);
    g_autoptr(RvImage) logits = answer.logits;
    g_autoptr(RvImage) found = rv_image_resize_like(logits, colour);
    return rv_silhouette_overlap(found, colour, 0) > 0.8f ? NULL
                                                          : g_strdup(_("it does not find a disc in its box"));
}

static char *find_fault(const RvModel *model, double least)
{
    g_autoptr(GError) error = NULL;
    double indoors, outdoors;
    if (!try_on_scene(model, RV_SCENE_ROOM, &indoors, &error) ||
        !try_on_scene(model, RV_SCENE_STREET, &outdoors, &error))
        return g_strdup(error->message);
    const double mean = (indoors + outdoors) / 2;
    if (mean >= least)
        return NULL;
    return g_strdup_printf(
        _("its depth of two rendered scenes has a correlation of %.2f with the truth, and needs %.2f"),
        isfinite(mean) ? mean : 0, least);
}

gboolean rv_model_try(const RvModel *model, GError **error)
{
    g_autofree char *fault =
        model == &rv_models[RV_SAM] ? find_fault_in_picking() : find_fault(model, least_correlation);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    rv_model_note_trial(model, fault);
    return rv_model_check_usable(model, error);
}

/* The verdict is kept for each model file, driver and OpenVINO. */
static gpointer try_accelerator(gpointer unused G_GNUC_UNUSED)
{
    const RvModel *model = &rv_models[RV_DINOV2];
    g_autofree char *weights = rv_model_path(model);
    RvKey key = rv_device_key();
    rv_key_add_file(&key, weights, NULL);
    rv_key_add_file(&key, "/etc/OpenCL/vendors", NULL);
    g_autofree char *path = g_strdup_printf("%s/relievo/trials/accelerator-%016" G_GINT64_MODIFIER "x",
                                            g_get_user_cache_dir(), key);
    g_autofree char *verdict = NULL;
    if (!g_file_get_contents(path, &verdict, NULL, NULL)) {
        /* A driver that ends the process has failed too. */
        rv_write_bytes(path, TRUE, "failed", strlen("failed"), NULL);
        rv_device_set_accelerated(TRUE);
        g_autofree char *fault = find_fault(model, least_accelerated_correlation);
        verdict = g_strdup(fault ? fault : "passed");
        rv_write_bytes(path, TRUE, verdict, strlen(verdict), NULL);
        if (!rv_check_not_cancelled(NULL))
            g_unlink(path);
    }
    rv_device_set_accelerated(g_str_equal(verdict, "passed"));
    return NULL;
}

void rv_models_try_new(void)
{
    static GOnce once = G_ONCE_INIT;
    const RvModel *model = &rv_models[RV_DEPTH_ANYTHING];
    if (rv_model_check_installed(model, NULL) && !rv_model_is_tried(model))
        rv_model_try(model, NULL);
    if (rv_model_check_usable(&rv_models[RV_DINOV2], NULL) && rv_device_find_accelerator())
        g_once(&once, try_accelerator, NULL);
}

char *rv_models_note(void)
{
    const RvModel *model = &rv_models[RV_DEPTH_ANYTHING];
    g_autoptr(GError) fault = NULL;
    if (!rv_model_check_installed(model, NULL) || rv_model_check_usable(model, &fault))
        return NULL;
    return g_strconcat(fault->message, ".", NULL);
}
