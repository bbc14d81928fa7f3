/* "Grade a video" of docs/artist.md, in the real window. The grade is then measured from the exported eyes.
 */
#include "rv-driver.h"
#include "rv-statistics.h"

#include <adwaita.h>

/* Five shots of 20 frames. The third dissolves into the fourth over its last eight. */
enum { WIDTH = 640, HEIGHT = 360, FRAMES = 92, PATCH = 20, MOST_SHIFT = 12 };

static char *make_video(void)
{
    static const char *const kinds[] = {"street", "room", "objects", "corridor"};
    g_autofree char *home = rv_test_path("");
    g_autofree char *photo = rv_test_path("sample.jpg");
    g_autoptr(GBytes) sample = g_resources_lookup_data("/org/relievo/Relievo/sample.jpg", 0, NULL);
    g_file_set_contents(photo, g_bytes_get_data(sample, NULL), (gssize)g_bytes_get_size(sample), NULL);
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_autoptr(GString) pans = g_string_new(NULL);
    g_string_printf(inputs, "-i '%s'", photo);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_free(rv_test_command("'%s' render -o '%s' --kind %s --seed 7 --width 720 --height 480",
                               g_getenv("RELIEVO_CLI"), home, kinds[i]));
        g_string_append_printf(inputs, " -i '%s/%s-7.png'", home, kinds[i]);
    }
    for (int i = 0; i < 5; i++)
        g_string_append_printf(pans,
                               "[%d]scale=720:480,setsar=1,format=yuv420p,loop=19:1,crop=%d:%d:2*n:60,"
                               "settb=1/25,setpts=N,fps=25[s%d];",
                               i, WIDTH, HEIGHT, i);
    char *video = rv_test_path("five.mp4");
    g_free(rv_test_command("ffmpeg -nostdin -v error %s -filter_complex '%s[s2][s3]xfade=fade:0.32:0.48[d];"
                           "[s0][s1][d][s4]concat=4,settb=1/25,setpts=N' -r 25 -pix_fmt yuv420p -crf 12 '%s'",
                           inputs->str, pans->str, video));
    return video;
}

static const char *text_of(const RvFixture *f, const char *name)
{
    return rv_settings_text(rv_document_get_settings(f->document), rv_setting_named(name));
}

static void set(const RvFixture *f, const char *name, double value)
{
    rv_document_set_number(f->document, rv_setting_named(name), value);
}

static void go_to(const RvFixture *f, int frame)
{
    rv_document_set_frame(f->document, frame);
    rv_driver_settle(f->window);
}

static void wait_for_script(const RvFixture *f)
{
    RvMeasuredScript *script = rv_preview_get_script(f->preview);
    RV_WAIT_UNTIL(rv_measured_script_find_shot(script, FRAMES - 1, &(RvSpan){0}) &&
                  rv_measured_script_sum(script, (RvSpan){0, FRAMES - 1}).frames == FRAMES);
}

static void drag_in_time(const RvFixture *f, const char *lane, double from, double to)
{
    rv_driver_drag(rv_driver_find(f->window, lane), from / FRAMES, 0.08, to / FRAMES, 0.08);
    rv_driver_settle(f->window);
}

static void correct_the_cuts(const RvFixture *f)
{
    const GArray *shots = rv_measured_script_get_shots(rv_preview_get_script(f->preview));
    g_assert_cmpuint(shots->len, ==, 5);
    g_assert_cmpint(ABS(g_array_index(shots, RvSpan, 3).first - 56), <=, 1);
    go_to(f, 8);
    rv_driver_press(f, "slash");
    g_assert_cmpstr(text_of(f, "shots.cuts"), ==, "8");
    drag_in_time(f, "strip", 8, 12.5);
    g_assert_cmpstr(text_of(f, "shots.cuts"), ==, "12");
    rv_driver_press(f, "slash");
    g_assert_cmpstr(text_of(f, "shots.cuts"), ==, "");
}

static GtkWidget *button_of_shot(const RvFixture *f, int shot, const char *name)
{
    GtkWidget *list = rv_driver_find_type(rv_driver_find(f->window, "shot_list"), GTK_TYPE_LIST_VIEW);
    GtkWidget *row = gtk_widget_get_first_child(list);
    for (int i = 0; i < shot; i++)
        row = gtk_widget_get_next_sibling(row);
    return rv_driver_find(row, name);
}

static void grade_the_shots(const RvFixture *f)
{
    rv_driver_press(f, "bracketright p");
    set(f, "stereo.parallax", 1);
    set(f, "stereo.convergence", 1);

    go_to(f, 74);
    rv_driver_press(f, "m");
    set(f, "stereo.convergence", 0.5);
    set(f, "stereo.parallax", 0.5);
    go_to(f, 84);
    set(f, "stereo.parallax", 4);
    drag_in_time(f, "script_lane", 84.5, 90.5);
    g_assert_cmpstr(text_of(f, "stereo.shots"), ==,
                    "20-39 parallax=1 convergence=1; 72-91 at=74 parallax=0.5 convergence=0.5; "
                    "72-91 at=90 parallax=4 convergence=0.5");
    go_to(f, 0);
    rv_driver_press(f, "ctrl+z");
    g_assert_cmpint(rv_document_get_frame(f->document), >=, 84);
    rv_driver_press(f, "ctrl+shift+z");

    go_to(f, 0);
    wait_for_script(f);
    rv_driver_press(f, "t");
    g_assert_cmpint(rv_document_get_frame(f->document), >, 74);

    rv_driver_screenshot(f, "artist-grade");

    rv_driver_click(rv_driver_find(f->window, "shots_button"));
    RV_WAIT_UNTIL(rv_driver_find(f->window, "copy-grade"));
    g_signal_emit_by_name(button_of_shot(f, 1, "copy-grade"), "clicked");
    g_signal_emit_by_name(button_of_shot(f, 0, "paste-grade"), "clicked");
    RV_WAIT_UNTIL(g_str_has_prefix(text_of(f, "stereo.shots"), "0-19 parallax=1 convergence=1;"));
    rv_driver_send("key Escape");
    RV_WAIT_UNTIL(!rv_driver_find(f->window, "copy-grade"));
}

static char *export_for_television(const RvFixture *f, const char *name, const char *answer)
{
    char *path = rv_test_path(name);
    rv_driver_press(f, "ctrl+e");
    rv_driver_choose(rv_driver_export_dialog(f->window), "audience", "television");
    rv_driver_export_to(f->window, path);
    rv_driver_answer(f->window, "Lower the Strength?", answer);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS) && rv_driver_find(f->window, "outcome"));
    return path;
}

static float difference_between_eyes(const guint8 *left, int shift)
{
    const guint8 *right = left + WIDTH / 2;
    float sum = 0;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            sum += rv_square((float)(left[y * WIDTH + x] - right[y * WIDTH + x - shift]));
    return sum;
}

/* In percent of the width, or NaN where the patch is too plain to tell. */
static float match_patch(const guint8 *left)
{
    int best = 0;
    for (int shift = -MOST_SHIFT; shift <= MOST_SHIFT; shift++)
        if (difference_between_eyes(left, shift) < difference_between_eyes(left, best))
            best = shift;
    const float before = difference_between_eyes(left, best - 1), at = difference_between_eyes(left, best),
                after = difference_between_eyes(left, best + 1);
    const float bend = before + after - 2 * at;
    return bend > 4 * PATCH * PATCH ? ((float)best + (before - after) / (2 * bend)) * 200 / WIDTH : NAN;
}

/* The median distance between the parallax in the eyes and that which the grade calls for. */
static float measure_error(const RvFixture *f, const char *video, int frame, float strength,
                           float convergence)
{
    g_autofree char *raw = rv_test_path("frame.raw");
    g_autofree char *eyes = NULL;
    /* FFmpeg 9's program stops where both the container and the frames say that they are stereo. */
    g_free(rv_test_command("ffmpeg -v error -y -i '%s' -c:v copy '%s.h264'", video, video));
    g_free(rv_test_command("ffmpeg -v error -y -i '%s.h264' -vf 'select=eq(n\\,%d),scale=%d:%d' -frames:v 1 "
                           "-pix_fmt gray -f rawvideo '%s'",
                           video, frame, WIDTH, HEIGHT, raw));
    gsize size;
    g_assert_true(g_file_get_contents(raw, &eyes, &size, NULL) && size == (gsize)WIDTH * HEIGHT);
    g_autoptr(RvLayer) graded = rv_test_layer(rv_document_get_source(f->document), frame,
                                              rv_document_get_settings(f->document), "grade");
    float errors[(WIDTH / PATCH) * (HEIGHT / PATCH)];
    gsize count = 0;
    for (int y = 0; y + PATCH <= HEIGHT; y += PATCH)
        for (int x = PATCH; x + 2 * PATCH <= WIDTH / 2; x += PATCH) {
            const float found = match_patch((const guint8 *)eyes + (gsize)y * WIDTH + x);
            const float nearness = rv_image_at(graded->image, 0, 2 * x + PATCH, y + PATCH / 2);
            if (!isnan(found))
                errors[count++] = fabsf(found - strength * (nearness - convergence));
        }
    g_assert_cmpuint(count, >, 30);
    const float error = rv_quantile(errors, count, 0.5f);
    g_test_message("frame %d, strength %g, convergence %g: off by %.3f %%", frame, strength, convergence,
                   error);
    return error;
}

static void test_grading(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *video = make_video();
    rv_document_set_text(f->document, rv_setting_named("features.patches"),
                         g_getenv("RELIEVO_SCREENSHOTS") ? "588" : "48");
    rv_driver_open(f->window, video);
    wait_for_script(f);
    correct_the_cuts(f);
    grade_the_shots(f);

    g_autofree char *kept = export_for_television(f, "kept.mp4", "Keep My Grade");
    g_assert_cmpfloat(measure_error(f, kept, 10, 1, 1), <, 0.08);
    g_assert_cmpfloat(measure_error(f, kept, 30, 1, 1), <, 0.08);
    g_assert_cmpfloat(measure_error(f, kept, 74, 0.5f, 0.5f), <, 0.08);
    g_assert_cmpfloat(measure_error(f, kept, 82, 2.25f, 0.5f), <, 0.08);
    g_assert_cmpfloat(measure_error(f, kept, 90, 4, 0.5f), <, 0.08);

    g_autofree char *lowered = export_for_television(f, "lowered.mp4", "Lower");
    g_assert_cmpfloat(measure_error(f, lowered, 30, 1, 1), <, 0.08);
    g_assert_cmpfloat(measure_error(f, lowered, 90, 4, 0.5f), >, 0.2);
    g_assert_nonnull(strstr(text_of(f, "stereo.shots"), "at=90 parallax=4 "));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/grading/five-shots-for-a-television", NULL, test_grading);
    return g_test_run();
}
