#include "rv-stage.h"

const RvStage *rv_pipeline_find_stage(RvPipeline pipeline, const char *id)
{
    while (*pipeline && !g_str_equal((*pipeline)->id, id))
        pipeline++;
    return *pipeline;
}

const RvStage *rv_pipeline_find_class(RvPipeline pipeline, const RvStageClass *class)
{
    while (*pipeline && (*pipeline)->class != class)
        pipeline++;
    return *pipeline;
}

RvLayerId rv_stage_find_layer(const RvStage *stage, const char *output)
{
    for (int i = 0; i < stage->n_outputs; i++)
        if (g_str_equal(stage->outputs[i].id, output))
            return (RvLayerId){.stage = stage, .output = i};
    return (RvLayerId){0};
}

RvLayerId rv_pipeline_find_layer(RvPipeline pipeline, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 3);
    const RvStage *stage = parts[0] ? rv_pipeline_find_stage(pipeline, parts[0]) : NULL;
    if (!stage || !parts[1])
        return (RvLayerId){.stage = stage};
    RvLayerId id = rv_stage_find_layer(stage, parts[1]);
    if (!id.stage || !parts[2])
        return id;
    guint64 number;
    if (!rv_layer_id_output(id)->stacked || !g_ascii_string_to_unsigned(parts[2], 10, 1, 999, &number, NULL))
        return (RvLayerId){0};
    id.channel = (int)number - 1;
    return id;
}

const RvParameter *rv_stage_find_parameter(const RvStage *stage, const char *id)
{
    for (int i = 0; i < stage->n_parameters; i++)
        if (g_str_equal(stage->parameters[i].id, id))
            return &stage->parameters[i];
    return NULL;
}

char *rv_layer_id_name(RvLayerId id)
{
    const RvOutput *output = rv_layer_id_output(id);
    return output->stacked ? g_strdup_printf("%s.%s.%d", id.stage->id, output->id, id.channel + 1)
                           : g_strdup_printf("%s.%s", id.stage->id, output->id);
}

char *rv_layer_id_title(RvLayerId id)
{
    const RvOutput *output = rv_layer_id_output(id);
    return output->stacked ? g_strdup_printf("%s %d", _(output->title), id.channel + 1)
                           : g_strdup(_(output->title));
}

char *rv_layer_id_full_title(RvLayerId id)
{
    g_autofree char *title = rv_layer_id_title(id);
    return g_str_equal(title, _(id.stage->title)) ? g_steal_pointer(&title)
                                                  : g_strdup_printf("%s: %s", _(id.stage->title), title);
}

int rv_result_count_layers(const RvResult *result, RvLayerId id)
{
    const RvImage *image = result->images[id.output];
    return image && rv_layer_id_output(id)->stacked ? image->channels : image || result->pictures[id.output];
}

RvLayer *rv_result_layer(const RvResult *result, RvLayerId id, GError **error)
{
    const RvOutput *output = rv_layer_id_output(id);
    if (id.channel >= rv_result_count_layers(result, id)) {
        rv_fail(error, RV_ERROR_ABSENT, _("These settings do not make this layer"));
        return NULL;
    }
    g_autoptr(RvImage) channel =
        output->stacked ? rv_image_copy_channel(result->images[id.output], id.channel) : NULL;
    return rv_layer_new(output->kind, channel ? channel : result->images[id.output],
                        result->pictures[id.output], result->region);
}
