/* What a contest's grades add up to, and writing them out. A figure without data is NaN. */
#pragma once

#include "rv-contest.h"

#include <json-glib/json-glib.h>

guint rv_entrant_count_scored(const RvEntrant *entrant);
double rv_entrant_mean(const RvEntrant *entrant, RvMeasure measure);
double rv_entrant_median(const RvEntrant *entrant, RvMeasure measure);

typedef struct {
    double mean, low, high;
} RvInterval;

/* @entrant less @other on the pictures that both have, with a 95 % interval from a seeded bootstrap. */
RvInterval rv_entrant_difference(const RvEntrant *entrant, const RvEntrant *other, RvMeasure measure);

/* The picture's file name, and for a video its frame. */
char *rv_pair_describe(const RvPair *pair);
/* NaN becomes null. */
void rv_json_set_figure(JsonObject *object, const char *name, double figure);
/* Each picture's measures, as JSON if @path ends so, and otherwise as CSV. */
gboolean rv_contest_write_grades(const RvContest *contest, const char *path, gboolean overwrite,
                                 GError **error);
