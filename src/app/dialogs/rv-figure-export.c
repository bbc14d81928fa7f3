#include "rv-figure-export.h"

#include "rv-export.h"
#include "rv-figure.h"
#include "rv-output-file.h"
#include "rv-questions.h"
#include "rv-view-figure.h"

enum { WIDTH = 800, MOST_HEIGHT = 900, MARGIN = 12 };

static void write_figure(gpointer data, const char *path)
{
    const RvExporter *exporter = data;
    RvPanel *panel = rv_dock_get_drawn_panel(exporter->dock);
    const RvArrangement *shown = rv_canvas_get_arrangement(rv_viewer_get_canvas(exporter->viewer));
    cairo_surface_t *page = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    cairo_t *cairo = cairo_create(page);
    cairo_translate(cairo, MARGIN, MARGIN);
    const double height = rv_draw_view_figure(cairo, shown, panel, WIDTH, MOST_HEIGHT);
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
