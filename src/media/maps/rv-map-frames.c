#include "rv-map-frames.h"

#include "rv-map-video.h"
#include "rv-numbered-maps.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-statistics.h"

enum { SAMPLED_FRAMES = 16 };

static const char *const map_endings[] = {"png", "exr", "pfm", "tif", "tiff", "npy", "jpg", "jpeg", NULL};
static const char *const video_endings[] = {"mkv", "mov", "mp4", "webm", NULL};

static char *find_with_ending(const char *start, const char *const *endings, const RvSource *source,
                              const char *taken)
{
    for (; *endings; endings++) {
        g_autofree char *path = g_strconcat(start, ".", *endings, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && rv_check_differs(source->path, path, NULL) &&
            rv_check_differs(taken, path, NULL))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *rv_map_find_namesake(const char *folder, const RvSource *source, const char *taken)
{
    static const char *const suffixes[] = {"_depth", "-depth", ".depth", ""};
    g_autofree char *whole = g_path_get_basename(source->path);
    g_autofree char *stem = rv_source_stem(source->path);
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(suffixes); i++) {
        const char *name = i < G_N_ELEMENTS(suffixes) ? whole : stem;
        g_autofree char *start = g_strconcat(folder, "/", name, suffixes[i % G_N_ELEMENTS(suffixes)], NULL);
        if (source->is_video && g_file_test(start, G_FILE_TEST_IS_DIR) &&
            rv_check_differs(source->path, start, NULL))
            return g_steal_pointer(&start);
        char *path = find_with_ending(start, source->is_video ? video_endings : map_endings, source, taken);
        if (path)
            return path;
    }
    return NULL;
}

char *rv_map_find(const char *path, const RvSource *source, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    char *namesake = source->path ? rv_map_find_namesake(path, source, NULL) : NULL;
    if (namesake || source->is_video)
        return namesake ? namesake : g_strdup(path);
    g_autofree char *stem = rv_file_stem(source->path ? source->path : "sample");
    g_autofree char *own_folder = g_strconcat(stem, "_depth", NULL);
    g_autofree char *folder = g_path_get_basename(path);
    if (g_str_equal(folder, own_folder))
        return rv_numbered_map_for(path, source, 0, error);
    g_autofree char *shown = g_filename_display_name(stem);
    rv_fail(error, RV_ERROR_FAILED, _("There is no map called “%s” or “%s_depth” in this folder"), shown,
            shown);
    rv_blame(error, path);
    return NULL;
}

char *rv_map_find_frame(const char *path, const RvSource *source, int frame, GError **error)
{
    g_autofree char *found = rv_map_find(path, source, error);
    return found && rv_path_names_series(found) ? rv_numbered_map_for(found, source, frame, error)
                                                : g_steal_pointer(&found);
}

typedef struct {
    float low, high;
} Range;

/* Of the video that was read last. */
static struct {
    GMutex lock;
    RvKey range_key;
    Range range;
} last;

static gboolean read_stored(const char *path, int frame, int frames, RvStoredMap *map, GError **error)
{
    if (!rv_is_video_name(path))
        return rv_map_read(path, map, error);
    *map = (RvStoredMap){.values = rv_map_video_read(path, frame, frames, FALSE, error), .white = 1};
    return map->values != NULL;
}

/* A sensor gets no echo from the sky either, which is the part of the unknown that hangs from the top. */
static void find_sky(RvImage *nearness)
{
    for (int x = 0; x < nearness->width; x++)
        for (int y = 0; y < nearness->height && isnan(rv_image_row(nearness, 0, y)[x]); y++)
            rv_image_row(nearness, 0, y)[x] = 0;
}

/* Renderers mark the background with infinity or with a number such as 1e10. */
static gboolean is_background(float value)
{
    return !(fabsf(value) < 1e9f);
}

/* Makes the values grow with nearness, and returns their range. */
static Range interpret(const RvStoredMap *map, gboolean is_distance)
{
    RvImage *values = map->values;
    if (is_distance) {
        rv_distance_to_nearness(values, map->zero_is_sky);
        find_sky(values);
    }
    Range range = {INFINITY, -INFINITY};
    for (gsize i = 0; i < rv_image_area(values); i++)
        if (!is_background(values->data[i]))
            range = (Range){rv_min(range.low, values->data[i]), rv_max(range.high, values->data[i])};
    /* A few stray pixels right before the lens must not flatten all the rest. */
    const float typical_high = is_distance ? rv_quantile(values->data, rv_image_area(values), 0.999f) : 0;
    if (typical_high > 1e-8f)
        range.high = rv_min(range.high, 2 * typical_high);
    return range;
}

static gboolean needs_stretching(Range range, gboolean is_distance)
{
    return is_distance || range.low < -0.01f || range.high > 1.01f;
}

static void bring_to_unit(RvImage *map, Range range, gboolean is_distance, gboolean flips)
{
    if (!needs_stretching(range, is_distance))
        range = (Range){0, 1};
    const float span = rv_max(range.high - range.low, 1e-20f);
    for (gsize i = 0; i < rv_image_area(map); i++) {
        const float stored = map->data[i], value = rv_clamp((stored - range.low) / span, 0, 1);
        if (is_distance)
            map->data[i] = isnan(stored) ? NAN : value;
        else
            map->data[i] = is_background(stored) ? 0 : flips ? 1 - value : value;
    }
}

static int sampled_frame(const RvSource *source, int sample)
{
    return (int)((gint64)(source->extent.frames - 1) * sample / (SAMPLED_FRAMES - 1));
}

gboolean rv_map_add_to_key(const RvMapRequest *request, const RvSource *source, int frame, RvKey *key,
                           GError **error)
{
    g_autofree char *path = rv_map_find_frame(request->path, source, frame, error);
    if (!path)
        return FALSE;
    if (!rv_key_add_revision(key, path, error))
        return rv_blame(error, path);
    /* A PNG or a JPEG of nearness is never stretched, so it does not depend on the video's range. */
    const gboolean stands_alone =
        request->holds != RV_DEPTH_DISTANCE && (rv_has_ending(path, "png") || rv_has_ending(path, "jpg"));
    if (stands_alone || !source->is_video || g_str_equal(path, request->path))
        return TRUE;
    for (int sample = 0; sample < SAMPLED_FRAMES; sample++) {
        g_autofree char *sampled =
            rv_map_find_frame(request->path, source, sampled_frame(source, sample), NULL);
        rv_key_add_revision(key, sampled, NULL);
    }
    return TRUE;
}

static Range unite(Range a, Range b)
{
    return (Range){rv_min(a.low, b.low), rv_max(a.high, b.high)};
}

/* If each frame filled the range by itself, the whole scene would move whenever one thing came near. */
static Range find_video_range(const RvMapRequest *request, const RvSource *source)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RvKey key = request->holds;
    for (int sample = 0; sample < SAMPLED_FRAMES; sample++) {
        g_ptr_array_add(paths, rv_map_find_frame(request->path, source, sampled_frame(source, sample), NULL));
        rv_key_add_revision(&key, paths->pdata[sample], NULL);
    }
    if (key == last.range_key)
        return last.range;
    Range range = {INFINITY, -INFINITY};
    for (int sample = 0; sample < SAMPLED_FRAMES; sample++) {
        RvStoredMap map;
        if (read_stored(paths->pdata[sample], sampled_frame(source, sample), source->extent.frames, &map,
                        NULL))
            range = unite(range, interpret(&map, rv_map_holds_distance(&map, request->holds)));
        rv_image_unref(map.values);
    }
    last.range_key = rv_check_not_cancelled(NULL) ? key : 0;
    return last.range = range;
}

gboolean rv_map_read_stored_frame(const char *path, const RvSource *source, int frame, RvStoredMap *map,
                                  GError **error)
{
    *map = (RvStoredMap){0};
    g_autofree char *file = rv_map_find_frame(path, source, frame, error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&last.lock);
    return file && read_stored(file, frame, source->extent.frames, map, error);
}

RvImage *rv_map_read_frame(const RvMapRequest *request, const RvSource *source, int frame, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&last.lock);
    g_autofree char *path = rv_map_find_frame(request->path, source, frame, error);
    RvStoredMap stored;
    if (!path || !read_stored(path, frame, source->extent.frames, &stored, error))
        return NULL;
    g_autoptr(RvImage) map = stored.values;
    if (!request->stretches && !rv_check_map_shape(map, source->extent.width, source->extent.height,
                                                   source->reader->stretch, error)) {
        rv_blame(error, path);
        return NULL;
    }
    const gboolean is_distance = rv_map_holds_distance(&stored, request->holds);
    Range range = interpret(&stored, is_distance);
    const gboolean changes =
        source->is_video && (rv_is_video_name(path) || !g_str_equal(path, request->path));
    if (changes && needs_stretching(range, is_distance))
        range = unite(range, find_video_range(request, source));
    bring_to_unit(map, range, is_distance, request->flips);
    return g_steal_pointer(&map);
}
