/* The results that a stream will read again. Each leaves when the stream has passed its last use. Any thread
 * may call these. */
#pragma once

#include "rv-key.h"
#include "rv-result.h"

typedef struct RvResultRing RvResultRing;

/* @budget is in bytes. */
RvResultRing *rv_result_ring_new(gsize budget);
void rv_result_ring_free(RvResultRing *ring);

/* Keeps it at least until the stream is at position @until. FALSE if there is no room. */
gboolean rv_result_ring_keep(RvResultRing *ring, RvKey key, const RvResult *result, gint64 until);
/* A new reference, or NULL. */
RvResult *rv_result_ring_find(RvResultRing *ring, RvKey key);
/* Drops all that was kept only until before @position. */
void rv_result_ring_advance(RvResultRing *ring, gint64 position);
