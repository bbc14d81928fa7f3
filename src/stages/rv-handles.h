/* The layers and the parameters that the program itself refers to, so that a typo fails to compile. */
#pragma once

#include "rv-settings.h"

/* The one pipeline, which is assembled from rv-stage-specs.c on the first call. */
RvPipeline rv_pipeline(void);

/* Each is called "stage" for that stage's first output, or "stage_output". */
typedef struct {
    RvLayerId source, shots, shots_marks, working, features;
    RvLayerId network, turned, defocus, motion, regression, examples, imported, embedded;
    RvLayerId segments, objects, matte, brush;
    RvLayerId calibration, fusion, settled, steady, edges;
    RvLayerId depth, depth_uncertainty, depth_plain;
    RvLayerId grade, fill, convergence, subtitles, stereo, stereo_video, stereo_left, stereo_right,
        stereo_parallax, stereo_wiggle;
    RvLayerId risk, comfort, errors;
} RvLayers;

/* The stages that read a user's map: depth, imported and truth. */
typedef enum { RV_FINISHED_MAP, RV_IMPORTED_MAP, RV_TRUE_MAP, RV_N_MAP_USES } RvMapUse;

typedef struct {
    RvSetting file, holds, stretch;
} RvMapSettings;

typedef struct {
    struct {
        RvSetting interval, failure, cut, cuts;
    } shots;
    struct {
        RvSetting window;
    } fill;
    struct {
        RvSetting megapixels, effort;
    } working;
    struct {
        RvSetting patches;
    } features;
    struct {
        RvSetting model;
    } network;
    struct {
        RvSetting library, pinned, excluded;
    } retrieval;
    struct {
        RvSetting list;
    } objects;
    struct {
        RvSetting object;
    } matte;
    struct {
        RvSetting keys;
    } shaping;
    struct {
        RvSetting strokes, spread;
    } brush;
    struct {
        RvSetting examples, transfer, spare_cues;
    } fusion;
    struct {
        RvSetting window;
    } settled;
    struct {
        RvSetting enabled;
    } steady;
    struct {
        RvSetting radius;
    } edges;
    struct {
        RvSetting curve;
    } depth;
    struct {
        RvSetting when, roundness, smoothing;
    } grade;
    struct {
        RvSetting track, file, encoding;
    } subtitles;
    struct {
        RvSetting format, swap, eyes, fill, tone_map, parallax, convergence, window_left, window_right, shots,
            quilt_columns, quilt_rows, quilt_size;
    } stereo;
    struct {
        RvSetting screen;
    } comfort;
    RvMapSettings maps[RV_N_MAP_USES];
} RvParameters;

/* Of the product's pipeline. All are looked up on the first call. */
const RvLayers *rv_layers(void);
const RvParameters *rv_parameters(void);
