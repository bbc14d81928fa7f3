#include "rv-figure.h"

#include "rv-legend.h"
#include "rv-paint.h"

enum { GAP = 8, TITLE = 18, PIXELS_PER_POINT = 2 };

static void draw_pane(cairo_t *cairo, const RvPane *pane, double width, double height, RvMarkFunc mark,
                      gpointer data)
{
    cairo_rectangle(cairo, 0, 0, width, TITLE + height);
    cairo_clip(cairo);
    rv_paint_use_ink(cairo, NULL, 1);
    rv_paint_text(cairo, NULL, 0, 0, 0, "%s", pane->title ? pane->title : _(pane->output->title));
    cairo_translate(cairo, 0, TITLE);
    g_autoptr(RvPicture) picture =
        rv_layer_paint(pane->layer, pane->map, MAX(1, (int)(PIXELS_PER_POINT * width)),
                       MAX(1, (int)(PIXELS_PER_POINT * height)));
    rv_paint_picture(cairo, picture, 0, 0, width, height, CAIRO_FILTER_GOOD);
    if (mark)
        mark(data, cairo, width, height);
}

static double draw_legends(cairo_t *cairo, const RvArrangement *arrangement, double width)
{
    int count = 0;
    for (int i = 0; i < arrangement->count; i++)
        count += rv_arrangement_starts_scale(arrangement, i);
    for (int i = 0; i < arrangement->count; i++) {
        if (!rv_arrangement_starts_scale(arrangement, i))
            continue;
        rv_legend_draw(&arrangement->panes[i], cairo, NULL, (int)((width + GAP) / count) - 3 * GAP);
        cairo_translate(cairo, (width + GAP) / count, 0);
    }
    return count ? RV_LEGEND_HEIGHT + GAP : 0;
}

double rv_figure_draw_panes(cairo_t *cairo, const RvArrangement *arrangement, double width,
                            double most_height, RvMarkFunc mark, gpointer data)
{
    /* Paper cannot wipe, so those two stand side by side. */
    const int columns = arrangement->wipes ? arrangement->count : arrangement->columns;
    const int rows = (arrangement->count + columns - 1) / columns;
    const double room = (most_height - RV_LEGEND_HEIGHT - GAP) / rows - TITLE - GAP;
    const double scale =
        MIN(((width + GAP) / columns - GAP) / arrangement->width, MAX(room, 1) / arrangement->height);
    const double down = TITLE + scale * arrangement->height + GAP;
    for (int i = 0; i < arrangement->count; i++) {
        const div_t cell = div(i, columns);
        cairo_save(cairo);
        cairo_translate(cairo, cell.rem * (width + GAP) / columns, cell.quot * down);
        if (arrangement->panes[i].layer)
            draw_pane(cairo, &arrangement->panes[i], scale * arrangement->width, scale * arrangement->height,
                      mark, data);
        cairo_restore(cairo);
    }
    cairo_save(cairo);
    cairo_translate(cairo, 0, rows * down);
    const double legends = draw_legends(cairo, arrangement, width);
    cairo_restore(cairo);
    return rows * down + legends;
}

double rv_figure_draw_words(cairo_t *cairo, const char *text, const char *font, double width)
{
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cairo);
    g_autoptr(PangoFontDescription) description = pango_font_description_from_string(font);
    pango_layout_set_font_description(layout, description);
    pango_layout_set_width(layout, (int)width * PANGO_SCALE);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, text, -1);
    rv_paint_use_ink(cairo, NULL, 1);
    cairo_move_to(cairo, 0, 0);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    return height + GAP;
}
