#include "rv-stage.h"

RvResult *rv_result_new(void)
{
    RvResult *result = g_atomic_rc_box_new0(RvResult);
    result->region = RV_WHOLE;
    return result;
}

RvResult *rv_result_ref(const RvResult *result)
{
    return g_atomic_rc_box_acquire((gpointer)result);
}

static void clear_result(gpointer data)
{
    RvResult *result = data;
    for (int i = 0; i < RV_MOST_PORTS; i++) {
        rv_image_unref(result->images[i]);
        rv_picture_unref(result->pictures[i]);
    }
    if (result->details)
        result->free_details(result->details);
}

void rv_result_unref(RvResult *result)
{
    if (result)
        g_atomic_rc_box_release_full(result, clear_result);
}

gsize rv_result_bytes(const RvResult *result)
{
    gsize bytes = sizeof *result + result->details_bytes;
    for (int i = 0; i < RV_MOST_PORTS; i++) {
        if (result->images[i])
            bytes += rv_image_area(result->images[i]) * result->images[i]->channels * sizeof(float);
        if (result->pictures[i])
            bytes += (gsize)result->pictures[i]->width * result->pictures[i]->height * 4;
    }
    return bytes;
}

gboolean rv_survey_frame(RvSurvey *survey, GError **error G_GNUC_UNUSED)
{
    rv_key_add_number(&survey->key, survey->source->key);
    rv_key_add_number(&survey->key, survey->frame);
    return TRUE;
}

const RvStage *rv_pipeline_find_stage(RvPipeline pipeline, const char *id)
{
    while (*pipeline && !g_str_equal((*pipeline)->id, id))
        pipeline++;
    return *pipeline;
}

RvLayerId rv_pipeline_find_layer(RvPipeline pipeline, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 3);
    const RvStage *stage = parts[0] ? rv_pipeline_find_stage(pipeline, parts[0]) : NULL;
    if (!stage || !parts[1])
        return (RvLayerId){.stage = stage};
    for (int output = 0; stage->outputs[output].id; output++) {
        guint64 number = 1;
        if (g_str_equal(stage->outputs[output].id, parts[1]) &&
            (!parts[2] || (stage->outputs[output].stacked &&
                           g_ascii_string_to_unsigned(parts[2], 10, 1, 999, &number, NULL))))
            return (RvLayerId){stage, output, (int)number - 1};
    }
    return (RvLayerId){0};
}

const RvParameter *rv_stage_find_parameter(const RvStage *stage, const char *id)
{
    for (const RvParameter *parameter = stage->parameters; parameter && parameter->id; parameter++)
        if (g_str_equal(parameter->id, id))
            return parameter;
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
