#include "rv-retrieval.h"

#include "rv-descriptors.h"
#include "rv-filters.h"
#include "rv-networks.h"
#include "rv-resample.h"

static gboolean needs_network(RvDescriptor kind)
{
    return kind == RV_DESCRIBE_DINOV2 || kind == RV_DESCRIBE_PATCHES;
}

RvField *rv_describe(RvDescriptor kind, const RvImage *colour, const RvImage *features)
{
    if (needs_network(kind))
        return kind == RV_DESCRIBE_PATCHES ? rv_field_from_image(features) : rv_pool_features(features);
    g_autoptr(RvImage) luminance = rv_luminance(colour);
    return kind == RV_DESCRIBE_GIST ? rv_gist(luminance) : rv_hog(luminance);
}

static gboolean store(RvLibrary *library, RvDescriptor kind, RvExampleId id, const RvImage *colour,
                      const RvImage *features, GError **error)
{
    g_autoptr(RvField) field = rv_describe(kind, colour, features);
    /* A cancelled kernel skips rows. */
    return rv_check_not_cancelled(error) && rv_library_store_descriptor(library, kind, id, field, error);
}

static gboolean describe_example(RvLibrary *library, RvDescriptor kind, RvExampleId id, GError **error)
{
    g_autoptr(RvExample) example = rv_library_read(library, id, error);
    if (!example)
        return FALSE;
    g_autoptr(RvImage) colour = rv_picture_to_image(example->picture, RV_WHOLE, example->picture->width,
                                                    example->picture->height, RV_FILTER_LINEAR);
    if (!needs_network(kind))
        return store(library, kind, id, colour, NULL, error);
    g_autoptr(RvImage) layers = rv_features(colour, RV_DEFAULT_PATCHES, FALSE, error);
    g_autoptr(RvImage) features = layers ? rv_features_last_layer(layers) : NULL;
    return features && store(library, RV_DESCRIBE_PATCHES, id, colour, features, error) &&
           store(library, RV_DESCRIBE_DINOV2, id, colour, features, error);
}

gboolean rv_library_describe(RvLibrary *library, RvDescriptor kind, const RvProgress *progress,
                             GError **error)
{
    g_autoptr(GArray) ids = rv_library_list_undescribed(library, kind, error);
    for (guint i = 0; ids && i < ids->len; i++) {
        if (!describe_example(library, kind, g_array_index(ids, RvExampleId, i), error))
            return FALSE;
        rv_progress_report(progress, _("Describing the examples"), (i + 1.0) / ids->len);
    }
    return ids != NULL;
}

gboolean rv_library_describe_all(RvLibrary *library, const RvProgress *progress, GError **error)
{
    return rv_library_describe(library, RV_DESCRIBE_HOG, progress, error) &&
           rv_library_describe(library, RV_DESCRIBE_GIST, progress, error) &&
           (!rv_model_check_installed(&rv_models[RV_DINOV2], NULL) ||
            rv_library_describe(library, RV_DESCRIBE_DINOV2, progress, error));
}

RvImage *rv_library_patches(RvLibrary *library, RvExampleId id, GError **error)
{
    g_autoptr(RvField) field = NULL;
    if (!rv_library_read_descriptor(library, RV_DESCRIBE_PATCHES, id, &field, error) ||
        (!field && !(describe_example(library, RV_DESCRIBE_PATCHES, id, error) &&
                     rv_library_read_descriptor(library, RV_DESCRIBE_PATCHES, id, &field, error))))
        return NULL;
    if (field && field->length == RV_FEATURE_WIDTH)
        return rv_field_to_image(field, 1);
    rv_fail(error, RV_ERROR_FAILED, _("The library is damaged"));
    return NULL;
}

static int compare_neighbours(gconstpointer first, gconstpointer second)
{
    const RvNeighbour *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance ? 1 : -1)
                                      : (a->id > b->id) - (a->id < b->id);
}

GArray *rv_library_rank(RvLibrary *library, RvDescriptor kind, const RvField *query,
                        const RvProgress *progress, GError **error)
{
    GArray *neighbours = rv_library_describe(library, kind, progress, error)
                             ? rv_library_measure(library, kind, query, error)
                             : NULL;
    if (neighbours)
        g_array_sort(neighbours, compare_neighbours);
    return neighbours;
}
