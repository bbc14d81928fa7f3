/* Measuring, writing and reading a value by one list of its parts.
 *
 * Each function takes the address of a part. It is read from there when the archive measures or writes, and
 * put there when it reads. The bytes suit only the build that wrote them. */
#pragma once

#include "rv-picture.h"

typedef enum { RV_ARCHIVE_MEASURES, RV_ARCHIVE_WRITES, RV_ARCHIVE_READS } RvArchiveMode;

typedef struct {
    RvArchiveMode mode;
    gsize size;         /* Of the parts so far. */
    GByteArray *output; /* When it writes. */
    GBytes *input;      /* When it reads. */
    gboolean is_short;  /* The input has run out. Every part from there on is zero or NULL. */
} RvArchive;

/* Memory without pointers in it. */
void rv_archive_bytes(RvArchive *archive, gpointer bytes, gsize size);
#define rv_archive_plain(archive, address) rv_archive_bytes(archive, address, sizeof *(address))

/* How many parts follow. Returns the number, which is never more than the input has bytes. */
guint rv_archive_count(RvArchive *archive, guint count);

/* Each of these parts may be NULL. */
void rv_archive_text(RvArchive *archive, char **text);
void rv_archive_interned_text(RvArchive *archive, const char **text);
void rv_archive_image(RvArchive *archive, RvImage **image);
void rv_archive_picture(RvArchive *archive, RvPicture **picture);

/* An array whose elements hold no pointers. */
void rv_archive_array(RvArchive *archive, GArray **array, guint element_size);
