/* Optical flow between two frames of one shot, with how far it can be believed. */
#pragma once

#include "rv-flow.h"

/* The deviation of a luminance. */
float rv_contrast(const RvImage *luminance);

/* A luminance with less contrast than this shows nothing. */
#define RV_BLANK_CONTRAST (1.5f / RV_LEVELS)

enum { RV_FLOW_X, RV_FLOW_Y, RV_FLOW_TRUST };

/* Three channels, at no more than about @pixels: where each pixel of the luminance @from lies in @to, in
 * fractions of the width and height, and from 0 to 1 whether the same thing is seen there. Fades and changes
 * of exposure cost no trust. */
RvImage *rv_trusted_flow(const RvImage *from, const RvImage *to, double pixels);

/* Its two halves. The first gives the first two channels alone, at half the size of @from. */
RvImage *rv_relative_flow(const RvPyramid *from, const RvPyramid *to);
/* The second makes a trusted flow of such a @flow, at the size of @from. */
RvImage *rv_flow_add_trust(const RvImage *flow, const RvImage *from, const RvImage *to);

/* Such a flow that goes along @first, and on from there along @second. */
RvImage *rv_flow_chain(const RvImage *first, const RvImage *second);

/* The maps in the NULL-terminated @maps, which belong to @to and have one size, moved to @from. They are the
 * first channels of the result, and the trust is the last. */
RvImage *rv_flow_carry(const RvImage *trusted_flow, const RvImage *const *maps);
