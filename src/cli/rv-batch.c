#include "rv-batch.h"

#include "rv-map-film.h"
#include "rv-output-file.h"
#include "rv-output-names.h"
#include "rv-picture-file.h"

typedef struct {
    RvCli *cli;
    const RvProduct *products;
    int n_products;
    RvFilm film;
    GHashTable *taken; /* By a file's identity, why it may not be replaced. */
    GHashTable *maps;  /* The identities of those that inputs have found in a folder. */
} Batch;

static gboolean is_folder(const char *out)
{
    return g_str_has_suffix(out, "/") || g_file_test(out, G_FILE_TEST_IS_DIR);
}

/* A path that ends in "/" gets numbered pictures. */
static char *path_for(const Batch *batch, const RvProduct *product, const RvSource *source, const char *name)
{
    if (!is_folder(product->out))
        return g_strdup(product->out);
    const RvFilmChoices *choices = &batch->cli->film;
    if (source->is_video && !choices->container)
        return g_build_filename(product->out, batch->cli->arguments[1] ? name : "", "/", NULL);
    const RvSettings *settings = batch->cli->settings;
    const RvDestination destination = {
        .folder = product->out,
        .ending = source->is_video ? choices->container->ending : batch->film.picture_ending,
        .format = product->as_map ? rv_format_of_kind(RV_FORMAT_DEPTH) : rv_format_chosen(settings),
        .is_terse = TRUE};
    return rv_output_path(&destination, name, settings, source);
}

static void take(const Batch *batch, const char *path, const char *reason)
{
    char *identity = rv_file_identity(path);
    if (identity)
        g_hash_table_insert(batch->taken, identity, (gpointer)reason);
}

static gboolean check_not_taken(const Batch *batch, const char *path, GError **error)
{
    g_autofree char *identity = g_str_has_suffix(path, "/") ? NULL : rv_file_identity(path);
    const char *reason = identity ? g_hash_table_lookup(batch->taken, identity) : NULL;
    return !reason || rv_fail_on(error, path, reason);
}

static gboolean check_output(const Batch *batch, const RvExport *export, const RvSource *source,
                             const RvFilm *film, GError **error)
{
    const gboolean is_numbered = g_str_has_suffix(export->path, "/"),
                   is_video = rv_container_for(export->path) != NULL;
    if (is_video && !source->is_video)
        return rv_fail(error, RV_ERROR_USAGE, _("A photo is written as a picture, not as a video"));
    if (!is_video && !is_numbered && film->first < film->last)
        return rv_fail(error, RV_ERROR_USAGE,
                       _("A video is written as .mp4, .mkv, .mov or .webm, or into a folder, ending in /"));
    for (int frame = film->first; is_numbered && frame <= film->last; frame++) {
        g_autofree char *path = g_strdup_printf("%s%05d.%s", export->path, frame, film->picture_ending);
        if (!check_not_taken(batch, path, error))
            return FALSE;
    }
    return check_not_taken(batch, export->path, error);
}

static gboolean write_all(const Batch *batch, RvPlan *plan, const RvExport *exports, const RvFilm *film,
                          const char *input, GError **error)
{
    RvExport films[RV_MOST_PRODUCTS];
    int n_films = 0;
    for (int i = 0; i < batch->n_products; i++)
        if (!check_output(batch, &exports[i], plan->source, film, error) ||
            (!g_str_has_suffix(exports[i].path, "/") && !rv_export_check_path(&exports[i], plan, error)))
            return FALSE;
    for (int i = 0; i < batch->n_products; i++) {
        if (g_str_has_suffix(exports[i].path, "/") || rv_container_for(exports[i].path))
            films[n_films++] = exports[i];
        else if (!check_not_taken(batch, exports[i].path, error) ||
                 !rv_export(&batch->cli->evaluator, plan, &exports[i], error))
            return FALSE;
        else
            take(batch, exports[i].path, _("This command has already written that file"));
    }
    g_autofree char *shown = g_filename_display_name(input);
    return n_films == 0 || rv_export_film(&batch->cli->evaluator, plan, films, n_films, film, shown, error);
}

/* Two inputs of one name, or two films, would otherwise get the same maps from a folder. */
static gboolean check_own_maps(const Batch *batch, const RvSource *source, GError **error)
{
    for (RvMapUse use = RV_FINISHED_MAP; use <= RV_IMPORTED_MAP; use++) {
        const RvSetting setting = rv_parameters()->maps[use].file;
        const char *folder = rv_settings_text(batch->cli->settings, setting);
        g_autofree char *map =
            g_file_test(folder, G_FILE_TEST_IS_DIR) ? rv_map_find(folder, source, NULL) : NULL;
        g_autofree char *identity = map ? rv_file_identity(map) : NULL;
        if (identity && !g_hash_table_add(batch->maps, g_strconcat(setting.stage->id, identity, NULL))) {
            return rv_fail_on(
                error, map,
                _("An earlier input has taken this as its depth. Each needs its own, under its own name"));
        }
    }
    return TRUE;
}

/* Among several inputs, these options may be meant for the films. */
static gboolean check_options_suit(const RvCli *cli, const RvSource *source, GError **error)
{
    if (source->is_video || cli->arguments[1])
        return TRUE;
    if (cli->film.container)
        return rv_fail(error, RV_ERROR_USAGE, _("A photo is written as a picture, not as a video"));
    return !cli->film.frames || rv_fail(error, RV_ERROR_USAGE, _("--frames applies only to a video"));
}

static void note_unused_range(const RvCli *cli, const RvSource *source, GPtrArray *notes)
{
    const RvProject *project = cli->project;
    const int end = source->extent.frames - 1;
    if (project && !cli->film.frames && (project->in > 0 || project->out < end) && project->in <= end)
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                _("The whole film is written. --frames %d-%d keeps to the project's in and out points."),
                project->in, MIN(project->out, end)));
}

static gboolean shows_parallax(const Batch *batch)
{
    return !batch->products[0].as_map && rv_format_chosen(batch->cli->settings)->kind != RV_FORMAT_RGBD;
}

static gboolean process(const Batch *batch, const char *input, const char *name, GError **error)
{
    RvCli *cli = batch->cli;
    g_autoptr(RvSource) source = rv_cli_open(cli, input, error);
    if (!source)
        return FALSE;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    RvFilm film = batch->film;
    film.first = source->is_video ? film.first : 0;
    film.last = MIN(film.last, source->extent.frames - 1);
    film.force = cli->force;
    film.notes = notes;
    if (!check_options_suit(cli, source, error) || !rv_cli_check_frame(source, film.first, error) ||
        !rv_film_check_source(&film, source, error) || !check_own_maps(batch, source, error))
        return rv_blame(error, input);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RvExport exports[RV_MOST_PRODUCTS];
    for (int i = 0; i < batch->n_products; i++) {
        const RvProduct *product = &batch->products[i];
        g_ptr_array_add(paths, path_for(batch, product, source, name));
        exports[i] = (RvExport){
            .layer = product->layer,
            .as_map = product->as_map,
            .path = paths->pdata[i],
            .overwrite = cli->overwrite,
            .jpeg_quality = film.options.quality == RV_QUALITY_UNSAID ? 0 : MAX(film.options.quality, 1),
            .jpeg_chroma = film.options.chroma};
    }
    const gboolean needs_depth = batch->products[0].layer.stage != rv_layers()->matte.stage;
    g_autoptr(RvPlan) plan =
        needs_depth ? rv_cli_plan(cli, source, film.first) : rv_plan_new(cli->settings, source, film.first);
    if (!write_all(batch, plan, exports, &film, input, error))
        return rv_blame(error, input);
    note_unused_range(cli, source, notes);
    rv_cli_tell_of_plan(cli, plan, input, shows_parallax(batch), film.last);
    rv_cli_print_notes(input, notes);
    return TRUE;
}

/* These kinds of file pack the views in their own way. */
static gboolean check_format(const RvFormat *asked, const char *path, GError **error)
{
    const RvFormat *own = rv_format_for_path(path);
    if (!asked || !own)
        return TRUE;
    const gboolean asks_for_pair =
        asked->layout.packing == RV_PACK_BESIDE && !asked->layout.halved && asked->kind == RV_FORMAT_PAIR;
    return (asks_for_pair && own->kind != RV_FORMAT_WIGGLE) ||
           rv_fail(error, RV_ERROR_USAGE,
                   _("--format %s cannot apply to this kind of file, which packs the views in its own way"),
                   asked->id);
}

static gboolean check_names(const Batch *batch, GError **error)
{
    const RvFilmChoices *choices = &batch->cli->film;
    g_autofree char *typical = g_strconcat("*.", choices->type ? choices->type : "png", NULL);
    gboolean type_applies = FALSE, has_video = FALSE;
    const char *picture = NULL;
    for (const RvProduct *product = batch->products; product < batch->products + batch->n_products;
         product++) {
        const char *path = is_folder(product->out) ? typical : product->out;
        const RvExport export = {.layer = product->layer, .as_map = product->as_map, .path = path};
        type_applies |= choices->type && rv_has_ending(path, choices->type);
        if (!is_folder(product->out) && batch->cli->arguments[1])
            return rv_fail(error, RV_ERROR_USAGE, _("Several inputs need a folder to go to, ending in /"));
        if (rv_container_for(path)) {
            has_video = TRUE;
            if (!rv_encoding_choose(&(RvEncoding){0}, path, &batch->film.options, rv_format_film_layout(NULL),
                                    product->as_map, error))
                return FALSE;
        } else {
            picture = path;
            if (!rv_export_check_name(&export, error) || !check_format(product->format, path, error))
                return FALSE;
        }
    }
    if (choices->type && !type_applies)
        return rv_fail(error, RV_ERROR_USAGE, _("--type applies only to a folder, ending in /"));
    return has_video || rv_film_choices_check_picture(choices, picture, error);
}

static gboolean check_usage(const Batch *batch, GError **error)
{
    g_autofree char *first = g_canonicalize_filename(batch->products[0].out, NULL);
    g_autofree char *last = g_canonicalize_filename(batch->products[batch->n_products - 1].out, NULL);
    if (batch->n_products > 1 && g_str_equal(first, last))
        return rv_fail(error, RV_ERROR_USAGE, _("The two outputs must differ"));
    return check_names(batch, error);
}

RvExit rv_batch_run(RvCli *cli, const RvProduct *products, int n_products)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) maps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Batch batch = {.cli = cli, .products = products, .n_products = n_products, .taken = taken, .maps = maps};
    if (!rv_film_choices_read(&cli->film, &batch.film, &error) || !check_usage(&batch, &error))
        return rv_cli_report(error);
    for (char **input = cli->arguments; *input; input++)
        take(&batch, *input, _("This file is an input, and is never replaced"));

    g_auto(GStrv) names = rv_choose_output_names((const char *const *)cli->arguments);
    RvExit status = RV_EXIT_DONE;
    for (int i = 0; names[i]; i++) {
        if (!process(&batch, cli->arguments[i], names[i], &error))
            status = rv_cli_report(error);
        g_clear_error(&error);
    }
    return status;
}
