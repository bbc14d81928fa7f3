#include "rv-import.h"

#include "rv-mat.h"
#include "rv-output-file.h"
#include "rv-still.h"

gboolean rv_import_look_into(const char *source, const char *depth_folder, RvImportContents *contents,
                             GError **error)
{
    *contents = (RvImportContents){0};
    if (!g_file_test(source, G_FILE_TEST_IS_DIR)) {
        g_autoptr(RvNyu) nyu = rv_nyu_open(source, &contents->with_depth, error);
        return nyu != NULL;
    }
    g_autoptr(GPtrArray) pairs = rv_pairs_find(source, depth_folder, FALSE, error);
    for (guint i = 0; pairs && i < pairs->len; i++) {
        const RvPair *pair = pairs->pdata[i];
        ++*(pair->depth ? &contents->with_depth : &contents->without_depth);
        contents->ambiguous |= rv_pair_is_ambiguous(pair);
    }
    if (pairs && pairs->len == 0)
        return rv_fail_on(error, source, _("There are no pictures in this folder"));
    return pairs != NULL;
}

static gboolean skip(RvImport *import, GError *reason)
{
    import->failed++;
    import->skipped(reason, import->data);
    g_error_free(reason);
    return TRUE;
}

/* FALSE only if the import cannot go on. */
static gboolean store(RvLibrary *library, const RvExample *example, RvImport *import, GError **error)
{
    gboolean is_new;
    GError *failure = NULL;
    if (rv_check_not_cancelled(&failure) && rv_library_add(library, example, &is_new, &failure)) {
        if (is_new)
            import->added++;
        else
            import->known++;
        return TRUE;
    }
    if (g_error_matches(failure, RV_ERROR, RV_ERROR_ABSENT))
        return rv_blame(&failure, example->name) || skip(import, failure);
    g_propagate_error(error, failure);
    return FALSE;
}

static gboolean read_pair(const RvPair *pair, const RvImport *import, RvExample *example, GError **error)
{
    example->name = g_strdup(pair->name);
    example->origin = !pair->depth || import->model_labelled ? RV_MODEL_LABELLED : RV_MEASURED;
    if (!pair->depth && !import->label)
        return rv_fail_on(error, pair->picture, _("This picture has no depth map"));
    if (!(example->picture = rv_still_read(pair->picture, error)))
        return rv_blame(error, pair->picture);
    example->nearness = pair->depth ? rv_depth_file_read(pair->depth, import->depth_is, NULL, error)
                                    : import->label(example->picture, import->data, error);
    const RvImage *map = example->nearness;
    return map && (!pair->depth || rv_pair_check_shape(pair, map, example->picture->width,
                                                       example->picture->height, 1, error));
}

static gboolean import_folder(RvLibrary *library, const char *folder, RvImport *import, GError **error)
{
    g_autoptr(GPtrArray) pairs = rv_pairs_find(folder, import->depth_folder, FALSE, error);
    for (guint i = 0; pairs && i < pairs->len; i++) {
        if (rv_pair_is_ambiguous(pairs->pdata[i]) && import->depth_is == RV_DEPTH_UNSAID)
            return rv_fail_ambiguous(folder, error);
        g_autoptr(RvExample) example = g_new0(RvExample, 1);
        g_autoptr(GError) failure = NULL;
        if (read_pair(pairs->pdata[i], import, example, &failure)) {
            if (!store(library, example, import, error))
                return FALSE;
        } else if (g_error_matches(failure, RV_ERROR, RV_ERROR_MISSING) ||
                   g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        } else {
            skip(import, g_steal_pointer(&failure));
        }
        rv_progress_report(&import->progress, _("Importing"), (i + 1.0) / pairs->len);
    }
    return pairs != NULL;
}

static gboolean import_nyu(RvLibrary *library, const char *path, RvImport *import, GError **error)
{
    int count = 0;
    g_autoptr(RvNyu) nyu = rv_nyu_open(path, &count, error);
    g_autofree char *stem = rv_file_stem(path);
    for (int i = 0; nyu && i < count; i++) {
        g_autoptr(RvExample) example = g_new0(RvExample, 1);
        example->name = g_strdup_printf("%s-%05d", stem, i + 1);
        if (!rv_nyu_read(nyu, i, &example->picture, &example->nearness, error))
            return FALSE;
        rv_distance_to_nearness(example->nearness, FALSE);
        if (!store(library, example, import, error))
            return FALSE;
        rv_progress_report(&import->progress, _("Importing"), (i + 1.0) / count);
    }
    return nyu != NULL;
}

gboolean rv_import(RvLibrary *library, const char *source, RvImport *import, GError **error)
{
    return g_file_test(source, G_FILE_TEST_IS_DIR) ? import_folder(library, source, import, error)
                                                   : import_nyu(library, source, import, error);
}
