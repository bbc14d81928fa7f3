#include "rv-numbered-maps.h"

#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-sequence.h"

static gboolean is_the_source(const RvSeries *series, const RvSource *source)
{
    g_autofree char *first = rv_series_path(series, rv_series_at(series, 0)->number);
    return (source->reader->traits & RV_TRAIT_SEQUENCE) && rv_series_holds(source->path, first);
}

/* Programs write a painted preview beside the numbers, or the pictures beside their depth. */
static int merit_of(const RvSeries *series)
{
    const RvPattern *pattern = series->pattern;
    g_autofree char *name = g_strconcat(pattern->prefix, pattern->suffix, NULL);
    const gboolean is_floats =
        rv_has_ending(name, "exr") || rv_has_ending(name, "npy") || rv_has_ending(name, "pfm");
    return 2 * g_regex_match_simple("depth|disp|matte|mask", name, G_REGEX_RAW | G_REGEX_CASELESS, 0) +
           is_floats;
}

static const RvSeries *choose_series(const GPtrArray *listing, const RvSource *source, GError **error)
{
    const RvSeries *best = NULL, *rival = NULL;
    for (guint i = 0; i < listing->len; i++) {
        const RvSeries *series = listing->pdata[i];
        if (is_the_source(series, source) || (best && merit_of(series) < merit_of(best)))
            continue;
        rival = best && merit_of(series) == merit_of(best) ? best : NULL;
        best = series;
    }
    if (!best)
        rv_fail(error, RV_ERROR_FAILED, _("There are no numbered pictures here"));
    return best && (!rival || rv_fail_several_series(rival, best, error)) &&
                   rv_series_check_distinct(best, error)
               ? best
               : NULL;
}

/* The number of the video's first frame among them. */
static gboolean find_start(const RvSeries *series, const RvSource *source, int *start, GError **error)
{
    const int frames = source->extent.frames;
    const int own = source->reader->first_number;
    const int first = rv_series_at(series, 0)->number;
    const int last = first + (int)rv_series_span(series) - 1;
    const gboolean spans_video = last - first + 1 == frames;
    const gboolean bears_own_numbers = first >= own && last < own + frames;
    /* Where a video has no numbers of its own, maps from 1 may be counted from 1, or lack the first. Those
     * that are named as Relievo names them are counted as it counts. */
    const gboolean is_named_so = !*series->pattern->prefix && series->pattern->digits == 5;
    const gboolean is_doubtful = own == 0 && first == 1 && !is_named_so;
    /* A sequence's maps may have handles at both ends. */
    const gboolean has_handles = own > 1 && first <= own && last >= own + frames - 1;
    *start = spans_video ? first : own;
    return spans_video || has_handles || (bears_own_numbers && !is_doubtful) ||
           rv_fail(error, RV_ERROR_FAILED,
                   _("These %u files are numbered %d to %d, and the video has %d frames, so it is not clear "
                     "which "
                     "belongs to which"),
                   series->files->len, first, last, frames);
}

char *rv_numbered_map_for(const char *path, const RvSource *source, int frame, GError **error)
{
    g_autoptr(GPtrArray) listing = rv_series_list_lately(path);
    const RvSeries *series = choose_series(listing, source, error);
    int start;
    if (series && find_start(series, source, &start, error))
        return rv_series_path(series, start + frame);
    rv_blame(error, path);
    return NULL;
}
