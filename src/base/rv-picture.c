#include "rv-picture.h"

#include "rv-error.h"

RvPicture *rv_picture_new_unset(int width, int height, gboolean has_alpha)
{
    g_assert(width > 0 && height > 0);
    RvPicture *picture = g_atomic_rc_box_new(RvPicture);
    *picture = (RvPicture){width, height, has_alpha, g_malloc((gsize)width * height * 4)};
    return picture;
}

RvPicture *rv_picture_new(int width, int height, gboolean has_alpha)
{
    RvPicture *picture = rv_picture_new_unset(width, height, has_alpha);
    memset(picture->rgba8, 0, (gsize)width * height * 4);
    return picture;
}

RvPicture *rv_picture_new_take(int width, int height, guint8 *rgba8)
{
    guint8 opacity = 255;
    for (gsize i = 0; i < (gsize)width * height; i++)
        opacity &= rgba8[4 * i + 3];
    RvPicture *picture = g_atomic_rc_box_new(RvPicture);
    *picture = (RvPicture){width, height, opacity < 255, rgba8};
    return picture;
}

void rv_picture_clear_if_cancelled(RvPicture *picture)
{
    if (!rv_check_not_cancelled(NULL))
        memset(picture->rgba8, 0, (gsize)picture->width * picture->height * 4);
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
    RvPicture *opaque = rv_picture_over_grey(picture, 255);
    if (!picture->has_alpha)
        return opaque;
    opaque->has_alpha = FALSE;
    for (gsize i = 3; i < rv_picture_bytes(opaque); i += 4)
        opaque->rgba8[i] = 255;
    return opaque;
}

RvPicture *rv_picture_copy_rows(const RvPicture *picture, int top, int count)
{
    RvPicture *copy = rv_picture_new_unset(picture->width, count, picture->has_alpha);
    memcpy(copy->rgba8, rv_picture_rgba8(picture, top), rv_picture_bytes(copy));
    return copy;
}

gpointer rv_picture_memory(const RvPicture *picture)
{
    return picture->rgba8;
}

gsize rv_picture_bytes(const RvPicture *picture)
{
    return (gsize)4 * picture->width * picture->height;
}

void rv_key_add_picture(RvKey *key, const RvPicture *picture)
{
    rv_key_add(key, picture->rgba8, rv_picture_bytes(picture));
}

RvPicture *rv_picture_ref(const RvPicture *picture)
{
    return g_atomic_rc_box_acquire((gpointer)picture);
}

static void clear_picture(gpointer picture)
{
    g_free(((RvPicture *)picture)->rgba8);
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

void rv_picture_paste(RvPicture *picture, const RvPicture *part, int left, int top)
{
    for (int y = 0; y < part->height; y++)
        memcpy(rv_picture_rgba8(picture, top + y) + 4 * left, rv_picture_rgba8(part, y),
               (gsize)part->width * 4);
}

RvPicture *rv_picture_beside(const RvPicture *left, const RvPicture *right)
{
    RvPicture *both = rv_picture_new(2 * left->width, left->height, left->has_alpha || right->has_alpha);
    rv_picture_paste(both, left, 0, 0);
    rv_picture_paste(both, right, left->width, 0);
    return both;
}
