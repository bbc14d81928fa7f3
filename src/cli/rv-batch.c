#include "rv-batch.h"

#include "rv-depth-script.h"
#include "rv-export-account.h"
#include "rv-map-film.h"
#include "rv-numbering.h"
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

static gboolean is_for_compositor(const RvProduct *product)
{
    return product->audience && rv_format_find(product->audience->format)->kind == RV_FORMAT_VIEWS;
}

/* Of what is written into a folder. */
static const char *ending_for(const Batch *batch, const RvProduct *product, gboolean is_film)
{
    if (batch->cli->film.type || !product->audience)
        return batch->cli->film.type ? batch->cli->film.type : "png";
    return is_film ? product->audience->film_ending : product->audience->picture_ending;
}

/* A path that ends in "/" gets numbered pictures. */
static char *path_for(const Batch *batch, const RvProduct *product, const RvPlan *plan, const char *name)
{
    const RvSource *source = plan->source;
    if (!is_folder(product->out))
        return g_strdup(product->out);
    g_autofree char *typical = g_strconcat("*.", ending_for(batch, product, source->is_video), NULL);
    if (source->is_video && !rv_container_for(typical))
        return g_build_filename(product->out, batch->cli->arguments[1] ? name : "", "/", NULL);
    const RvDestination destination = {
        .folder = product->out,
        .ending = rv_container_for(typical) && !source->is_video ? "png" : typical + 2,
        .format = product->as_map ? rv_format_of_kind(RV_FORMAT_DEPTH) : rv_format_chosen(plan->settings),
        .is_terse = !product->audience || is_for_compositor(product) || rv_format_for_path(typical)};
    return rv_output_path(&destination, name, plan->settings, source);
}

static gboolean is_numbered(const char *path, const RvSource *source)
{
    return source->is_video && rv_film_is_numbered(path);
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
    const gboolean has_numbers = is_numbered(export->path, source),
                   is_video = rv_container_for(export->path) != NULL;
    if (is_video && !source->is_video)
        return rv_fail(error, RV_ERROR_USAGE, _("A photo is written as a picture, not as a video"));
    if (!is_video && !has_numbers && film->first < film->last)
        return rv_fail(error, RV_ERROR_USAGE,
                       _("A video is written as .mp4, .mkv, .mov or .webm, or as numbered pictures: into a "
                         "folder, ending in /, or to a name with %%04d or #### in it"));
    for (int frame = film->first; has_numbers && frame <= film->last; frame++) {
        g_autofree char *path = rv_film_frame_path(export->path, film, source, frame);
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
            (!is_numbered(exports[i].path, plan->source) && !rv_export_check_path(&exports[i], plan, error)))
            return FALSE;
    for (int i = 0; i < batch->n_products; i++) {
        if (is_numbered(exports[i].path, plan->source) || rv_container_for(exports[i].path)) {
            films[n_films++] = exports[i];
            continue;
        }
        if (!check_not_taken(batch, exports[i].path, error) ||
            !rv_export(&batch->cli->evaluator, plan, &exports[i], error))
            return FALSE;
        take(batch, exports[i].path, _("This command has already written that file"));
        rv_export_add_notes(&exports[i], NULL, plan, film->notes);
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
        g_autofree char *map = rv_path_names_series(folder) ? rv_map_find(folder, source, NULL) : NULL;
        g_autofree char *first = map ? rv_source_first_file(map) : NULL;
        g_autofree char *identity = first ? rv_file_identity(first) : NULL;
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

static gboolean shows_parallax(const Batch *batch, const RvSettings *settings)
{
    return !batch->products[0].as_map && rv_format_chosen(settings)->kind != RV_FORMAT_RGBD;
}

/* What the source and the audience call for, where the options do not say otherwise. */
static RvSettings *settings_for(const Batch *batch, const RvSource *source)
{
    const RvCli *cli = batch->cli;
    const RvProduct *product = batch->products;
    const RvParameters *p = rv_parameters();
    RvSettings *settings = rv_settings_copy(cli->settings);
    g_autoptr(RvSettings) suited = rv_settings_copy(cli->settings);
    if (rv_source_has(source, RV_TRAIT_SPHERE) && !cli->project)
        rv_settings_set(suited, p->stereo.format, RV_SPHERE_FORMAT);
    if (product->audience)
        rv_audience_apply(product->audience, source, suited);
    rv_cli_assign(cli, suited, NULL);
    const RvSetting affected[] = {p->stereo.format, p->stereo.window_left, p->stereo.window_right,
                                  p->comfort.screen};
    for (gsize i = product->format ? 1 : 0; i < G_N_ELEMENTS(affected); i++)
        rv_settings_take(settings, suited, affected[i]);
    return settings;
}

/* A strength on the command line outranks the preset. */
static gboolean may_lower_strength(const Batch *batch, const RvSettings *settings)
{
    const RvAudience *audience = batch->products[0].audience;
    for (char **assignment = batch->cli->assignments; assignment && *assignment; assignment++)
        if (g_regex_match_simple("^\\s*stereo\\.(parallax|shots)\\s*=", *assignment, G_REGEX_RAW, 0))
            return FALSE;
    return audience && audience->screen && shows_parallax(batch, settings);
}

static void note_comfort(const Batch *batch, const RvPlan *plan, const RvFilm *film)
{
    const RvSpan frames = {film->first, film->last};
    /* A film has filled in the frames that it made. */
    if (film->first == film->last)
        rv_script_measure(film->script, &batch->cli->evaluator, plan, frames, NULL);
    char *note = rv_comfort_note(plan->settings, rv_script_parallax(film->script, plan->settings, frames));
    if (note)
        g_ptr_array_add(film->notes, note);
}

static RvFilm film_for(const Batch *batch, const RvSource *source, GPtrArray *notes)
{
    RvFilm film = batch->film;
    /* A sequence's frames may go by their own numbers, where those cannot be mistaken. */
    const int first_number = source->reader->first_number;
    const int offset = film.first >= MAX(first_number, source->extent.frames) ? first_number : 0;
    film.first = source->is_video ? film.first - offset : 0;
    film.last = MIN(film.last - offset, source->extent.frames - 1);
    film.picture_ending =
        batch->products[0].audience ? ending_for(batch, batch->products, TRUE) : film.picture_ending;
    film.force = batch->cli->force;
    film.notes = notes;
    return film;
}

static RvExport export_for(const Batch *batch, const RvProduct *product, const RvPlan *plan, const char *path)
{
    const RvFilmOptions *options = &batch->film.options;
    return (RvExport){
        .layer = product->layer,
        .as_map = product->as_map,
        .path = path,
        .overwrite = batch->cli->overwrite,
        .jpeg_quality = options->quality == RV_QUALITY_UNSAID ? 0 : MAX(options->quality, 1),
        .jpeg_chroma = options->chroma,
        .as_views = is_for_compositor(product),
        .pixels = product->audience && rv_container_for(path)
                      ? rv_audience_pixels(product->audience, plan->source, rv_format_chosen(plan->settings))
                      : 0};
}

static gboolean process(const Batch *batch, const char *input, const char *name, GError **error)
{
    RvCli *cli = batch->cli;
    g_autoptr(RvSource) source = rv_cli_open(cli, input, error);
    if (!source)
        return FALSE;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    RvFilm film = film_for(batch, source, notes);
    if (!check_options_suit(cli, source, error) || !rv_cli_check_frame(source, film.first, error) ||
        !rv_film_check_source(&film, source, error) || !check_own_maps(batch, source, error))
        return rv_blame(error, input);
    g_autoptr(RvSettings) asked = settings_for(batch, source);
    g_autoptr(RvSettings) settings = rv_settings_copy(asked);
    const RvSpan frames = {film.first, film.last};
    if (may_lower_strength(batch, settings) &&
        !rv_keep_comfortable(&cli->evaluator, source, frames, settings, notes, error))
        return rv_blame(error, input);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, film.first);
    const gboolean is_watched = shows_parallax(batch, settings) && rv_may_pass_limits(plan, frames);
    g_autoptr(GArray) script = film.script = is_watched ? rv_script_new(source->extent.frames) : NULL;
    if (batch->products[0].layer.stage != rv_layers()->matte.stage)
        rv_cli_tell_of_missing(cli, plan);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RvExport exports[RV_MOST_PRODUCTS];
    for (int i = 0; i < batch->n_products; i++) {
        g_ptr_array_add(paths, path_for(batch, &batch->products[i], plan, name));
        exports[i] = export_for(batch, &batch->products[i], plan, paths->pdata[i]);
        exports[i].unlowered = asked;
    }
    if (batch->products[0].audience)
        rv_audience_choose_codec(batch->products[0].audience, source, paths->pdata[0], &film.options);
    if (!write_all(batch, plan, exports, &film, input, error))
        return rv_blame(error, input);
    note_unused_range(cli, source, notes);
    if (script)
        note_comfort(batch, plan, &film);
    rv_cli_tell_of_plan(plan, input);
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
    return (asks_for_pair && own->kind < RV_FORMAT_WIGGLE) ||
           rv_fail(error, RV_ERROR_USAGE,
                   _("--format %s cannot apply to this kind of file, which packs the views in its own way"),
                   asked->id);
}

static gboolean check_names(const Batch *batch, GError **error)
{
    const RvFilmChoices *choices = &batch->cli->film;
    g_autofree char *typical = g_strconcat("*.", ending_for(batch, batch->products, TRUE), NULL);
    gboolean type_applies = FALSE, has_video = FALSE;
    const char *picture = NULL;
    for (const RvProduct *product = batch->products; product < batch->products + batch->n_products;
         product++) {
        const char *path = is_folder(product->out) ? typical : product->out;
        const RvExport export = {.layer = product->layer,
                                 .as_map = product->as_map,
                                 .path = path,
                                 .as_views = is_for_compositor(product)};
        if (export.as_views && product->format)
            return rv_cli_fail_option("--format", error);
        type_applies |= choices->type && rv_has_ending(path, choices->type);
        if (!is_folder(product->out) && batch->cli->arguments[1])
            return rv_fail(error, RV_ERROR_USAGE, _("Several inputs need a folder to go to, ending in /"));
        if (rv_container_for(path) && !export.as_views) {
            has_video = TRUE;
            if (!rv_encoding_choose(&(RvEncoding){0}, path, &batch->film.options, rv_format_film_layout(NULL),
                                    product->as_map ? NULL : &rv_srgb8, error))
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
