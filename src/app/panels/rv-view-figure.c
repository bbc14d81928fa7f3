#include "rv-view-figure.h"

#include "rv-figure.h"

enum { PLOT_WIDTH = 800, PLOT_HEIGHT = 200 };

static void mark(gpointer data, cairo_t *cairo, double width, double height)
{
    RvPanel *panel = data;
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(panel->canvas);
    cairo_scale(cairo, width / bounds.size.width, height / bounds.size.height);
    cairo_translate(cairo, -bounds.origin.x, -bounds.origin.y);
    panel->kind->mark_canvas(panel, cairo);
}

static double draw_panel(cairo_t *cairo, RvPanel *panel, double width)
{
    const double title = rv_figure_draw_words(cairo, _(panel->kind->title), "Sans Bold 9", width);
    const graphene_rect_t room = GRAPHENE_RECT_INIT(0, 0, rv_max(PLOT_WIDTH, panel->least_size.width),
                                                    rv_max(PLOT_HEIGHT, panel->least_size.height));
    const double scale = width / room.size.width;
    cairo_translate(cairo, 0, title);
    cairo_scale(cairo, scale, scale);
    panel->kind->draw(panel, cairo, room);
    return title + scale * room.size.height;
}

double rv_draw_view_figure(cairo_t *cairo, const RvArrangement *panes, RvPanel *panel, double width,
                           double most_height)
{
    const gboolean is_marked = panel && panel->kind->mark_canvas && panes->lies_over_photo;
    rv_paint_on_paper(cairo);
    double height = rv_figure_draw_panes(cairo, panes, width, most_height, is_marked ? mark : NULL, panel);
    cairo_save(cairo);
    cairo_translate(cairo, 0, height);
    height += panel && panel->kind->draw ? draw_panel(cairo, panel, width) : 0;
    cairo_restore(cairo);
    return height;
}
