#include "rv-source.h"

#include "rv-output-file.h"
#include "rv-still.h"

#include <glib/gstdio.h>

static RvSource *new_source(void)
{
    RvSource *source = g_atomic_rc_box_new0(RvSource);
    g_mutex_init(&source->video_lock);
    return source;
}

static void hold_still(RvSource *source, RvPicture *still)
{
    g_clear_pointer(&source->video, rv_video_free);
    source->still = still;
    if (still)
        source->extent = (RvExtent){still->width, still->height, 1};
}

static char *content_type_of(const char *path)
{
    guchar start[4096];
    FILE *file = g_fopen(path, "rbe");
    const gsize size = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    gboolean uncertain;
    g_autofree char *type = g_content_type_guess(NULL, start, size, &uncertain);
    return uncertain ? g_content_type_guess(path, start, size, NULL) : g_steal_pointer(&type);
}

static gboolean load(RvSource *source, GError **error)
{
    if (!rv_check_readable(source->path, error) || !rv_key_add_file(&source->key, source->path, error))
        return FALSE;
    g_autofree char *type = content_type_of(source->path);
    const gboolean is_image = g_str_has_prefix(type, "image/");
    if (!is_image || g_str_equal(type, "image/gif")) {
        source->video = rv_video_open(source->path, &source->extent, error);
        source->is_video = !is_image || source->extent.frames > 1;
        if (!source->video || source->is_video)
            return source->video != NULL;
    }
    hold_still(source, rv_still_read(source->path, error));
    return source->still != NULL;
}

RvSource *rv_source_open(const char *path, GError **error)
{
    g_autoptr(RvSource) source = new_source();
    g_autofree char *folder = g_get_current_dir();
    source->path = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    if (!load(source, error)) {
        rv_blame(error, path);
        return NULL;
    }
    return g_steal_pointer(&source);
}

RvSource *rv_source_new_for_picture(const RvPicture *picture)
{
    RvSource *source = new_source();
    hold_still(source, rv_picture_ref(picture));
    rv_key_add_number(&source->key, picture->width);
    rv_key_add(&source->key, picture->pixels, (gsize)picture->width * picture->height * 4);
    return source;
}

RvSource *rv_source_ref(const RvSource *source)
{
    return g_atomic_rc_box_acquire((gpointer)source);
}

static void clear_source(gpointer data)
{
    RvSource *source = data;
    rv_picture_unref(source->still);
    g_clear_pointer(&source->video, rv_video_free);
    g_clear_pointer(&source->second, rv_video_free);
    g_clear_pointer(&source->glimpser, rv_video_free);
    for (int i = 0; i < RV_GLIMPSES; i++)
        rv_picture_unref(source->glimpses[i].picture);
    g_mutex_clear(&source->video_lock);
    g_free(source->path);
}

void rv_source_unref(RvSource *source)
{
    if (source)
        g_atomic_rc_box_release_full(source, clear_source);
}

static RvVideo *choose_reader(RvSource *source, int number)
{
    RvVideo *last = source->last_used ? source->last_used : source->video;
    const gboolean goes_on = !source->last_used || rv_video_distance(last, number) <= 2;
    if (!goes_on && !source->second)
        source->second = rv_video_clone(source->video, INFINITY, NULL);
    RvVideo *other = last == source->video ? source->second : source->video;
    if (goes_on || !other || rv_video_distance(last, number) < rv_video_distance(other, number))
        return source->last_used = last;
    rv_video_rest(last);
    return source->last_used = other;
}

RvPicture *rv_source_frame(RvSource *source, int number, GError **error)
{
    g_assert(number >= 0 && number < source->extent.frames);
    if (source->still)
        return rv_picture_ref(source->still);
    g_mutex_lock(&source->video_lock);
    RvPicture *picture = rv_video_frame(choose_reader(source, number), number, error);
    g_mutex_unlock(&source->video_lock);
    if (!picture)
        g_prefix_error(error, _("Frame %d: "), number);
    return picture;
}

static gboolean has_glimpse(const RvSource *source, int number)
{
    return source->glimpses[number % RV_GLIMPSES].picture &&
           source->glimpses[number % RV_GLIMPSES].number == number;
}

RvPicture *rv_source_glimpse(RvSource *source, int number, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->video_lock);
    if (!source->glimpser && !(source->glimpser = rv_video_clone(source->video, 256 * 144, error)))
        return NULL;
    /* Decoders only run forwards, so a walk backwards takes a stretch at a time. */
    gboolean goes_back = FALSE;
    for (int later = number + 1; later < number + RV_GLIMPSES / 4; later++)
        goes_back |= has_glimpse(source, later);
    for (int next = goes_back ? MAX(number - RV_GLIMPSES / 2, 0) : number; !has_glimpse(source, number);
         next++) {
        RvPicture *picture = rv_video_frame(source->glimpser, next, error);
        if (!picture) {
            g_prefix_error(error, _("Frame %d: "), next);
            return NULL;
        }
        rv_picture_unref(source->glimpses[next % RV_GLIMPSES].picture);
        source->glimpses[next % RV_GLIMPSES].picture = picture;
        source->glimpses[next % RV_GLIMPSES].number = next;
    }
    return rv_picture_ref(source->glimpses[number % RV_GLIMPSES].picture);
}

gboolean rv_source_check_unchanged(const RvSource *source, GError **error)
{
    RvKey key = 0;
    return rv_key_add_file(&key, source->path, error) &&
           (key == source->key ||
            rv_fail(error, RV_ERROR_FAILED, _("The file has changed since it was opened")));
}

gboolean rv_source_check_plain(RvSource *source, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->video_lock);
    return (!source->video || rv_video_check_plain(source->video, error)) &&
           (!source->second || rv_video_check_plain(source->second, error));
}

double rv_source_time(const RvSource *source, int number)
{
    return source->video ? rv_video_time(source->video, number) : 0;
}
