#include "rv-sequence.h"

#include "rv-camera-roll.h"
#include "rv-container.h"
#include "rv-converter.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-photo-tags.h"
#include "rv-still.h"
#include "rv-timings.h"

enum { USUAL_RATE = 24 };

typedef struct {
    RvReader reader;
    GPtrArray *listing; /* Owns the series. */
    const RvSeries *series;
    RvKey *keys; /* Of each file when the sequence was opened. */
    double rate;
    gboolean is_uncorrected;
} Sequence;

static char *path_of(const Sequence *self, int number)
{
    return rv_series_path(self->series, self->reader.first_number + number);
}

static RvKey key_of_file(const char *path)
{
    RvKey key = 0;
    rv_key_add_file(&key, path, NULL);
    return key;
}

static gboolean check_like_first(const RvReader *reader, const RvPicture *picture, GError **error)
{
    return (picture->width == reader->extent.width && picture->height == reader->extent.height) ||
           rv_fail(error, RV_ERROR_FAILED, _("This frame is %d×%d, and the first is %d×%d"), picture->width,
                   picture->height, reader->extent.width, reader->extent.height);
}

static RvPicture *read_frame(const Sequence *self, int number, GError **error)
{
    g_auto(RvTimer) timer = rv_timer_start("(decoding)");
    g_autofree char *path = path_of(self, number);
    g_autoptr(RvPicture) own = NULL;
    RvPhotoFacts facts = {.inventory = self->reader.inventory, .is_uncorrected = self->is_uncorrected};
    if (key_of_file(path) == self->keys[number])
        own = rv_photo_read(path, &facts, error);
    else
        rv_fail(error, RV_ERROR_FAILED, _("The file has changed since it was opened"));
    if (!own || !check_like_first(&self->reader, own, error)) {
        rv_blame(error, path);
        return NULL;
    }
    /* Programs save a frame with fewer bits if it needs no more, and one bright frame must not be toned
     * alone. */
    g_autoptr(RvPicture) alike = rv_picture_repack(own, self->reader.format);
    g_autoptr(RvPicture) seen = rv_picture_as_seen(alike);
    return rv_check_not_cancelled(error) ? g_steal_pointer(&seen) : NULL;
}

static RvPicture *frame(RvReader *reader, int number, GError **error)
{
    const gsize bytes = rv_ring_frame_bytes(reader->format, reader->extent.width, reader->extent.height);
    g_autoptr(RvRingFrame) kept = rv_frame_ring_add(reader->ring, number, bytes, NULL, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
    if (!kept->picture)
        kept->picture = read_frame((const Sequence *)reader, number, error);
    return kept->picture ? rv_picture_ref(kept->picture) : NULL;
}

static double time_of(const RvReader *reader, int number)
{
    return number / ((const Sequence *)reader)->rate;
}

static char *file_of(const RvReader *reader, int number)
{
    return path_of((const Sequence *)reader, number);
}

static void free_sequence(RvReader *reader)
{
    Sequence *self = (Sequence *)reader;
    rv_frame_ring_free(reader->ring);
    g_ptr_array_unref(self->listing);
    rv_inventory_free(reader->inventory);
    g_free(self->keys);
    g_free(self);
}

static gboolean check_whole(const GPtrArray *listing, GError **error)
{
    if (listing->len == 0)
        return rv_fail(error, RV_ERROR_FAILED, _("There are no numbered pictures here"));
    if (listing->len > 1)
        return rv_fail_several_series(listing->pdata[0], listing->pdata[1], error);
    const RvSeries *series = listing->pdata[0];
    for (guint i = 1; i < series->files->len; i++) {
        const int next = rv_series_at(series, i - 1)->number + 1;
        g_autofree char *path = rv_series_at(series, i)->number > next ? rv_series_path(series, next) : NULL;
        g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
        if (name)
            return rv_fail(error, RV_ERROR_FAILED, _("Frame %d is missing: there is no “%s”"), next, name);
    }
    return rv_series_check_distinct(series, error);
}

static void hash_files(Sequence *self, RvKey *key)
{
    const int frames = self->reader.extent.frames;
    self->keys = g_new(RvKey, frames);
    for (int i = 0; i < frames; i++) {
        g_autofree char *path = path_of(self, i);
        self->keys[i] = key_of_file(path);
        rv_key_add_revision(key, path, NULL);
        if (i == 0 || i == frames / 2 || i == frames - 1)
            rv_key_add_sample(&self->reader.content, path, RV_USUAL_SAMPLE);
    }
}

/* Programs save a dark or plain frame with fewer bits. The frame with the most, and among those the largest,
 * is the likeliest to show what the sequence needs. */
static const RvSampleFormat *choose_format(const RvSeries *series, const RvSampleFormat *first)
{
    guint richest = 0;
    guint64 most = 0;
    for (guint i = 0; i < series->files->len && rv_check_not_cancelled(NULL); i++) {
        g_autofree char *path = rv_series_path(series, rv_series_at(series, i)->number);
        g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, NULL);
        const guint64 richness =
            file ? ((guint64)rv_photo_peek_bits(file) << 32) + g_bytes_get_size(file) : 0;
        richest = richness > most ? i : richest;
        most = MAX(most, richness);
    }
    g_autofree char *path = rv_series_path(series, rv_series_at(series, richest)->number);
    g_autoptr(RvPicture) picture = richest > 0 ? rv_photo_read(path, &(RvPhotoFacts){0}, NULL) : NULL;
    const RvSampleFormat *other = picture ? picture->format : first;
    return other->type > first->type || other->bits > first->bits || other->peak_nits > first->peak_nits
               ? other
               : first;
}

RvReader *rv_sequence_open(const char *path, RvSourceOptions options, RvKey *key, GError **error)
{
    static const RvReaderClass class = {
        .frame = frame, .time = time_of, .file = file_of, .free = free_sequence};
    g_autoptr(GPtrArray) listing = rv_series_list(path);
    if (!check_whole(listing, error))
        return NULL;
    const RvSeries *series = listing->pdata[0];
    const int frames = (int)series->files->len, first_number = rv_series_at(series, 0)->number;
    g_autofree char *first_path = rv_series_path(series, first_number);
    g_autoptr(RvInventory) inventory = rv_inventory_new();
    RvPhotoFacts facts = {.inventory = inventory, .is_uncorrected = options.is_uncorrected};
    g_autoptr(RvPicture) first = rv_photo_read(first_path, &facts, error);
    if (!first || !rv_check_frame_size(first->width, first->height, error)) {
        rv_blame(error, first_path);
        return NULL;
    }
    const double own_rate = facts.rate >= 1 && facts.rate <= RV_HIGHEST_RATE ? facts.rate : USUAL_RATE;
    Sequence *self = g_new(Sequence, 1);
    *self = (Sequence){.reader = {.class = &class,
                                  .extent = {first->width, first->height, frames},
                                  .format = choose_format(series, first->format),
                                  .ring = rv_frame_ring_new(RV_RING_FRAMES, RV_RING_BYTES),
                                  .traits = (facts.traits & (RV_TRAIT_SPHERE | RV_TRAIT_OTHER_PROJECTION |
                                                             RV_TRAIT_TWO_PICTURES)) |
                                            RV_TRAIT_SEQUENCE | (first->has_alpha ? RV_TRAIT_ALPHA : 0),
                                  .inventory = g_steal_pointer(&inventory),
                                  .is_video = TRUE,
                                  .stretch = facts.pixel_aspect,
                                  .handy_frame = frames / 2,
                                  .first_number = first_number,
                                  .timecode = facts.timecode},
                       .listing = g_steal_pointer(&listing),
                       .series = series,
                       .rate = options.rate > 0 ? options.rate : own_rate,
                       .is_uncorrected = options.is_uncorrected};
    hash_files(self, key);
    return &self->reader;
}

char *rv_sequence_around(const char *path)
{
    g_autoptr(RvPattern) pattern = rv_pattern_of_file(path);
    g_autofree char *text = pattern ? rv_pattern_format(pattern) : NULL;
    g_autoptr(GPtrArray) listing = text ? rv_series_list(text) : NULL;
    return listing && listing->len == 1 && rv_series_is_dense(listing->pdata[0]) ? g_steal_pointer(&text)
                                                                                 : NULL;
}

gboolean rv_series_holds(const char *series, const char *path)
{
    g_autofree char *target = rv_follow_links(path);
    g_autofree char *name = g_path_get_basename(target);
    g_autoptr(RvPattern) pattern = g_file_test(series, G_FILE_TEST_EXISTS) ? NULL : rv_pattern_parse(series);
    g_autofree char *namesake = g_build_filename(pattern ? pattern->folder : series, name, NULL);
    return (!pattern || rv_pattern_number_in(pattern, name) >= 0) && !rv_check_differs(namesake, path, NULL);
}
