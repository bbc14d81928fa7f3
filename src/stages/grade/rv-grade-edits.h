/* Changing the grades of a video's shots by hand. A shot that has no grade of its own shares the video's. */
#pragma once

#include "rv-hand-grades.h"

/* Any number, but those of the grade are as @frame has them. NaN if it is automatic there, even in part. */
double rv_number_at(const RvSettings *settings, RvSetting setting, int frame);
/* In a shot that has keys, this sets one at @frame. */
void rv_set_number_at(RvSettings *settings, RvSetting setting, int frame, double value);
/* The same for the curve. NULL removes it. */
void rv_set_curve_at(RvSettings *settings, int frame, const RvCurve *curve);

/* Whether @frame's shot has a grade of its own, and whether that has a key there. */
gboolean rv_has_own_grade(const RvSettings *settings, int frame);
gboolean rv_has_grade_key(const RvSettings *settings, int frame);

/* All of @shot then has a grade of its own, which changes nothing yet. */
void rv_give_own_grade(RvSettings *settings, RvSpan shot);
void rv_drop_own_grade(RvSettings *settings, int frame);
/* Gives shot @to what shot @from has. Keys keep their places between the ends. */
void rv_copy_grade(RvSettings *settings, RvSpan from, RvSpan to);
/* For all of @shot, and each of its keys. */
void rv_set_in_shot(RvSettings *settings, RvGradeNumber number, RvSpan shot, float value);
/* Multiplies the strength that is set in @shot, where @automatic stands for one that is not. */
void rv_scale_strength(RvSettings *settings, RvSpan shot, float factor, float automatic);

/* These need a grade of the shot's own. The last key's values stay for the whole shot when it goes. */
void rv_toggle_grade_key(RvSettings *settings, int frame);
/* Stops at the shot's ends and before other keys. Returns where it has come to. */
int rv_move_grade_key(RvSettings *settings, int from, int to);

/* For a cut that is added, or removed. After that the earlier shot's grade holds for all of @joined. */
void rv_split_grade(RvSettings *settings, int cut);
void rv_join_grades(RvSettings *settings, RvSpan joined);
/* For one that is moved between its neighbours. */
void rv_move_grade_boundary(RvSettings *settings, int from, int to);
