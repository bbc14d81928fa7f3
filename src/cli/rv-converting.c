#include "rv-converting.h"

#include "rv-batch.h"
#include "rv-numbering.h"
#include "rv-output-file.h"

typedef struct {
    RvCli *cli;
    RvOrder order;
    const RvListing *listing;
    char *range_note; /* Of the source that is being converted, or NULL. */
    RvExit status;
} Converting;

/* Among several inputs, these options may be meant for the videos. */
static gboolean check_options_suit(const Converting *self, const RvListed *item, const RvSource *source,
                                   GError **error)
{
    const RvCli *cli = self->cli;
    if (source->is_video || self->order.has_several || item->was_found)
        return TRUE;
    if (cli->video.container)
        return rv_fail(error, RV_ERROR_USAGE, _("A photo is written as a picture, not as a video"));
    return !cli->video.frames || rv_fail(error, RV_ERROR_USAGE, _("--frames applies only to a video"));
}

static char *describe_unused_range(const RvCli *cli, const RvSource *source)
{
    const RvProject *project = cli->project;
    const int end = source->extent.frames - 1;
    if (!project || cli->video.frames || (project->in == 0 && project->out >= end) || project->in > end)
        return NULL;
    return g_strdup_printf(
        _("The whole video is written. --frames %d-%d keeps to the project's in and out points."),
        project->in, MIN(project->out, end));
}

static RvSource *open_item(guint index, gpointer data, GError **error)
{
    Converting *self = data;
    const RvListed *item = rv_listing_item(self->listing, index);
    RvCli cli = *self->cli;
    /* It is meant for the sequences among what was found. */
    if (item->was_found && !rv_path_names_series(item->path)) {
        cli.rate = NULL;
        cli.source_options.rate = 0;
    }
    g_autoptr(RvSource) source = rv_cli_open(&cli, item->path, error);
    if (!source)
        return NULL;
    if (!check_options_suit(self, item, source, error)) {
        rv_blame(error, item->path);
        return NULL;
    }
    g_autoptr(RvPlan) plan = rv_plan_new(cli.settings, source, 0);
    if (self->order.products[0].layer.stage != rv_layers()->matte.stage)
        rv_cli_tell_of_missing(self->cli, plan);
    self->range_note = describe_unused_range(&cli, source);
    return g_steal_pointer(&source);
}

static void tell_outcome(guint index, const RvOutcome *outcome, gpointer data)
{
    Converting *self = data;
    rv_cli_clear_progress(self->cli);
    if (self->range_note)
        g_ptr_array_add(outcome->notes, g_steal_pointer(&self->range_note));
    if (outcome->error)
        self->status = rv_cli_report(outcome->error);
    else
        rv_cli_print_notes(rv_listing_item(self->listing, index)->path, outcome->notes);
}

/* These kinds of file pack the views in their own way. */
static gboolean check_format(const RvFormat *asked, const char *path, GError **error)
{
    const RvFormat *own = rv_format_for_path(path);
    if (!asked || !own)
        return TRUE;
    const gboolean asks_for_pair =
        asked->layout.packing == RV_PACK_BESIDE && !asked->layout.halved && asked->kind == RV_FORMAT_PAIR;
    return (asks_for_pair && rv_format_is_pair_file(own)) ||
           rv_fail(error, RV_ERROR_USAGE,
                   _("--format %s cannot apply to this kind of file, which packs the views in its own way"),
                   asked->id);
}

/* What the names of the outputs have shown so far. */
typedef struct {
    gboolean type_applies, has_video;
    char *picture;
} Names;

static gboolean check_name(const RvOrder *order, const RvProduct *product, const char *path, Names *names,
                           GError **error)
{
    const RvExport export = {.layer = product->layer,
                             .as_map = product->as_map,
                             .path = path,
                             .as_views = rv_product_is_for_compositor(product)};
    if (export.as_views && product->format)
        return rv_cli_fail_option("--format", error);
    names->type_applies |= order->type && rv_has_ending(path, order->type);
    if (!rv_product_goes_to_folder(product) && order->has_several)
        return rv_fail(error, RV_ERROR_USAGE, _("Several inputs need a folder to go to, ending in /"));
    if (rv_container_for(path) && !export.as_views) {
        names->has_video = TRUE;
        return rv_encoding_choose(&(RvEncoding){0}, path, &order->run.options, rv_format_video_layout(NULL),
                                  product->as_map ? NULL : &rv_srgb8, error);
    }
    g_free(names->picture);
    names->picture = g_strdup(path);
    return rv_export_check_name(&export, error) && check_format(product->format, path, error);
}

static gboolean has_found(const RvListing *listing)
{
    for (guint i = 0; i < listing->items->len; i++)
        if (rv_listing_item(listing, i)->was_found)
            return TRUE;
    return listing->items->len == 0;
}

static gboolean check_product(const Converting *self, const RvProduct *product, Names *names, GError **error)
{
    const RvOrder *order = &self->order;
    if (!rv_product_goes_to_folder(product))
        return check_name(order, product, product->out, names, error);
    g_autofree char *named = g_strconcat("*.", rv_order_ending(order, product, NULL, TRUE, FALSE), NULL);
    g_autofree char *found = g_strconcat("*.", rv_order_ending(order, product, NULL, TRUE, TRUE), NULL);
    return check_name(order, product, named, names, error) &&
           (!has_found(self->listing) || check_name(order, product, found, names, error));
}

static gboolean check_usage(const Converting *self, GError **error)
{
    const RvOrder *order = &self->order;
    g_autofree char *first = g_canonicalize_filename(order->products[0].out, NULL);
    g_autofree char *last = g_canonicalize_filename(order->products[order->n_products - 1].out, NULL);
    if (order->n_products > 1 && g_str_equal(first, last))
        return rv_fail(error, RV_ERROR_USAGE, _("The two outputs must differ"));
    Names names = {0};
    gboolean are_right = TRUE;
    for (int i = 0; i < order->n_products && are_right; i++)
        are_right = check_product(self, &order->products[i], &names, error);
    g_autofree char *picture = names.picture;
    if (are_right && order->type && !names.type_applies)
        return rv_fail(error, RV_ERROR_USAGE, _("--type applies only to a folder, ending in /"));
    return are_right &&
           (names.has_video || rv_video_choices_check_picture(&self->cli->video, picture, error));
}

static RvListing *list_inputs(const RvCli *cli, const RvOrder *order)
{
    const char *first = cli->arguments[0];
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gboolean goes_to_folders = TRUE;
    for (int i = 0; i < order->n_products; i++) {
        goes_to_folders &= rv_product_goes_to_folder(&order->products[i]);
        g_strv_builder_add(builder, order->products[i].out);
    }
    /* With a rate, or as a project's source, even a camera's photos are a video. */
    g_autoptr(GPtrArray) series = cli->rate ? rv_series_list(first) : NULL;
    const gboolean is_one_video = rv_cli_is_projects_source(cli, first) || (series && series->len == 1);
    if (!goes_to_folders || (!order->has_several && is_one_video))
        return rv_listing_new_for_source(first);
    g_auto(GStrv) maps = rv_list_named_paths(cli->settings);
    g_strv_builder_addv(builder, (const char **)maps);
    g_auto(GStrv) passed_over = g_strv_builder_end(builder);
    return rv_listing_new((const char *const *)cli->arguments, (const char *const *)passed_over);
}

static void tell_of_skipped(const RvListing *listing)
{
    for (guint i = 0; i < listing->skipped->len; i++) {
        const RvSkipped *skipped = &g_array_index(listing->skipped, RvSkipped, i);
        g_autofree char *shown = g_filename_display_name(skipped->path);
        g_printerr(_("relievo-cli: %s: Skipped. %s\n"), shown, skipped->reason);
    }
}

RvExit rv_cli_convert(RvCli *cli, const RvProduct *products, int n_products)
{
    g_autoptr(GError) error = NULL;
    Converting self = {.cli = cli,
                       .order = {.products = products,
                                 .n_products = n_products,
                                 .settings = cli->settings,
                                 .assignments = (const char *const *)cli->assignments,
                                 .has_own_format = cli->project != NULL,
                                 .type = cli->video.type,
                                 .clash = cli->overwrite ? RV_CLASH_REPLACES : RV_CLASH_FAILS,
                                 .has_several = cli->arguments[1] != NULL}};
    if (!rv_video_choices_read(&cli->video, &self.order.run, &error))
        return rv_cli_report(error);
    self.order.run.force = cli->force;
    g_autoptr(RvListing) listing = list_inputs(cli, &self.order);
    self.listing = listing;
    if (!check_usage(&self, &error))
        return rv_cli_report(error);
    tell_of_skipped(listing);
    if (listing->items->len == 0) {
        rv_fail_on(&error, cli->arguments[0], _("There are no photos or videos here"));
        return rv_cli_report(error);
    }
    RvBatchCounts counts;
    if (!rv_batch_run(&self.order, listing, &cli->evaluator.progress,
                      &(RvBatchHooks){open_item, tell_outcome, &self}, &counts, &error))
        return rv_cli_report(error);
    g_autofree char *summary = rv_batch_describe(&counts);
    if (has_found(listing) || counts.skipped > 0)
        g_printerr("relievo-cli: %s\n", summary);
    return self.status;
}
