/* True depth: a measured map, or the disparity between the eyes of a stereo photo. */
#pragma once

#include "rv-map-file.h"
#include "rv-result.h"
#include "rv-source.h"

typedef enum {
    RV_TRUE_DISTANCE,
    RV_TRUE_NEARNESS,
    RV_TRUE_DISPARITY, /* In pixels. Its zero is wherever the cameras converged, so ratios mean nothing. */
} RvTruthKind;

typedef struct {
    RvImage *nearness; /* NaN where it is unknown. For distances it is 1 over the stored number. */
    RvTruthKind kind;
} RvTruth;

void rv_truth_clear(RvTruth *truth);

/* With @source, the map must have its shape. Errors name @path. */
gboolean rv_truth_read(const char *path, RvDepthIs holds, const RvSource *source, RvTruth *truth,
                       GError **error);
/* From a source that has another eye. */
gboolean rv_truth_match(RvSource *source, RvTruth *truth, GError **error);

/* The details of the stage "truth": what it has read, over the whole picture. */
const RvTruth *rv_truth_of(const RvResult *truth);
RvTruth *rv_result_add_truth(RvResult *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvTruth, rv_truth_clear)
