/* Each has a folder, which the kernel unlocks if the program dies. In it lie a preset, and a key file with
 * the rest. */
#include "rv-batch-state.h"

#include "rv-model-trial.h"
#include "rv-output-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define GROUP "batch"
#define CHOICES "choices"
#define PRESET "preset" RV_PROJECT_ENDING

static char *states_folder(void)
{
    return g_build_filename(g_get_user_state_dir(), "relievo", "batches", NULL);
}

static char *path_in_folder(const RvBatchState *state, const char *name)
{
    RvKey key = 0;
    for (char **input = state->inputs; *input; input++)
        rv_key_add_text(&key, *input);
    g_autofree char *states = states_folder();
    return g_strdup_printf("%s/%016" G_GINT64_MODIFIER "x/%s", states, key, name);
}

RvBatchState *rv_batch_state_new(const char *const *inputs, const RvMethod *method,
                                 const RvSettings *settings)
{
    const gboolean is_one_folder = !inputs[1] && g_file_test(inputs[0], G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_one_folder ? g_strdup(inputs[0]) : g_path_get_dirname(inputs[0]);
    RvBatchState *state = g_rc_box_new(RvBatchState);
    *state = (RvBatchState){g_strdupv((char **)inputs),
                            g_build_filename(folder, "3D", NULL),
                            g_strdup(""),
                            method,
                            rv_settings_copy(settings),
                            -1};
    rv_settings_forget_source(state->settings);
    return state;
}

RvBatchState *rv_batch_state_ref(RvBatchState *state)
{
    return g_rc_box_acquire(state);
}

static void unlock(RvBatchState *state)
{
    if (state->lock >= 0)
        g_close(state->lock, NULL);
    state->lock = -1;
}

static void clear_state(gpointer data)
{
    RvBatchState *state = data;
    unlock(state);
    g_strfreev(state->inputs);
    g_free(state->destination);
    g_free(state->purpose);
    rv_settings_free(state->settings);
}

void rv_batch_state_unref(RvBatchState *state)
{
    g_rc_box_release_full(state, clear_state);
}

static gboolean take_lock(RvBatchState *state, GError **error)
{
    g_autofree char *folder = path_in_folder(state, "");
    if (state->lock >= 0)
        return TRUE;
    if (g_mkdir_with_parents(folder, 0700) != 0 ||
        (state->lock = g_open(folder, O_RDONLY | O_CLOEXEC, 0)) < 0)
        return rv_fail_on(error, folder, g_strerror(errno));
    if (flock(state->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return TRUE;
    unlock(state);
    return rv_fail(error, RV_ERROR_FAILED, _("Another window is converting this folder"));
}

/* Paths may be any bytes, and a key file holds only UTF-8. */
static char *escape(const char *path)
{
    return g_uri_escape_string(path, "/", FALSE);
}

gboolean rv_batch_state_keep(RvBatchState *state, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_auto(GStrv) inputs = g_new0(char *, g_strv_length(state->inputs) + 1);
    for (int i = 0; state->inputs[i]; i++)
        inputs[i] = escape(state->inputs[i]);
    g_autofree char *destination = escape(state->destination);
    g_key_file_set_string_list(file, GROUP, "inputs", (const char *const *)inputs, g_strv_length(inputs));
    g_key_file_set_string(file, GROUP, "destination", destination);
    g_key_file_set_string(file, GROUP, "purpose", state->purpose);
    g_autofree char *preset = path_in_folder(state, PRESET);
    g_autofree char *choices = path_in_folder(state, CHOICES);
    return take_lock(state, error) &&
           rv_project_write(&(RvProject){.method = state->method, .settings = state->settings}, preset, TRUE,
                            error) &&
           g_key_file_save_to_file(file, choices, error);
}

void rv_batch_state_forget(RvBatchState *state)
{
    static const char *const names[] = {CHOICES, PRESET, ""};
    for (gsize i = 0; state->lock >= 0 && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = path_in_folder(state, names[i]);
        (void)g_remove(path);
    }
    unlock(state);
}

static gboolean unescape(char **path)
{
    g_autofree char *escaped = *path;
    *path = g_uri_unescape_string(escaped, NULL);
    return *path != NULL;
}

static RvBatchState *read_state(const char *folder)
{
    g_autofree char *choices = g_build_filename(folder, CHOICES, NULL);
    g_autofree char *preset_path = g_build_filename(folder, PRESET, NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(RvProject) preset = rv_project_read(preset_path, NULL);
    if (!preset || !g_key_file_load_from_file(file, choices, G_KEY_FILE_NONE, NULL))
        return NULL;
    g_auto(GStrv) inputs = g_key_file_get_string_list(file, GROUP, "inputs", NULL, NULL);
    g_autofree char *destination = g_key_file_get_string(file, GROUP, "destination", NULL);
    g_autofree char *purpose = g_key_file_get_string(file, GROUP, "purpose", NULL);
    if (!inputs || !inputs[0] || !purpose || !unescape(&destination))
        return NULL;
    for (char **input = inputs; *input; input++)
        if (!unescape(input))
            return NULL;
    RvBatchState *state = rv_batch_state_new((const char *const *)inputs, preset->method, preset->settings);
    g_free(state->destination);
    g_free(state->purpose);
    state->destination = g_steal_pointer(&destination);
    state->purpose = g_steal_pointer(&purpose);
    return state;
}

GPtrArray *rv_batch_states_find(void)
{
    g_autofree char *states = states_folder();
    g_autoptr(GDir) dir = g_dir_open(states, 0, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *folder = g_build_filename(states, name, NULL);
        RvBatchState *state = read_state(folder);
        if (state && take_lock(state, NULL))
            g_ptr_array_add(found, state);
        else if (state)
            rv_batch_state_unref(state);
    }
    return found;
}

gboolean rv_batch_state_run(const RvBatchState *state, const RvListing *listing, const RvProgress *progress,
                            const RvBatchHooks *hooks, RvBatchCounts *counts, GError **error)
{
    const gboolean is_depth = g_str_equal(state->purpose, RV_PURPOSE_DEPTH);
    g_autofree char *out = g_strconcat(state->destination, "/", NULL);
    const RvProduct product = {.out = out,
                               .layer = is_depth ? rv_layers()->depth : rv_layers()->stereo,
                               .as_map = is_depth,
                               .audience = rv_audience_find(state->purpose, NULL)};
    const RvOrder order = {.products = &product,
                           .n_products = 1,
                           .settings = state->settings,
                           .type = product.audience || is_depth ? NULL : "jpg",
                           .run = {.last = G_MAXINT, .options.quality = RV_QUALITY_UNSAID},
                           .clash = RV_CLASH_NUMBERS,
                           .has_several = TRUE,
                           .is_delivery = TRUE};
    rv_models_try_new();
    return rv_batch_run(&order, listing, progress, hooks, counts, error);
}
