/* The boxes of MP4 and QuickTime that FFmpeg neither reads nor writes. */
#pragma once

#include "rv-boxes.h"
#include "rv-error.h"
#include "rv-inventory.h"

/* The boxes inside the first sample entry of the track with that id. */
RvSlice rv_mp4_entry_boxes(RvSlice file, int track);
/* Lists the boxes that are neither the file's structure nor tags that FFmpeg reads. */
void rv_mp4_list(RvSlice file, RvInventory *inventory);

typedef struct {
    int track; /* Its id. */
    gboolean disables;
    GBytes *boxes;    /* To add to its sample entry, or NULL. */
    char language[4]; /* Three small letters of ISO 639, or empty. */
} RvMp4Change;

/* An array of RvMp4Change that owns their boxes. */
GArray *rv_mp4_changes_new(void);
/* If they add boxes, the file's index must come last, so that no sample moves. */
gboolean rv_mp4_changes_add_boxes(const GArray *changes);
gboolean rv_mp4_change(const char *path, const GArray *changes, GError **error);

/* Spherical Video V2's boxes for a whole sphere. The @pose is yaw, pitch and roll, in degrees times 65536.
 * @stereo_mode is Matroska's, or NULL. */
GBytes *rv_mp4_sphere_boxes(const gint32 pose[3], const char *stereo_mode);
