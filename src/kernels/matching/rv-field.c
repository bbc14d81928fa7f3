#include "rv-field.h"

RvField *rv_field_new(int width, int height, int length)
{
    RvField *field = g_malloc0(sizeof *field + (gsize)width * height * length);
    field->width = width;
    field->height = height;
    field->length = length;
    return field;
}

RvField *rv_field_from_image(const RvImage *image)
{
    const gsize area = rv_image_area(image);
    RvField *field = rv_field_new(image->width, image->height, image->channels);
    g_autofree float *scales = g_new0(float, area);
    for (int c = 0; c < image->channels; c++)
        for (gsize i = 0; i < area; i++)
            scales[i] += rv_square(rv_image_plane(image, c)[i]);
    for (gsize i = 0; i < area; i++) {
        const float scale = RV_FIELD_UNIT / sqrtf(scales[i] + 1e-12f);
        for (int c = 0; c < image->channels; c++)
            field->values[i * field->length + c] =
                (gint8)((int)(rv_clamp(scale * rv_image_plane(image, c)[i], -127, 127) + 127.5f) - 127);
    }
    return field;
}

RvImage *rv_field_to_image(const RvField *field, int step)
{
    RvImage *image = rv_image_new(field->width / step, field->height / step, field->length);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const gint8 *values = rv_field_at(field, x * step + step / 2, y * step + step / 2);
            for (int c = 0; c < field->length; c++)
                rv_image_row(image, c, y)[x] = (float)values[c] / RV_FIELD_UNIT;
        }
    }
    return image;
}

RV_VECTORISED float rv_field_distance(const RvField *field, const gint8 *other)
{
    int sum = 0;
    for (gsize i = 0; i < rv_field_size(field); i++) {
        const gint16 difference = (gint16)(field->values[i] - other[i]);
        sum += difference * difference;
    }
    return (float)sum / (rv_square(RV_FIELD_UNIT) * (float)(field->width * field->height));
}
