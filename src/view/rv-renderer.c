#include "rv-renderer.h"

#include "rv-gl-program.h"

enum { LAYER_UNIT, PHOTO_UNIT, MAP_UNIT };
enum { FORM_COLOUR, FORM_SCALAR, FORM_VECTOR }; /* As in layer.frag. */
enum { RELIEF_CELLS = 60000 };

/* From this magnification on, people want to see the pixels. */
static const float blocky_zoom = 6;

typedef struct {
    RvLayer *layer;
    GLuint name;
    gboolean used;
} Texture;

struct RvRenderer {
    GLuint flat, relief, vertex_array, colour_map;
    GArray *textures;
    RvGlWarp warp;
};

static void clear_texture(gpointer data)
{
    Texture *texture = data;
    glDeleteTextures(1, &texture->name);
    rv_layer_unref(texture->layer);
}

RvRenderer *rv_renderer_new(GError **error)
{
    RvRenderer *renderer = g_new0(RvRenderer, 1);
    renderer->textures = g_array_new(FALSE, FALSE, sizeof(Texture));
    g_array_set_clear_func(renderer->textures, clear_texture);
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenTextures(1, &renderer->colour_map);
    if (!(renderer->flat = rv_gl_program_new("layer", error)) ||
        !(renderer->relief = rv_gl_program_new("relief", error)) || !rv_gl_warp_init(&renderer->warp, error))
        g_clear_pointer(&renderer, rv_renderer_free);
    return renderer;
}

void rv_renderer_free(RvRenderer *renderer)
{
    glDeleteProgram(renderer->flat);
    glDeleteProgram(renderer->relief);
    rv_gl_warp_clear(&renderer->warp);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    glDeleteTextures(1, &renderer->colour_map);
    g_array_unref(renderer->textures);
    g_free(renderer);
}

static void upload(const RvLayer *layer)
{
    GLint limit;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int planes = layer->kind == RV_KIND_VECTOR ? 2 : 1;
    const int width = MIN(layer->width, limit), height = MIN(layer->height, limit / planes);
    if (layer->picture) {
        g_autoptr(RvPicture) picture = rv_picture_resize(layer->picture, width, height);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     rv_picture_rgba8(picture, 0));
    } else {
        const gboolean fits = width == layer->width && height == layer->height;
        g_autoptr(RvImage) image = fits ? rv_image_ref(layer->image)
                                        : rv_image_resize(layer->image, width, height, RV_FILTER_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, width, height * planes, 0, GL_RED, GL_FLOAT, image->data);
    }
}

static void bind_unit(GLuint program, int unit, GLuint texture, const char *sampler, GLint filter)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glUniform1i(glGetUniformLocation(program, sampler), unit);
}

static void bind_layer(RvRenderer *renderer, GLuint program, int unit, const RvLayer *layer, gboolean blocky)
{
    Texture *texture = NULL;
    for (guint i = 0; i < renderer->textures->len; i++) {
        Texture *held = &g_array_index(renderer->textures, Texture, i);
        texture =
            held->layer->image == layer->image && held->layer->picture == layer->picture ? held : texture;
    }
    const gboolean is_new = !texture;
    if (is_new) {
        g_array_append_vals(renderer->textures, &(Texture){rv_layer_ref(layer)}, 1);
        texture = &g_array_index(renderer->textures, Texture, renderer->textures->len - 1);
        glGenTextures(1, &texture->name);
    }
    texture->used = TRUE;
    bind_unit(program, unit, texture->name, unit == LAYER_UNIT ? "layer" : "photo",
              layer->picture && !blocky ? GL_LINEAR : GL_NEAREST);
    if (is_new)
        upload(layer);
}

void rv_renderer_end_frame(RvRenderer *renderer)
{
    for (guint i = renderer->textures->len; i-- > 0;) {
        if (g_array_index(renderer->textures, Texture, i).used)
            g_array_index(renderer->textures, Texture, i).used = FALSE;
        else
            g_array_remove_index_fast(renderer->textures, i);
    }
}

static void begin(const RvView *view)
{
    const RvRect clip = view->clip.width > 0 ? view->clip : (RvRect){0, 0, view->width, view->height};
    glViewport(0, 0, view->width, view->height);
    glScissor(clip.x, view->height - clip.y - clip.height, clip.width, clip.height);
    glEnable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glClearColor(view->background[0], view->background[1], view->background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void finish(const RvRenderer *renderer, int triangles)
{
    glBindVertexArray(renderer->vertex_array);
    if (triangles > 0)
        glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_SCISSOR_TEST);
}

/* The layer's pixels are those of @texture, unless that is 0. */
static void draw_flat(RvRenderer *renderer, const RvLayer *layer, GLuint texture, const RvLayer *photo,
                      const RvView *view)
{
    const GLuint program = renderer->flat;
    const RvRegion region = layer->region;
    const float zoom = view->picture[2] * (region.right - region.left) / (float)layer->width;
    const gboolean blocky = layer->kind == RV_KIND_LABEL || zoom >= blocky_zoom;
    glUseProgram(program);
    if (texture)
        bind_unit(program, LAYER_UNIT, texture, "layer", blocky ? GL_NEAREST : GL_LINEAR);
    else
        bind_layer(renderer, program, LAYER_UNIT, layer, blocky);
    if (photo && view->opacity < 1)
        bind_layer(renderer, program, PHOTO_UNIT, photo, FALSE);
    bind_unit(program, MAP_UNIT, renderer->colour_map, "colour_map", GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, RV_MAP_SIZE, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 rv_colour_map(view->map));

    const int float_form = layer->kind == RV_KIND_VECTOR ? FORM_VECTOR : FORM_SCALAR;
    glUniform1i(glGetUniformLocation(program, "form"), layer->picture ? FORM_COLOUR : float_form);
    glUniform1i(glGetUniformLocation(program, "blocky"), blocky);
    glUniform1i(glGetUniformLocation(program, "logarithmic"), layer->logarithmic);
    glUniform1i(glGetUniformLocation(program, "is_signed"), layer->kind == RV_KIND_SIGNED);
    glUniform2f(glGetUniformLocation(program, "range"), layer->low, layer->high);
    glUniform4fv(glGetUniformLocation(program, "picture"), 1, view->picture);
    glUniform4f(glGetUniformLocation(program, "region"), region.left, region.top, region.right - region.left,
                region.bottom - region.top);
    glUniform1f(glGetUniformLocation(program, "viewport_height"), (float)view->height);
    glUniform1f(glGetUniformLocation(program, "opacity"), photo ? view->opacity : 1);
    glUniform1i(glGetUniformLocation(program, "views"), view->views);
    glUniform1f(glGetUniformLocation(program, "viewpoint"), view->viewpoint);
    glUniform3fv(glGetUniformLocation(program, "background"), 1, view->background);
    finish(renderer, 1);
}

void rv_renderer_draw(RvRenderer *renderer, const RvLayer *layer, const RvLayer *photo, const RvView *view)
{
    begin(view);
    if (layer)
        draw_flat(renderer, layer, 0, photo, view);
    else
        finish(renderer, 0);
}

void rv_renderer_draw_stereo(RvRenderer *renderer, const RvLayer *picture, const RvWarping *warping,
                             const RvView *view)
{
    RvGlWarp *warp = &renderer->warp;
    glUseProgram(warp->program);
    bind_layer(renderer, warp->program, LAYER_UNIT, warping->nearness, TRUE);
    bind_layer(renderer, warp->program, PHOTO_UNIT, picture, TRUE);
    glBindVertexArray(renderer->vertex_array);
    rv_gl_warp_run(warp, warping);
    RvLayer packed = *picture;
    packed.width = warp->width;
    packed.height = warp->height;
    begin(view);
    draw_flat(renderer, &packed, warp->texture, NULL, view);
}

void rv_renderer_draw_relief(RvRenderer *renderer, const RvLayer *nearness, const RvLayer *photo,
                             const RvView *view, RvOrbit orbit)
{
    const GLuint program = renderer->relief;
    int columns = nearness->width, rows = nearness->height;
    rv_fit_area(&columns, &rows, RELIEF_CELLS);
    begin(view);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(program);
    bind_layer(renderer, program, LAYER_UNIT, nearness, TRUE);
    bind_layer(renderer, program, PHOTO_UNIT, photo, FALSE);
    glUniform2i(glGetUniformLocation(program, "cells"), columns, rows);
    glUniform4fv(glGetUniformLocation(program, "picture"), 1, view->picture);
    glUniform2f(glGetUniformLocation(program, "viewport"), (float)view->width, (float)view->height);
    glUniform3f(glGetUniformLocation(program, "orbit"), orbit.yaw, orbit.pitch, orbit.depth);
    finish(renderer, 2 * columns * rows);
}
