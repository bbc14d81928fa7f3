#include "rv-cli.h"
#include "rv-picture-file.h"
#include "rv-scene.h"
#include "rv-still.h"

enum { LONGEST_SIDE = 8192, TEXTURE_PIXELS = 250000 };

static const double default_travel = 0.05;

typedef struct {
    int seed, count, width, height, frames;
    char *kind;
    double blur, travel, turn;
} Options;

static gboolean write_shot(const RvCli *cli, const RvWorld *world, const RvShot *shot, const char *name,
                           GError **error)
{
    g_autoptr(RvImage) distance = NULL;
    g_autoptr(RvPicture) picture = rv_world_render(world, shot, &distance);
    rv_scene_fit_distance(distance);
    g_autofree char *stem = g_build_filename(cli->output, name, NULL);
    g_autofree char *picture_path = g_strconcat(stem, ".png", NULL);
    g_autofree char *depth_path = g_strconcat(stem, "_depth.png", NULL);
    return rv_picture_write(picture, picture_path, cli->overwrite, error) &&
           rv_map_write(distance, depth_path, cli->overwrite, error);
}

static gboolean write_scene(const RvCli *cli, const Options *options, RvSceneKind kind, guint32 seed,
                            const GPtrArray *textures, GError **error)
{
    g_autoptr(RvWorld) world = rv_world_new(kind, seed, textures->len ? textures : NULL);
    for (int frame = 0; frame < options->frames; frame++) {
        const RvShot shot = {.width = options->width,
                             .height = options->height,
                             .travel.x = (float)(frame * options->travel),
                             .turn = (float)(frame * options->turn * G_PI / 180),
                             .blur = (float)options->blur};
        g_autofree char *name = g_strdup_printf(options->frames > 1 ? "%s-%u-%05d" : "%s-%u",
                                                rv_scene_kind_names[kind], seed, frame);
        if (!write_shot(cli, world, &shot, name, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_textures(char **paths, GPtrArray *textures, GError **error)
{
    for (; *paths; paths++) {
        g_autoptr(RvPicture) photo = rv_still_read(*paths, error);
        if (!photo)
            return rv_blame(error, *paths);
        int width = photo->width, height = photo->height;
        rv_fit_area(&width, &height, TEXTURE_PIXELS);
        g_ptr_array_add(textures, rv_picture_resize(photo, width, height));
    }
    return TRUE;
}

static gboolean render(const RvCli *cli, const Options *options, GError **error)
{
    RvSceneKind kind = 0;
    while (kind < RV_N_SCENE_KINDS && g_strcmp0(options->kind, rv_scene_kind_names[kind]) != 0)
        kind++;
    if (options->kind && kind == RV_N_SCENE_KINDS) {
        g_autofree char *kinds = g_strjoinv(", ", (char **)rv_scene_kind_names);
        return rv_fail(error, RV_ERROR_USAGE, _("--kind takes one of %s"), kinds);
    }
    if (options->frames == 1 && (options->travel != default_travel || options->turn != 0))
        return rv_fail(error, RV_ERROR_USAGE, _("--travel and --turn need --frames"));
    if (MIN(options->width, options->height) < 1 || MAX(options->width, options->height) > LONGEST_SIDE)
        return rv_fail(error, RV_ERROR_USAGE, _("--width and --height take 1 to %d"), LONGEST_SIDE);
    if (options->count < 1 || options->frames < 1 || options->seed < 0 || !(options->blur >= 0) ||
        !isfinite(options->blur + options->travel + options->turn))
        return rv_fail(error, RV_ERROR_USAGE, _("--count and --frames start at 1, --seed and --blur at 0"));

    g_autoptr(GPtrArray) textures = g_ptr_array_new_with_free_func((GDestroyNotify)rv_picture_unref);
    if (!read_textures(cli->arguments, textures, error))
        return FALSE;
    for (int i = 0; i < options->count; i++) {
        const guint32 seed = (guint32)options->seed + (guint32)i;
        if (!write_scene(cli, options, options->kind ? kind : rv_scene_kind_for_seed(seed), seed, textures,
                         error))
            return FALSE;
        rv_progress_report(&cli->evaluator.progress, _("Rendering"), (i + 1.0) / options->count);
    }
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    Options o = {.seed = 1, .count = 1, .width = 640, .height = 480, .frames = 1, .travel = default_travel};
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &o.seed, N_("The first scene's seed"), "N"},
        {"count", 0, 0, G_OPTION_ARG_INT, &o.count, N_("How many scenes"), "N"},
        {"kind", 0, 0, G_OPTION_ARG_STRING, &o.kind, N_("One kind of scene instead of a mixture"),
         N_("NAME")},
        {"width", 0, 0, G_OPTION_ARG_INT, &o.width, N_("In pixels"), "N"},
        {"height", 0, 0, G_OPTION_ARG_INT, &o.height, N_("In pixels"), "N"},
        {"blur", 0, 0, G_OPTION_ARG_DOUBLE, &o.blur, N_("Lens blur at infinity"), N_("PERCENT")},
        {"frames", 0, 0, G_OPTION_ARG_INT, &o.frames, N_("Pictures of each scene, from a moving camera"),
         "N"},
        {"travel", 0, 0, G_OPTION_ARG_DOUBLE, &o.travel, N_("Its step to the right in each frame"),
         N_("METRES")},
        {"turn", 0, 0, G_OPTION_ARG_DOUBLE, &o.turn, N_("Its turn to the right in each frame"),
         N_("DEGREES")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    const gboolean done = rv_cli_parse(cli, words, entries, 0, &error) && render(cli, &o, &error);
    g_free(o.kind);
    return done ? RV_EXIT_DONE : rv_cli_report(error);
}

const RvCommand rv_render_command = {
    .name = "render",
    .synopsis = N_("[TEXTURE…] -o FOLDER [--seed N] [--count N]"),
    .summary = N_("Render scenes from a seed, each with its exact distances"),
    .takes = RV_TAKES_OUTPUT,
    .run = run,
};
