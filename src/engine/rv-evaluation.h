/* The state of one call of rv_evaluate(), and the finding of exact keys. Only this folder includes it.
 *
 * A result's exact key hashes its step's own key, its inputs' exact keys, and those of all that the run
 * fetched. What a run fetches is known only afterwards, so the list is cached. The next time, the keys of the
 * same fetches are worked out afresh: if a result lies under that hash, the run would only repeat it. */
#pragma once

#include "rv-visit.h"

struct RvEvaluation {
    const RvEvaluator *evaluator;
    RvElsewhere *elsewhere;
    GHashTable *exact;         /* RvExactKeys by step, for those that are not elsewhere. */
    GHashTable *unknown;       /* The same for all whose keys are not known. */
    RvElsewhere own_elsewhere; /* Outside a stream. */
    GHashTable *held;     /* Results by step, so that one that the cache drops is still made only once. */
    gboolean is_fetching; /* To whoever watches, a fetched step is part of the asking run. */
    gboolean
        is_outside_windows; /* It fetches for an input that declares none, which no stream can foresee. */
};

typedef struct {
    gboolean is_known; /* Otherwise something has to run first. */
    gboolean is_idle;  /* No edit reaches it, or an input that it needs. A stage for which it is optional then
                          runs without it. */
    RvKey key;
} RvExactKey;

typedef struct {
    int input, frame;
} RvFetch;

/* That of the run's evaluator. */
static inline RvCache *rv_run_cache(const RvRun *run)
{
    return run->evaluation->evaluator->cache;
}

/* The step of @reader's @input at @frame. */
const RvStep *rv_evaluation_plan_input(RvEvaluation *evaluation, const RvStep *reader, int input, int frame);

/* A run of @step without inputs or a result. */
RvRun rv_evaluation_start_run(RvEvaluation *evaluation, const RvStep *step);

/* The result of a step that a run asks for. If @output is stored, it may hold no other. Afterwards the step's
 * exact key is known. */
RvResult *rv_evaluation_fetch(RvEvaluation *evaluation, const RvStep *step, int output, GError **error);

/* In a stream, keeps @result, which holds at least @output, for the other frames that read it. */
void rv_evaluation_keep(RvEvaluation *evaluation, const RvStep *step, int output, const RvResult *result,
                        int least_lag);
/* Puts it on the disk, with that frame's. */
void rv_evaluation_store(const RvEvaluation *evaluation, const RvSource *source, int frame, RvKey key,
                         const RvResult *result);

/* Under which one output of the result with that key is cached alone. */
static inline RvKey rv_key_of_output(RvKey key, int output)
{
    rv_key_add_number(&key, output);
    return key;
}

/* Runs no step. The answer is remembered for the rest of the evaluation. */
RvExactKey rv_exact_key(RvEvaluation *evaluation, const RvStep *step);

/* Another thread may since have made what was missing. */
void rv_exact_key_forget_unknown(RvEvaluation *evaluation);

/* Works it out afresh, once @step's inputs have been made. Fails if the stage cannot find its edits. */
gboolean rv_exact_key_renew(RvEvaluation *evaluation, const RvStep *step, GError **error);

/* Settles it after a run, from what that has fetched, and caches the list. */
RvKey rv_exact_key_settle(const RvRun *run);

/* Whether @input is to be made and passed to @step's run. */
gboolean rv_evaluation_passes_input(RvEvaluation *evaluation, const RvStep *step, int input);
