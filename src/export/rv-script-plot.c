#include "rv-script-plot.h"

/* In percent of the width: the room beyond each limit. */
static const float headroom = 0.75f;

double rv_script_plot_y(const RvScriptPlot *plot, float parallax)
{
    const float top = plot->limits.front + headroom, bottom = -plot->limits.behind - headroom;
    return plot->height * rv_clamp((top - parallax) / (top - bottom), 0, 1);
}

/* All the frames that share a column, so that no trouble hides between two. */
static RvParallax sum_column(const RvScriptPlot *plot, int x)
{
    const int first = (int)(plot->first + x * plot->span / plot->width);
    const int end = (int)(plot->first + fmin((x + 1) / plot->width, 1) * plot->span);
    RvParallax sum = plot->frames[first];
    for (int frame = first + 1; frame < end; frame++)
        rv_parallax_add(&sum, plot->frames[frame]);
    return sum;
}

static void fill_columns(const RvScriptPlot *plot, cairo_t *cairo, const RvParallax *columns,
                         gboolean in_trouble)
{
    for (int x = 0; x < (int)plot->width; x++) {
        if (columns[x].frames == 0 || (columns[x].trouble != 0) != in_trouble)
            continue;
        const double top = rv_script_plot_y(plot, columns[x].nearest);
        cairo_rectangle(cairo, x, top, 1, rv_script_plot_y(plot, columns[x].farthest) - top);
    }
    cairo_fill(cairo);
}

static void draw_level(const RvScriptPlot *plot, cairo_t *cairo, float parallax, gboolean is_dashed)
{
    cairo_set_dash(cairo, (const double[]){3}, is_dashed, 0);
    cairo_move_to(cairo, 0, floor(rv_script_plot_y(plot, parallax)) + 0.5);
    cairo_rel_line_to(cairo, plot->width, 0);
    cairo_stroke(cairo);
}

void rv_script_plot_draw(const RvScriptPlot *plot, cairo_t *cairo)
{
    g_autofree RvParallax *columns = g_new0(RvParallax, (int)plot->width);
    for (int x = 0; x < (int)plot->width; x++)
        columns[x] = sum_column(plot, x);
    cairo_save(cairo);
    cairo_set_line_width(cairo, 1);
    draw_level(plot, cairo, plot->limits.front, TRUE);
    draw_level(plot, cairo, -plot->limits.behind, TRUE);
    draw_level(plot, cairo, 0, FALSE);
    cairo_set_source_rgba(cairo, 0.21, 0.52, 0.89, 0.4);
    fill_columns(plot, cairo, columns, FALSE);
    cairo_set_source_rgba(cairo, 0.88, 0.11, 0.14, 0.55);
    fill_columns(plot, cairo, columns, TRUE);
    for (int x = 0; x < (int)plot->width; x++) {
        if (columns[x].frames == 0)
            cairo_new_sub_path(cairo);
        else
            cairo_line_to(cairo, x + 0.5, rv_script_plot_y(plot, columns[x].subject));
    }
    cairo_set_source_rgb(cairo, 0.96, 0.62, 0);
    cairo_set_line_width(cairo, 2);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}
