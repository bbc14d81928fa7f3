#include "rv-gl-program.h"

#include "rv-shaders.h"

static gboolean attach_shader(GLuint program, GLenum type, const char *name, GError **error)
{
    g_autofree char *resource = g_strconcat("/org/relievo/Relievo/shaders/", name,
                                            type == GL_VERTEX_SHADER ? ".vert" : ".frag", NULL);
    g_autoptr(GBytes) body = g_resource_lookup_data(rv_shaders_get_resource(), resource, 0, NULL);
    const char *parts[] = {epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n",
                           "precision highp float; precision highp int; precision highp sampler2D;\n",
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

GLuint rv_gl_program_new(const char *name, GError **error)
{
    const GLuint program = glCreateProgram();
    if (attach_shader(program, GL_VERTEX_SHADER, name, error) &&
        attach_shader(program, GL_FRAGMENT_SHADER, name, error)) {
        GLint linked;
        char log[1024] = "";
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        if (linked)
            return program;
        rv_fail(error, RV_ERROR_FAILED, _("The graphics driver refused a shader: %s"), log);
    }
    glDeleteProgram(program);
    return 0;
}
