/* One source of a batch, written under names that cannot clash with an input or with an earlier result. */
#pragma once

#include "rv-order.h"

/* What the sources of one batch share. */
typedef struct {
    const RvOrder *order;
    GHashTable *taken; /* By a file's identity, why it may not be replaced. */
    GHashTable *maps;  /* The identities of those that sources have found in a folder. */
} RvConversions;

RvConversions rv_conversions_new(const RvOrder *order, const RvListing *listing);
void rv_conversions_clear(RvConversions *conversions);

/* @notes receives what should be known of the source and its result. Returns the first product's path. */
char *rv_convert(const RvConversions *batch, const RvEvaluator *evaluator, const RvListed *item,
                 RvSource *source, GPtrArray *notes, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvConversions, rv_conversions_clear)
