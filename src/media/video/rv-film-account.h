/* Listing what a film's file carries, and marking what a container keeps of that. */
#pragma once

#include "rv-account.h"
#include "rv-boxes.h"
#include "rv-film-format.h"
#include "rv-video-index.h"

/* @file holds @container. */
void rv_film_list(RvSlice file, const AVFormatContext *container, const AVStream *video,
                  const RvVideoIndex *index, RvAccount *account);
/* Lists a frame's side data. @seen has a bit for each type that has been listed. */
void rv_film_list_frame(const AVFrame *frame, guint64 *seen, RvAccount *account);

typedef enum { RV_TRACK_LEFT_OUT, RV_TRACK_COPIED, RV_TRACK_RECODED } RvCarrying;

/* For a track other than the video. */
RvCarrying rv_track_carrying(const AVStream *track, const RvVideoIndex *index, const RvContainer *container);

typedef enum { RV_TAGS_OF_FILM, RV_TAGS_OF_TRACK } RvTagsOf;

/* Copies those that are harmless, since cameras record the place under many names. */
void rv_copy_tags(AVDictionary **to, const AVDictionary *from, RvTagsOf owner);

/* Marks what rv_film_join() carries from the source's other tracks and its tags. */
void rv_film_mark_carried(RvAccount *account, const RvContainer *container);
