#include "rv-figures.h"

static void clear_figure(gpointer figure)
{
    rv_image_unref(((RvFigure *)figure)->matte.image);
    rv_image_unref(((RvFigure *)figure)->found);
}

static GArray *new_figures(guint count)
{
    GArray *figures = g_array_new(FALSE, TRUE, sizeof(RvFigure));
    g_array_set_clear_func(figures, clear_figure);
    return g_array_set_size(figures, count);
}

static void archive_figures(RvArchive *archive, gpointer details)
{
    GArray **figures = details;
    const guint count = rv_archive_count(archive, *figures ? (*figures)->len : 0);
    if (!*figures)
        *figures = new_figures(count);
    for (guint i = 0; i < count; i++) {
        RvFigure *figure = &g_array_index(*figures, RvFigure, i);
        rv_archive_bytes(archive, figure, offsetof(RvFigure, matte));
        rv_archive_plain(archive, &figure->matte.place);
        rv_archive_image(archive, &figure->matte.image);
        rv_archive_image(archive, &figure->found);
    }
}

static void clear_figures(gpointer figures)
{
    g_clear_pointer((GArray **)figures, g_array_unref);
}

static const RvDetailsType figures_type = {
    .size = sizeof(GArray *), .archive = archive_figures, .clear = clear_figures};

GArray *rv_figures_add_to(RvResult *result, const RvResult *earlier)
{
    GArray **figures = rv_result_add_details(result, &figures_type);
    *figures = new_figures(0);
    for (guint i = 0; earlier && i < rv_figures_of(earlier)->len; i++) {
        RvFigure figure = g_array_index(rv_figures_of(earlier), RvFigure, i);
        figure.matte.image = figure.matte.image ? rv_image_ref(figure.matte.image) : NULL;
        figure.found = figure.found ? rv_image_ref(figure.found) : NULL;
        g_array_append_val(*figures, figure);
    }
    return *figures;
}

const GArray *rv_figures_of(const RvResult *result)
{
    GArray *const *figures = rv_result_details(result, &figures_type);
    return figures ? *figures : NULL;
}

int rv_figures_find(const RvResult *result, int id)
{
    const GArray *figures = rv_figures_of(result);
    for (guint i = 0; figures && i < figures->len; i++)
        if (g_array_index(figures, RvFigure, i).id == id)
            return (int)i;
    return -1;
}

RvImage *rv_figures_new_stack(const GArray *figures, const RvImage *size)
{
    return rv_image_new_like(size, MAX((int)figures->len, 1));
}
