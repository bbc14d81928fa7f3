/* The one scheduler, for export, playback and idle work: threads that make a video's frames a little before
 * they are wanted. So decoding, depth, stereo and encoding overlap, and what one processor must do alone
 * leaves none idle.
 *
 * A stream goes through positions, from 0 on. Each stands for a frame. What a frame's making leaves for later
 * ones is kept for as long as the stages' windows say. One thread owns a stream, and calls these. */
#pragma once

#include "rv-evaluate.h"

typedef struct RvStream RvStream;

typedef void (*RvVisitFunc)(RvVisit *visit, gint64 position, int frame, gpointer data);

typedef struct {
    RvSource *source;
    int stride; /* From one position's frame to the next, wherever the way does not jump. */
    int (*frame_at)(gint64 position, gconstpointer data); /* -1 past the end. */
    RvVisitFunc make;
    int reach; /* How many positions are made ahead, or 0 for as many as keep the processors busy. */
    /* Optional: slow work that several frames will wait for, which is begun @scout_lead frames before theirs.
     */
    RvVisitFunc scout;
    int scout_lead;
    /* The owner evaluates each position too, and meets any error itself. The first is left to it alone, so
     * that it can tell how following the objects to there goes. */
    gboolean is_led;
    gpointer data;
} RvStreamJob;

/* @cache must outlive it. It keeps up to @budget bytes of results beside that. */
RvStream *rv_stream_start(RvCache *cache, gsize budget, const RvStreamJob *job);
/* Tells the threads to end, without waiting. A network's run that has begun is left to end. */
void rv_stream_stop(RvStream *stream);
gboolean rv_stream_has_ended(RvStream *stream);
/* Does both, and waits. */
void rv_stream_free(RvStream *stream);

/* Says that nothing before @position is wanted any more, and that none before @earliest could be made in
 * time. */
void rv_stream_move(RvStream *stream, gint64 position, gint64 earliest);
/* Whether all that may be made ahead has been. */
gboolean rv_stream_is_full(RvStream *stream);
/* Moves to @position, for the owner to work there. */
RvVisit *rv_stream_lead(RvStream *stream, gint64 position);

/* An evaluator for this visit. @plan holds all the steps that are wanted at its frame, or at one like it. */
RvEvaluator rv_visit_begin(RvVisit *visit, const RvPlan *plan);
