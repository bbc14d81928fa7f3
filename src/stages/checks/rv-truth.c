#include "rv-truth.h"

#include "rv-disparity.h"
#include "rv-other-eye.h"
#include "rv-pairs.h"

static const double matched_pixels = 1.1e6;
/* Of the pixels. Two pictures that show different things agree on less by chance. */
static const double least_matched_share = 0.1;

void rv_truth_clear(RvTruth *truth)
{
    g_clear_pointer(&truth->nearness, rv_image_unref);
}

static gsize count_known(const RvImage *map)
{
    gsize known = 0;
    for (gsize i = 0; i < rv_image_area(map); i++)
        known += !isnan(map->data[i]);
    return known;
}

gboolean rv_truth_read(const char *path, RvDepthIs holds, const RvSource *source, RvTruth *truth,
                       GError **error)
{
    const RvPair pair = {.depth = (char *)path};
    float white;
    g_autoptr(RvImage) map = rv_depth_file_read(path, holds, &white, error);
    if (!map || (source && !rv_pair_check_shape(&pair, map, source->extent.width, source->extent.height,
                                                source->reader->stretch, error)))
        return FALSE;
    if (count_known(map) < 2)
        return rv_fail_on(error, path, _("The true depth is unknown everywhere"));
    const gboolean is_distance = holds == RV_DEPTH_DISTANCE || !rv_pair_is_ambiguous(&pair);
    rv_image_rescale(map, is_distance ? 1 / white : white, 0);
    *truth = (RvTruth){g_steal_pointer(&map), is_distance ? RV_TRUE_DISTANCE : RV_TRUE_NEARNESS};
    return TRUE;
}

gboolean rv_truth_match(RvSource *source, RvTruth *truth, GError **error)
{
    gboolean is_left;
    g_autoptr(RvPicture) own = rv_source_frame(source, 0, error);
    g_autoptr(RvPicture) other = own ? rv_other_eye_read(source, &is_left, error) : NULL;
    if (!other)
        return FALSE;
    int width = own->width, height = own->height;
    rv_fit_area(&width, &height, matched_pixels);
    g_autoptr(RvImage) from = rv_picture_to_luma(own, RV_WHOLE, width, height);
    g_autoptr(RvImage) to = rv_picture_to_luma(other, RV_WHOLE, width, height);
    g_autoptr(RvImage) shift = rv_match_eyes(from, to);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    if ((double)count_known(shift) < least_matched_share * (double)rv_image_area(shift))
        return rv_fail_on(error, source->path, _("The two eyes match in too few places"));
    /* What is near lies further right in the left eye. */
    const float enlargement = (float)own->width / (float)width;
    rv_image_rescale(shift, is_left ? enlargement : -enlargement, 0);
    *truth = (RvTruth){g_steal_pointer(&shift), RV_TRUE_DISPARITY};
    return TRUE;
}

static void archive_truth(RvArchive *archive, gpointer details)
{
    RvTruth *truth = details;
    rv_archive_image(archive, &truth->nearness);
    rv_archive_plain(archive, &truth->kind);
}

static const RvDetailsType truth_type = {
    .size = sizeof(RvTruth), .archive = archive_truth, .clear = (GDestroyNotify)rv_truth_clear};

const RvTruth *rv_truth_of(const RvResult *truth)
{
    return rv_result_details(truth, &truth_type);
}

RvTruth *rv_result_add_truth(RvResult *result)
{
    return rv_result_add_details(result, &truth_type);
}
