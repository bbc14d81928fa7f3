#include "rv-other-eye.h"

#include "rv-converter.h"
#include "rv-heif.h"
#include "rv-output-file.h"
#include "rv-photo-tags.h"
#include "rv-still.h"

/* The file whose name ends in @other where that of @path ends in @own, if it is there. */
static char *find_sibling(const char *path, const char *own, const char *other)
{
    g_autofree char *pattern = g_strdup_printf("(?<=[-_.])%s(?=\\.[^./]+$)", own);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *sibling = g_regex_replace_literal(regex, path, -1, 0, other, 0, NULL);
    return !g_str_equal(sibling, path) && g_file_test(sibling, G_FILE_TEST_IS_REGULAR)
               ? g_steal_pointer(&sibling)
               : NULL;
}

char *rv_find_right_eye_file(const char *path)
{
    return find_sibling(path, "left", "right");
}

static gboolean holds_both(const RvSource *source)
{
    return source->options.holds == RV_HOLDS_PAIR || rv_source_has(source, RV_TRAIT_TWO_PICTURES);
}

char *rv_other_eye_find(const RvSource *source)
{
    if (!source->path || source->is_video)
        return NULL;
    return holds_both(source) ? g_strdup(source->path) : rv_find_right_eye_file(source->path);
}

static RvPicture *decode_second(const char *path, GBytes *file, gboolean *is_left, GError **error)
{
    const RvTraits traits = rv_photo_find_stereo(path, file);
    if (!(traits & RV_TRAIT_TWO_PICTURES)) {
        g_autoptr(RvPicture) both = rv_picture_decode(file, error);
        return both ? rv_pair_cut_eye(both, rv_photo_is_crossed(path, file) ? 0 : 1) : NULL;
    }
    g_autoptr(GBytes) second =
        rv_bytes_have(file, 4, "ftyp") ? rv_heif_with_other_eye(file, is_left) : rv_mpo_find_second(file);
    if (second)
        return rv_picture_decode(second, error);
    rv_fail(error, RV_ERROR_FAILED, _("The other eye's picture is missing or damaged"));
    return NULL;
}

RvPicture *rv_other_eye_read(const RvSource *source, gboolean *is_left, GError **error)
{
    *is_left = FALSE;
    g_autofree char *path = rv_other_eye_find(source);
    if (!path) {
        rv_fail_on(error, source->path, _("This is not a stereo photo"));
        return NULL;
    }
    g_autoptr(GBytes) file =
        holds_both(source) ? rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error) : NULL;
    RvPicture *picture = NULL;
    if (file)
        picture = decode_second(path, file, is_left, error);
    else if (!holds_both(source))
        picture = rv_still_read(path, error);
    if (!picture)
        rv_blame(error, path);
    return picture;
}

gboolean rv_is_stereo_photo(const char *path, RvHolds *holds)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, NULL);
    const RvTraits traits = file ? rv_photo_find_stereo(path, file) : 0;
    g_autofree char *right = rv_find_right_eye_file(path);
    const gboolean is_named =
        g_regex_match_simple("[-_. ][hf]?sbs[-_. ][^/]*$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    *holds =
        (traits & RV_TRAIT_PACKED_STEREO) || (!traits && is_named) ? RV_HOLDS_PAIR : RV_HOLDS_WHAT_IT_SAYS;
    return traits || is_named || right;
}

gboolean rv_is_right_eye_file(const char *path)
{
    g_autofree char *left = find_sibling(path, "right", "left");
    return left != NULL;
}
