/* Making a pipeline out of classes. A name that stands for nothing ends the program. */
#pragma once

#include "rv-stage.h"

/* Every input that the class declares as @declared reads @instead. */
typedef struct {
    const char *declared, *instead;
} RvRewiring;

/* Another default for a parameter that is not a text. */
typedef struct {
    const char *parameter;
    double value;
} RvDefault;

/* A stage to be made. All but the class is optional, and tables end with an empty entry. */
typedef struct {
    const RvStageClass *class;
    const char *id, *title; /* In place of the class's. A second stage of one class needs an id. */
    int last_number; /* Makes a series instead, with the numbers from 2 to this after the class's id and
                        title. */
    const RvRewiring *rewirings;
    const RvDefault *defaults;
    /* Makes it a cue, and is its one switch: while this says no, no stage that can do without it reads it. */
    gboolean (*is_on)(const RvSettings *settings, const RvStage *cue);
} RvStageSpec;

/* @specs ends with an empty entry. Its texts must outlive the pipeline. */
RvPipeline rv_pipeline_new(const RvStageSpec *specs);
void rv_pipeline_free(RvPipeline pipeline);

/* For a class's declare(). Each adds an entry at the end of a table. */
void rv_stage_add_input(RvStage *stage, RvInput input);
void rv_stage_add_output(RvStage *stage, RvOutput output);
/* Its field is added to the end of the class's struct, which must end in a flexible array of floats. */
void rv_stage_add_number(RvStage *stage, RvParameter number);
/* Gives an output a copy of the NULL-terminated @labels. */
void rv_stage_label_output(RvStage *stage, int output, const char *const *labels);

/* For those entries: a text that lives as long as the program. */
const char *rv_lasting_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
