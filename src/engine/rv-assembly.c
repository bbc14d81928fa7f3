#include "rv-assembly.h"

/* Returns @table with @entry at its end, and an empty one after that. */
static gpointer append(gpointer table, int *count, gconstpointer entry, gsize size)
{
    char *grown = g_realloc_n(table, *count + 2, size);
    memcpy(grown + *count * size, entry, size);
    *count += 1;
    memset(grown + *count * size, 0, size);
    return grown;
}

void rv_stage_add_input(RvStage *stage, RvInput input)
{
    stage->inputs = append(stage->inputs, &stage->n_inputs, &input, sizeof input);
}

void rv_stage_add_output(RvStage *stage, RvOutput output)
{
    const char *const *labels = g_steal_pointer(&output.labels);
    stage->outputs = append(stage->outputs, &stage->n_outputs, &output, sizeof output);
    rv_stage_label_output(stage, stage->n_outputs - 1, labels);
}

void rv_stage_label_output(RvStage *stage, int output, const char *const *labels)
{
    g_strfreev((GStrv)stage->outputs[output].labels);
    stage->outputs[output].labels = (const char *const *)g_strdupv((GStrv)labels);
}

static void add_parameter(RvStage *stage, const RvParameter *parameter)
{
    stage->parameters = append(stage->parameters, &stage->n_parameters, parameter, sizeof *parameter);
}

void rv_stage_add_number(RvStage *stage, RvParameter number)
{
    number.type = RV_PARAMETER_NUMBER;
    number.offset = stage->parameters_size;
    stage->parameters_size += sizeof(float);
    add_parameter(stage, &number);
}

const char *rv_lasting_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    static GMutex lock;
    static GStringChunk *texts;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!texts)
        texts = g_string_chunk_new(1 << 16);
    return g_string_chunk_insert_const(texts, text);
}

static void fill_tables(RvStage *stage)
{
    const RvStageClass *class = stage->class;
    for (const RvInput *input = class->inputs; input && input->layer; input++)
        rv_stage_add_input(stage, *input);
    for (const RvOutput *output = class->outputs; output && output->id; output++)
        rv_stage_add_output(stage, *output);
    for (const RvParameter *parameter = class->parameters; parameter && parameter->id; parameter++)
        add_parameter(stage, parameter);
    if (class->declare)
        class->declare(stage);
}

static void connect_input(RvInput *input, const RvRewiring *rewirings, RvPipeline earlier)
{
    for (; rewirings && rewirings->declared; rewirings++) {
        if (g_str_equal(input->layer, rewirings->declared)) {
            input->layer = rewirings->instead;
            break;
        }
    }
    input->from = rv_pipeline_find_layer(earlier, input->layer);
    if (!input->from.stage)
        g_error("No earlier stage makes %s", input->layer);
}

static void set_defaults(RvStage *stage, const RvDefault *defaults)
{
    for (; defaults && defaults->parameter; defaults++) {
        RvParameter *parameter = (RvParameter *)rv_stage_find_parameter(stage, defaults->parameter);
        if (!parameter)
            g_error("%s has no parameter %s", stage->id, defaults->parameter);
        parameter->default_value = defaults->value;
    }
}

static void list_cues(RvStage *stage, RvPipeline earlier)
{
    const RvStage **cues = g_new0(const RvStage *, stage->index + 1);
    for (; *earlier; earlier++)
        if ((*earlier)->is_on)
            cues[stage->n_cues++] = *earlier;
    stage->cues = cues;
}

static RvStage *add_stage(GArray *stages, const RvStageSpec *spec)
{
    const RvPipeline earlier = (gpointer)stages->data;
    const RvStageClass *class = spec->class;
    RvStage *stage = g_new(RvStage, 1);
    *stage = (RvStage){.class = class,
                       .id = spec->id ? spec->id : class->id,
                       .title = spec->title ? spec->title : class->title,
                       .index = (int)stages->len,
                       .parameters_size = class->parameters_size,
                       .is_on = spec->is_on};
    if (rv_pipeline_find_stage(earlier, stage->id))
        g_error("Two stages are called %s", stage->id);
    if (spec->is_on)
        stage->cue_title = class->cue_title && !spec->title ? class->cue_title : stage->title;
    list_cues(stage, earlier);
    fill_tables(stage);
    for (int i = 0; i < stage->n_inputs; i++)
        connect_input(&stage->inputs[i], spec->rewirings, earlier);
    set_defaults(stage, spec->defaults);
    g_array_append_vals(stages, &stage, 1);
    return stage;
}

RvPipeline rv_pipeline_new(const RvStageSpec *specs)
{
    GArray *stages = g_array_new(TRUE, TRUE, sizeof(RvStage *));
    for (const RvStageSpec *spec = specs; spec->class; spec++) {
        if (!spec->last_number)
            add_stage(stages, spec);
        for (int number = 2; number <= spec->last_number; number++) {
            RvStageSpec numbered = *spec;
            numbered.id = rv_lasting_text("%s-%d", spec->class->id, number);
            numbered.title = rv_lasting_text("%s %d", _(spec->class->title), number);
            add_stage(stages, &numbered)->number = number;
        }
    }
    return (gpointer)g_array_free(stages, FALSE);
}

static void free_stage(RvStage *stage)
{
    for (int i = 0; i < stage->n_outputs; i++)
        rv_stage_label_output(stage, i, NULL);
    g_free(stage->inputs);
    g_free(stage->outputs);
    g_free(stage->parameters);
    g_free((gpointer)stage->cues);
    g_free(stage);
}

void rv_pipeline_free(RvPipeline pipeline)
{
    for (RvPipeline stage = pipeline; *stage; stage++)
        free_stage((RvStage *)*stage);
    g_free((gpointer)pipeline);
}
