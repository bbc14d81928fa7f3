#include "rv-handout.h"

#include "rv-evaluate.h"
#include "rv-figure.h"
#include "rv-lesson-score.h"

enum {
    PAGE_WIDTH = 595,
    PAGE_HEIGHT = 842,
    MARGIN = 42,
    WIDTH = PAGE_WIDTH - 2 * MARGIN,
    PICTURES_HEIGHT = 240,
    LARGEST_PIXELS = 1000000
};

static void release_surface(gpointer surface)
{
    if (surface)
        cairo_surface_destroy(surface);
}

/* @score stays NULL unless the step shows one. */
static gboolean arrange(const RvLessonStep *step, RvArrangement *arrangement, char **score, GError **error)
{
    g_autoptr(RvProject) project = rv_lesson_step_prepare(step, NULL, error);
    g_autoptr(RvSource) source = project ? rv_source_open(project->source, error) : NULL;
    if (!source)
        return FALSE;
    g_autoptr(RvPlan) plan =
        rv_plan_new(project->settings, source, MIN(project->frame, source->extent.frames - 1));
    g_autoptr(RvCache) cache = rv_cache_new(rv_film_cache_budget(project->settings));
    const RvLayerId ids[] = {step->layer, step->beside};
    for (int i = 0; i < (step->beside.stage ? 2 : 1); i++) {
        g_autoptr(RvResult) result =
            rv_evaluate(&(RvEvaluator){.cache = cache}, rv_plan_add(plan, ids[i], LARGEST_PIXELS), error);
        g_autoptr(RvLayer) layer = result ? rv_result_layer(result, ids[i], error) : NULL;
        if (!layer)
            return FALSE;
        g_autofree char *title = rv_layer_id_full_title(ids[i]);
        rv_arrangement_set(arrangement, i, layer, rv_layer_id_output(ids[i]), title);
    }
    g_autoptr(RvResult) errors =
        step->shows_score ? rv_evaluate(&(RvEvaluator){.cache = cache},
                                        rv_plan_add(plan, rv_layers()->errors, LARGEST_PIXELS), NULL)
                          : NULL;
    *score = errors ? rv_lesson_score_describe(errors) : NULL;
    const gboolean has_own_shape = rv_layer_id_output(step->layer)->own_shape;
    arrangement->columns = arrangement->count;
    arrangement->width = has_own_shape ? arrangement->panes[0].layer->width : source->extent.width;
    arrangement->height = has_own_shape ? arrangement->panes[0].layer->height : source->extent.height;
    return TRUE;
}

static double add_words(cairo_t *cairo, const char *text, const char *font)
{
    const double height = rv_figure_draw_words(cairo, text, font, WIDTH);
    cairo_translate(cairo, 0, height);
    return height;
}

/* Returns its height. */
static double draw_step(cairo_surface_t *block, const RvLesson *lesson, guint index,
                        const RvArrangement *arrangement, const char *score)
{
    const RvLessonStep *step = &g_array_index(lesson->steps, RvLessonStep, index);
    const char *equation = step->layer.stage->class->equation;
    g_autofree char *text = g_strdup_printf("%u.  %s", index + 1, _(step->text));
    cairo_t *cairo = cairo_create(block);
    double height = index == 0 ? add_words(cairo, _(lesson->title), "Sans Bold 14") : 0;
    height += add_words(cairo, text, "Sans 8");
    height += score ? add_words(cairo, score, "Sans Bold 8") : 0;
    height += equation ? add_words(cairo, equation, "Serif 8") : 0;
    height += rv_figure_draw_panes(cairo, arrangement, WIDTH, PICTURES_HEIGHT, NULL, NULL);
    cairo_destroy(cairo);
    return height + 12;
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

gboolean rv_handout_write(const RvLesson *lesson, const char *path, const RvProgress *progress,
                          GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(release_surface);
    double top = 0;
    for (guint i = 0; i < lesson->steps->len; i++) {
        rv_progress_report(progress, _("Rendering"), (double)i / lesson->steps->len);
        RvArrangement arrangement = {0};
        g_autofree char *score = NULL;
        const gboolean is_made =
            arrange(&g_array_index(lesson->steps, RvLessonStep, i), &arrangement, &score, error);
        cairo_surface_t *block = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
        if (is_made)
            place(pages, block, draw_step(block, lesson, i, &arrangement, score), &top);
        cairo_surface_destroy(block);
        rv_arrangement_clear(&arrangement);
        if (!is_made)
            return FALSE;
    }
    g_ptr_array_add(pages, NULL);
    return rv_pages_write(&(RvPages){(cairo_surface_t **)pages->pdata, PAGE_WIDTH, PAGE_HEIGHT}, path, TRUE,
                          error);
}
