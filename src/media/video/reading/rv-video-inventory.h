/* Listing what a video's file carries, and marking what a container keeps of that. */
#pragma once

#include "rv-boxes.h"
#include "rv-inventory.h"
#include "rv-video-format.h"
#include "rv-video-index.h"

/* @file holds @container. */
void rv_video_list_contents(RvSlice file, const AVFormatContext *container, const AVStream *video,
                            const RvVideoIndex *index, RvInventory *inventory);
/* Lists a frame's side data. @seen has a bit for each type that has been listed. */
void rv_video_list_frame(const AVFrame *frame, guint64 *seen, RvInventory *inventory);

typedef enum { RV_TRACK_LEFT_OUT, RV_TRACK_COPIED, RV_TRACK_RECODED } RvCarrying;

/* For a track other than the video. */
RvCarrying rv_track_carrying(const AVStream *track, const RvVideoIndex *index, const RvContainer *container);

typedef enum { RV_TAGS_OF_VIDEO, RV_TAGS_OF_TRACK } RvTagsOf;

/* Copies those that are harmless, since cameras record the place under many names. */
void rv_copy_tags(AVDictionary **to, const AVDictionary *from, RvTagsOf owner);

/* Marks what rv_video_join() carries from the source's other tracks and its tags. */
void rv_video_mark_carried(RvInventory *inventory, const RvContainer *container);
