#include "rv-gl-warp.h"

#include "rv-gl-program.h"

enum { SPARE_UNIT = 3 };

gboolean rv_gl_warp_init(RvGlWarp *warp, GError **error)
{
    glGenFramebuffers(1, &warp->framebuffer);
    glGenTextures(1, &warp->texture);
    return (warp->program = rv_gl_program_new("warp", error)) != 0;
}

void rv_gl_warp_clear(RvGlWarp *warp)
{
    glDeleteProgram(warp->program);
    glDeleteFramebuffers(1, &warp->framebuffer);
    glDeleteTextures(1, &warp->texture);
}

static void set_uniforms(GLuint program, const RvWarping *warping)
{
    const RvRig *rig = &warping->rig;
    glUniform1i(glGetUniformLocation(program, "packing"), (GLint)warping->layout.packing);
    glUniform1i(glGetUniformLocation(program, "first_eye"), (GLint)warping->layout.first);
    glUniform3fv(glGetUniformLocation(program, "glasses"), 6, rv_anaglyph_matrix(warping->layout.glasses));
    glUniform1i(glGetUniformLocation(program, "margin"), rig->warps[RV_LEFT].margin);
    glUniform1f(glGetUniformLocation(program, "convergence"), rig->warps[RV_LEFT].convergence);
    glUniform2f(glGetUniformLocation(program, "gains"), rig->warps[RV_LEFT].gain, rig->warps[RV_RIGHT].gain);
    glUniform2i(glGetUniformLocation(program, "window"), rig->window[RV_LEFT], rig->window[RV_RIGHT]);
    glUniform4i(glGetUniformLocation(program, "place"), rig->place.x, rig->place.y,
                rig->place.x + rig->place.width, rig->place.y + rig->place.height);
}

void rv_gl_warp_run(RvGlWarp *warp, const RvWarping *warping)
{
    int width = warping->nearness->width, height = warping->nearness->height;
    rv_layout_pack_size(&warping->layout, &width, &height);
    GLint target;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, warp->framebuffer);
    if (width != warp->width || height != warp->height) {
        glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
        glBindTexture(GL_TEXTURE_2D, warp->texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, warp->width = width, warp->height = height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, warp->texture, 0);
    }
    set_uniforms(warp->program, warping);
    glUniform2i(glGetUniformLocation(warp->program, "view_size"),
                width / (1 + (warping->layout.packing == RV_PACK_BESIDE)),
                height / (1 + (warping->layout.packing == RV_PACK_ABOVE)));
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
}

gboolean rv_gl_has_gpu(void)
{
    const char *chosen = g_getenv("RELIEVO_WARP");
    if (chosen && *chosen)
        return g_str_equal(chosen, "gpu");
    return !g_regex_match_simple("llvmpipe|softpipe|swrast|software|swiftshader",
                                 (const char *)glGetString(GL_RENDERER), G_REGEX_CASELESS, 0);
}
