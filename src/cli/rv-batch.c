#include "rv-batch.h"

#include "rv-output-file.h"
#include "rv-output-names.h"
#include "rv-picture-file.h"

typedef struct {
    RvCli *cli;
    const RvProduct *products;
    int n_products;
    RvFilm film;
    GHashTable *taken; /* By a file's identity, why it may not be replaced. */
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
    const gboolean is_film = source->is_video;
    g_autofree char *kind =
        product->as_map ? g_strdup("") : rv_stereo_name_ending(batch->cli->settings, source, is_film);
    g_autofree char *file =
        g_strconcat(name, kind, ".", is_film ? choices->container->ending : batch->film.picture_ending, NULL);
    return g_build_filename(product->out, file, NULL);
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
    return !reason || rv_fail(error, RV_ERROR_FAILED, "%s", reason) || rv_blame(error, path);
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

static gboolean process(const Batch *batch, const char *input, const char *name, GError **error)
{
    g_autoptr(RvSource) source = rv_source_open(input, error);
    if (!source)
        return FALSE;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    RvFilm film = batch->film;
    film.last = MIN(film.last, source->extent.frames - 1);
    film.notes = notes;
    if (!rv_cli_check_frame(source, film.first, error))
        return rv_blame(error, input);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RvExport exports[RV_MOST_PRODUCTS];
    for (int i = 0; i < batch->n_products; i++) {
        const RvProduct *product = &batch->products[i];
        g_ptr_array_add(paths, path_for(batch, product, source, name));
        exports[i] = (RvExport){rv_layer_named(product->layer), product->as_map, paths->pdata[i],
                                batch->cli->overwrite};
    }
    g_autoptr(RvPlan) plan = rv_cli_plan(batch->cli, source, film.first);
    if (!write_all(batch, plan, exports, &film, input, error))
        return rv_blame(error, input);
    rv_cli_print_notes(input, notes);
    return TRUE;
}

static gboolean check_name(const Batch *batch, const RvProduct *product, const char *path, GError **error)
{
    RvEncoding unused;
    return rv_container_for(path)
               ? rv_encoding_choose(&unused, path, &batch->film.options, NULL, product->as_map, error)
               : rv_export_check_name(&(RvExport){rv_layer_named(product->layer), product->as_map, path},
                                      error);
}

static gboolean check_usage(const Batch *batch, GError **error)
{
    const RvCli *cli = batch->cli;
    for (const RvProduct *product = batch->products; product < batch->products + batch->n_products;
         product++) {
        g_autofree char *typical = g_strconcat("*.", cli->film.type ? cli->film.type : "png", NULL);
        if (!is_folder(product->out) && cli->arguments[1])
            return rv_fail(error, RV_ERROR_USAGE, _("Several inputs need a folder to go to, ending in /"));
        if (!check_name(batch, product, is_folder(product->out) ? typical : product->out, error))
            return FALSE;
    }
    g_autofree char *first = g_canonicalize_filename(batch->products[0].out, NULL);
    g_autofree char *last = g_canonicalize_filename(batch->products[batch->n_products - 1].out, NULL);
    return batch->n_products == 1 || !g_str_equal(first, last) ||
           rv_fail(error, RV_ERROR_USAGE, _("The two outputs must differ"));
}

RvExit rv_batch_run(RvCli *cli, const RvProduct *products, int n_products)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Batch batch = {cli, products, n_products, .taken = taken};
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
