#include "rv-picture.h"

#include "rv-buffer.h"
#include "rv-error.h"

/* Encoders read planes with vector instructions, and a little past their ends. */
enum { ALIGNMENT = RV_BUFFER_ALIGNMENT };

static RvPicture *wrap(const RvSampleFormat *format, int width, int height, gboolean has_alpha, void *samples)
{
    g_assert(width > 0 && height > 0);
    RvPicture *picture = g_atomic_rc_box_new(RvPicture);
    *picture = (RvPicture){
        .width = width, .height = height, .has_alpha = has_alpha, .samples = samples, .format = format};
    return picture;
}

static int count_planes(const RvPicture *picture)
{
    return picture->has_alpha ? RV_MOST_PLANES : RV_ALPHA;
}

/* With planes that have their sizes, and no memory yet. */
static RvPicture *new_planar(const RvSampleFormat *format, int width, int height, gboolean has_alpha)
{
    RvPicture *picture = wrap(format, width, height, has_alpha, NULL);
    for (int i = 0; i < count_planes(picture); i++) {
        const int *shift = i == RV_CB || i == RV_CR ? format->coding.chroma_shift : (const int[]){0, 0};
        RvPlane *plane = &picture->planes[i];
        plane->type = format->type;
        plane->width = (width + shift[0]) >> shift[0];
        plane->height = (height + shift[1]) >> shift[1];
        plane->stride = (((gssize)plane->width << format->type) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return picture;
}

static RvPicture *allocate_planes(RvPicture *picture)
{
    picture->samples = rv_buffer_new(rv_picture_bytes(picture) + ALIGNMENT);
    guint8 *next = picture->rgba8;
    for (int i = 0; i < count_planes(picture); i++) {
        picture->planes[i].data = next;
        next += picture->planes[i].stride * picture->planes[i].height;
    }
    return picture;
}

RvPicture *rv_picture_new_lent(const RvSampleFormat *format, int width, int height, gboolean has_alpha,
                               const RvPlane *planes, gpointer lender, GDestroyNotify give_back)
{
    RvPicture *picture = new_planar(format, width, height, has_alpha);
    for (int i = 0; i < count_planes(picture); i++) {
        picture->planes[i].data = planes[i].data;
        picture->planes[i].stride = planes[i].stride;
    }
    picture->lender = lender;
    picture->give_back = give_back;
    return picture;
}

RvPicture *rv_picture_new_in(const RvSampleFormat *format, int width, int height, gboolean has_alpha)
{
    if (format->coding.matrix)
        return allocate_planes(new_planar(format, width, height, has_alpha));
    return wrap(format, width, height, has_alpha,
                rv_buffer_new((gsize)width * height * rv_pixel_size(format)));
}

RvPicture *rv_picture_new_unset(int width, int height, gboolean has_alpha)
{
    return rv_picture_new_in(&rv_srgb8, width, height, has_alpha);
}

RvPicture *rv_picture_new(int width, int height, gboolean has_alpha)
{
    RvPicture *picture = rv_picture_new_unset(width, height, has_alpha);
    memset(picture->rgba8, 0, (gsize)width * height * 4);
    return picture;
}

static gboolean is_opaque(const RvPicture *picture)
{
    const gsize area = (gsize)picture->width * picture->height;
    gboolean opaque = TRUE;
    if (picture->format->type == RV_SAMPLE_BYTE)
        for (gsize i = 0; i < area; i++)
            opaque &= picture->rgba8[4 * i + 3] == G_MAXUINT8;
    else if (picture->format->type == RV_SAMPLE_SHORT)
        for (gsize i = 0; i < area; i++)
            opaque &= ((const guint16 *)picture->samples)[4 * i + 3] == G_MAXUINT16;
    else
        for (gsize i = 0; i < area; i++)
            opaque &= ((const float *)picture->samples)[4 * i + 3] == 1;
    return opaque;
}

RvPicture *rv_picture_new_take(const RvSampleFormat *format, int width, int height, void *samples)
{
    RvPicture *picture = wrap(format, width, height, FALSE, samples);
    picture->lender = samples;
    picture->give_back = g_free;
    picture->has_alpha = !is_opaque(picture);
    return picture;
}

void rv_picture_clear_if_cancelled(RvPicture *picture)
{
    if (!rv_check_not_cancelled(NULL))
        memset(rv_picture_is_planar(picture) ? picture->planes->data : picture->samples, 0,
               rv_picture_bytes(picture));
}

RvPicture *rv_picture_new_white(int width, int height)
{
    RvPicture *picture = rv_picture_new_unset(width, height, FALSE);
    memset(picture->rgba8, 255, rv_picture_bytes(picture));
    return picture;
}

RvPicture *rv_picture_over_grey(const RvPicture *picture, int level)
{
    if (!picture->has_alpha)
        return rv_picture_ref(picture);
    RvPicture *laid = rv_picture_new_unset(picture->width, picture->height, TRUE);
    for (gsize i = 0; i < rv_picture_bytes(picture); i += 4) {
        const guint8 *in = picture->rgba8 + i;
        for (int c = 0; c < 3; c++)
            laid->rgba8[i + c] = (guint8)((in[c] * in[3] + level * (255 - in[3]) + 127) / 255);
        laid->rgba8[i + 3] = in[3];
    }
    return laid;
}

RvPicture *rv_picture_on_white(const RvPicture *picture)
{
    if (!picture->has_alpha)
        return rv_picture_ref(picture);
    RvPicture *opaque = rv_picture_new_in(picture->format, picture->width, picture->height, FALSE);
    g_autofree float *row = g_new(float, (gsize)4 * picture->width);
    for (int y = 0; y < picture->height; y++) {
        rv_samples_unpack(picture->format, rv_picture_at(picture, 0, y), picture->width, row);
        for (float *pixel = row; pixel < row + 4 * picture->width; pixel += 4) {
            for (int c = 0; c < 3; c++)
                pixel[c] = pixel[c] * (picture->format->is_premultiplied ? 1 : pixel[3]) + 1 - pixel[3];
            pixel[3] = 1;
        }
        rv_samples_pack(picture->format, row, picture->width, rv_picture_at(opaque, 0, y));
    }
    return opaque;
}

gsize rv_picture_bytes(const RvPicture *picture)
{
    if (!rv_picture_is_planar(picture))
        return rv_pixel_size(picture->format) * picture->width * picture->height;
    gsize bytes = 0;
    for (int i = 0; i < count_planes(picture); i++)
        bytes += (gsize)ABS(picture->planes[i].stride) * picture->planes[i].height;
    return bytes;
}

void rv_key_add_picture(RvKey *key, const RvPicture *picture)
{
    rv_key_add(key, picture->rgba8, rv_picture_bytes(picture));
}

RvPicture *rv_picture_ref(const RvPicture *picture)
{
    return g_atomic_rc_box_acquire((gpointer)picture);
}

static void clear_picture(gpointer data)
{
    const RvPicture *picture = data;
    if (picture->lender)
        picture->give_back(picture->lender);
    else
        rv_buffer_free(picture->samples);
    rv_picture_unref(picture->own);
}

void rv_picture_unref(RvPicture *picture)
{
    if (picture)
        g_atomic_rc_box_release_full(picture, clear_picture);
}

RvPicture *rv_picture_from_image(const RvImage *image)
{
    RvPicture *picture = rv_picture_new(image->width, image->height, FALSE);
    for (gsize i = 0; i < rv_image_area(image); i++) {
        for (int c = 0; c < 3; c++)
            picture->rgba8[4 * i + c] = rv_to_byte(rv_image_plane(image, MIN(c, image->channels - 1))[i]);
        picture->rgba8[4 * i + 3] = 255;
    }
    return picture;
}

/* A plane, or all the interleaved samples, from that pixel on. Its width is in bytes. */
static RvPlane plane_from(const RvPicture *picture, int index, int x, int y)
{
    if (!rv_picture_is_planar(picture)) {
        const int size = (int)rv_pixel_size(picture->format);
        return (RvPlane){rv_picture_at(picture, x, y), (gssize)picture->width * size,
                         (picture->width - x) * size, picture->height - y};
    }
    const RvPlane *plane = &picture->planes[index];
    const gboolean is_chroma = index == RV_CB || index == RV_CR;
    const int column = is_chroma ? x >> picture->format->coding.chroma_shift[0] : x;
    const int row = is_chroma ? y >> picture->format->coding.chroma_shift[1] : y;
    return (RvPlane){plane->data + row * plane->stride + (column << plane->type), plane->stride,
                     (plane->width - column) << plane->type, plane->height - row};
}

/* As much as both hold, from those places on. */
static void copy_samples(const RvPicture *from, int from_x, int from_y, const RvPicture *to, int to_x,
                         int to_y)
{
    const int count = rv_picture_is_planar(to) ? MIN(count_planes(from), count_planes(to)) : 1;
    for (int i = 0; i < count; i++) {
        const RvPlane in = plane_from(from, i, from_x, from_y), out = plane_from(to, i, to_x, to_y);
        for (int y = 0; y < MIN(in.height, out.height); y++)
            memcpy(out.data + y * out.stride, in.data + y * in.stride, MIN(in.width, out.width));
    }
}

RvPicture *rv_picture_cut(const RvPicture *picture, int left, int top, int width, int height)
{
    RvPicture *part = rv_picture_new_in(picture->format, width, height, picture->has_alpha);
    copy_samples(picture, left, top, part, 0, 0);
    return part;
}

void rv_picture_paste(RvPicture *picture, const RvPicture *part, int left, int top)
{
    copy_samples(part, 0, 0, picture, left, top);
}

RvPicture *rv_picture_beside(const RvPicture *left, const RvPicture *right)
{
    RvPicture *both =
        rv_picture_new_in(left->format, 2 * left->width, left->height, left->has_alpha || right->has_alpha);
    rv_picture_paste(both, left, 0, 0);
    rv_picture_paste(both, right, left->width, 0);
    return both;
}
