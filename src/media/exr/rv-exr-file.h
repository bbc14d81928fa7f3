/* Reading OpenEXR's channels. In OpenEXR 3.1 only the C++ library decodes every compression. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* For reading and writing alike. Only the first call counts. */
void rv_exr_use_threads(int threads);

typedef struct RvExrFile RvExrFile;

/* Both ends are inside. */
typedef struct {
    int left, top, right, bottom;
} RvExrWindow;

typedef struct {
    int part;
    const char *part_name, *name; /* The first may be empty. */
    RvExrWindow data, display;
    gboolean is_half, is_of_other_view;
} RvExrChannel;

/* These give the library's own words in @cause if they fail. */
RvExrFile *rv_exr_file_open(const char *path, char **cause);
/* @count channels of one part, interleaved. @values has room for their data window. A NULL channel is filled
 * with 1. */
gboolean rv_exr_file_read(RvExrFile *file, const RvExrChannel *const *channels, int count, float *values,
                          char **cause);

/* Whether it is the Y beside RY and BY. Four channels that start with it are read as RGBA. */
gboolean rv_exr_file_has_chroma(const RvExrFile *file, const RvExrChannel *luminance);

/* Zeroes stand for what the part does not say. */
typedef struct {
    float chromaticities[4][2];
    double rate, pixel_aspect;
    char timecode[24];
} RvExrAttributes;

RvExrAttributes rv_exr_file_attributes(const RvExrFile *file, int part);

/* The names of the attributes of all parts. */
GStrv rv_exr_file_list_attributes(const RvExrFile *file);

/* Those of all parts that are plain pictures. */
const RvExrChannel *rv_exr_file_channels(const RvExrFile *file, gsize *count);
void rv_exr_file_free(RvExrFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvExrFile, rv_exr_file_free)

G_END_DECLS
