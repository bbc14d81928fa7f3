/* SIFT flow (Liu, Yuen and Torralba, 2011): a smooth field of offsets between two different scenes. */
#pragma once

#include "rv-match.h"

/* The channels of rv_match(), for every @step-th descriptor of @query. Offsets are multiples of @step, and
 * neighbours pay @smoothness for each step by which theirs differ. Messages pass along rows and columns, in
 * place of the paper's loopy belief propagation. */
RvImage *rv_sift_flow(const RvField *query, const RvField *candidate, int step, float smoothness);
