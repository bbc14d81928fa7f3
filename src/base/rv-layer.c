#include "rv-layer.h"

#include "rv-converter.h"
#include "rv-parallel.h"
#include "rv-srgb.h"
#include "rv-statistics.h"

static void subtract_multiple(float *values, const float *direction, float factor, gsize count)
{
    for (gsize i = 0; i < count; i++)
        values[i] -= factor * direction[i];
}

/* Power iteration, with the earlier components kept out. @scores holds them, and receives the next. */
static void find_component(const RvImage *centred, RvImage *scores, int component)
{
    const gsize area = rv_image_area(centred);
    float *score = rv_image_plane(scores, component);
    g_autofree float *next = g_new(float, area);
    for (gsize i = 0; i < area; i++)
        score[i] = cosf((float)(component + 1) * RV_PI * (float)i / (float)area);
    for (int iteration = 0; iteration < 10; iteration++) {
        memset(next, 0, area * sizeof *next);
        for (int c = 0; c < centred->channels; c++)
            subtract_multiple(next, rv_image_plane(centred, c),
                              -rv_dot(rv_image_plane(centred, c), score, area), area);
        for (int c = 0; c < component; c++)
            subtract_multiple(next, rv_image_plane(scores, c), rv_dot(rv_image_plane(scores, c), next, area),
                              area);
        const float length = sqrtf(rv_dot(next, next, area)) + 1e-12f;
        for (gsize i = 0; i < area; i++)
            score[i] = next[i] / length;
    }
}

static RvPicture *principal_colours(const RvImage *features)
{
    const gsize area = rv_image_area(features);
    g_autoptr(RvImage) centred = rv_image_copy(features);
    for (int c = 0; c < centred->channels; c++) {
        float *plane = rv_image_plane(centred, c);
        const float mean = rv_mean(plane, area);
        for (gsize i = 0; i < area; i++)
            plane[i] -= mean;
    }
    g_autoptr(RvImage) scores = rv_image_new_like(features, 3);
    for (int component = 0; component < 3; component++)
        find_component(centred, scores, component);
    rv_image_rescale(scores, 0.25f * sqrtf((float)area), 0.5f);
    return rv_picture_from_image(scores);
}

static float typical_magnitude(const RvImage *image)
{
    const gsize count = rv_image_area(image) * image->channels;
    const float most =
        rv_max(rv_quantile(image->data, count, 0.995f), -rv_quantile(image->data, count, 0.005f));
    return most > 0 ? most : 1;
}

RvLayer *rv_layer_new(RvKind kind, const RvImage *image, const RvPicture *picture, RvRegion region)
{
    RvLayer *layer = g_atomic_rc_box_new(RvLayer);
    *layer = (RvLayer){.kind = kind, .region = region, .high = 1};
    if (kind == RV_KIND_COLOUR || kind == RV_KIND_FEATURES) {
        if (picture)
            layer->picture = rv_picture_as_seen(picture);
        else if (kind == RV_KIND_COLOUR)
            layer->picture = rv_picture_from_image(image);
        else
            layer->picture = principal_colours(image);
        layer->width = layer->picture->width;
        layer->height = layer->picture->height;
        return layer;
    }
    layer->image = rv_image_ref(image);
    layer->width = image->width;
    layer->height = image->height;
    if (kind == RV_KIND_LABEL)
        layer->high = RV_MAP_SIZE - 1;
    else if (kind != RV_KIND_NEARNESS && kind != RV_KIND_WEIGHT && kind != RV_KIND_MASK)
        layer->high = typical_magnitude(image);
    if (kind == RV_KIND_SIGNED)
        layer->low = -layer->high;
    return layer;
}

RvLayer *rv_layer_ref(const RvLayer *layer)
{
    return g_atomic_rc_box_acquire((gpointer)layer);
}

static void clear_layer(gpointer data)
{
    RvLayer *layer = data;
    rv_image_unref(layer->image);
    rv_picture_unref(layer->picture);
}

void rv_layer_unref(RvLayer *layer)
{
    if (layer)
        g_atomic_rc_box_release_full(layer, clear_layer);
}

void rv_layer_replace(RvLayer **slot, const RvLayer *layer)
{
    RvLayer *old = *slot;
    *slot = layer ? rv_layer_ref(layer) : NULL;
    rv_layer_unref(old);
}

float rv_layer_value_at(const RvLayer *layer, int channel, float x, float y)
{
    int column, row;
    if (!rv_region_find_pixel(layer->region, layer->width, layer->height, x, y, &column, &row))
        return NAN;
    return layer->picture ? rv_picture_get(layer->picture, column, row).colour[channel]
                          : rv_image_at(layer->image, channel, column, row);
}

RvLayer *rv_layer_restyle(const RvLayer *layer, float low, float high, gboolean logarithmic)
{
    RvLayer *styled = g_atomic_rc_box_new(RvLayer);
    *styled = *layer;
    styled->image = layer->image ? rv_image_ref(layer->image) : NULL;
    styled->picture = layer->picture ? rv_picture_ref(layer->picture) : NULL;
    styled->low = low;
    styled->high = high > low ? high : low + rv_max(1e-6f, 1e-6f * fabsf(low));
    styled->logarithmic = logarithmic;
    return styled;
}

static const float decades = 1000;

float rv_layer_level_of(const RvLayer *layer, float value)
{
    const float share = rv_clamp((value - layer->low) / (layer->high - layer->low), 0, 1);
    if (!layer->logarithmic)
        return share;
    const float from_middle = 2 * share - 1;
    return layer->kind == RV_KIND_SIGNED
               ? 0.5f + copysignf(0.5f, from_middle) * log1pf(decades * fabsf(from_middle)) / log1pf(decades)
               : log1pf(decades * share) / log1pf(decades);
}

float rv_layer_value_of(const RvLayer *layer, float level)
{
    const float from_middle = 2 * level - 1;
    if (layer->logarithmic)
        level =
            layer->kind == RV_KIND_SIGNED
                ? 0.5f + copysignf(0.5f, from_middle) * expm1f(fabsf(from_middle) * log1pf(decades)) / decades
                : expm1f(level * log1pf(decades)) / decades;
    return rv_mix(layer->low, layer->high, level);
}

static float flat_value(const RvLayer *layer, int x, int y)
{
    if (layer->picture) {
        const RvPixel pixel = rv_picture_get(layer->picture, x, y);
        return rv_luma(pixel.colour[0], pixel.colour[1], pixel.colour[2]);
    }
    const float value = rv_image_row(layer->image, 0, y)[x];
    return layer->kind == RV_KIND_VECTOR ? hypotf(value, rv_image_row(layer->image, 1, y)[x]) : value;
}

RvImage *rv_layer_flatten(const RvLayer *layer, int width, int height)
{
    RvImage *flat = rv_image_new(width, height, 1);
    for (int y = 0, column, row; y < height; y++)
        for (int x = 0; x < width; x++)
            rv_image_row(flat, 0, y)[x] =
                rv_region_find_pixel(layer->region, layer->width, layer->height,
                                     ((float)x + 0.5f) / (float)width, ((float)y + 0.5f) / (float)height,
                                     &column, &row)
                    ? flat_value(layer, column, row)
                    : NAN;
    return flat;
}

RvLayer *rv_layer_difference(const RvLayer *layer, const RvLayer *other)
{
    /* At the coarser one's size, so that its pixels do not show as a difference. */
    const RvLayer *coarser =
        (double)layer->width * layer->height < (double)other->width * other->height ? layer : other;
    const int width = rv_round((float)coarser->width / (coarser->region.right - coarser->region.left));
    const int height = rv_round((float)coarser->height / (coarser->region.bottom - coarser->region.top));
    g_autoptr(RvImage) difference = rv_layer_flatten(layer, width, height);
    g_autoptr(RvImage) subtracted = rv_layer_flatten(other, width, height);
    for (gsize i = 0; i < rv_image_area(difference); i++)
        difference->data[i] -= subtracted->data[i];
    g_autoptr(RvImage) inside = rv_image_crop(difference, coarser->region);
    return rv_layer_new(RV_KIND_SIGNED, inside, NULL, coarser->region);
}

RvColourMap rv_layer_default_map(const RvLayer *layer)
{
    switch (layer->kind) {
    case RV_KIND_NEARNESS:
        return RV_MAP_MAGMA;
    case RV_KIND_WEIGHT:
        return RV_MAP_CIVIDIS;
    case RV_KIND_MASK:
        return RV_MAP_GREY;
    case RV_KIND_SIGNED:
        return RV_MAP_DIVERGING;
    case RV_KIND_LABEL:
        return RV_MAP_LABELS;
    default:
        return RV_MAP_VIRIDIS;
    }
}

typedef struct {
    const RvLayer *layer;
    const RvImage *values;
    const guint8 *table;
    RvPicture *out;
} Painting;

static void paint_row(const void *job, int y)
{
    const Painting *painting = job;
    const RvLayer *layer = painting->layer;
    const RvImage *values = painting->values;
    guint8 *pixel = rv_picture_rgba8(painting->out, y);
    const float v = ((float)y + 0.5f) * (float)values->height / (float)painting->out->height - 0.5f;
    for (int x = 0; x < painting->out->width; x++, pixel += 4) {
        const float u = ((float)x + 0.5f) * (float)values->width / (float)painting->out->width - 0.5f;
        const float value = layer->kind == RV_KIND_LABEL ? rv_image_at(values, 0, rv_round(u), rv_round(v))
                                                         : rv_image_sample(values, 0, u, v);
        memcpy(pixel,
               isnan(value) ? RV_NAN_COLOUR
                            : painting->table + 4 * rv_to_byte(rv_layer_level_of(layer, value)),
               4);
        if (layer->kind == RV_KIND_VECTOR && !isnan(value))
            rv_vector_colour(value / layer->high, rv_image_sample(values, 1, u, v) / layer->high, pixel);
    }
}

static RvPicture *paint_values(const RvLayer *layer, RvColourMap map, int width, int height)
{
    const gboolean shrinks = width < layer->width && layer->kind != RV_KIND_LABEL;
    g_autoptr(RvImage) values =
        shrinks ? rv_image_resize(layer->image, width, height, RV_FILTER_LINEAR) : rv_image_ref(layer->image);
    const Painting painting = {.layer = layer,
                               .values = values,
                               .table = rv_colour_map(map),
                               .out = rv_picture_new(width, height, FALSE)};
    rv_parallel_rows(height, paint_row, &painting);
    return painting.out;
}

RvPicture *rv_layer_paint(const RvLayer *layer, RvColourMap map, int width, int height)
{
    const RvRect place = rv_region_pixels(layer->region, width, height);
    g_autoptr(RvPicture) part = layer->picture ? rv_picture_resize(layer->picture, place.width, place.height)
                                               : paint_values(layer, map, place.width, place.height);
    if (place.width == width && place.height == height)
        return g_steal_pointer(&part);
    RvPicture *whole = rv_picture_new(width, height, TRUE);
    rv_picture_paste(whole, part, place.x, place.y);
    return whole;
}
