#include "rv-video-parts.h"

#include "rv-container.h"
#include "rv-output-file.h"

#define UNCORRECTED " uncorrected"
#define HASH "%016" G_GINT64_MODIFIER "x"

static void clear_piece(gpointer piece)
{
    g_free(((RvPiece *)piece)->path);
}

GArray *rv_pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(RvPiece));
    g_array_set_clear_func(pieces, clear_piece);
    return pieces;
}

static int compare_pieces(gconstpointer a, gconstpointer b)
{
    return ((const RvPiece *)a)->first - ((const RvPiece *)b)->first;
}

gboolean rv_pieces_check_complete(GArray *pieces, const RvSource *source, GError **error)
{
    g_array_sort(pieces, compare_pieces);
    int next = 0;
    for (guint i = 0; i <= pieces->len; i++) {
        const RvPiece piece =
            i < pieces->len ? g_array_index(pieces, RvPiece, i) : (RvPiece){.first = source->extent.frames};
        if (piece.first > next)
            return rv_fail(error, RV_ERROR_FAILED, _("No part holds frames %d-%d"), next, piece.first - 1);
        if (piece.first < next || piece.last >= source->extent.frames)
            return rv_fail(error, RV_ERROR_FAILED, _("Two parts hold frame %d"), piece.first);
        next = MAX(piece.last + 1, next);
    }
    return TRUE;
}

char *rv_part_label(const RvSource *source, RvPartKind kind, int first, int last)
{
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *step = kind.step > 1 ? g_strdup_printf(" step %d", kind.step) : g_strdup("");
    return g_strdup_printf("Relievo %s frames %d-%d of %d film " HASH " settings " HASH
                           " rate %s holds %d subtitles %d tags %d%s%s",
                           kind.layout.id, first, last, source->extent.frames, source->reader->content,
                           kind.recipe, g_ascii_dtostr(rate, sizeof rate, source->options.rate),
                           source->options.holds, kind.drawn_subtitles, kind.is_tagged, step,
                           source->options.is_uncorrected ? UNCORRECTED : "");
}

enum { LAYOUT = 1, FIRST, LAST, FRAMES, VIDEO, RECIPE, RATE, HOLDS, SUBTITLES, TAGS, STEP };

/* Earlier releases wrote fewer of the words. */
static GStrv split_label(const char *label)
{
    return g_regex_split_simple(
        "^Relievo (\\S+) frames (\\d{1,9})-(\\d{1,9}) of (\\d{1,9})"
        "(?: film (\\w+) settings (\\w+)"
        "(?: rate ([\\d.]+) holds ([0-2]) subtitles (\\d{1,2}) tags ([01])(?: step ([2-9]))?(?:" UNCORRECTED
        ")?)?)?$",
        label, 0, 0);
}

/* The track's handler is the one free text that all four containers keep. */
static char *read_label(const char *path, GError **error)
{
    AVStream *video;
    AVFormatContext *container =
        rv_check_readable(path, error) ? rv_container_open(path, &video, error) : NULL;
    if (!container)
        return NULL;
    const AVDictionaryEntry *tag = av_dict_get(video->metadata, "handler_name", NULL, 0);
    char *label = g_utf8_make_valid(tag ? tag->value : "", -1);
    avformat_close_input(&container);
    return label;
}

void rv_part_read_options(const char *path, RvSourceOptions *options)
{
    g_autofree char *label = read_label(path, NULL);
    g_auto(GStrv) words = split_label(label ? label : "");
    if (g_strv_length(words) <= TAGS)
        return;
    options->is_uncorrected = g_str_has_suffix(label, UNCORRECTED);
    if (options->rate == 0)
        options->rate = fmin(g_ascii_strtod(words[RATE], NULL), RV_HIGHEST_RATE);
    if (options->holds == RV_HOLDS_WHAT_IT_SAYS)
        options->holds = g_ascii_digit_value(*words[HOLDS]);
}

static gboolean add_part(GArray *pieces, const char *path, const RvSource *source, RvPartKind *kind,
                         gboolean force, GError **error)
{
    g_autofree char *label = read_label(path, error);
    if (!label)
        return FALSE;
    g_auto(GStrv) words = split_label(label);
    if (g_strv_length(words) <= FRAMES)
        return rv_fail(error, RV_ERROR_FAILED, _("This is not a part that Relievo has written"));
    const gboolean has_hashes = g_strv_length(words) > RECIPE;
    const gboolean has_options = g_strv_length(words) > TAGS;
    const gboolean has_step = g_strv_length(words) > STEP && *words[STEP];
    const RvPartKind own = {.step = has_step ? g_ascii_digit_value(*words[STEP]) : 1,
                            .layout.id = g_intern_string(words[LAYOUT]),
                            .recipe = has_hashes ? g_ascii_strtoull(words[RECIPE], NULL, 16) : 0,
                            .is_tagged = !has_options || *words[TAGS] == '1',
                            .drawn_subtitles =
                                has_options ? (int)g_ascii_strtoll(words[SUBTITLES], NULL, 10) : 0};
    if (!kind->layout.id)
        *kind = own;
    if (g_ascii_strtoll(words[FRAMES], NULL, 10) != source->extent.frames ||
        own.layout.id != kind->layout.id || own.step != kind->step)
        return rv_fail(error, RV_ERROR_FAILED, _("This part is of another video or format"));
    if (!force && !has_hashes)
        return rv_fail(error, RV_ERROR_DOUBTFUL,
                       _("This part does not say which video and settings it was made from"));
    if (!force && g_ascii_strtoull(words[VIDEO], NULL, 16) != source->reader->content)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("This part is of another video"));
    if (!force && own.recipe != kind->recipe)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("This part was made with other settings than the first"));
    const RvPiece piece = {g_strdup(path), (int)g_ascii_strtoll(words[FIRST], NULL, 10),
                           (int)g_ascii_strtoll(words[LAST], NULL, 10)};
    g_array_append_val(pieces, piece);
    return TRUE;
}

gboolean rv_pieces_add_part(GArray *pieces, const char *path, const RvSource *source, RvPartKind *kind,
                            gboolean force, GError **error)
{
    return add_part(pieces, path, source, kind, force, error) || rv_blame(error, path);
}
