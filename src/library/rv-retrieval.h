/* Describing examples, and finding those that look like a picture (Jeong et al., section 3.1). */
#pragma once

#include "rv-library.h"

/* The first two read @colour; the others read @features, DINOv2's last layer. */
RvField *rv_describe(RvDescriptor kind, const RvImage *colour, const RvImage *features);

/* Describes the examples that lack @kind. What is done is kept, even after a failure or a cancellation. */
gboolean rv_library_describe(RvLibrary *library, RvDescriptor kind, const RvProgress *progress,
                             GError **error);

/* The same for every kind that can be made with the installed models. */
gboolean rv_library_describe_all(RvLibrary *library, const RvProgress *progress, GError **error);

/* An example's patch features, made now if need be. */
RvImage *rv_library_patches(RvLibrary *library, RvExampleId id, GError **error);

/* Every example as an RvNeighbour, nearest first. */
GArray *rv_library_rank(RvLibrary *library, RvDescriptor kind, const RvField *query,
                        const RvProgress *progress, GError **error);
