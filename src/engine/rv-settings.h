/* The value of every parameter of a pipeline. With the source, settings decide every pixel. */
#pragma once

#include "rv-stage.h"

/* With every parameter at its default. */
RvSettings *rv_settings_new(RvPipeline pipeline);
RvSettings *rv_settings_copy(const RvSettings *settings);
void rv_settings_free(RvSettings *settings);

/* The one that they were made for. */
RvPipeline rv_settings_pipeline(const RvSettings *settings);

/* The stage's own struct. */
const void *rv_settings_of(const RvSettings *settings, const RvStage *stage);

/* A parameter together with its stage. */
typedef struct {
    const RvStage *stage;
    const RvParameter *parameter;
} RvSetting;

/* Its parameter is NULL if the stage has none of that @id. */
static inline RvSetting rv_setting_of(const RvStage *stage, const char *id)
{
    return (RvSetting){stage, rv_stage_find_parameter(stage, id)};
}

/* By its place in the stage's table. */
static inline RvSetting rv_setting_at(const RvStage *stage, int index)
{
    return (RvSetting){.stage = stage, .parameter = &stage->parameters[index]};
}

/* Takes "stage.parameter". The parameter is NULL, with RV_ERROR_USAGE, if there is none. */
RvSetting rv_setting_find(RvPipeline pipeline, const char *name, GError **error);

/* Steps @setting, which starts zeroed, through all of a pipeline. */
gboolean rv_setting_next(RvPipeline pipeline, RvSetting *setting);

/* Files and folders are texts too. */
gboolean rv_parameter_is_text(const RvParameter *parameter);

/* Whether @text, as the value of @parameter, is a path. */
gboolean rv_parameter_names_path(const RvParameter *parameter, const char *text);

/* All the paths that a value is or holds, NULL-terminated. */
GStrv rv_parameter_list_paths(const RvParameter *parameter, const char *text);
/* What may be typed for a parameter, such as "0 to 20". Empty for free text. */
char *rv_parameter_describe_range(const RvParameter *parameter);

/* For every type but texts. Setting clamps to the range. */
double rv_settings_number(const RvSettings *settings, RvSetting setting);
void rv_settings_set_number(RvSettings *settings, RvSetting setting, double value);

/* Two automatic numbers are the same too. */
static inline gboolean rv_is_same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* For every type, in the same form under any locale. Parsing fails with RV_ERROR_USAGE. */
char *rv_settings_format(const RvSettings *settings, RvSetting setting);
gboolean rv_settings_parse(RvSettings *settings, RvSetting setting, const char *text, GError **error);

/* Takes "stage.parameter=value". */
gboolean rv_settings_assign(RvSettings *settings, const char *assignment, GError **error);

/* For a text. It lasts until the setting changes. */
const char *rv_settings_text(const RvSettings *settings, RvSetting setting);
/* Parses a value that the program itself supplies, and which must be valid. */
void rv_settings_set(RvSettings *settings, RvSetting setting, const char *text);

/* Copies one value. */
void rv_settings_take(RvSettings *settings, const RvSettings *from, RvSetting setting);
/* Whether one value is the same in both, and whether all are. */
gboolean rv_settings_agree(const RvSettings *a, const RvSettings *b, RvSetting setting);
gboolean rv_settings_equal(const RvSettings *a, const RvSettings *b);

/* Adds one value to @key. */
void rv_settings_add_to_key(const RvSettings *settings, RvSetting setting, RvKey *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSettings, rv_settings_free)
