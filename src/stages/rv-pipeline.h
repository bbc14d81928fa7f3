/* The product's one pipeline, and the methods: named sets of parameter values over it. */
#pragma once

#include "rv-cache.h"
#include "rv-handles.h"

enum { RV_MOST_IMPORTED_MAPS = 64 };

/* The pipeline's stages that are cues. */
RvPipeline rv_cues(void);

/* Translated. */
const char *rv_cue_title(const RvStage *cue);
/* The same, or what the user has called an imported map. It lasts as long as that setting. */
const char *rv_cue_name(const RvSettings *settings, const RvStage *cue);
/* Whether it is a place for an imported map, and holds none. */
gboolean rv_cue_is_vacant(const RvSettings *settings, const RvStage *cue);
/* The stage that @setting is about: its own, or the cue where a stage has such a setting for each. */
const RvStage *rv_setting_subject(RvSetting setting);

/* What a value of network.model stands for with the models that are installed now. */
const char *rv_network_model(const char *setting);

/* Likewise for retrieval.library: a folder, or the starter library. */
const char *rv_chosen_library(const char *setting);

/* In bytes: enough for the key frames that one frame of a video leans on. */
gsize rv_video_cache_budget(const RvSettings *settings);
/* The most that a stream keeps beside that. The usual windows need about half of it. */
gsize rv_stream_budget(const RvSettings *settings);

/* Backs @cache with what this program has stored on disk, on processors and with libraries that round alike.
 */
void rv_pipeline_use_disk(RvCache *cache);

typedef struct {
    const char *id, *title, *summary;
    const char *heading; /* Only the first method of a group has one. */
    const char *values;  /* Assignments, separated by spaces. */
} RvMethod;

/* Ends with an empty entry. The first is the default. */
extern const RvMethod rv_methods[];

/* Fails with RV_ERROR_USAGE. */
const RvMethod *rv_method_find(const char *id, GError **error);

/* Sets the parameters in which methods differ. The rest, such as the stereo format, stay as they are. */
void rv_method_apply(const RvMethod *method, RvSettings *settings);

/* The defaults, with the method's values. */
RvSettings *rv_method_settings(const RvMethod *method);
