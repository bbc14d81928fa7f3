/* The shaders under surfaceless EGL, as desktop OpenGL and as OpenGL ES, against painting in plain C. */
#include "rv-renderer.h"
#include "rv-test.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

enum { WIDTH = 64, HEIGHT = 48 };

static void draw(RvRenderer *renderer, const RvLayer *layer, const RvLayer *photo, const RvView *view,
                 RvPicture *out)
{
    rv_renderer_draw(renderer, layer, photo, view);
    for (int y = 0; y < HEIGHT; y++)
        glReadPixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, rv_picture_rgba8(out, y));
    g_assert_cmphex(glGetError(), ==, GL_NO_ERROR);
}

static void check_kind(RvRenderer *renderer, RvKind kind, int tolerance)
{
    g_autoptr(RvImage) values = rv_test_noise(WIDTH / 2, HEIGHT / 2,
                                              kind == RV_KIND_COLOUR   ? 3
                                              : kind == RV_KIND_VECTOR ? 2
                                                                       : 1,
                                              1);
    if (kind == RV_KIND_SIGNED || kind == RV_KIND_VECTOR)
        rv_image_rescale(values, 900, -400);
    for (gsize i = 0; kind == RV_KIND_LABEL && i < rv_image_area(values); i++)
        values->data[i] = floorf(6 * values->data[i]);
    g_autoptr(RvLayer) layer = rv_layer_new(kind, values, NULL, RV_WHOLE);
    g_autoptr(RvPicture) expected = rv_layer_paint(layer, rv_layer_default_map(layer), WIDTH, HEIGHT);
    g_autoptr(RvPicture) drawn = rv_picture_new(WIDTH, HEIGHT, FALSE);
    draw(renderer, layer, NULL,
         &(RvView){WIDTH, HEIGHT, {0, 0, WIDTH, HEIGHT}, rv_layer_default_map(layer), 1}, drawn);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        g_assert_cmpint(abs(drawn->rgba8[i] - expected->rgba8[i]), <=, tolerance);
}

static void check_log_scale_and_nan(RvRenderer *renderer, RvKind kind)
{
    g_autoptr(RvImage) values = rv_test_noise(WIDTH, HEIGHT, 1, 2);
    values->data[0] = NAN;
    values->data[WIDTH * HEIGHT - 1] = 0.1f;
    g_autoptr(RvLayer) plain = rv_layer_new(kind, values, NULL, RV_WHOLE);
    g_autoptr(RvLayer) layer = rv_layer_restyle(plain, kind == RV_KIND_SIGNED ? -10 : 0, 10, TRUE);
    g_autoptr(RvPicture) drawn = rv_picture_new(WIDTH, HEIGHT, FALSE);
    draw(renderer, layer, NULL, &(RvView){WIDTH, HEIGHT, {0, 0, WIDTH, HEIGHT}, RV_MAP_GREY, 1}, drawn);
    const double level = log(11) / log(1001);
    g_assert_cmpmem(drawn->rgba8, 4, RV_NAN_COLOUR, 4);
    g_assert_cmpfloat_with_epsilon(drawn->rgba8[4 * (WIDTH * HEIGHT - 1)],
                                   255 * (kind == RV_KIND_SIGNED ? 0.5 + level / 2 : level), 1);
    g_assert_cmpfloat_with_epsilon(rv_layer_value_of(layer, rv_layer_level_of(layer, 0.1f)), 0.1, 1e-4);
}

/* From the front the relief is the photo. From the side, what is near has moved by its depth. */
static void check_relief(RvRenderer *renderer)
{
    g_autoptr(RvImage) stripe = rv_image_new(WIDTH, HEIGHT, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        stripe->data[i] = abs(i % WIDTH - WIDTH / 2) <= 3;
    g_autoptr(RvLayer) nearness = rv_layer_new(RV_KIND_NEARNESS, stripe, NULL, RV_WHOLE);
    g_autoptr(RvLayer) photo = rv_layer_new(RV_KIND_COLOUR, stripe, NULL, RV_WHOLE);
    for (int turned = 0; turned < 2; turned++) {
        guint8 row[WIDTH][4];
        rv_renderer_draw_relief(renderer, nearness, photo, &(RvView){WIDTH, HEIGHT, {0, 0, WIDTH, HEIGHT}},
                                (RvOrbit){0.5f * (float)turned, 0, 0.6f});
        glReadPixels(0, HEIGHT / 2, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
        const int moved = turned * rv_round(WIDTH * 0.3f * sinf(0.5f) / (1 - 0.3f * cosf(0.5f) / 2));
        g_assert_cmpint(row[WIDTH / 2 + moved][0], >, 250);
        g_assert_cmpint(row[WIDTH / 2 + moved + 6][0], <, 5);
    }
}

static void check_placing_and_opacity(RvRenderer *renderer)
{
    g_autoptr(RvImage) white = rv_image_new_filled(4, 4, 1);
    g_autoptr(RvImage) grey = rv_image_new_filled(4, 4, 0.2f);
    g_autoptr(RvLayer) layer = rv_layer_new(RV_KIND_MASK, white, NULL, (RvRegion){0, 0.5f, 1, 1});
    g_autoptr(RvLayer) photo = rv_layer_new(RV_KIND_COLOUR, grey, NULL, RV_WHOLE);
    g_autoptr(RvPicture) drawn = rv_picture_new(WIDTH, HEIGHT, FALSE);
    draw(renderer, layer, photo, &(RvView){WIDTH, HEIGHT, {10, 4, 20, 20}, RV_MAP_GREY, 0.25f, {1, 0, 0}},
         drawn);
    g_assert_cmpint(rv_picture_rgba8(drawn, 10)[4 * 9], ==, 255);
    g_assert_cmpint(rv_picture_rgba8(drawn, 13)[4 * 10], ==, 51);
    g_assert_cmpint(rv_picture_rgba8(drawn, 14)[4 * 10], ==, 102);
    g_assert_cmpint(rv_picture_rgba8(drawn, 24)[4 * 10], ==, 255);
}

/* A textured disc before a sloping, textured wall, between bars. */
static void check_warp(RvRenderer *renderer, RvLayout layout, float gain)
{
    const int width = WIDTH / (1 + (layout.packing == RV_PACK_BESIDE && !layout.halved)),
              height = HEIGHT / (1 + (layout.packing == RV_PACK_ABOVE && !layout.halved));
    g_autoptr(RvPicture) picture = rv_test_picture(width, height);
    g_autoptr(RvImage) map = rv_image_new(width, height, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            rv_image_row(map, 0, y)[x] =
                hypot(x - width / 2.0, y - height / 2.0) < 9 ? 0.9f : 0.3f * (float)x / (float)width;
    g_autoptr(RvLayer) photo = rv_layer_new(RV_KIND_COLOUR, NULL, picture, RV_WHOLE);
    g_autoptr(RvLayer) nearness = rv_layer_new(RV_KIND_NEARNESS, map, NULL, RV_WHOLE);
    const RvRig rig = {.place = {2, 2, width - 4, height - 4},
                       .warps = {{gain, 0.4f, 1, RV_FILL_BLEND}, {-gain / 2, 0.4f, 1, RV_FILL_BLEND}},
                       .window = {2, 0}};
    g_autoptr(RvPicture) expected =
        rv_stereo_pack(&(RvStereoPair){.picture = picture, .nearness = map, .rig = rig}, &layout, TRUE);
    rv_renderer_draw_stereo(renderer, photo, &(RvWarping){nearness, rig, layout},
                            &(RvView){WIDTH, HEIGHT, {0, 0, WIDTH, HEIGHT}, .opacity = 1});
    double squares = 0;
    int alike = 0;
    for (int y = 0; y < HEIGHT; y++) {
        guint8 row[4 * WIDTH];
        glReadPixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
        for (int i = 0; i < 4 * WIDTH; i++) {
            const int miss = row[i] - rv_picture_rgba8(expected, y)[i];
            squares += miss * miss;
            alike += ABS(miss) <= 2;
        }
    }
    g_assert_cmphex(glGetError(), ==, GL_NO_ERROR);
    const double psnr = 10 * log10(255.0 * 255 * 3 * WIDTH * HEIGHT / (squares + 1));
    g_test_message("%s, packing %d: %.1f dB", glGetString(GL_RENDERER), layout.packing, psnr);
    g_assert_cmpfloat(psnr, >, layout.halved ? 30 : 35);
    g_assert_cmpfloat(alike / (4.0 * WIDTH * HEIGHT), >, layout.halved ? 0.75 : 0.93);
}

static void check_warps(RvRenderer *renderer)
{
    for (RvPacking packing = RV_PACK_ANAGLYPH; packing <= RV_PACK_ALONE; packing++)
        for (int variant = 0; variant < 4; variant++)
            check_warp(renderer,
                       (RvLayout){packing, packing == RV_PACK_ANAGLYPH ? RV_LEFT : variant % 2,
                                  variant / 2 && (packing == RV_PACK_BESIDE || packing == RV_PACK_ABOVE),
                                  variant},
                       6);
}

static void test_api(gconstpointer data)
{
    const EGLenum api = GPOINTER_TO_UINT(data);
    if (!g_test_subprocess()) {
        /* epoxy remembers one API's functions for the life of a process. */
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    g_assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(api));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              api == EGL_OPENGL_API ? 3 : 0, EGL_NONE};
    g_assert_true(eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version)));
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int is_depth = 0; is_depth < 2; is_depth++) {
        GLuint storage;
        glGenRenderbuffers(1, &storage);
        glBindRenderbuffer(GL_RENDERBUFFER, storage);
        glRenderbufferStorage(GL_RENDERBUFFER, is_depth ? GL_DEPTH_COMPONENT16 : GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, storage);
    }

    g_autoptr(GError) error = NULL;
    RvRenderer *renderer = rv_renderer_new(&error);
    g_assert_no_error(error);
    /* One step of a colour map is up to three levels. */
    check_kind(renderer, RV_KIND_COLOUR, 2);
    check_kind(renderer, RV_KIND_NEARNESS, 3);
    check_kind(renderer, RV_KIND_SIGNED, 3);
    check_kind(renderer, RV_KIND_VECTOR, 1);
    check_kind(renderer, RV_KIND_LABEL, 0);
    check_placing_and_opacity(renderer);
    check_log_scale_and_nan(renderer, RV_KIND_VARIANCE);
    check_log_scale_and_nan(renderer, RV_KIND_SIGNED);
    check_relief(renderer);
    check_warps(renderer);
    rv_renderer_free(renderer);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_data_func("/view/opengl", GUINT_TO_POINTER(EGL_OPENGL_API), test_api);
    g_test_add_data_func("/view/opengl-es", GUINT_TO_POINTER(EGL_OPENGL_ES_API), test_api);
    return g_test_run();
}
