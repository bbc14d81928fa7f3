/* What is being converted: a photo or a video. Any thread may use one. */
#pragma once

#include "rv-key.h"
#include "rv-reader.h"

typedef struct {
    char *path; /* Absolute: a file, or a sequence's folder or pattern. NULL for a picture made in memory. */
    RvSourceOptions options;
    RvExtent extent;
    gboolean is_video;
    RvKey key;        /* For its pixels, in this run and in later ones. */
    RvKey file_key;   /* Of its file's name, size and date. */
    RvReader *reader; /* Its description may be read. Its functions are for this file alone. */
} RvSource;

/* Goes by the file's content, not its name. Errors name @path. */
RvSource *rv_source_open(const char *path, GError **error);
RvSource *rv_source_open_as(const char *path, RvSourceOptions options, GError **error);
typedef enum { RV_NO_MEDIUM, RV_MEDIUM_PHOTO, RV_MEDIUM_VIDEO } RvMedium;
/* What a regular file seems to be, by its name or else by its start. An animation may pass for a photo. */
RvMedium rv_guess_medium(const char *path);
/* Whether there is a file, or a frame of a sequence, at @path. */
gboolean rv_source_exists(const char *path);
/* That file, or the sequence's first. */
char *rv_source_first_file(const char *path);
/* The file that holds that frame. */
char *rv_source_frame_file(const RvSource *source, int number);
/* What to call it, without a folder, an ending or a place for a number. */
char *rv_source_stem(const char *path);
RvSource *rv_source_new_for_picture(const RvPicture *picture);
RvSource *rv_source_ref(const RvSource *source);
void rv_source_unref(RvSource *source);

/* As the reader gives it, which costs nothing once it is decoded. */
RvPicture *rv_source_stored_frame(RvSource *source, int number, GError **error);
/* In sRGB, with its own samples. */
RvPicture *rv_source_frame(RvSource *source, int number, GError **error);
/* With RV_TRAIT_OWN_DEPTH or RV_TRAIT_RGBD: a map of any size that grows with nearness. A photo's own is
 * NaN where nothing was measured. */
RvImage *rv_source_depth(RvSource *source, int number, GError **error);
/* In sRGB alone, with at most about @pixels. */
RvPicture *rv_source_small_frame(RvSource *source, int number, double pixels, GError **error);
/* A frame at or somewhat before @number that is quicker to reach. */
int rv_source_quick_frame(const RvSource *source, int number);
/* Says that a frame is not wanted again soon. */
void rv_source_release_frame(RvSource *source, int number);
/* Seconds since the first frame; one past the last gives the length. */
double rv_source_time(const RvSource *source, int number);
/* Fails with RV_ERROR_USAGE unless it has that frame. */
gboolean rv_source_check_frame(const RvSource *source, int frame, GError **error);
/* Fails if the file has gone or been changed since it was opened. */
gboolean rv_source_check_unchanged(const RvSource *source, GError **error);
/* Fails with RV_ERROR_DOUBTFUL if the frames read so far are damaged, or are stereo already. */
gboolean rv_source_check_plain(RvSource *source, GError **error);
/* Adds a sentence for each of the reader's traits. */
void rv_source_add_notes(const RvSource *source, GPtrArray *notes);

/* A video of one frame has not. */
static inline gboolean rv_source_has_motion(const RvSource *source)
{
    return source->extent.frames > 1;
}

/* Whether it has any of them. */
static inline gboolean rv_source_has(const RvSource *source, RvTraits traits)
{
    return (source->reader->traits & traits) != 0;
}

/* Takes "24", "23.976" or "24000/1001". Fails with RV_ERROR_USAGE. */
gboolean rv_rate_parse(const char *text, double *rate, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSource, rv_source_unref)
