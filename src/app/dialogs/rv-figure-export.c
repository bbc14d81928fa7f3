#include "rv-figure-export.h"

#include "rv-export.h"
#include "rv-figure.h"
#include "rv-output-file.h"
#include "rv-questions.h"

enum { WIDTH = 800, MOST_HEIGHT = 900, MARGIN = 12, PLOT_HEIGHT = 200 };

static void mark(gpointer data, cairo_t *cairo, double width, double height)
{
    RvPanel *panel = data;
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(panel->canvas);
    cairo_scale(cairo, width / bounds.size.width, height / bounds.size.height);
    cairo_translate(cairo, -bounds.origin.x, -bounds.origin.y);
    panel->kind->mark_canvas(panel, cairo);
}

static double draw_panel(cairo_t *cairo, RvPanel *panel)
{
    const double title = rv_figure_draw_words(cairo, _(panel->kind->title), "Sans Bold 10", WIDTH);
    const float width = rv_max(WIDTH, panel->least_size.width),
                height = rv_max(PLOT_HEIGHT, panel->least_size.height);
    cairo_translate(cairo, 0, title);
    cairo_scale(cairo, WIDTH / width, WIDTH / width);
    panel->kind->draw(panel, cairo, GRAPHENE_RECT_INIT(0, 0, width, height));
    return title + height * WIDTH / width;
}

static void write_figure(gpointer data, const char *path)
{
    const RvExporter *exporter = data;
    RvPanel *panel = rv_dock_get_drawn_panel(exporter->dock);
    const RvArrangement *shown = rv_canvas_get_arrangement(rv_viewer_get_canvas(exporter->viewer));
    cairo_surface_t *page = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    cairo_t *cairo = cairo_create(page);
    rv_paint_on_paper(cairo);
    cairo_translate(cairo, MARGIN, MARGIN);
    double height = rv_figure_draw_panes(
        cairo, shown, WIDTH, MOST_HEIGHT,
        panel && panel->kind->mark_canvas && shown->lies_over_photo ? mark : NULL, panel);
    cairo_translate(cairo, 0, height);
    height += panel ? draw_panel(cairo, panel) : 0;
    cairo_destroy(cairo);

    g_autoptr(GError) error = NULL;
    const RvPages figure = {(cairo_surface_t *[]){page, NULL}, WIDTH + 2 * MARGIN, height + 2 * MARGIN};
    if (!rv_check_not_input(rv_document_get_settings(exporter->document),
                            rv_document_get_source(exporter->document)->path, path, &error) ||
        !rv_pages_write(&figure, path, TRUE, &error))
        rv_show_error(exporter->window, error->message);
    cairo_surface_destroy(page);
}

void rv_export_figure(const RvExporter *exporter, const char *endings)
{
    const RvNaming naming = {.title = _("Export a Figure"),
                             .beside = rv_document_get_source(exporter->document)->path,
                             .suffix = "_figure",
                             .endings = endings,
                             .is_export = TRUE};
    rv_choose_name(exporter->window, &naming, RV_REPLY(write_figure, (gpointer)exporter));
}
