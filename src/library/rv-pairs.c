#include "rv-pairs.h"

#include "rv-mat.h"
#include "rv-output-file.h"

static const char *const picture_endings[] = {"jpg",  "jpeg", "png",  "tif", "tiff", "webp",
                                              "heic", "heif", "avif", "bmp", "ppm",  NULL};
static const char *const stereo_endings[] = {"mpo", "jps", "pns", NULL};
static const char *const map_endings[] = {"png", "exr", "pfm", "npy", "mat", NULL};
static const char *const colour_folders[] = {"rgb",   "colour", "color", "colours", "colors",
                                             "image", "images", "img",   NULL};
static const char *const depth_folders[] = {"depth", "depths", NULL};

static gboolean has_ending(const char *name, const char *const *endings)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *dot = strrchr(lower, '.');
    return dot && g_strv_contains(endings, dot + 1);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden files are left out: macOS leaves a ._NAME beside each file on a foreign disk. */
static GPtrArray *list_folder(const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(dir));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

/* What a picture and its map share: the stem without a word that says which of the two it is. */
static char *shared_name(const char *name, gboolean *says_depth)
{
    g_autofree char *stem = rv_file_stem(name);
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    static const char *const patterns[] = {"^depth(_sph_corr)?[-_]|[-_.]depth$",
                                           "^(img|rgb|colou?r)[-_]|[-_.](rgb|colou?r)$"};
    g_autoptr(GRegex) depth = g_regex_new(patterns[0], G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) colour = g_regex_new(patterns[1], G_REGEX_RAW, 0, NULL);
    *says_depth = g_regex_match(depth, lower, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(depth, lower, -1, 0, "", 0, NULL);
    return g_regex_replace_literal(colour, bare, -1, 0, "", 0, NULL);
}

static char *find_subfolder(const char *folder, const GPtrArray *names, const char *const *wanted)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *lower = g_ascii_strdown(names->pdata[i], -1);
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_strv_contains(wanted, lower) && g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* Paths by shared name. Of two maps for one name, neither may be taken. */
static GHashTable *index_maps(const char *folder, gboolean must_say_depth, GError **error)
{
    g_autoptr(GPtrArray) names = list_folder(folder, error);
    g_autoptr(GHashTable) maps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; names && i < names->len; i++) {
        gboolean says_depth;
        g_autofree char *key = shared_name(names->pdata[i], &says_depth);
        if (!has_ending(names->pdata[i], map_endings) || (must_say_depth && !says_depth))
            continue;
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_hash_table_contains(maps, key)) {
            rv_fail(error, RV_ERROR_FAILED, _("“%s” and “%s” are maps of the same picture; remove one"),
                    (char *)g_hash_table_lookup(maps, key), path);
            return NULL;
        }
        g_hash_table_insert(maps, g_steal_pointer(&key), g_steal_pointer(&path));
    }
    return names ? g_steal_pointer(&maps) : NULL;
}

void rv_pair_free(gpointer data)
{
    RvPair *pair = data;
    if (!pair)
        return;
    g_free(pair->name);
    g_free(pair->picture);
    g_free(pair->depth);
    g_free(pair);
}

GPtrArray *rv_pairs_find(const char *folder, const char *depth_folder, gboolean takes_stereo, GError **error)
{
    g_autoptr(GPtrArray) names = list_folder(folder, error);
    if (!names)
        return NULL;
    g_autofree char *colours = find_subfolder(folder, names, colour_folders);
    g_autofree char *depths = find_subfolder(folder, names, depth_folders);
    if (!depth_folder && colours && depths)
        return rv_pairs_find(colours, depths, takes_stereo, error);
    depth_folder = depth_folder ? depth_folder : depths;
    g_autoptr(GHashTable) maps = index_maps(depth_folder ? depth_folder : folder, !depth_folder, error);
    if (!maps)
        return NULL;
    GPtrArray *pairs = g_ptr_array_new_with_free_func(rv_pair_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        gboolean says_depth;
        g_autofree char *key = shared_name(name, &says_depth);
        const gboolean is_picture =
            has_ending(name, picture_endings) || (takes_stereo && has_ending(name, stereo_endings));
        if (says_depth || !is_picture)
            continue;
        const RvPair pair = {.name = rv_file_stem(name),
                             .picture = g_build_filename(folder, name, NULL),
                             .depth = g_strdup(g_hash_table_lookup(maps, key)),
                             .frame = -1};
        g_ptr_array_add(pairs, g_memdup2(&pair, sizeof pair));
    }
    return pairs;
}

static void add_frames_from(GPtrArray *pairs, const char *video, const char *depth_folder)
{
    g_autoptr(GPtrArray) maps = list_folder(depth_folder, NULL);
    for (guint i = 0; maps && i < maps->len; i++) {
        g_autofree char *number = rv_file_stem(maps->pdata[i]);
        guint64 frame;
        if (!has_ending(maps->pdata[i], map_endings) ||
            !g_ascii_string_to_unsigned(number, 10, 0, G_MAXINT, &frame, NULL))
            continue;
        const RvPair pair = {.name = g_steal_pointer(&number),
                             .picture = g_strdup(video),
                             .depth = g_build_filename(depth_folder, maps->pdata[i], NULL),
                             .frame = (int)frame};
        g_ptr_array_add(pairs, g_memdup2(&pair, sizeof pair));
    }
}

static void add_frames(GPtrArray *pairs, const char *video)
{
    g_autofree char *folder = g_path_get_dirname(video);
    g_autofree char *stem = rv_file_stem(video);
    g_autofree char *depth_folder = g_strconcat(folder, "/", stem, "_depth", NULL);
    add_frames_from(pairs, video, depth_folder);
}

GPtrArray *rv_pairs_find_frames(const char *path, const char *depth_folder, GError **error)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(rv_pair_free);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        if (depth_folder)
            add_frames_from(pairs, path, depth_folder);
        else
            add_frames(pairs, path);
        return g_steal_pointer(&pairs);
    }
    g_autoptr(GPtrArray) names = list_folder(path, error);
    for (guint i = 0; names && !depth_folder && i < names->len; i++) {
        g_autofree char *video = g_build_filename(path, names->pdata[i], NULL);
        add_frames(pairs, video);
    }
    return names ? g_steal_pointer(&pairs) : NULL;
}

static gboolean is_mat(const char *path)
{
    return has_ending(path, (const char *const[]){"mat", NULL});
}

gboolean rv_pair_is_ambiguous(const RvPair *pair)
{
    return pair->depth && !is_mat(pair->depth);
}

gboolean rv_fail_ambiguous(const char *path, GError **error)
{
    rv_fail(error, RV_ERROR_USAGE,
            _("The maps do not say whether white is far or near. Give --depth-is distance if it is far, or "
              "--depth-is nearness if it is near"));
    return rv_blame(error, path);
}

gboolean rv_pair_check_shape(const RvPair *pair, const RvImage *map, int width, int height, double stretch,
                             GError **error)
{
    /* Make3D's scanner has a grid of its own. */
    return is_mat(pair->depth) || rv_check_map_shape(map, width, height, stretch, error) ||
           rv_blame(error, pair->depth);
}

RvImage *rv_depth_file_read(const char *path, RvDepthIs depth_is, float *white, GError **error)
{
    RvStoredMap stored = {.white = 1};
    if (is_mat(path))
        stored.values = rv_make3d_read(path, error);
    else
        rv_map_read(path, &stored, error);
    if (white)
        *white = stored.white;
    RvImage *map = stored.values;
    if (map && (is_mat(path) || depth_is == RV_DEPTH_DISTANCE))
        rv_distance_to_nearness(map, FALSE);
    for (gsize i = 0; map && i < rv_image_area(map); i++)
        map->data[i] = isfinite(map->data[i]) && map->data[i] >= 0 ? map->data[i] : NAN;
    return map;
}
