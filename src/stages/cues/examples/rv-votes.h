/* How examples vote on depth: the details that the retrieval and matching stages leave in their results. */
#pragma once

#include "rv-library.h"
#include "rv-stage.h"

enum { RV_MOST_CANDIDATES = 16 };

/* The details of "retrieval". */
typedef struct {
    char *library; /* Its folder. */
    int count;
    RvExample *examples[RV_MOST_CANDIDATES];
    float distances[RV_MOST_CANDIDATES];
    gboolean pinned[RV_MOST_CANDIDATES];
} RvCandidates;

/* The details of "matching". The picture and the candidates are all stretched to one small size, and a
 * patch stands every @step pixels, starting half a step in. */
typedef struct {
    RvResult *retrieval;
    int step;
    RvImage *nearness;                /* A channel for each candidate, divided by its mean. NaN is unknown. */
    RvImage *dx, *dy, *cost, *weight; /* A pixel for each patch, and a channel for each candidate. */
} RvMatches;

/* The details of "regression". */
typedef struct {
    RvResult *matching;
    int patch, iterations;
    gboolean per_pixel;
    float gain, offset; /* From the examples' nearness to the layers' 0…1. */
    float shares[RV_MOST_CANDIDATES];
} RvVotes;

extern const RvDetailsType rv_candidates_type, rv_matches_type, rv_votes_type;

/* NULL if @retrieval is. */
static inline const RvCandidates *rv_candidates_of(const RvResult *retrieval)
{
    return rv_result_details(retrieval, &rv_candidates_type);
}

/* NULL if @regression is. */
static inline const RvVotes *rv_votes_of(const RvResult *regression)
{
    return rv_result_details(regression, &rv_votes_type);
}

/* The matches that the votes came from. */
static inline const RvMatches *rv_votes_matches(const RvVotes *votes)
{
    return rv_result_details(votes->matching, &rv_matches_type);
}

/* And the candidates that those came from. */
static inline const RvCandidates *rv_votes_candidates(const RvVotes *votes)
{
    return rv_candidates_of(rv_votes_matches(votes)->retrieval);
}

/* The vote on one patch. */
typedef struct {
    RvImage *samples, *known; /* A channel for each candidate. */
    RvImage *median;          /* NaN where no candidate knows. */
    float weights[RV_MOST_CANDIDATES], pulls[RV_MOST_CANDIDATES];
} RvBallot;

/* One ballot serves for patch after patch. Counting fills it in for one. */
RvBallot *rv_ballot_new(const RvVotes *votes);
void rv_ballot_free(RvBallot *ballot);
void rv_ballot_count(RvBallot *ballot, const RvVotes *votes, int column, int row);

/* The values of retrieval.pinned and retrieval.excluded: ids separated by spaces. */
gboolean rv_id_list_check(const char *list, GError **error);
gboolean rv_id_list_has(const char *list, RvExampleId id);
char *rv_id_list_with(const char *list, RvExampleId id, gboolean wanted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvBallot, rv_ballot_free)
