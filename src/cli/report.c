#include "rv-cli.h"
#include "rv-csv.h"
#include "rv-export.h"
#include "rv-output-file.h"
#include "rv-pages.h"
#include "rv-script-plot.h"

#include <pango/pangocairo.h>

/* In points. */
enum { WIDTH = 760, HEIGHT = 260, LEFT = 112, RIGHT = 24, TOP = 30, BOTTOM = 40 };

typedef struct {
    const RvPlan *plan;
    RvSpan frames;
    const GArray *shots;          /* RvSpan. */
    const RvParallax *parallaxes; /* By frame. */
} Report;

/* For programs to read, so it is not translated. */
static void add_row(GString *csv, const Report *report, int frame, int shot)
{
    static const char *const troubles[] = {"too-near", "too-far", "cut-by-edge"};
    const RvParallax *p = &report->parallaxes[frame];
    const double numbers[] = {rv_source_time(report->plan->source, frame),
                              p->nearest,
                              p->subject,
                              p->farthest,
                              p->framing.strength,
                              p->framing.convergence,
                              p->framing.window[RV_LEFT],
                              p->framing.window[RV_RIGHT]};
    g_string_append_printf(csv, "%d,%d,", frame, shot);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        rv_csv_add_number(csv, round(1000 * numbers[i]) / 1000 + 0.0);
    g_autoptr(GString) trouble = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(troubles); i++)
        if (p->trouble & (1 << i))
            g_string_append_printf(trouble, "%s%s", trouble->len ? " " : "", troubles[i]);
    rv_csv_add_text(csv, trouble->str);
    rv_csv_end_row(csv);
}

static gboolean write_table(const Report *report, const char *path, gboolean overwrite, GError **error)
{
    g_autoptr(GString) csv = g_string_new("frame,shot_start,seconds,nearest,subject,farthest,strength,"
                                          "convergence,window_left,window_right,trouble,");
    rv_csv_end_row(csv);
    for (guint i = 0; i < report->shots->len; i++) {
        const RvSpan shot = g_array_index(report->shots, RvSpan, i);
        for (int frame = MAX(shot.first, report->frames.first); frame <= MIN(shot.last, report->frames.last);
             frame++)
            add_row(csv, report, frame, shot.first);
    }
    return rv_write_bytes(path, overwrite, csv->str, csv->len, error);
}

/* Centred on @y. @align is the share of the text that lies left of @x. Takes @text. */
static void label(cairo_t *cairo, double x, double y, double align, char *text)
{
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cairo);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans 7");
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, text, -1);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(cairo, x - align * width, y - height / 2.0);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    g_free(text);
}

static void draw_frame_axis(cairo_t *cairo, const Report *report, const RvScriptPlot *plot)
{
    const double power = pow(10, floor(log10(fmax(plot->span / 3, 1))));
    const int step = (int)(plot->span / power > 12 ? 5 * power : power);
    for (int frame = (report->frames.first + step - 1) / step * step; frame <= report->frames.last;
         frame += step) {
        const double x = (frame + 0.5 - plot->first) * plot->width / plot->span;
        cairo_rectangle(cairo, x - 0.5, plot->height, 1, 4);
        cairo_fill(cairo);
        label(cairo, x, plot->height + 12, 0.5, g_strdup_printf("%d", frame));
    }
    for (guint i = 1; i < report->shots->len; i++)
        cairo_rectangle(
            cairo, (g_array_index(report->shots, RvSpan, i).first - plot->first) * plot->width / plot->span,
            0, 0.5, plot->height);
    cairo_fill(cairo);
    label(cairo, plot->width / 2, plot->height + 28, 0.5, g_strdup(_("Frame")));
}

static gboolean write_plot(const Report *report, const char *path, gboolean overwrite, GError **error)
{
    const RvScriptPlot plot = {.frames = report->parallaxes,
                               .first = report->frames.first,
                               .span = report->frames.last - report->frames.first + 1,
                               .limits = rv_comfort_limits(report->plan->settings),
                               .width = WIDTH - LEFT - RIGHT,
                               .height = HEIGHT - TOP - BOTTOM};
    cairo_surface_t *pages[] = {cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL), NULL};
    cairo_t *cairo = cairo_create(pages[0]);
    cairo_translate(cairo, LEFT, TOP);
    rv_script_plot_draw(&plot, cairo);
    draw_frame_axis(cairo, report, &plot);
    cairo_set_line_width(cairo, 1);
    cairo_rectangle(cairo, 0, 0, plot.width, plot.height);
    cairo_stroke(cairo);
    label(cairo, -6, rv_script_plot_y(&plot, plot.limits.front), 1,
          g_strdup_printf(_("%g %% in front"), plot.limits.front));
    label(cairo, -6, rv_script_plot_y(&plot, 0), 1, g_strdup(_("screen")));
    label(cairo, -6, rv_script_plot_y(&plot, -plot.limits.behind), 1,
          g_strdup_printf(_("%g %% behind"), plot.limits.behind));
    label(cairo, 0, -TOP / 2.0, 0,
          g_strdup(_(
              "Parallax from the nearest to the farthest, in percent of the width. The line is the subject, "
              "and red is trouble.")));
    cairo_destroy(cairo);
    const gboolean done = rv_pages_write(&(RvPages){pages, WIDTH, HEIGHT}, path, overwrite, error);
    cairo_surface_destroy(pages[0]);
    return done;
}

static gboolean check_output(const RvCli *cli, const char *path, const RvSource *source, GError **error)
{
    return rv_check_not_input(cli->settings, source->path, path, error) &&
           (cli->overwrite || rv_check_free(path, error));
}

static gboolean is_plot(const char *path)
{
    return rv_has_ending(path, "png") || rv_has_ending(path, "svg") || rv_has_ending(path, "pdf");
}

static gboolean report(RvCli *cli, RvSpan frames, const char *plot, GError **error)
{
    const gboolean is_table = rv_has_ending(cli->output, "csv");
    if (cli->arguments[1] || !(is_table ? !plot || is_plot(plot) : !plot && is_plot(cli->output)))
        return rv_cli_fail_usage(cli, error);
    plot = is_table ? plot : cli->output;
    g_autoptr(RvSource) source = rv_cli_open(cli, cli->arguments[0], error);
    if (!source || !rv_source_check_frame(source, frames.first, error) ||
        !check_output(cli, cli->output, source, error) || (plot && !check_output(cli, plot, source, error)))
        return FALSE;
    if (rv_source_has(source, RV_TRAIT_SPHERE))
        return rv_fail(error, RV_ERROR_USAGE, _("A sphere has no screen to measure against"));
    frames.last = MIN(frames.last, source->extent.frames - 1);
    g_autoptr(RvPlan) plan = rv_cli_plan(cli, source, frames.first);
    g_autoptr(GArray) script = rv_script_new(source->extent.frames);
    if (!rv_script_measure(script, &cli->evaluator, plan, frames, error))
        return FALSE;
    g_autoptr(GArray) shots = rv_list_shots(&cli->evaluator, plan, frames, error);
    g_autofree RvParallax *parallaxes = rv_script_list_parallaxes(script, plan->settings);
    const Report made = {plan, frames, shots, parallaxes};
    if (!shots || (is_table && !write_table(&made, cli->output, cli->overwrite, error)))
        return FALSE;
    return !plot || write_plot(&made, plot, cli->overwrite, error);
}

static RvExit run(RvCli *cli, char **words)
{
    g_autofree char *range = NULL, *plot = NULL;
    const GOptionEntry options[] = {
        {"frames", 0, 0, G_OPTION_ARG_STRING, &range, N_("Only these frames, counted from 0"), "A-B"},
        {"plot", 0, 0, G_OPTION_ARG_FILENAME, &plot,
         N_("Beside the table, write the plot: .png, .svg or .pdf"), N_("FILE")},
        {0}};
    g_autoptr(GError) error = NULL;
    RvSpan frames = {0, G_MAXINT};
    const gboolean is_understood = rv_cli_parse(cli, words, options, 1, &error) &&
                                   (!range || rv_read_frames(range, &frames.first, &frames.last, &error));
    return is_understood && report(cli, frames, plot, &error) ? RV_EXIT_DONE : rv_cli_report(error);
}

const RvCommand rv_report_command = {
    .name = "report",
    .synopsis = N_("INPUT -o TABLE.csv|PLOT.png [--plot FILE]"),
    .summary = N_("Write the depth script: each frame's nearest, subject's and farthest parallax"),
    .takes = RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run,
};
