/* Optical flow against known motion. */
#include "rv-flow.h"
#include "rv-test.h"

enum { WIDTH = 241, HEIGHT = 163 };

typedef struct {
    float x, y, turn; /* The whole picture's shift and rotation. */
    float gain;       /* A change of exposure. */
    float tolerance;
} Movement;

static const RvFlowOptions options = {0, 8, 1};

static void test_movement(gconstpointer data)
{
    const Movement *m = data;
    g_autoptr(RvImage) from = rv_image_new(WIDTH, HEIGHT, 1);
    g_autoptr(RvImage) to = rv_image_new(WIDTH, HEIGHT, 1);
    g_autoptr(RvImage) truth = rv_image_new(WIDTH, HEIGHT, 2);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const float u = m->x - m->turn * (float)(y - 80), v = m->y + m->turn * (float)(x - 120);
            rv_image_row(truth, 0, y)[x] = u;
            rv_image_row(truth, 1, y)[x] = v;
            rv_image_row(from, 0, y)[x] = rv_test_texture((float)x + u, (float)y + v);
            rv_image_row(to, 0, y)[x] = m->gain * rv_test_texture((float)x, (float)y);
        }
    }
    g_autoptr(RvImage) flow = rv_flow(from, to, &options);
    float error = 0;
    for (int y = 30; y < HEIGHT - 30; y++)
        for (int x = 30; x < WIDTH - 30; x++)
            error += hypotf(rv_image_at(flow, 0, x, y) - rv_image_at(truth, 0, x, y),
                            rv_image_at(flow, 1, x, y) - rv_image_at(truth, 1, x, y));
    g_assert_cmpfloat(error / ((WIDTH - 60) * (HEIGHT - 60)), <, m->tolerance);
}

static void test_moving_square(void)
{
    g_autoptr(RvImage) from = rv_image_new(WIDTH, HEIGHT, 1);
    g_autoptr(RvImage) to = rv_image_new(WIDTH, HEIGHT, 1);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const gboolean level = abs(y - 80) < 30;
            rv_image_row(from, 0, y)[x] =
                rv_test_texture((float)(level && abs(x - 100) < 30 ? x + 500 : x), (float)y);
            rv_image_row(to, 0, y)[x] =
                rv_test_texture((float)(level && abs(x - 106) < 30 ? x + 494 : x), (float)y);
        }
    }
    g_autoptr(RvImage) flow = rv_flow(from, to, &options);
    for (int y = 58; y <= 102; y += 11) {
        g_assert_cmpfloat_with_epsilon(rv_image_at(flow, 0, 100, y), 6, 0.3);
        g_assert_cmpfloat_with_epsilon(rv_image_at(flow, 0, 60, y), 0, 0.3);
    }
}

/* At the end of a shot the stage looks back, and still reports forward motion. */
static void test_cut(void)
{
    g_autoptr(RvImage) before = rv_image_new(100, 100, 1);
    g_autoptr(RvImage) now = rv_image_new(100, 100, 1);
    g_autoptr(RvImage) other_shot = rv_test_noise(100, 100, 1, 3);
    for (int y = 0; y < 100; y++) {
        for (int x = 0; x < 100; x++) {
            rv_image_row(before, 0, y)[x] = rv_test_texture((float)x + 2, (float)y);
            rv_image_row(now, 0, y)[x] = rv_test_texture((float)x, (float)y);
        }
    }
    g_autoptr(RvSettings) settings = rv_test_settings("cues", NULL);
    g_autoptr(RvResult) result = rv_test_run_stage("flow", settings, before, now, other_shot, NULL);
    g_assert_cmpfloat_with_epsilon(rv_image_at(rv_test_output(result, "flow.vectors"), 0, 50, 50), 2, 0.1);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_data_func("/flow/still", &(Movement){0, 0, 0, 1, 1e-4f}, test_movement);
    g_test_add_data_func("/flow/sub-pixel", &(Movement){0.3f, -0.6f, 0, 1, 0.03f}, test_movement);
    g_test_add_data_func("/flow/large", &(Movement){17.4f, -9.2f, 0, 1, 0.05f}, test_movement);
    g_test_add_data_func("/flow/rotation", &(Movement){2, 1, 0.04f, 1, 0.12f}, test_movement);
    g_test_add_data_func("/flow/exposure", &(Movement){3.5f, 1.25f, 0, 0.85f, 0.2f}, test_movement);
    g_test_add_func("/flow/moving-square", test_moving_square);
    g_test_add_func("/flow/cut", test_cut);
    return g_test_run();
}
