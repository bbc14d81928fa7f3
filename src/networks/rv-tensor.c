#include "rv-tensor.h"

RvTensor rv_tensor_of_image(const char *name, const RvImage *image)
{
    return (RvTensor){.name = name,
                      .rank = 4,
                      .shape = {1, image->channels, image->height, image->width},
                      .values = image->data};
}

gsize rv_tensor_count(const RvTensor *tensor)
{
    gsize count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= (gsize)tensor->shape[axis];
    return count;
}

gsize rv_tensor_bytes(const RvTensor *tensor)
{
    return rv_tensor_count(tensor) * (tensor->type == RV_TENSOR_FLOAT ? sizeof(float) : sizeof(gint64));
}

RvImage *rv_tensor_to_image(const RvTensor *tensor)
{
    const gsize count = rv_tensor_count(tensor);
    if (tensor->type != RV_TENSOR_FLOAT || tensor->rank < 2 || count == 0 || count >= G_MAXINT)
        return NULL;
    const int width = (int)tensor->shape[tensor->rank - 1], height = (int)tensor->shape[tensor->rank - 2];
    RvImage *image = rv_image_new_unset(width, height, (int)count / (width * height));
    memcpy(image->data, tensor->values, count * sizeof(float));
    return image;
}

void rv_tensor_clear(RvTensor *tensor)
{
    g_clear_pointer(&tensor->values, g_free);
}
