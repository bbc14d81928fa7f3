/* A lesson on paper. */
#pragma once

#include "rv-lesson.h"

/* An A4 PDF with each step's words and pictures. It renders and computes them, so it belongs in a job. */
gboolean rv_handout_write(const RvLesson *lesson, const char *path, const RvProgress *progress,
                          GError **error);
