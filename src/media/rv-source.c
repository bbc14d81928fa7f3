#include "rv-source.h"

#include "rv-output-file.h"
#include "rv-photo-tags.h"
#include "rv-resample.h"
#include "rv-still.h"
#include "rv-video-reader.h"
#include "rv-webp-film.h"

static RvSource *new_source(RvReader *reader)
{
    RvSource *source = g_atomic_rc_box_new0(RvSource);
    g_mutex_init(&source->lock);
    source->reader = reader;
    source->extent = reader->extent;
    source->is_video = reader->is_film;
    return source;
}

/* Only its frames tell whether such a file is a film. */
static RvReader *open_animation(const char *path, GError **error)
{
    RvReader *reader = rv_video_reader_open(path, error);
    if (!reader || reader->extent.frames > 1 || !reader->class->check_plain(reader, NULL))
        return reader;
    reader->class->free(reader);
    return rv_still_open(path, error);
}

static gboolean is_of_type(const char *path, GBytes *file, const char *family)
{
    const guchar *start = g_bytes_get_data(file, NULL);
    const gsize size = MIN(g_bytes_get_size(file), 4096);
    gboolean is_uncertain;
    g_autofree char *by_content = g_content_type_guess(NULL, start, size, &is_uncertain);
    g_autofree char *by_name = is_uncertain ? g_content_type_guess(path, start, size, NULL) : NULL;
    return g_str_has_prefix(by_name ? by_name : by_content, family);
}

static RvReader *open_reader(const char *path, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, G_MAXOFFSET, error);
    if (!file)
        return NULL;
    if (rv_webp_is_animated(file))
        return rv_webp_film_open(path, error);
    if (rv_bytes_have(file, 0, "GIF8") || rv_photo_is_sequence(file))
        return open_animation(path, error);
    if (rv_still_recognises(path, file) || is_of_type(path, file, "image/"))
        return rv_still_open(path, error);
    return rv_video_reader_open(path, error);
}

RvSource *rv_source_open(const char *path, GError **error)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    RvKey key = 0;
    RvReader *reader = rv_key_add_file(&key, absolute, error) ? open_reader(absolute, error) : NULL;
    if (!reader) {
        rv_blame(error, path);
        return NULL;
    }
    RvSource *source = new_source(reader);
    source->path = g_steal_pointer(&absolute);
    source->key = key;
    return source;
}

RvSource *rv_source_new_for_picture(const RvPicture *picture)
{
    RvSource *source = new_source(rv_still_new_for_picture(picture));
    rv_key_add_number(&source->key, picture->width);
    rv_key_add_picture(&source->key, picture);
    return source;
}

RvSource *rv_source_ref(const RvSource *source)
{
    return g_atomic_rc_box_acquire((gpointer)source);
}

static void clear_source(gpointer data)
{
    RvSource *source = data;
    source->reader->class->free(source->reader);
    for (int i = 0; i < RV_SMALL_FRAMES_KEPT; i++)
        rv_picture_unref(source->small_frames[i].picture);
    g_mutex_clear(&source->lock);
    g_free(source->path);
}

void rv_source_unref(RvSource *source)
{
    if (source)
        g_atomic_rc_box_release_full(source, clear_source);
}

RvPicture *rv_source_frame(RvSource *source, int number, GError **error)
{
    g_assert(number >= 0 && number < source->extent.frames);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->lock);
    RvPicture *picture = source->reader->class->frame(source->reader, number, error);
    if (!picture)
        g_prefix_error(error, _("Frame %d: "), number);
    return picture;
}

static gboolean has_small_frame(const RvSource *source, int number)
{
    return source->small_frames[number % RV_SMALL_FRAMES_KEPT].picture &&
           source->small_frames[number % RV_SMALL_FRAMES_KEPT].number == number;
}

static RvPicture *read_reduced_frame(RvReader *reader, int number, RvReduction reduction, GError **error)
{
    if (reader->class->reduced_frame)
        return reader->class->reduced_frame(reader, number, reduction, error);
    RvExtent size = reader->extent;
    rv_fit_area(&size.width, &size.height, rv_reduced_pixels(reduction));
    g_autoptr(RvPicture) whole = reader->class->frame(reader, number, error);
    g_autoptr(RvPicture) small = whole ? rv_picture_resize(whole, size.width, size.height) : NULL;
    /* A cancelled resize must not be remembered. */
    return small && rv_check_not_cancelled(error) ? g_steal_pointer(&small) : NULL;
}

RvPicture *rv_source_medium_frame(RvSource *source, int number, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->lock);
    RvPicture *picture = read_reduced_frame(source->reader, number, RV_MEDIUM_FRAME, error);
    if (!picture)
        g_prefix_error(error, _("Frame %d: "), number);
    return picture;
}

RvPicture *rv_source_small_frame(RvSource *source, int number, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->lock);
    /* Decoders only run forwards, so a walk backwards takes a stretch at a time. */
    gboolean goes_back = FALSE;
    for (int later = number + 1; later < number + RV_SMALL_FRAMES_KEPT / 4; later++)
        goes_back |= has_small_frame(source, later);
    for (int next = goes_back ? MAX(number - RV_SMALL_FRAMES_KEPT / 2, 0) : number;
         !has_small_frame(source, number); next++) {
        RvPicture *picture = read_reduced_frame(source->reader, next, RV_SMALL_FRAME, error);
        if (!picture) {
            g_prefix_error(error, _("Frame %d: "), next);
            return NULL;
        }
        rv_picture_unref(source->small_frames[next % RV_SMALL_FRAMES_KEPT].picture);
        source->small_frames[next % RV_SMALL_FRAMES_KEPT].picture = picture;
        source->small_frames[next % RV_SMALL_FRAMES_KEPT].number = next;
    }
    return rv_picture_ref(source->small_frames[number % RV_SMALL_FRAMES_KEPT].picture);
}

gboolean rv_source_check_unchanged(const RvSource *source, GError **error)
{
    RvKey key = 0;
    if (!rv_key_add_file(&key, source->path, error))
        return FALSE;
    return key == source->key ||
           rv_fail(error, RV_ERROR_FAILED, _("The file has changed since it was opened"));
}

gboolean rv_source_check_plain(RvSource *source, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->lock);
    return !source->reader->class->check_plain || source->reader->class->check_plain(source->reader, error);
}

double rv_source_time(const RvSource *source, int number)
{
    return source->reader->class->time(source->reader, number);
}

void rv_source_add_notes(const RvSource *source, GPtrArray *notes)
{
    static const struct {
        RvTraits trait;
        const char *note;
    } table[] = {
        {RV_TRAIT_TWO_PICTURES, N_("This photo is stereo already. Only its first picture is converted.")},
        {RV_TRAIT_SPHERICAL, N_("This picture is spherical. It is converted as if it were flat, and the "
                                "result is not tagged as a sphere.")},
        {RV_TRAIT_HDR, N_("The HDR picture is tone-mapped to ordinary colours.")},
        {RV_TRAIT_PACKED_STEREO, N_("This source is stereo already, with both eyes in one picture.")},
        {RV_TRAIT_TRUNCATED, N_("The file is truncated. Only the frames that are whole are used.")},
        {RV_TRAIT_MORE_PAGES, N_("This file has several pages. Only the first is converted.")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(table); i++)
        if (source->reader->traits & table[i].trait)
            g_ptr_array_add(notes, g_strdup(_(table[i].note)));
}
