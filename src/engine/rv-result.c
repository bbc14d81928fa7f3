#include "rv-result.h"

/* The allocations, and the cache's own records. */
enum { OVERHEAD_BYTES = 256 };

RvResult *rv_result_new(int n_outputs)
{
    RvResult *result = g_atomic_rc_box_new(RvResult);
    *result = (RvResult){.n_outputs = n_outputs,
                         .images = g_new0(RvImage *, n_outputs),
                         .pictures = g_new0(RvPicture *, n_outputs),
                         .region = RV_WHOLE};
    return result;
}

RvResult *rv_result_ref(const RvResult *result)
{
    return g_atomic_rc_box_acquire((gpointer)result);
}

static void clear_result(gpointer data)
{
    RvResult *result = data;
    for (int i = 0; i < result->n_outputs; i++) {
        rv_image_unref(result->images[i]);
        rv_picture_unref(result->pictures[i]);
    }
    if (result->details && result->details_type->clear)
        result->details_type->clear(result->details);
    g_free(result->details);
    g_free(result->images);
    g_free(result->pictures);
}

void rv_result_unref(RvResult *result)
{
    if (result)
        g_atomic_rc_box_release_full(result, clear_result);
}

gpointer rv_result_add_details(RvResult *result, const RvDetailsType *type)
{
    g_assert(!result->details);
    result->details_type = type;
    result->details = g_malloc0(type->size);
    return result->details;
}

gconstpointer rv_result_details(const RvResult *result, const RvDetailsType *type)
{
    if (!result || !result->details)
        return NULL;
    g_assert(result->details_type == type);
    return result->details;
}

void rv_archive_result(RvArchive *archive, RvResult **slot, const RvDetailsType *type)
{
    const int n_outputs = (int)rv_archive_count(archive, *slot ? (*slot)->n_outputs : 0);
    if (!*slot)
        *slot = rv_result_new(n_outputs);
    RvResult *result = *slot;
    for (int i = 0; i < n_outputs; i++) {
        rv_archive_image(archive, &result->images[i]);
        rv_archive_picture(archive, &result->pictures[i]);
    }
    rv_archive_plain(archive, &result->region);
    rv_archive_plain(archive, &result->seconds);
    if (rv_archive_count(archive, result->details != NULL) == 0 || !type)
        return;
    gpointer details = result->details ? result->details : rv_result_add_details(result, type);
    if (type->archive)
        type->archive(archive, details);
    else
        rv_archive_bytes(archive, details, type->size);
}

gsize rv_result_bytes(const RvResult *result)
{
    RvArchive archive = {.mode = RV_ARCHIVE_MEASURES};
    rv_archive_result(&archive, (RvResult **)&result, result->details_type);
    return OVERHEAD_BYTES + archive.size;
}

GBytes *rv_result_store(const RvResult *result)
{
    RvArchive archive = {.mode = RV_ARCHIVE_WRITES, .output = g_byte_array_new()};
    rv_archive_result(&archive, (RvResult **)&result, result->details_type);
    return g_byte_array_free_to_bytes(archive.output);
}

RvResult *rv_result_load(GBytes *bytes, const RvDetailsType *type)
{
    RvArchive archive = {.mode = RV_ARCHIVE_READS, .input = bytes};
    g_autoptr(RvResult) result = NULL;
    rv_archive_result(&archive, &result, type);
    return archive.is_short ? NULL : g_steal_pointer(&result);
}

RvResult *rv_result_pick(const RvResult *result, int output)
{
    g_autoptr(RvResult) bare = rv_result_new(result->n_outputs);
    RvResult described = *result;
    described.images = bare->images;
    described.pictures = bare->pictures;
    g_autoptr(GBytes) bytes = rv_result_store(&described);
    RvResult *picked = rv_result_load(bytes, result->details_type);
    picked->images[output] = result->images[output] ? rv_image_ref(result->images[output]) : NULL;
    picked->pictures[output] = result->pictures[output] ? rv_picture_ref(result->pictures[output]) : NULL;
    return picked;
}
