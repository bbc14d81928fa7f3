/* Shader programs from the files in shaders/. Only this folder includes it. */
#pragma once

#include "rv-error.h"

#include <epoxy/gl.h>

/* From NAME.vert and NAME.frag. Returns 0 on failure. */
GLuint rv_gl_program_new(const char *name, GError **error);
