/* Scoring methods, and other programs' maps, on the pictures of a set with true depth. */
#pragma once

#include "rv-evaluate.h"
#include "rv-pairs.h"
#include "rv-pipeline.h"

typedef enum {
    RV_MEASURE_C,
    RV_MEASURE_ABSREL,
    RV_MEASURE_DELTA1,
    RV_MEASURE_EDGES,
    RV_MEASURE_SKILL,
    RV_MEASURE_RATIO,
    RV_MEASURE_SECONDS,
    RV_N_MEASURES
} RvMeasure;

/* As docs/quality.md defines them. They are not translated. */
extern const char *const rv_measure_names[RV_N_MEASURES];

/* How one entrant did on one picture. NaN stands for a measure that does not apply. */
typedef struct {
    gboolean is_scored;
    double figures[RV_N_MEASURES];
} RvGrade;

typedef struct {
    char *name;
    RvSettings *settings;            /* NULL for another program's maps. */
    char *predictions, *uncertainty; /* Their folders. The second may be NULL. */
    RvDepthIs holds;
    GArray *grades; /* By pair. */
} RvEntrant;

typedef struct {
    RvDepthIs depth_is;
    GPtrArray *pairs; /* Those with a map. */
    GArray *entrants;
    GPtrArray *problems; /* A message for each picture or map that was left out. */
    gboolean has_several_sources;
    void (*planned)(gpointer data, RvPlan *plan); /* Optional. */
    gpointer data;
} RvContest;

RvContest *rv_contest_new(void);
void rv_contest_free(RvContest *contest);
/* Takes what @entrant points to. */
void rv_contest_enter(RvContest *contest, RvEntrant entrant);
/* Finds each @every-th pair of a folder or a video. @depth_folder may be NULL. */
gboolean rv_contest_find_pairs(RvContest *contest, const char *path, const char *depth_folder, int every,
                               GError **error);
/* A bad file becomes one of the problems, and the rest is scored. */
gboolean rv_contest_hold(RvContest *contest, const RvEvaluator *evaluator, GError **error);

static inline RvEntrant *rv_contest_entrant(const RvContest *contest, guint index)
{
    return &g_array_index(contest->entrants, RvEntrant, index);
}

static inline const RvGrade *rv_entrant_grade(const RvEntrant *entrant, guint pair)
{
    return &g_array_index(entrant->grades, RvGrade, pair);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvContest, rv_contest_free)
