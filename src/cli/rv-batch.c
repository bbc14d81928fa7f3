#include "rv-batch.h"

#include "rv-export.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"

typedef struct {
    RvCli *cli;
    const RvProduct *products;
    int n_products;
    GHashTable *inputs, *written; /* Identities of files. */
} Batch;

static gboolean is_folder(const char *out)
{
    return g_str_has_suffix(out, "/") || g_file_test(out, G_FILE_TEST_IS_DIR);
}

/* Some file systems take names that differ only in case for the same. */
static char *folded(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_utf8_casefold(valid, -1);
}

/* Stems; where they clash, whole names; where those clash too, numbered. */
static GStrv choose_names(char **inputs)
{
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GStrv names = g_new0(char *, g_strv_length(inputs) + 1);
    for (int i = 0; inputs[i]; i++) {
        names[i] = rv_file_stem(inputs[i]);
        char *key = folded(names[i]);
        g_hash_table_replace(stems, key, GINT_TO_POINTER(g_hash_table_contains(stems, key)));
    }
    for (int i = 0; inputs[i]; i++) {
        g_autofree char *key = folded(names[i]);
        g_autofree char *base =
            g_hash_table_lookup(stems, key) ? g_path_get_basename(inputs[i]) : g_strdup(names[i]);
        int number = 1;
        do {
            g_free(names[i]);
            names[i] = number == 1 ? g_strdup(base) : g_strdup_printf("%s-%d", base, number);
            number++;
        } while (!g_hash_table_add(taken, folded(names[i])));
    }
    return names;
}

static char *path_for(const Batch *batch, const RvProduct *product, const RvSource *source, const char *name,
                      int frame)
{
    if (!is_folder(product->out))
        return g_strdup(product->out);
    g_autofree char *file =
        source->is_video ? g_strdup_printf("%05d.png", frame) : g_strconcat(name, ".png", NULL);
    return g_build_filename(product->out, source->is_video && batch->cli->arguments[1] ? name : "", file,
                            NULL);
}

static gboolean check_path(const Batch *batch, const char *path, GError **error)
{
    g_autofree char *identity = rv_file_identity(path);
    if (identity && g_hash_table_contains(batch->inputs, identity))
        rv_fail(error, RV_ERROR_FAILED, _("This file is an input, and is never replaced"));
    else if (identity && g_hash_table_contains(batch->written, identity))
        rv_fail(error, RV_ERROR_FAILED, _("This command has already written that file"));
    else
        return batch->cli->overwrite || rv_check_free(path, error);
    return rv_blame(error, path);
}

static gboolean write_frame(const Batch *batch, const RvSource *source, const char *name, int frame,
                            GError **error)
{
    g_autoptr(RvPlan) plan = rv_cli_plan(batch->cli, source, frame);
    for (int i = 0; i < batch->n_products; i++) {
        const RvProduct *product = &batch->products[i];
        g_autofree char *path = path_for(batch, product, source, name, frame);
        const RvExport export = {rv_layer_named(product->layer), product->as_map, path,
                                 batch->cli->overwrite};
        if (!check_path(batch, path, error) || !rv_export(&batch->cli->evaluator, plan, &export, error))
            return FALSE;
        char *identity = rv_file_identity(path);
        if (identity)
            g_hash_table_add(batch->written, identity);
    }
    return TRUE;
}

/* Every name is checked before any is written, so that a refusal leaves no half of a video. */
static gboolean check_paths(const Batch *batch, const RvSource *source, const char *name, GError **error)
{
    for (int i = 0; i < batch->n_products; i++) {
        if (source->extent.frames > 1 && !is_folder(batch->products[i].out))
            return rv_fail(error, RV_ERROR_USAGE,
                           _("A video is written as numbered pictures: give a folder, ending in /"));
        for (int frame = 0; frame < source->extent.frames; frame++) {
            g_autofree char *path = path_for(batch, &batch->products[i], source, name, frame);
            if (!check_path(batch, path, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean process(const Batch *batch, const char *input, const char *name, GError **error)
{
    g_autoptr(RvSource) source = rv_source_open(input, error);
    if (!source)
        return FALSE;
    g_autofree char *shown = g_filename_display_name(input);
    gboolean done = check_paths(batch, source, name, error);
    for (int frame = 0; done && frame < source->extent.frames; frame++) {
        done = write_frame(batch, source, name, frame, error);
        rv_progress_report(&batch->cli->evaluator.progress, shown,
                           done ? (frame + 1.0) / source->extent.frames : 1);
    }
    return done || rv_blame(error, input);
}

static gboolean check_usage(const RvCli *cli, const RvProduct *products, int n_products, GError **error)
{
    for (int i = 0; i < n_products; i++) {
        const char *out = products[i].out;
        if (is_folder(out))
            continue;
        if (cli->arguments[1])
            return rv_fail(error, RV_ERROR_USAGE, _("Several inputs need a folder to go to, ending in /"));
        if (!(products[i].as_map ? rv_map_check_name(out, error) : rv_picture_check_name(out, error))) {
            g_prefix_error(error, _("A folder must end in /. "));
            return FALSE;
        }
    }
    g_autofree char *first = g_canonicalize_filename(products[0].out, NULL);
    g_autofree char *last = g_canonicalize_filename(products[n_products - 1].out, NULL);
    return n_products == 1 || !g_str_equal(first, last) ||
           rv_fail(error, RV_ERROR_USAGE, _("The two outputs must differ"));
}

RvExit rv_batch_run(RvCli *cli, const RvProduct *products, int n_products)
{
    g_autoptr(GError) error = NULL;
    if (!check_usage(cli, products, n_products, &error))
        return rv_cli_report(error);
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **input = cli->arguments; *input; input++) {
        char *identity = rv_file_identity(*input);
        if (identity)
            g_hash_table_add(inputs, identity);
    }
    const Batch batch = {cli, products, n_products, inputs, written};
    g_auto(GStrv) names = choose_names(cli->arguments);
    RvExit status = RV_EXIT_DONE;
    for (int i = 0; names[i]; i++) {
        if (!process(&batch, cli->arguments[i], names[i], &error))
            status = rv_cli_report(error);
        g_clear_error(&error);
    }
    return status;
}
