/* All that one run made. It is reference-counted, and read-only once the run has ended. */
#pragma once

#include "rv-archive.h"
#include "rv-layer.h"

/* The type of what a result holds beside pixels, such as which examples were chosen. */
typedef struct {
    gsize size; /* Of its struct. */
    /* Lists its parts, by which it is measured, stored and read back. NULL if it holds no pointers. */
    void (*archive)(RvArchive *archive, gpointer details);
    GDestroyNotify clear; /* Frees what the struct points to, any of which may be NULL. Optional. */
} RvDetailsType;

typedef struct {
    int n_outputs;
    RvImage **images;     /* By output. Each output that was made is an image or a picture. */
    RvPicture **pictures; /* Likewise. */
    RvRegion region;      /* The part of the source that they cover. Starts as that of the first input. */
    const RvDetailsType *details_type; /* NULL if it has no details. */
    gpointer details;
    double seconds; /* That the run took. */
} RvResult;

RvResult *rv_result_new(int n_outputs);
RvResult *rv_result_ref(const RvResult *result);
/* Takes NULL too. */
void rv_result_unref(RvResult *result);

/* Gives @result its details, zeroed, and returns them to be filled in. */
gpointer rv_result_add_details(RvResult *result, const RvDetailsType *type);
/* NULL if @result is NULL or has none. Those that it has must be of @type. */
gconstpointer rv_result_details(const RvResult *result, const RvDetailsType *type);

/* A result with that output alone, and a copy of the details. */
RvResult *rv_result_pick(const RvResult *result, int output);

/* The memory that it holds, with its details. */
gsize rv_result_bytes(const RvResult *result);

/* All of @result as bytes, and back. Loading gives NULL for bytes that are cut short. */
GBytes *rv_result_store(const RvResult *result);
RvResult *rv_result_load(GBytes *bytes, const RvDetailsType *type);

/* For details that hold another result, whose own are of @type. */
void rv_archive_result(RvArchive *archive, RvResult **slot, const RvDetailsType *type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvResult, rv_result_unref)
