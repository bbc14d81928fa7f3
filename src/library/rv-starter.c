#include "rv-starter.h"

#include "rv-output-file.h"
#include "rv-scene.h"

enum { STARTER_SCENES = 360 };

static gboolean is_starter(const char *name)
{
    return !*name || g_str_equal(name, RV_STARTER);
}

char *rv_library_folder(const char *name)
{
    return is_starter(name) ? g_build_filename(g_get_user_cache_dir(), "relievo", "starter-1", NULL)
                            : g_strdup(name);
}

static gboolean add_scene(RvLibrary *library, guint32 seed, char *name, GError **error)
{
    g_autoptr(RvWorld) world = rv_world_new(rv_scene_kind_for_seed(seed), seed, NULL);
    g_autoptr(RvImage) map = NULL;
    g_autoptr(RvPicture) picture = rv_world_render(world, &(RvShot){.width = 320, .height = 240}, &map);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = 1 / map->data[i];
    gboolean is_new;
    return rv_check_not_cancelled(error) &&
           rv_library_add(
               library,
               &(RvExample){
                   .id = 0, .name = name, .origin = RV_RENDERED, .picture = picture, .nearness = map},
               &is_new, error);
}

gboolean rv_library_add_scenes(RvLibrary *library, int count, const RvProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) examples = rv_library_list(library, error);
    if (!examples)
        return FALSE;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < examples->len; i++)
        g_hash_table_add(names, ((RvExample *)examples->pdata[i])->name);
    for (guint32 seed = 1; seed <= (guint32)count; seed++) {
        g_autofree char *name =
            g_strdup_printf("%s-%u", rv_scene_kind_names[rv_scene_kind_for_seed(seed)], seed);
        if (!g_hash_table_contains(names, name) && !add_scene(library, seed, name, error))
            return FALSE;
        rv_progress_report(progress, _("Rendering the starter library, once"), (double)seed / count);
    }
    return TRUE;
}

RvLibrary *rv_library_open_named(const char *name, const RvProgress *progress, GError **error)
{
    g_autofree char *folder = rv_library_folder(name);
    g_autoptr(RvLibrary) library = rv_library_open(folder, is_starter(name), error);
    /* Without this mark, a scene that the user has removed would come back. */
    g_autofree char *mark = g_build_filename(folder, "complete", NULL);
    if (library && is_starter(name) && !g_file_test(mark, G_FILE_TEST_EXISTS) &&
        !(rv_library_add_scenes(library, STARTER_SCENES, progress, error) &&
          rv_write_bytes(mark, TRUE, "", 0, error)))
        return NULL;
    return g_steal_pointer(&library);
}
