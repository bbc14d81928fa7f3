/* The user's corrections of a video's cuts, as the text of shots.cuts: "120" starts a shot at that frame, and
 * "not 87" joins the one that would start there to the one before. Semicolons separate them. */
#pragma once

#include "rv-error.h"

typedef struct {
    int frame;
    gboolean is_cut;
} RvCutEdit;

/* An array of RvCutEdit, in order. Fails with RV_ERROR_USAGE. */
GArray *rv_cut_list_parse(const char *text, GError **error);
gboolean rv_cut_list_check(const char *text, GError **error);
/* Whether a shot starts at @frame, where one @is_found or not. */
gboolean rv_cut_list_decide(const GArray *edits, int frame, gboolean is_found);
/* @text with what it takes to have a cut at @frame or none, where one @is_found or not. */
char *rv_cut_list_with(const char *text, int frame, gboolean is_cut, gboolean is_found);
