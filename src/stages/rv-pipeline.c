#include "rv-pipeline.h"

#include "rv-device.h"
#include "rv-video-encoder.h"

RvPipeline rv_cues(void)
{
    return rv_layers()->fusion.stage->cues;
}

const char *rv_cue_title(const RvStage *cue)
{
    return _(cue->cue_title);
}

static const char *text_of(const RvSettings *settings, const RvStage *stage, const char *id)
{
    return rv_settings_text(settings, rv_setting_of(stage, id));
}

static gboolean is_imported(const RvStage *cue)
{
    return cue->class == rv_layers()->imported.stage->class;
}

const char *rv_cue_name(const RvSettings *settings, const RvStage *cue)
{
    return is_imported(cue) && *text_of(settings, cue, "name") ? text_of(settings, cue, "name")
                                                               : rv_cue_title(cue);
}

gboolean rv_cue_is_vacant(const RvSettings *settings, const RvStage *cue)
{
    return is_imported(cue) && !*text_of(settings, cue, "file");
}

const RvStage *rv_setting_subject(RvSetting setting)
{
    const RvStage *cue = setting.stage->class->declare
                             ? rv_pipeline_find_stage(setting.stage->cues, setting.parameter->id)
                             : NULL;
    return cue ? cue : setting.stage;
}

gsize rv_video_cache_budget(const RvSettings *settings)
{
    const double megapixels = rv_settings_number(settings, rv_parameters()->working.megapixels);
    return (gsize)(MAX(megapixels, 0.25) * 720) << 20;
}

gsize rv_stream_budget(const RvSettings *settings)
{
    return 3 * rv_video_cache_budget(settings);
}

static RvKey name_machine(void)
{
    RvKey machine = rv_device_key();
    rv_key_add_text(&machine, rv_video_encoder_version());
    return machine;
}

void rv_pipeline_use_disk(RvCache *cache)
{
    rv_cache_use_disk(cache, name_machine);
}
