/* Exact seeking. Each frame of a clip shows its own number in binary. There are more than a source keeps. */
#include "rv-sound.h"
#include "rv-test.h"

enum { FRAMES = 400, BITS = 9 };

typedef struct {
    const char *name, *options;
} Clip;

static const Clip clips[] = {
    {"b-frames.mp4", "-c:v libx264 -g 12 -bf 3"},
    {"open-gop.mkv", "-c:v libx264 -bf 3 -x264-params open-gop=1:keyint=10:scenecut=0"},
    {"hevc.mov", "-c:v libx265 -x265-params log-level=error:keyint=10"},
    {"late-start.ts", "-c:v libx264 -g 10 -output_ts_offset 10"},
    {"interlaced.mpg", "-c:v mpeg2video -q:v 3 -g 9 -bf 2 -flags +ildct+ilme -vf setfield=tff"},
    {"reordered.avi", "-c:v libx264 -g 12 -bf 2"},
    {"open-gop.vob", "-c:v mpeg2video -q:v 3 -g 15 -bf 2 -f vob"},
    {"b-frames.avi", "-c:v mpeg4 -q:v 3 -g 12 -bf 2"},
    {"mpeg4.avi", "-c:v mpeg4 -q:v 3 -g 10"},
    {"vp9.webm", "-c:v libvpx-vp9 -deadline realtime -g 16"},
    {"animated.gif", ""},
};

static int read_number(const RvPicture *picture)
{
    int number = 0;
    for (int bit = 0; bit < BITS; bit++)
        number |= (rv_picture_rgba8(picture, 16)[4 * (16 * bit + 8) + 1] > 128) << bit;
    return number;
}

static char *make_clip(const Clip *clip)
{
    char *path = rv_test_path(clip->name);
    g_free(rv_test_command(
        "ffmpeg -v error -y -f lavfi -i "
        "\"nullsrc=s=144x32:r=25,geq=lum='30+200*mod(floor(N/pow(2,floor(X/16))),2)':cb=128:cr=128\" "
        "-frames:v %d %s '%s'",
        FRAMES, clip->options, path));
    return path;
}

static void test_seeking(gconstpointer clip)
{
    g_autofree char *path = make_clip(clip);
    g_autoptr(GError) error = NULL;
    g_autoptr(RvSource) source = rv_source_open(path, &error);
    g_assert_no_error(error);
    g_assert_cmpint(source->extent.frames, ==, FRAMES);

    RvKey in_order[FRAMES];
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int visit = 0; visit < 2 * FRAMES + 60; visit++) {
        const int number = visit < FRAMES       ? visit
                           : visit < 2 * FRAMES ? 2 * FRAMES - 1 - visit
                                                : g_rand_int_range(random, 0, FRAMES);
        g_autoptr(RvPicture) picture = rv_source_frame(source, number, &error);
        g_assert_no_error(error);
        g_assert_cmpint(read_number(picture), ==, number);
        g_assert_cmpfloat_with_epsilon(rv_source_time(source, number), number / 25.0, 1e-3);
        RvKey pixels = 0;
        rv_key_add(&pixels, rv_picture_rgba8(picture, 0), 144 * 32 * 4);
        if (visit < FRAMES)
            in_order[number] = pixels;
        g_assert_cmpuint(pixels, ==, in_order[number]);
    }
}

/* Cutting without re-encoding keeps the frames before the cut, hidden by an edit list. */
static void test_edit_list(void)
{
    g_autofree char *whole = make_clip(clips);
    g_autofree char *path = rv_test_path("trimmed.mp4");
    g_free(rv_test_command("ffmpeg -v error -y -ss 0.2 -i '%s' -c copy '%s'", whole, path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    g_assert_cmpint(source->extent.frames, ==, FRAMES - 5);
    for (int number = 50; number >= 0; number -= 10) {
        g_autoptr(RvPicture) picture = rv_source_frame(source, number, NULL);
        g_assert_cmpint(read_number(picture), ==, number + 5);
    }
}

/* Once the file's first half is spoilt, counting from its start would give other frames. */
static void test_going_back_uses_an_index(gconstpointer options)
{
    g_autofree char *path = rv_test_path("noisy");
    g_autofree char *plain = make_clip(clips);
    g_free(rv_test_command(
        "ffmpeg -v error -y -i '%s' -vf pad=288:160,noise=alls=25:allf=t -q:v 2 -g 12 -bf 2 %s '%s'", plain,
        (const char *)options, path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    memset(bytes + size / 5, 0, size / 5);
    g_assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    for (int number = FRAMES - 1; number > FRAMES / 2; number -= 17) {
        g_autoptr(GError) error = NULL;
        g_autoptr(RvPicture) picture = rv_source_frame(source, number, &error);
        g_assert_no_error(error);
        g_assert_cmpint(read_number(picture), ==, number);
    }
}

/* A tone starts at every whole second of the pictures' time. */
static void test_sound(gconstpointer data)
{
    const Clip *clip = data;
    g_autofree char *path = rv_test_path(clip->name);
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=96x64 -f lavfi -i "
                           "'aevalsrc=0.5*sin(6000*t)*lt(mod(t\\,1)\\,0.2):s=44100' -t 12 %s '%s'",
                           clip->options, path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    for (int second = 0; second < 11; second += 2) {
        g_autoptr(RvSound) sound = rv_sound_open(source, 0, second + 0.6);
        float sample[RV_SOUND_CHANNELS] = {0};
        int count = 0;
        for (; count < RV_SOUND_RATE && fabsf(sample[1]) < 0.05f; count++)
            rv_sound_read(sound, sample, 1);
        g_assert_cmpfloat_with_epsilon((double)count / RV_SOUND_RATE, 0.4, 0.015);
    }
    g_assert_null(rv_sound_open(source, 1, 0));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(clips); i++) {
        g_autofree char *path = g_strconcat("/video/seeking/", clips[i].name, NULL);
        g_test_add_data_func(path, &clips[i], test_seeking);
    }
    g_test_add_func("/video/edit-list", test_edit_list);
    g_test_add_data_func("/video/index/vob", "-c:v mpeg2video -f vob", test_going_back_uses_an_index);
    g_test_add_data_func("/video/index/avi", "-c:v mpeg4 -f avi", test_going_back_uses_an_index);
    static const Clip sounding[] = {{"aac.mp4", ""},
                                    {"surround.mkv", "-ac 6 -c:a ac3"},
                                    {"opus.webm", "-deadline realtime"},
                                    {"late.ts", "-output_ts_offset 30"},
                                    {"mp2.mpg", "-c:v mpeg2video"},
                                    {"pcm.avi", "-c:a pcm_s16le"}};
    for (gsize i = 0; i < G_N_ELEMENTS(sounding); i++) {
        g_autofree char *path = g_strconcat("/video/sound/", sounding[i].name, NULL);
        g_test_add_data_func(path, &sounding[i], test_sound);
    }
    return g_test_run();
}
