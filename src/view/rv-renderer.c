#include "rv-renderer.h"

#include "rv-shaders.h"

#include <epoxy/gl.h>

enum { LAYER_UNIT, PHOTO_UNIT, MAP_UNIT, N_UNITS };
enum { FORM_COLOUR, FORM_SCALAR, FORM_VECTOR }; /* As in layer.frag. */

/* From this magnification on, people want to see the pixels. */
static const float blocky_zoom = 6;

struct RvRenderer {
    GLuint program, vertex_array, textures[N_UNITS];
    RvLayer *uploaded[MAP_UNIT];
};

static gboolean attach_shader(GLuint program, GLenum type, const char *resource, GError **error)
{
    g_autoptr(GBytes) body = g_resource_lookup_data(rv_shaders_get_resource(), resource, 0, NULL);
    const char *parts[] = {epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n",
                           g_bytes_get_data(body, NULL)};
    const GLuint shader = glCreateShader(type);
    GLint compiled;
    char log[1024] = "";
    glShaderSource(shader, G_N_ELEMENTS(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || rv_fail(error, RV_ERROR_FAILED, _("The graphics driver refused a shader: %s"), log);
}

static gboolean link_program(GLuint program, GError **error)
{
    if (!attach_shader(program, GL_VERTEX_SHADER, "/org/relievo/Relievo/shaders/layer.vert", error) ||
        !attach_shader(program, GL_FRAGMENT_SHADER, "/org/relievo/Relievo/shaders/layer.frag", error))
        return FALSE;
    GLint linked;
    char log[1024] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || rv_fail(error, RV_ERROR_FAILED, _("The graphics driver refused a shader: %s"), log);
}

RvRenderer *rv_renderer_new(GError **error)
{
    RvRenderer *renderer = g_new0(RvRenderer, 1);
    renderer->program = glCreateProgram();
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenTextures(N_UNITS, renderer->textures);
    if (!link_program(renderer->program, error))
        g_clear_pointer(&renderer, rv_renderer_free);
    return renderer;
}

void rv_renderer_free(RvRenderer *renderer)
{
    glDeleteProgram(renderer->program);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    glDeleteTextures(N_UNITS, renderer->textures);
    rv_layer_unref(renderer->uploaded[LAYER_UNIT]);
    rv_layer_unref(renderer->uploaded[PHOTO_UNIT]);
    g_free(renderer);
}

static void bind_unit(const RvRenderer *renderer, int unit, const char *sampler, GLint filter)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, renderer->textures[unit]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glUniform1i(glGetUniformLocation(renderer->program, sampler), unit);
}

static void upload(RvRenderer *renderer, int unit, const RvLayer *layer)
{
    if (!layer || renderer->uploaded[unit] == layer)
        return;
    rv_layer_unref(renderer->uploaded[unit]);
    renderer->uploaded[unit] = rv_layer_ref(layer);

    GLint limit;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int planes = layer->kind == RV_KIND_VECTOR ? 2 : 1;
    const int width = MIN(layer->width, limit), height = MIN(layer->height, limit / planes);
    if (layer->picture) {
        g_autoptr(RvPicture) picture = rv_picture_resize(layer->picture, width, height);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture->pixels);
    } else {
        const gboolean fits = width == layer->width && height == layer->height;
        g_autoptr(RvImage) image = fits ? rv_image_ref(layer->image)
                                        : rv_image_resize(layer->image, width, height, RV_FILTER_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, width, height * planes, 0, GL_RED, GL_FLOAT, image->data);
    }
}

void rv_renderer_draw(RvRenderer *renderer, const RvLayer *layer, const RvLayer *photo, const RvView *view)
{
    glViewport(0, 0, view->width, view->height);
    if (!layer) {
        glClearColor(view->background[0], view->background[1], view->background[2], 1);
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }
    const GLuint program = renderer->program;
    const RvRegion region = layer->region;
    const float zoom = view->picture[2] * (region.right - region.left) / (float)layer->width;
    const gboolean blocky = layer->kind == RV_KIND_LABEL || zoom >= blocky_zoom;
    glUseProgram(program);
    bind_unit(renderer, LAYER_UNIT, "layer", layer->picture && !blocky ? GL_LINEAR : GL_NEAREST);
    upload(renderer, LAYER_UNIT, layer);
    bind_unit(renderer, PHOTO_UNIT, "photo", GL_LINEAR);
    upload(renderer, PHOTO_UNIT, view->opacity < 1 ? photo : NULL);
    bind_unit(renderer, MAP_UNIT, "colour_map", GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, RV_MAP_SIZE, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 rv_colour_map(view->map));

    glUniform1i(glGetUniformLocation(program, "form"), layer->picture                  ? FORM_COLOUR
                                                       : layer->kind == RV_KIND_VECTOR ? FORM_VECTOR
                                                                                       : FORM_SCALAR);
    glUniform1i(glGetUniformLocation(program, "blocky"), blocky);
    glUniform2f(glGetUniformLocation(program, "range"), layer->low, layer->high);
    glUniform4fv(glGetUniformLocation(program, "picture"), 1, view->picture);
    glUniform4f(glGetUniformLocation(program, "region"), region.left, region.top, region.right - region.left,
                region.bottom - region.top);
    glUniform1f(glGetUniformLocation(program, "viewport_height"), (float)view->height);
    glUniform1f(glGetUniformLocation(program, "opacity"), photo ? view->opacity : 1);
    glUniform3fv(glGetUniformLocation(program, "background"), 1, view->background);
    glBindVertexArray(renderer->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
}
