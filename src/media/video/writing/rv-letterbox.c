#include "rv-letterbox.h"

#include "rv-planes.h"
#include "rv-resample.h"

static RvPicture *new_black(const RvSampleFormat *format, int width, int height)
{
    RvPicture *black = rv_picture_new_in(format, width, height, FALSE);
    g_autofree float *row = g_new0(float, 4 * (gsize)width);
    for (int x = 0; x < width; x++)
        row[4 * x + 3] = 1;
    if (!rv_picture_is_planar(black)) {
        for (int y = 0; y < height; y++)
            rv_samples_pack(format, row, width, rv_picture_at(black, 0, y));
        return black;
    }
    rv_picture_write_rows(black, 0, 0, width, (const float *[]){row, row});
    for (const RvPlane *plane = black->planes; plane < black->planes + RV_ALPHA; plane++)
        for (int y = 1; y < plane->height; y++)
            memcpy(plane->data + y * plane->stride, plane->data, (gsize)plane->width << plane->type);
    return black;
}

/* Chroma may be halved, so bars and views start on even pixels. */
static int make_even(int length)
{
    return length / 2 * 2;
}

RvPicture *rv_letterbox(const RvPicture *picture, const RvVideoLayout *layout, const RvScreenFrame *screen)
{
    const int across = layout->across * layout->aspect[0], down = layout->down * layout->aspect[1];
    const int view_width = picture->width / across, view_height = picture->height / down;
    const int room_width = screen->width / across, room_height = screen->height / down;
    const gboolean is_rows = layout->needs_chroma && layout->stereo_mode;
    /* Scaling would mix interleaved rows. */
    const int width = is_rows ? view_width : MAX(make_even(screen->picture_width / layout->aspect[0]), 2);
    const int height = is_rows ? view_height : MAX(make_even(screen->picture_height / layout->aspect[1]), 2);
    const gboolean fills_frame = width == room_width && height == room_height;
    if (fills_frame && picture->width == screen->width && picture->height == screen->height)
        return rv_picture_ref(picture);
    RvPicture *frame = new_black(picture->format, screen->width, screen->height);
    for (int side = 0; side < across * down; side++) {
        const int column = side % across, row = side / across;
        g_autoptr(RvPicture) view =
            rv_picture_cut(picture, column * view_width, row * view_height, view_width, view_height);
        g_autoptr(RvPicture) scaled =
            rv_picture_resize(view, MIN(width, room_width), MIN(height, room_height));
        rv_picture_paste(frame, scaled, column * room_width + make_even((room_width - scaled->width) / 2),
                         row * room_height + make_even((room_height - scaled->height) / 2));
    }
    return frame;
}
