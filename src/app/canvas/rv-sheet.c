#include "rv-sheet.h"

#include "rv-legend.h"
#include "rv-paint.h"

/* The strip is laid out at this size, and enlarged with the picture. */
enum { STRIP_WIDTH = 480, STRIP_HEIGHT = 56, MARGIN = 6, WIDEST_STRIP = 8000 };
enum { TILE_WIDTH = 480, TALLEST_TILE = 640, COLUMNS = 4, GAP = 8 };

static RvPicture *picture_of(cairo_surface_t *surface)
{
    cairo_surface_flush(surface);
    RvPicture *picture =
        rv_picture_new_white(cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface));
    for (int y = 0; y < picture->height; y++) {
        const guint32 *in = (const void *)(cairo_image_surface_get_data(surface) +
                                           (gsize)y * cairo_image_surface_get_stride(surface));
        for (int x = 0; x < picture->width; x++) {
            const guint8 red = (guint8)(in[x] >> 16), green = (guint8)(in[x] >> 8), blue = (guint8)in[x];
            rv_picture_set(picture, x, y, (RvPixel){.colour = {red, green, blue}, .alpha = RV_LEVELS});
        }
    }
    return picture;
}

static RvPicture *draw_strip(const RvPane *pane, int width)
{
    const double scale = MAX(1, width / (2.0 * STRIP_WIDTH));
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, (int)(STRIP_HEIGHT * scale));
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, scale, scale);
    rv_paint_use_ink(cairo, NULL, 1);
    rv_paint_text(cairo, NULL, MARGIN, 3, 0, "%s", pane->title);
    cairo_translate(cairo, MARGIN, 21);
    rv_legend_draw(pane, cairo, NULL, (int)(width / scale) - 2 * MARGIN);
    cairo_destroy(cairo);
    RvPicture *strip = picture_of(surface);
    cairo_surface_destroy(surface);
    return strip;
}

RvPicture *rv_sheet_of_pane(const RvPane *pane, int width, int height)
{
    g_autoptr(RvPicture) picture = rv_layer_paint(pane->layer, pane->map, width, height);
    g_autoptr(RvPicture) strip = draw_strip(pane, CLAMP(width, STRIP_WIDTH, WIDEST_STRIP));
    RvPicture *sheet = rv_picture_new_white(MAX(width, strip->width), height + strip->height);
    sheet->has_alpha = picture->has_alpha;
    rv_picture_paste(sheet, picture, 0, 0);
    rv_picture_paste(sheet, strip, 0, height);
    return sheet;
}

static void release_picture(gpointer picture)
{
    rv_picture_unref(picture);
}

static RvPicture *make_tile(const RvEvaluator *evaluator, RvPlan *plan, const RvStage *stage, int room,
                            GError **error)
{
    RvLayerId id = {stage};
    while (!rv_step_makes(rv_plan_add(plan, id, TILE_WIDTH * room), id.output) &&
           stage->outputs[id.output + 1].id)
        id.output++;
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, TILE_WIDTH * room), error);
    g_autoptr(RvLayer) layer = result ? rv_result_layer(result, id, error) : NULL;
    if (!layer)
        return NULL;
    const double aspect = rv_layer_id_output(id)->own_shape
                              ? (double)layer->width / layer->height
                              : (double)plan->source->extent.width / plan->source->extent.height;
    g_autofree char *title = rv_layer_id_full_title(id);
    return rv_sheet_of_pane(&(RvPane){.layer = layer,
                                      .output = rv_layer_id_output(id),
                                      .map = rv_layer_default_map(layer),
                                      .title = title},
                            CLAMP((int)(room * aspect), 1, TILE_WIDTH),
                            CLAMP((int)(TILE_WIDTH / aspect), 1, room));
}

RvPicture *rv_contact_sheet(const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    const RvStep *stereo = rv_plan_add(plan, rv_layers()->stereo, RV_FULL_SIZE);
    const int room = (int)MIN(
        ceil((double)TILE_WIDTH * plan->source->extent.height / plan->source->extent.width), TALLEST_TILE);
    g_autoptr(GPtrArray) tiles = g_ptr_array_new_with_free_func(release_picture);
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_step_needs_stage(stereo, *stage))
            continue;
        RvPicture *tile = make_tile(evaluator, plan, *stage, room, error);
        if (!tile)
            return NULL;
        g_ptr_array_add(tiles, tile);
    }
    const int across = TILE_WIDTH + GAP, down = room + STRIP_HEIGHT + GAP;
    RvPicture *sheet =
        rv_picture_new_white(COLUMNS * across + GAP, ((int)tiles->len + COLUMNS - 1) / COLUMNS * down + GAP);
    for (int i = 0; i < (int)tiles->len; i++)
        rv_picture_paste(sheet, tiles->pdata[i], GAP + i % COLUMNS * across, GAP + i / COLUMNS * down);
    return sheet;
}
