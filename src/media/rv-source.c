#include "rv-source.h"

#include "rv-converter.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-photo-tags.h"
#include "rv-resample.h"
#include "rv-rgbd-reader.h"
#include "rv-sequence.h"
#include "rv-still.h"
#include "rv-video-reader.h"
#include "rv-webp-video.h"

static RvSource *new_source(RvReader *reader)
{
    RvSource *source = g_atomic_rc_box_new0(RvSource);
    source->reader = reader;
    source->extent = reader->extent;
    source->is_video = reader->is_video;
    return source;
}

/* Only its frames tell whether such a file is a video. */
static RvReader *open_animation(const char *path, RvSourceOptions options, GError **error)
{
    RvReader *reader = rv_video_reader_open(path, options, error);
    if (!reader || reader->extent.frames > 1 || !reader->class->check_plain(reader, NULL))
        return reader;
    reader->class->free(reader);
    return rv_still_open(path, options, error);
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

static RvReader *open_reader(const char *path, RvSourceOptions options, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, G_MAXOFFSET, error);
    if (!file)
        return NULL;
    if (rv_webp_is_animated(file))
        return rv_webp_video_open(path, error);
    if (rv_bytes_have(file, 0, "GIF8") || rv_photo_is_sequence(file))
        return open_animation(path, options, error);
    if (rv_still_recognises(path, file) || is_of_type(path, file, "image/"))
        return rv_still_open(path, options, error);
    return rv_video_reader_open(path, options, error);
}

static RvMedium medium_of_type(const char *type)
{
    if (g_str_has_prefix(type, "image/") && !strstr(type, "svg"))
        return RV_MEDIUM_PHOTO;
    const gboolean is_video = g_str_has_prefix(type, "video/") || g_str_equal(type, "application/mxf") ||
                              g_str_equal(type, "application/vnd.ms-asf");
    return is_video ? RV_MEDIUM_VIDEO : RV_NO_MEDIUM;
}

RvMedium rv_guess_medium(const char *path)
{
    g_autofree char *by_name = g_content_type_guess(path, NULL, 0, NULL);
    if (medium_of_type(by_name) != RV_NO_MEDIUM)
        return medium_of_type(by_name);
    g_autoptr(GBytes) file = rv_map_small_file(path, G_MAXOFFSET, NULL);
    if (!file)
        return RV_NO_MEDIUM;
    g_autofree char *by_content =
        g_content_type_guess(path, g_bytes_get_data(file, NULL), MIN(g_bytes_get_size(file), 4096), NULL);
    return rv_still_recognises(path, file) ? RV_MEDIUM_PHOTO : medium_of_type(by_content);
}

static RvReader *open_as(const char *path, RvSourceOptions options, RvKey *key, GError **error)
{
    RvReader *reader = NULL;
    if (rv_path_names_series(path))
        reader = rv_sequence_open(path, options, key, error);
    else if (rv_key_add_file(key, path, error))
        reader = open_reader(path, options, error);
    rv_key_add_number(key, options.holds);
    if (reader && reader->is_video && options.holds == RV_HOLDS_PAIR) {
        reader->class->free(reader);
        rv_fail(error, RV_ERROR_FAILED, _("Only a photo can be opened as a side-by-side pair"));
        return NULL;
    }
    if (reader && options.holds == RV_HOLDS_SPHERE)
        reader->traits = (reader->traits & ~RV_TRAIT_OTHER_PROJECTION) | RV_TRAIT_SPHERE;
    return reader && options.holds == RV_HOLDS_RGBD ? rv_rgbd_reader_new(reader, error) : reader;
}

RvSource *rv_source_open_as(const char *path, RvSourceOptions options, GError **error)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    RvKey key = 0;
    RvReader *reader = open_as(absolute, options, &key, error);
    if (!reader) {
        rv_blame(error, path);
        return NULL;
    }
    RvSource *source = new_source(reader);
    source->path = g_steal_pointer(&absolute);
    source->options = options;
    source->key = source->file_key = key;
    /* Another file can take this one's place with its size and its date. A video's packets have all been
     * hashed. */
    rv_key_add_number(&source->key, reader->content);
    rv_key_add_number(&source->key, reader->display_key);
    rv_key_add_number(&source->key, options.is_uncorrected);
    if (!rv_video_of_reader(reader) && !rv_source_has(source, RV_TRAIT_SEQUENCE))
        rv_key_add_revision(&source->key, source->path, NULL);
    return source;
}

RvSource *rv_source_open(const char *path, GError **error)
{
    return rv_source_open_as(path, (RvSourceOptions){0}, error);
}

char *rv_source_first_file(const char *path)
{
    g_autoptr(GPtrArray) all = rv_path_names_series(path) ? rv_series_list(path) : NULL;
    return all && all->len > 0 ? rv_series_path(all->pdata[0], rv_series_at(all->pdata[0], 0)->number)
                               : g_strdup(path);
}

char *rv_source_frame_file(const RvSource *source, int number)
{
    const RvReader *reader = source->reader;
    return reader->class->file ? reader->class->file(reader, number) : g_strdup(source->path);
}

gboolean rv_source_exists(const char *path)
{
    g_autofree char *file = rv_source_first_file(path);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

char *rv_source_stem(const char *path)
{
    if (!rv_path_names_series(path))
        return rv_file_stem(path);
    g_autoptr(RvPattern) pattern = g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : rv_pattern_parse(path);
    gsize length = pattern ? strlen(pattern->prefix) : 0;
    while (length > 0 && strchr("._- ", pattern->prefix[length - 1]))
        length--;
    g_autofree char *folder = g_canonicalize_filename(pattern ? pattern->folder : path, NULL);
    return length > 0 ? g_strndup(pattern->prefix, length) : g_path_get_basename(folder);
}

gboolean rv_rate_parse(const char *text, double *rate, GError **error)
{
    char *end;
    *rate = g_ascii_strtod(text, &end);
    if (*end == '/')
        *rate /= g_ascii_strtod(end + 1, &end);
    /* 23.976 and 29.97 are short for the rates of NTSC. */
    const double slowed = round(*rate) / 1.001;
    *rate = fabs(*rate - slowed) < 0.005 && *rate > 20 ? slowed : *rate;
    return (!*end && *rate >= 1 && *rate <= RV_HIGHEST_RATE) ||
           rv_fail(error, RV_ERROR_USAGE, _("A rate is 1 to %d frames a second, such as 25 or 24000/1001"),
                   RV_HIGHEST_RATE);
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
    g_free(source->path);
}

void rv_source_unref(RvSource *source)
{
    if (source)
        g_atomic_rc_box_release_full(source, clear_source);
}

RvPicture *rv_source_stored_frame(RvSource *source, int number, GError **error)
{
    g_assert(number >= 0 && number < source->extent.frames);
    RvPicture *picture = source->reader->class->frame(source->reader, number, error);
    if (!picture)
        g_prefix_error(error, _("Frame %d: "), source->reader->first_number + number);
    return picture;
}

RvPicture *rv_source_frame(RvSource *source, int number, GError **error)
{
    g_autoptr(RvPicture) stored = rv_source_stored_frame(source, number, error);
    return stored ? rv_picture_as_seen(stored) : NULL;
}

RvPicture *rv_source_small_frame(RvSource *source, int number, double pixels, GError **error)
{
    RvExtent size = source->extent;
    rv_fit_area(&size.width, &size.height, pixels);
    g_autoptr(RvPicture) stored = rv_source_stored_frame(source, number, error);
    g_autoptr(RvPicture) small = stored ? rv_picture_resize(stored, size.width, size.height) : NULL;
    return small ? rv_picture_convert(small, &rv_srgb8) : NULL;
}

int rv_source_quick_frame(const RvSource *source, int number)
{
    enum { SHORT_WAY = 60 };
    const RvVideo *video = rv_video_of_reader(source->reader);
    const int way = video ? number - rv_video_key_frame_before(video, number) : 0;
    return number - MAX(way - SHORT_WAY, 0) * 3 / 4;
}

void rv_source_release_frame(RvSource *source, int number)
{
    if (source->reader->ring)
        rv_frame_ring_release(source->reader->ring, number);
}

RvImage *rv_source_depth(RvSource *source, int number, GError **error)
{
    return source->reader->class->depth(source->reader, number, error);
}

gboolean rv_source_check_unchanged(const RvSource *source, GError **error)
{
    /* A sequence checks each file as it reads it. */
    if (rv_source_has(source, RV_TRAIT_SEQUENCE))
        return TRUE;
    RvKey key = 0;
    if (!rv_key_add_file(&key, source->path, error))
        return FALSE;
    rv_key_add_number(&key, source->options.holds);
    return key == source->file_key ||
           rv_fail(error, RV_ERROR_FAILED, _("The file has changed since it was opened"));
}

gboolean rv_source_check_frame(const RvSource *source, int frame, GError **error)
{
    return (frame >= 0 && frame < source->extent.frames) ||
           rv_fail(error, RV_ERROR_USAGE, _("There is no frame %d; the frames are 0 to %d"), frame,
                   source->extent.frames - 1);
}

gboolean rv_source_check_plain(RvSource *source, GError **error)
{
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
        {RV_TRAIT_OTHER_PROJECTION, N_("This picture is spherical, but not a whole equirectangular sphere. "
                                       "It is converted as if it were flat.")},
        {RV_TRAIT_UNUSABLE_DEPTH,
         N_("The depth inside this photo is damaged or no longer fits it, and is not used.")},
        {RV_TRAIT_PACKED_STEREO, N_("This source is stereo already, with both eyes in one picture.")},
        {RV_TRAIT_TRUNCATED, N_("The file is truncated. Only the frames that are whole are used.")},
        {RV_TRAIT_MORE_PAGES, N_("This file has several pages. Only the first is converted.")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(table); i++)
        if (source->reader->traits & table[i].trait)
            g_ptr_array_add(notes, g_strdup(_(table[i].note)));
}
