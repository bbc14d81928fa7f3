#include "rv-exr-map.h"

#include "rv-exr-window.h"
#include "rv-photo.h"
#include "rv-statistics.h"

/* From the best to the worst. */
typedef enum { NAMED_Z, NAMED_DEPTH, NAMED_Y, NAMED_COLOUR, NAMED_OTHERWISE, OF_OTHER_VIEW } Naming;

static Naming naming_of(const RvExrChannel *channel)
{
    if (channel->is_of_other_view)
        return OF_OTHER_VIEW;
    g_autofree char *name = g_ascii_strdown(channel->name, -1);
    g_autofree char *part = g_ascii_strdown(channel->part_name, -1);
    const char *last = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    const gboolean says_depth = strstr(name, "depth") || strstr(part, "depth");
    /* Normals and positions have a Z as well. */
    const gboolean is_vector = g_regex_match_simple("normal|position|vector|^[np]$", part, G_REGEX_RAW, 0);
    if (g_str_equal(last, "z") && (says_depth || (last == name && !is_vector)))
        return NAMED_Z;
    if (g_str_equal(last, "a"))
        return NAMED_OTHERWISE;
    if (says_depth || g_str_has_prefix(name, "z.") || g_str_equal(part, "z"))
        return NAMED_DEPTH;
    if (g_str_equal(name, "y"))
        return NAMED_Y;
    return strlen(name) == 1 && strchr("rgb", name[0]) ? NAMED_COLOUR : NAMED_OTHERWISE;
}

static RvImage *read_channel(RvExrFile *file, const RvExrChannel *channel, GError **error)
{
    RvImage values = {.channels = 1};
    g_autofree float *data =
        rv_exr_read_shown(file, &channel, 1, channel->display, &values.width, &values.height, error);
    values.data = data;
    return data ? rv_image_copy(&values) : NULL;
}

static gboolean is_flat(const RvImage *map)
{
    for (gsize i = 1; i < rv_image_area(map); i++)
        if (map->data[i] != map->data[0])
            return FALSE;
    return TRUE;
}

static gboolean are_alike(const RvImage *a, const RvImage *b)
{
    if (a->width != b->width || a->height != b->height)
        return FALSE;
    gsize unlike = 0;
    for (gsize i = 0; i < rv_image_area(a); i++)
        unlike += fabsf(a->data[i] - b->data[i]) > 0.05f * rv_max(fabsf(a->data[i]), 1);
    return unlike <= rv_image_area(a) / 10;
}

/* Depth may be in all of red, green and blue, or in one of them with the others empty. */
static RvImage *read_best(RvExrFile *file, const RvExrChannel *first, const RvExrChannel *end, GError **error)
{
    g_autoptr(RvImage) map = read_channel(file, first, error);
    const Naming naming = naming_of(first);
    int tried = 1;
    for (const RvExrChannel *other = first + 1; map && other < end && tried < 3 && naming != NAMED_Z;
         other++) {
        if (other->part != first->part || naming_of(other) != naming)
            continue;
        tried++;
        g_autoptr(RvImage) next = read_channel(file, other, error);
        if (!next)
            return NULL;
        if (is_flat(map) && (!is_flat(next) || map->data[0] == 0)) {
            rv_image_replace(&map, g_steal_pointer(&next));
        } else if (naming >= NAMED_COLOUR && !is_flat(next) && !are_alike(map, next)) {
            rv_fail(error, RV_ERROR_FAILED,
                    _("This picture is in colour, and has no channel called Z or depth"));
            return NULL;
        }
    }
    return g_steal_pointer(&map);
}

/* Nuke's own depth.Z is 1/distance. But it also passes a renderer's distances on under that name, and most
 * of those lie beyond 1. */
static gboolean holds_distance(const RvExrChannel *channel, const RvImage *map)
{
    if (g_regex_match_simple("^(\\w+\\.)?depth(\\.left|\\.right)?\\.Z$", channel->name, G_REGEX_RAW, 0)) {
        gsize within = 0, beyond = 0;
        for (gsize i = 0; i < rv_image_area(map); i++) {
            within += map->data[i] > 0 && map->data[i] <= 1;
            beyond += map->data[i] > 1;
        }
        return beyond > within;
    }
    /* What is only called depth may as well be nearness, which would end at 1. */
    if (naming_of(channel) == NAMED_DEPTH)
        return rv_quantile(map->data, rv_image_area(map), 0.99f) > 1.01f;
    return naming_of(channel) == NAMED_Z;
}

RvImage *rv_exr_read_map(const char *path, gboolean *is_distance, GError **error)
{
    g_autoptr(RvExrFile) file = rv_exr_open(path, error);
    if (!file)
        return NULL;
    gsize count;
    const RvExrChannel *channels = rv_exr_file_channels(file, &count), *best = channels;
    if (count == 0) {
        rv_fail(error, RV_ERROR_FAILED, _("The picture has no pixels"));
        return NULL;
    }
    for (gsize i = 1; i < count; i++)
        best = naming_of(&channels[i]) < naming_of(best) ? &channels[i] : best;
    RvImage *map = read_best(file, best, channels + count, error);
    *is_distance = map && holds_distance(best, map);
    return map;
}

RvImage *rv_exr_read_matte(const char *path, GError **error)
{
    g_autoptr(RvExrFile) file = rv_exr_open(path, NULL);
    gsize count = 0;
    const RvExrChannel *channels = file ? rv_exr_file_channels(file, &count) : NULL;
    for (gsize i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(channels[i].name, "A") != 0)
            continue;
        g_autoptr(RvImage) alpha = read_channel(file, &channels[i], error);
        if (!alpha || !rv_alpha_is_opaque(alpha))
            return g_steal_pointer(&alpha);
    }
    return rv_exr_read_map(path, &(gboolean){FALSE}, error);
}
