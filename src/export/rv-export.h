/* Writing layers to files at the source's full size. */
#pragma once

#include "rv-evaluate.h"
#include "rv-exr-output.h"
#include "rv-film-format.h"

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
    gboolean as_views;     /* An EXR gets both eyes and their maps. */
    double pixels;         /* That a view of a video has at most, or 0. */
    RvScreenFrame screen;  /* For a video. */
    const char *film_note; /* Optional: a sentence for the notes of a video, not yet translated. */
    /* Optional: the settings before rv_keep_comfortable(). Those after it differ between the parts of a film.
     */
    const RvSettings *unlowered;
} RvExport;

/* The name's ending picks the kind of file: a picture; the layer's numbers as .exr or .npy; or, for a layer
 * whose stage makes views, .jps, .mpo, .heic, a wiggling .gif or a mesh. */
gboolean rv_export(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error);
/* Fails with RV_ERROR_USAGE if the ending is none of those. */
gboolean rv_export_check_name(const RvExport *export, GError **error);
/* Fails if the file is an input, or exists and may not be replaced. */
gboolean rv_export_check_path(const RvExport *export, const RvPlan *plan, GError **error);
/* The layer as an export shows it, in its own samples. */
RvPicture *rv_export_paint(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                           GError **error);
/* The format of that picture. */
const RvSampleFormat *rv_export_samples(const RvExport *export, const RvPlan *plan);
/* The format in which "stereo.video" holds the same picture, or NULL if it does not. */
const RvSampleFormat *rv_export_planes(const RvExport *export, RvPlan *plan);
/* Whether it is the source's picture, or eyes that are made from it. */
gboolean rv_export_shows_source(const RvExport *export);
/* For a video. @planes is what rv_export_planes() gives, or NULL. Fails with RV_ERROR_USAGE. */
gboolean rv_export_choose_encoding(const RvExport *export, const RvFilmOptions *options, const RvPlan *plan,
                                   const RvSampleFormat *planes, RvEncoding *encoding, GError **error);
RvExrTiming rv_export_timing(const RvPlan *plan);

/* The files, folders and patterns that the settings name. */
GStrv rv_list_named_paths(const RvSettings *settings);
/* Fails if @path is the source or a file that the settings name, which are never replaced. */
gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error);
