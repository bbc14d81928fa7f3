/* What a batch's inputs hold: the photos and videos in their folders, and what is skipped there. */
#pragma once

#include "rv-source.h"

typedef struct {
    char *path;         /* As a source is opened: a file, or a sequence's folder or pattern. */
    char *folder;       /* Where its result goes within the destination, or "". */
    char *name;         /* Of its result, without an ending. */
    gboolean was_found; /* In a folder. Else it is one of the inputs itself. */
    gboolean is_video;  /* These two are guesses, for the time that is left. */
    double seconds;
} RvListed;

typedef struct {
    char *path;
    const char *reason; /* A sentence. */
} RvSkipped;

typedef struct {
    GArray *items;   /* RvListed, folder by folder and by name. */
    GArray *skipped; /* RvSkipped. Sidecars, hidden files and earlier results are not among them. */
} RvListing;

/* Both lists end with NULL. @passed_over are files and folders that are no input. It reads the disk, and can
 * be cancelled. */
RvListing *rv_listing_new(const char *const *inputs, const char *const *passed_over);
/* The one input as it is, even if it is a folder. */
RvListing *rv_listing_new_for_source(const char *path);
RvListing *rv_listing_ref(const RvListing *listing);
void rv_listing_unref(RvListing *listing);

static inline const RvListed *rv_listing_item(const RvListing *listing, guint index)
{
    return &g_array_index(listing->items, RvListed, index);
}

/* Whether @path is a folder that holds one video's frames, and no other photo or video. */
gboolean rv_is_folder_of_frames(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvListing, rv_listing_unref)
