#include "rv-handout.h"

#include "rv-figure.h"
#include "rv-step-print.h"

enum { PAGE_WIDTH = 595, PAGE_HEIGHT = 842, MARGIN = 42, WIDTH = PAGE_WIDTH - 2 * MARGIN, GAP = 12 };

static void release_surface(gpointer surface)
{
    if (surface)
        cairo_surface_destroy(surface);
}

static gboolean draw_step(cairo_surface_t *block, const RvLesson *lesson, guint index, gboolean has_answer,
                          double *height, GError **error)
{
    const RvLessonStep *step = &g_array_index(lesson->steps, RvLessonStep, index);
    RvProject *project = rv_lesson_step_prepare(step, NULL, error);
    g_autoptr(RvWork) work = project ? rv_work_read_scene(project, error) : NULL;
    if (!work)
        return FALSE;
    cairo_t *cairo = cairo_create(block);
    const double heading =
        index == 0 ? rv_figure_draw_words(cairo, _(lesson->title), "Sans Bold 14", WIDTH) : 0;
    cairo_translate(cairo, 0, heading);
    const gboolean done =
        rv_step_print(&(RvStepPrint){step, work, index + 1, has_answer, WIDTH}, cairo, height, error);
    cairo_destroy(cairo);
    *height += heading + GAP;
    return done;
}

/* Starts a page if @height does not fit below @top, and shrinks what fits on none. */
static void place(GPtrArray *pages, cairo_surface_t *block, double height, double *top)
{
    const double scale = MIN(1, (PAGE_HEIGHT - 2 * MARGIN) / height);
    if (pages->len == 0 || *top + height > PAGE_HEIGHT - MARGIN) {
        g_ptr_array_add(pages, cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL));
        *top = MARGIN;
    }
    cairo_t *cairo = cairo_create(pages->pdata[pages->len - 1]);
    cairo_translate(cairo, MARGIN, *top);
    cairo_scale(cairo, scale, scale);
    cairo_set_source_surface(cairo, block, 0, 0);
    cairo_paint(cairo);
    cairo_destroy(cairo);
    *top += height;
}

gboolean rv_handout_write(const RvLesson *lesson, gboolean has_answers, const char *path,
                          const RvProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(release_surface);
    double top = 0;
    for (guint i = 0; i < lesson->steps->len; i++) {
        rv_progress_report(progress, _("Rendering"), (double)i / lesson->steps->len);
        cairo_surface_t *block = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
        double height = 0;
        const gboolean is_made = draw_step(block, lesson, i, has_answers, &height, error);
        if (is_made)
            place(pages, block, height, &top);
        cairo_surface_destroy(block);
        if (!is_made)
            return FALSE;
    }
    g_ptr_array_add(pages, NULL);
    return rv_pages_write(&(RvPages){(cairo_surface_t **)pages->pdata, PAGE_WIDTH, PAGE_HEIGHT}, path, TRUE,
                          error);
}
