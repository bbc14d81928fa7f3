/* A lesson on paper. */
#pragma once

#include "rv-lesson.h"

/* An A4 PDF with each step's words, pictures and charts. It renders and computes them, so it belongs in a
 * job. */
gboolean rv_handout_write(const RvLesson *lesson, gboolean has_answers, const char *path,
                          const RvProgress *progress, GError **error);
