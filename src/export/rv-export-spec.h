/* What is to be exported, and what follows from that before anything is written. */
#pragma once

#include "rv-evaluate.h"
#include "rv-exr-output.h"
#include "rv-video-format.h"

typedef struct {
    RvLayerId layer;
    /* Writes the values, 0 to 1, as 16-bit grey instead of painting them with the layer's colour map. */
    gboolean as_map;
    const char *path;
    gboolean overwrite;
    gboolean has_map; /* Paints with this map instead of the layer's default one. */
    RvColourMap map;
    int jpeg_quality; /* 1 to 100, or 0 for the default. */
    RvChroma jpeg_chroma;
    gboolean as_views;      /* An EXR gets both eyes and their maps. */
    double pixels;          /* That a view of a video has at most, or 0. */
    RvScreenFrame screen;   /* For a video. */
    const char *video_note; /* Optional: a sentence for the notes of a video file, not yet translated. */
    /* Optional: the settings before rv_keep_comfortable(). Those after it differ between the parts of a
     * video.
     */
    const RvSettings *unlowered;
} RvExport;

/* The format of the picture that it shows. */
const RvSampleFormat *rv_export_samples(const RvExport *export, const RvPlan *plan);
/* The format in which "stereo.video" holds the same picture, or NULL if it does not. */
const RvSampleFormat *rv_export_planes(const RvExport *export, RvPlan *plan);
/* Whether it is the source's picture, or eyes that are made from it. */
gboolean rv_export_shows_source(const RvExport *export);
/* For a video. @planes is what rv_export_planes() gives, or NULL. Fails with RV_ERROR_USAGE. */
gboolean rv_export_choose_encoding(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan,
                                   const RvSampleFormat *planes, RvEncoding *encoding, GError **error);
RvExrTiming rv_export_timing(const RvPlan *plan);
