/* What a stage is: a pure function of its parameters and its declared inputs.
 *
 * The tables of a declaration end with an empty entry. Titles, labels, help and units are marked with N_()
 * and translated where they are shown. */
#pragma once

#include "rv-layer.h"
#include "rv-source.h"

/* An output called "wiggle" holds this many views, one above the other, each of at most about this size. */
enum { RV_WIGGLE_VIEWS = 6, RV_WIGGLE_PIXELS = 600000 };

enum { RV_MOST_PORTS = 64 }; /* Inputs or outputs of one stage. */

typedef enum {
    RV_PARAMETER_NUMBER, /* float */
    RV_PARAMETER_COUNT,  /* int */
    RV_PARAMETER_SWITCH, /* gboolean */
    RV_PARAMETER_CHOICE, /* int: an index into the choices */
    RV_PARAMETER_TEXT,   /* const char *, never NULL */
    RV_PARAMETER_FILE,   /* The same, naming a file unless it is empty or one of the choices. */
    RV_PARAMETER_FOLDER,
} RvParameterType;

typedef struct {
    const char *id, *label;
} RvChoice;

typedef struct {
    const char *id, *label, *help;
    RvParameterType type;
    gsize offset;            /* Into the stage's own struct. */
    double usual, low, high; /* The default and the range. Texts start empty. */
    const char *unit;
    gboolean curved;    /* The slider gives more room to small values. */
    gboolean of_source; /* It describes one source, and is dropped when another is opened. */
    gboolean hidden;    /* The window edits it by other means than a row. */
    gboolean is_list;   /* A text of items parted by semicolons. */
    const RvChoice *choices;
    gboolean (*check)(const char *text, GError **error); /* For texts with a grammar. */
} RvParameter;

typedef struct {
    const char *layer; /* "stage.output" of an earlier stage. */
    int frame;         /* Relative to the frame being computed. */
    gboolean optional; /* If it is absent, the stage gets NULL instead of being absent too. */
    gboolean roams;    /* The run asks for it at frames of its own choosing, with rv_run_fetch(). */
    gboolean shadows;  /* It is left out unless the step of the first input reads it too. */
    guint64 unless;    /* It is left out if an earlier input with one of these bits is present. */
} RvInput;

typedef struct {
    const char *id, *title;
    RvKind kind;
    const char *unit;
    const char *const *labels; /* What the values of an RV_KIND_LABEL mean. */
    gboolean stacked;          /* Each channel is a layer of its own. */
    gboolean own_shape;        /* It does not lie over the source's picture. */
    guint64 only_with;         /* If not 0: a bit for each input, of which one must be present. */
} RvOutput;

/* All that one run made. Read-only once the run has ended. */
typedef struct {
    RvImage *images[RV_MOST_PORTS]; /* Each output is one or the other. */
    RvPicture *pictures[RV_MOST_PORTS];
    RvRegion region;  /* Starts as that of the first input. */
    gpointer details; /* What is not pixels, such as which examples were chosen. */
    GDestroyNotify free_details;
    gsize details_bytes;
    double seconds;
} RvResult;

RvResult *rv_result_new(void);
RvResult *rv_result_ref(const RvResult *result);
void rv_result_unref(RvResult *result);
gsize rv_result_bytes(const RvResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvResult, rv_result_unref)

/* A stage's say while its key is being made. This happens on the main thread: no file may be read. */
typedef struct {
    const void *parameters;
    const RvSource *source;
    int frame;
    guint64 present; /* A bit for each input. */
    const GError
        *absence;   /* Why an optional input is absent, or NULL. What could be installed comes first. */
    guint64 unmade; /* Set a bit for each output that these parameters leave out. */
    RvKey key;      /* Add whatever else the run will read: the source, a file, a model. */
} RvSurvey;

typedef struct RvEvaluation RvEvaluation;

typedef struct {
    const void *parameters;
    RvSource *source; /* Only for stages whose survey adds it to the key. */
    int frame;
    const RvImage *images[RV_MOST_PORTS]; /* By input. */
    const RvPicture *pictures[RV_MOST_PORTS];
    const RvResult *inputs[RV_MOST_PORTS];
    int output, width, height; /* For a full-size stage: the one output wanted, and the picture's size. */
    const RvProgress *progress;
    RvResult *result;
    guint64 present; /* A bit for each input. */
    RvEvaluation *evaluation;
    const struct RvStep *step;
} RvRun;

/* A roaming input at any frame. Unless the result has details, it holds only the output that the input names.
 */
RvResult *rv_run_fetch(const RvRun *run, int input, int frame, GError **error);
RvImage *rv_run_fetch_image(const RvRun *run, int input, int frame, GError **error);

/* For work that many runs share. @key must cover all that the result was made from. */
RvResult *rv_run_recall(const RvRun *run, RvKey key);
void rv_run_remember(const RvRun *run, RvKey key, const RvResult *result);

typedef struct RvStage RvStage;

struct RvStage {
    const char *id, *title;
    const char *summary;   /* What it does, in a sentence. */
    const char *equation;  /* For teaching, or NULL. It is not translated. */
    const char *weakness;  /* When it fails, or NULL. */
    const char *reference; /* Its place in the papers, or NULL. */
    const RvInput *inputs;
    const RvOutput *outputs; /* The first stands for the stage. */
    const RvParameter *parameters;
    gsize parameters_size;

    const char *cue_title; /* For a cue whose stage is called otherwise. */
    gboolean is_artists;   /* A cue that the user supplies, which counts under every method. */

    gboolean is_diagnostic; /* Nothing reads it, but it is offered wherever it can run. */
    /* Works at the size of the output instead of the working size, and makes one output at a time. */
    gboolean full_size;

    /* Whether these parameters need @input for @output, which is -1 unless full_size. NULL means all do. */
    gboolean (*reads)(const void *parameters, int input, int output);

    /* May fail with RV_ERROR_ABSENT or RV_ERROR_MISSING, which stages downstream can do without. */
    gboolean (*survey)(RvSurvey *survey, GError **error);

    gboolean (*run)(RvRun *run, GError **error);
    /* For a cue: the probability of each level at a pixel. Without it, or if it returns FALSE, a Gaussian. */
    gboolean (*posterior)(const void *parameters, const RvResult *result, int x, int y,
                          float probability[256]);
};

/* The survey of a stage that reads its frame from the source. */
gboolean rv_survey_frame(RvSurvey *survey, GError **error);

/* One output of one stage, and for a stacked output one channel. */
typedef struct {
    const RvStage *stage;
    int output, channel;
} RvLayerId;

/* A pipeline is a NULL-terminated array of stages in which inputs come before their readers. */
typedef const RvStage *const *RvPipeline;

const RvStage *rv_pipeline_find_stage(RvPipeline pipeline, const char *id);

/* Takes "stage", "stage.output" or, for a stack, "stage.output.N" counted from 1. The stage is NULL if
 * there is no such layer. */
RvLayerId rv_pipeline_find_layer(RvPipeline pipeline, const char *name);

const RvParameter *rv_stage_find_parameter(const RvStage *stage, const char *id);

static inline const RvOutput *rv_layer_id_output(RvLayerId id)
{
    return &id.stage->outputs[id.output];
}

static inline gboolean rv_layer_id_equal(RvLayerId a, RvLayerId b)
{
    return a.stage == b.stage && a.output == b.output && a.channel == b.channel;
}

char *rv_layer_id_name(RvLayerId id);
char *rv_layer_id_title(RvLayerId id);
/* With its stage's title before it. */
char *rv_layer_id_full_title(RvLayerId id);

/* How many layers @id's output has in @result: 0 if the run left it out. */
int rv_result_count_layers(const RvResult *result, RvLayerId id);
RvLayer *rv_result_layer(const RvResult *result, RvLayerId id, GError **error);
