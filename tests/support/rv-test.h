/* What the tests share. Random data comes from fixed seeds. */
#pragma once

#include "rv-evaluate.h"
#include "rv-pipeline.h"

/* Also gives the test a home of its own, with DINOv2, SAM and nothing else. */
void rv_test_init(int *argc, char ***argv);

/* Any layer or parameter of the product's pipeline, which must exist. */
RvLayerId rv_layer_named(const char *name);
RvSetting rv_setting_named(const char *name);

/* The folder of a library of four rendered scenes. */
const char *rv_test_library(void);

/* Independent values from 0 to 1. */
RvImage *rv_test_noise(int width, int height, int channels, guint32 seed);

/* A smooth pattern with detail at many scales, defined everywhere, from 0 to 1. */
float rv_test_texture(float x, float y);
RvPicture *rv_test_picture(int width, int height);

float rv_test_largest_difference(const RvImage *a, const RvImage *b);

/* A name in a folder that is removed after the test. */
char *rv_test_path(const char *name);

/* Runs a command, parsed as a shell would, that must succeed. Returns its output. */
char *rv_test_command(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A method's settings, then NULL-terminated assignments. */
RvSettings *rv_test_settings(const char *method, ...) G_GNUC_NULL_TERMINATED;

/* One layer at full size, which must succeed. */
RvLayer *rv_test_layer(const RvSource *source, int frame, const RvSettings *settings, const char *name);

/* Runs one stage on NULL-terminated images. */
RvResult *rv_test_run_stage(const char *id, const RvSettings *settings, ...) G_GNUC_NULL_TERMINATED;

/* The image of "stage.output" in a result of that stage. */
const RvImage *rv_test_output(const RvResult *result, const char *name);
