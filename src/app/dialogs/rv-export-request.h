/* What the export dialog's choices come to. */
#pragma once

#include "rv-audience.h"
#include "rv-exporter.h"
#include "rv-video-export.h"

typedef enum {
    RV_CONTENT_STEREO,
    RV_CONTENT_DEPTH,
    RV_CONTENT_MATTE,
    RV_CONTENT_LAYER, /* Up to here they can be videos. */
    RV_CONTENT_VALUES,
    RV_CONTENT_WIGGLE,
    RV_CONTENT_MESH,
    RV_CONTENT_SHEET,
    RV_CONTENT_FIGURE,
    RV_N_CONTENTS,
} RvContent;

typedef struct {
    const char *id, *title;     /* The id is as a project stores it. */
    const char *const *endings; /* Of one picture. They end with NULL. */
    const char *format;         /* The id of an RvFormat that it always has, or NULL. */
} RvContentInfo;

extern const RvContentInfo rv_contents[RV_N_CONTENTS];

/* Stereo if there is none of that id. */
RvContent rv_content_find(const char *id);

typedef struct {
    const RvExporter *exporter;
    const RvAudience *audience; /* Or NULL. */
    RvContent content;
    const char *ending;
    gboolean is_video;
    RvSettings *settings;
    RvExport export; /* Its path is only a name with the ending. */
    RvFrameRun video;
} RvExportRequest;

/* In @choices, the kind is a container's ending, "numbered" or "frame", and the codec for the last two a
 * picture's ending. @packing is a value of stereo.format. */
RvExportRequest *rv_export_request_new(const RvExporter *exporter, const RvExportChoices *choices,
                                       const char *packing, gboolean swaps_eyes);
RvExportRequest *rv_export_request_ref(RvExportRequest *request);
void rv_export_request_unref(RvExportRequest *request);

/* What will be written and what will be left out, in lines. */
char *rv_export_request_describe(const RvExportRequest *request);
/* Asks where, and about comfort, and then writes in the background. */
void rv_export_request_start(RvExportRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvExportRequest, rv_export_request_unref)
