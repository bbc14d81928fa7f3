/* The files that a lesson's step opens. */
#include "rv-lesson.h"

#include "config.h"
#include "rv-formats.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-video-encoder.h"

enum { WIDTH = 600, HEIGHT = 400, VIDEO_FRAMES = 3 };

typedef struct {
    const RvLessonScene *scene;
    const char *truth;
    const RvProgress *progress;
} Shoot;

static gboolean is_video(const RvLessonScene *scene)
{
    return scene->travel != 0 || scene->turn != 0;
}

static void turn_over(RvPicture *picture, RvImage *distance)
{
    for (int first = 0, last = WIDTH * HEIGHT - 1; first < last; first++, last--) {
        const RvPixel pixel = rv_picture_get(picture, first % WIDTH, first / WIDTH);
        rv_picture_set(picture, first % WIDTH, first / WIDTH,
                       rv_picture_get(picture, last % WIDTH, last / WIDTH));
        rv_picture_set(picture, last % WIDTH, last / WIDTH, pixel);
        const float value = distance->data[first];
        distance->data[first] = distance->data[last];
        distance->data[last] = value;
    }
}

static RvPicture *shoot_frame(const Shoot *shoot, int frame, GError **error)
{
    const RvLessonScene *scene = shoot->scene;
    rv_progress_report(shoot->progress, _("Rendering"), (double)frame / VIDEO_FRAMES);
    g_autoptr(RvWorld) world = rv_world_new(scene->kind, scene->seed, NULL);
    rv_world_stage(world, scene->staging);
    g_autoptr(RvImage) distance = NULL;
    const RvShot shot = {.width = WIDTH,
                         .height = HEIGHT,
                         .travel.x = (float)frame * scene->travel,
                         .turn = (float)frame * scene->turn * RV_PI / 180,
                         .blur = scene->blur};
    g_autoptr(RvPicture) picture = rv_world_render(world, &shot, &distance);
    rv_scene_fit_distance(distance);
    if (scene->upside_down)
        turn_over(picture, distance);
    g_autofree char *path = g_strdup_printf("%s/%05d.png", shoot->truth, frame);
    return rv_check_not_cancelled(error) && rv_map_write(distance, path, TRUE, error)
               ? g_steal_pointer(&picture)
               : NULL;
}

static gboolean write_video(const char *path, const void *shoot, GError **error)
{
    RvEncoding encoding;
    rv_encoding_choose(&encoding, ".mkv", &(RvVideoOptions){"ffv1", RV_QUALITY_UNSAID},
                       rv_format_video_layout(NULL), &rv_srgb8, NULL);
    g_autoptr(RvVideoEncoder) encoder = rv_video_encoder_new(&encoding, path, (RvRate){VIDEO_FRAMES, 1});
    for (int frame = 0; frame < VIDEO_FRAMES; frame++) {
        g_autoptr(RvPicture) picture = shoot_frame(shoot, frame, error);
        if (!picture || !rv_video_encoder_put(encoder, picture, NULL, error))
            return FALSE;
    }
    return rv_video_encoder_finish(encoder, error);
}

static gboolean write_scene(const Shoot *shoot, const char *path, GError **error)
{
    if (is_video(shoot->scene))
        return rv_write_named_file(path, NULL, TRUE, write_video, shoot, error);
    g_autoptr(RvPicture) picture = shoot_frame(shoot, 0, error);
    return picture && rv_picture_write(picture, path, TRUE, error);
}

RvProject *rv_lesson_step_prepare(const RvLessonStep *step, const RvProgress *progress, GError **error)
{
    g_autoptr(RvProject) project = g_new(RvProject, 1);
    *project = (RvProject){.source = g_strdup(step->picture),
                           .options.holds = step->picture ? step->holds : RV_HOLDS_WHAT_IT_SAYS,
                           .frame = step->frame,
                           .method = step->method,
                           .settings = rv_settings_copy(step->settings),
                           .out = G_MAXINT};
    if (step->picture)
        return g_steal_pointer(&project);

    const RvLessonScene *scene = &step->scene;
    RvKey key = 0;
    rv_key_add(&key, scene, sizeof *scene);
    rv_key_add_text(&key, VERSION);
    g_autofree char *stem =
        g_strdup_printf("%s/relievo/scenes/%" G_GINT64_MODIFIER "x/%s-%u", g_get_user_data_dir(), key,
                        rv_scene_kind_names[scene->kind], scene->seed);
    g_autofree char *truth = g_strconcat(stem, "_depth", NULL);
    project->source = g_strconcat(stem, is_video(scene) ? ".mkv" : ".png", NULL);
    project->frame = is_video(scene);
    rv_settings_set(project->settings, rv_parameters()->maps[RV_TRUE_MAP].file, truth);
    rv_settings_set(project->settings, rv_parameters()->maps[RV_TRUE_MAP].holds, "distance");
    return g_file_test(project->source, G_FILE_TEST_EXISTS) ||
                   write_scene(&(Shoot){scene, truth, progress}, project->source, error)
               ? g_steal_pointer(&project)
               : NULL;
}
