/* What the stages that read a user's depth map share. Only this folder includes it. */
#pragma once

#include "rv-map-frames.h"
#include "rv-stages.h"

/* By RvDepthIs. */
extern const RvChoice rv_depth_meanings[];

/* For a stage whose parameters have the fields holds and stretch. */
#define RV_MAP_PARAMETERS                                                                                    \
    {"holds",                                                                                                \
     N_("The map holds"),                                                                                    \
     N_("What its values mean. If this is not said, only an EXR's Z is distance."),                          \
     RV_FIELD(CHOICE, holds),                                                                                \
     .choices = rv_depth_meanings,                                                                           \
     .of_source = TRUE},                                                                                     \
    {                                                                                                        \
        "stretch", N_("Stretch to fit"), N_("Takes a map of another shape than its picture."),               \
            RV_FIELD(SWITCH, stretch), .of_source = TRUE                                                     \
    }

/* Adds the files that the planned frame's map depends on to the key. */
gboolean rv_plan_reading_map(RvPlanning *planning, const char *path, RvDepthIs holds, GError **error);
/* The nearness of the run's frame, with a sensor's holes filled. */
RvImage *rv_run_read_map(const RvRun *run, const RvMapRequest *request, GError **error);
