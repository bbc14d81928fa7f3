#include "rv-rgbd-reader.h"

#include "rv-converter.h"
#include "rv-planes.h"
#include "rv-still.h"

static RvPicture *frame(RvReader *reader, int number, GError **error)
{
    g_autoptr(RvPicture) stored = reader->whole->class->frame(reader->whole, number, error);
    if (!stored)
        return NULL;
    g_autoptr(RvPicture) both = rv_picture_as_seen(stored);
    return rv_pair_cut_eye(both, 0);
}

static RvImage *depth(RvReader *reader, int number, GError **error)
{
    g_autoptr(RvPicture) seen = reader->whole->class->frame(reader->whole, number, error);
    if (!seen)
        return NULL;
    const RvPicture *both = rv_picture_own(seen);
    g_autoptr(RvImage) map = rv_image_new(reader->extent.width, both->height, 1);
    g_autofree float *row = g_new(float, (gsize)4 * both->width);
    gsize coloured = 0;
    for (int y = 0; y < map->height; y++) {
        rv_picture_read_row(both, y, row);
        for (int x = 0; x < map->width; x++) {
            const float *pixel = row + 4 * (both->width - map->width + x);
            rv_image_row(map, 0, y)[x] = rv_clamp(pixel[1], 0, 1);
            coloured += fabsf(pixel[0] - pixel[1]) + fabsf(pixel[2] - pixel[1]) > 0.1f;
        }
    }
    if (coloured <= rv_image_area(map) / 10)
        return g_steal_pointer(&map);
    rv_fail(error, RV_ERROR_FAILED,
            _("This is not an RGB-D picture: its right half is in colour, where depth would be grey"));
    return NULL;
}

static gboolean check_plain(RvReader *reader, GError **error)
{
    return !reader->whole->class->check_plain || reader->whole->class->check_plain(reader->whole, error);
}

static double time_of(const RvReader *reader, int number)
{
    return reader->whole->class->time(reader->whole, number);
}

static void free_reader(RvReader *reader)
{
    reader->whole->class->free(reader->whole);
    g_free(reader);
}

RvReader *rv_rgbd_reader_new(RvReader *whole, GError **error)
{
    static const RvReaderClass class = {
        .frame = frame, .depth = depth, .check_plain = check_plain, .time = time_of, .free = free_reader};
    RvReader *reader = g_memdup2(whole, sizeof *whole);
    reader->class = &class;
    reader->whole = whole;
    reader->planes = NULL;
    reader->extent.width /= 2;
    reader->traits = (whole->traits & ~(RV_TRAIT_OWN_DEPTH | RV_TRAIT_SPHERE)) | RV_TRAIT_RGBD;
    g_autoptr(RvImage) first =
        rv_check_picture_size(reader->extent.width, 1, error) ? depth(reader, 0, error) : NULL;
    if (!first)
        g_clear_pointer(&reader, free_reader);
    return reader;
}
