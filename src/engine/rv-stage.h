/* What a stage is: a pure function of its parameters and its declared inputs.
 *
 * A class says how it is computed, and a stage is one use of a class in a pipeline. Tables end with an empty
 * entry. Titles, labels, help and units are marked with N_(), and translated where they are shown. */
#pragma once

#include "rv-parameter.h"
#include "rv-result.h"
#include "rv-source.h"

typedef struct RvStage RvStage;
typedef struct RvSettings RvSettings;
typedef struct RvPlanning RvPlanning;
typedef struct RvRun RvRun;

/* One output of one stage. */
typedef struct {
    const RvStage *stage;
    int output;
    int channel; /* Of a stacked output. */
} RvLayerId;

/* The frames around a run's own, by how many there are on each side. */
typedef struct {
    int before, after;
} RvFrameWindow;

typedef struct {
    const char *layer; /* "stage.output" of an earlier stage. */
    int frame;         /* Relative to the frame being computed. */
    /* If it is absent, idle or a cue that is off, the stage gets NULL instead of being absent too. */
    gboolean optional;
    gboolean any_frame; /* The run asks for it at frames of its own choosing, with rv_run_fetch(). */
    /* Where those lie, unless plan() says otherwise. What is fetched there is kept for the runs of the frames
     * nearby. Without a window, the run may fetch anywhere, and nothing is kept for it. */
    RvFrameWindow window;
    gboolean
        is_sparse; /* Few frames in the window are read, and each first before the stream has passed it. */
    gboolean is_fallback; /* It is read only if the input before it, and what that stands in for, are not. */
    gboolean if_first_reads; /* It is read only if the stage of the first input reads it too. */
    RvLayerId from;          /* What the name stands for. The pipeline fills this in. */
} RvInput;

typedef struct {
    const char *id, *title;
    RvKind kind;
    /* It is slow to make and shows nothing of the picture's colours, so it is kept on disk with the details.
     * A reader of it may get a result that holds no other output. */
    gboolean is_stored;
    const char *unit;          /* Or NULL. */
    const char *const *labels; /* What the values of an RV_KIND_LABEL mean. NULL-terminated. */
    gboolean stacked;          /* Each channel is a layer of its own. */
    gboolean own_shape;        /* It does not lie over the source's picture. */

} RvOutput;

typedef struct {
    const char *id, *title; /* For a stage that is given no others. */
    const char *cue_title;  /* What it is called as a cue, if that is not its title. */
    const char *summary;    /* What it does, in a sentence. */
    const char *equation;   /* For teaching, or NULL. It is not translated. */
    const char *symbols;    /* What the letters of that stand for, or NULL. */
    const char *weakness;   /* When it fails, or NULL. */
    const char *reference;  /* Its place in the papers, or NULL. */
    const RvInput *inputs;
    const RvOutput *outputs; /* The first stands for the stage. */
    const RvParameter *parameters;
    gsize parameters_size;        /* Of its own struct, which holds their values. */
    const RvDetailsType *details; /* Only needed if it has some, and an output is stored. */

    /* For a cue that is one of several of a kind, whose errors are alike: the id of the first of them. */
    const char *family;

    gboolean is_artists;    /* A cue that the user supplies, which counts under every method. */
    gboolean is_diagnostic; /* Nothing reads it, but it is offered wherever it can run. */
    gboolean full_size;     /* It works at the size of the output, and makes one output at a time. */
    gboolean one_output;    /* It works at its own size, but makes one output at a time too. */

    /* All but run() are optional. */

    /* Adds to the tables what depends on the pipeline, such as a group of inputs for each cue. */
    void (*declare)(RvStage *stage);
    /* Holds other stages' parameters within what its own allow, in each plan's copy of the settings. Doing so
     * twice changes nothing more. */
    void (*constrain)(const RvStage *stage, const RvSource *source, RvSettings *settings);
    /* For a stage that is not full-size but reads some that are: changes the @size that is wanted of it to
     * the one at which it reads them. */
    void (*choose_size)(const RvSource *source, RvExtent *size);
    /* For a full-size stage: changes its own @size to the one at which it reads its inputs. */
    void (*choose_input_size)(const RvPlanning *planning, RvExtent *size);
    /* For a stage that makes one result for several frames: how many. The run is at the first of them. */
    int (*count_frames)(const void *parameters);
    /* Whether these parameters need @input. Without it, all are needed. */
    gboolean (*needs_input)(const RvPlanning *planning, int input);
    /* Adds to the key what else the run will read, and omits outputs. It is called on the main thread, so it
     * may look at a file's date but not into it. Stages downstream can do without one that fails with
     * RV_ERROR_ABSENT or RV_ERROR_MISSING. */
    gboolean (*plan)(RvPlanning *planning, GError **error);
    /* For a stage that must look at other frames to know which of its edits reach this one: adds those to
     * @key, and sets @is_idle if none do. @run has no inputs yet, but can fetch and analyse. */
    gboolean (*find_edits)(const RvRun *run, RvKey *key, gboolean *is_idle, GError **error);
    /* Fills in the result. */
    gboolean (*run)(RvRun *run, GError **error);
    /* For a cue: the probability of each level at a pixel. Without it, or if it returns FALSE, a Gaussian. */
    gboolean (*posterior)(const void *parameters, const RvResult *result, int x, int y,
                          float probability[256]);
} RvStageClass;

/* A NULL-terminated array of stages, in which inputs come before their readers. */
typedef const RvStage *const *RvPipeline;

struct RvStage {
    const RvStageClass *class;
    const char *id, *title;
    const char *cue_title; /* NULL unless it is a cue. */
    int index;             /* In its pipeline. */
    int number;            /* From 2 on, if it is one of a numbered series; else 0. */
    /* Its own tables, which start as the class's. */
    RvInput *inputs;
    RvOutput *outputs;
    RvParameter *parameters;
    int n_inputs, n_outputs, n_parameters;
    gsize parameters_size;
    RvPipeline cues; /* Those before it. So for a cue, their count is its own number. */
    int n_cues;
    gboolean (*is_on)(const RvSettings *settings, const RvStage *cue); /* NULL unless it is a cue. */
};

/* NULL if there is none. By class, the first. */
const RvStage *rv_pipeline_find_stage(RvPipeline pipeline, const char *id);
const RvStage *rv_pipeline_find_class(RvPipeline pipeline, const RvStageClass *class);
const RvParameter *rv_stage_find_parameter(const RvStage *stage, const char *id);

/* The stage of the answer is NULL if there is no such layer. A name is "stage", "stage.output" or, for a
 * stack, "stage.output.N" counted from 1. */
RvLayerId rv_pipeline_find_layer(RvPipeline pipeline, const char *name);
RvLayerId rv_stage_find_layer(const RvStage *stage, const char *output);

/* The declaration of its output. */
static inline const RvOutput *rv_layer_id_output(RvLayerId id)
{
    return &id.stage->outputs[id.output];
}

/* Whether both name the same layer. */
static inline gboolean rv_layer_id_equal(RvLayerId a, RvLayerId b)
{
    return a.stage == b.stage && a.output == b.output && a.channel == b.channel;
}

/* As rv_pipeline_find_layer() takes it. */
char *rv_layer_id_name(RvLayerId id);
/* Translated: alone, and with its stage's title before it. */
char *rv_layer_id_title(RvLayerId id);
char *rv_layer_id_full_title(RvLayerId id);

/* How many layers @id's output has in @result: 0 if the run left it out. */
int rv_result_count_layers(const RvResult *result, RvLayerId id);
/* Fails with RV_ERROR_ABSENT if the run left it out. */
RvLayer *rv_result_layer(const RvResult *result, RvLayerId id, GError **error);
