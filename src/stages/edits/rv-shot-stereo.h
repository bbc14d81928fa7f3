/* Stereo settings for single shots, as the text of stereo.shots: "FIRST-LAST PARALLAX CONVERGENCE", parted by
 * semicolons. */
#pragma once

#include "rv-pipeline.h"

typedef struct {
    int first, last;
    float parallax, convergence;
} RvShotStereo;

/* An array of RvShotStereo, in order. */
GArray *rv_shot_stereo_parse(const char *text, GError **error);
char *rv_shot_stereo_format(const GArray *shots);
/* Also refuses overlaps. Fails with RV_ERROR_USAGE. */
gboolean rv_shot_stereo_check(const char *text, GError **error);
/* FALSE, leaving @shot as it is, if no entry covers @frame. */
gboolean rv_shot_stereo_find(const char *text, int frame, RvShotStereo *shot);
/* @text without the entries that overlap @shot, and with @shot itself if @wanted. */
char *rv_shot_stereo_with(const char *text, const RvShotStereo *shot, gboolean wanted);

/* Any number, but the strength and the convergence are those of @frame's shot if it has its own. */
double rv_number_at(const RvSettings *settings, RvSetting setting, int frame);
void rv_set_number_at(RvSettings *settings, RvSetting setting, int frame, double value);
