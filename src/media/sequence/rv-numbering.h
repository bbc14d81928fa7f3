/* Files whose names differ only in a number. */
#pragma once

#include "rv-error.h"

/* A name with a place for a number: "shot.%04d.exr", "shot.%d.exr" or "shot.####.exr". */
typedef struct {
    char *folder, *prefix, *suffix;
    int digits; /* At least, with zeroes in front. */
} RvPattern;

/* NULL unless the last part of @path has such a place. */
RvPattern *rv_pattern_parse(const char *path);
/* The pattern of the numbered picture at @path, or NULL. */
RvPattern *rv_pattern_of_file(const char *path);
void rv_pattern_free(RvPattern *pattern);
char *rv_pattern_path(const RvPattern *pattern, int number);
/* As rv_pattern_parse() takes it. */
char *rv_pattern_format(const RvPattern *pattern);
/* The number in a file's @name, however it is padded, or -1 if it is not one of these. */
int rv_pattern_number_in(const RvPattern *pattern, const char *name);

/* Whether @path is a folder, or a pattern that is not also the name of a file. */
gboolean rv_path_names_series(const char *path);

typedef struct {
    int number;
    char *name;
} RvNumbered;

typedef struct {
    RvPattern *pattern;
    GArray *files; /* RvNumbered, in order. Never empty. */
} RvSeries;

/* Every RvSeries of pictures or maps that such a @path holds. A folder is listed again only when it has
 * changed. */
GPtrArray *rv_series_list(const char *path);
/* The same for a caller that asks at every frame, perhaps while an export writes into the folder. The listing
 * may be a moment old. */
GPtrArray *rv_series_list_lately(const char *path);

static inline const RvNumbered *rv_series_at(const RvSeries *series, guint index)
{
    return &g_array_index(series->files, RvNumbered, index);
}

/* How many numbers lie from its first to its last. */
static inline gint64 rv_series_span(const RvSeries *series)
{
    return (gint64)rv_series_at(series, series->files->len - 1)->number - rv_series_at(series, 0)->number + 1;
}

/* The file of that number, or the name that it would have. */
char *rv_series_path(const RvSeries *series, int number);
/* Fails if two of its files have one number. */
gboolean rv_series_check_distinct(const RvSeries *series, GError **error);
/* Fails, naming the first two of several series. */
gboolean rv_fail_several_series(const RvSeries *first, const RvSeries *second, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvPattern, rv_pattern_free)
