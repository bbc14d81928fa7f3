/* The one table of output formats, for the stereo stage, the command line and the export dialog. */
#pragma once

#include "rv-pipeline.h"
#include "rv-stereo.h"
#include "rv-video-format.h"

typedef enum {
    /* One picture, which any kind of picture file or a video can hold. These are the values of stereo.format.
     */
    RV_FORMAT_PAIR,
    RV_FORMAT_RGBD,
    RV_FORMAT_QUILT,
    /* Kinds of file that pack the views in their own way. */
    RV_FORMAT_JPS,
    RV_FORMAT_MPO,
    RV_FORMAT_SPATIAL, /* Apple's HEIC with two eyes. */
    RV_FORMAT_WIGGLE,
    RV_FORMAT_VIEWS, /* An EXR with both eyes and their maps. */
    RV_FORMAT_MESH,
    /* No views at all. */
    RV_FORMAT_DEPTH,
    RV_FORMAT_MATTE,
} RvFormatKind;

typedef struct {
    const char *id, *title;
    RvFormatKind kind;
    RvLayout layout;     /* Of a pair. */
    const char *suffix;  /* What follows the stem of its file. Players know the layout of a video by it. */
    const char *endings; /* Parted by spaces, the proposed one first. NULL for one picture. */
    const char *swapped_suffix; /* Where players tell the order of the eyes by it. */
} RvFormat;

#define RV_PICTURE_ENDINGS "png jpg jpeg tif tiff dpx"

/* Ends with an empty entry. The values of stereo.format come first, in order. */
extern const RvFormat rv_formats[];

/* NULL if there is none. It finds the twins too. */
const RvFormat *rv_format_find(const char *id);
/* The first of that kind. */
const RvFormat *rv_format_of_kind(RvFormatKind kind);
/* For one of rv_formats with two views, its twin in which they have changed places. Any other is its own
 * twin. */
const RvFormat *rv_format_swapped(const RvFormat *format);
/* The one that stereo.format names, or with stereo.swap its twin. */
const RvFormat *rv_format_chosen(const RvSettings *settings);
/* The kind of file that packs the views in its own way and has the ending of @path, or NULL. */
const RvFormat *rv_format_for_path(const char *path);

/* Whether it is a value of stereo.format. */
static inline gboolean rv_format_is_picture(const RvFormat *format)
{
    return format->kind == RV_FORMAT_PAIR || format->kind == RV_FORMAT_RGBD ||
           format->kind == RV_FORMAT_QUILT;
}

/* Whether it is a kind of file that holds the two eyes, each whole. */
static inline gboolean rv_format_is_pair_file(const RvFormat *format)
{
    return format->kind == RV_FORMAT_JPS || format->kind == RV_FORMAT_MPO ||
           format->kind == RV_FORMAT_SPATIAL;
}

/* Whether it is written as 16-bit grey. */
static inline gboolean rv_format_is_map(const RvFormat *format)
{
    return format->kind == RV_FORMAT_DEPTH || format->kind == RV_FORMAT_MATTE;
}

/* What stereo.picture is stored as, for a source in @own. */
const RvSampleFormat *rv_format_samples(const RvFormat *format, const RvSettings *settings,
                                        const RvSampleFormat *own);

/* The layer that it is made from. */
RvLayerId rv_format_layer(const RvFormat *format);

/* What a video says of it. NULL gives the layout of a plain picture. */
RvVideoLayout rv_format_video_layout(const RvFormat *format);
