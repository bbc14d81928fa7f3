#include "rv-edit-marks.h"

#include "rv-handles.h"
#include "rv-instances.h"
#include "rv-marks.h"
#include "rv-paint.h"

static const guint8 other_colour[] = {235, 235, 235}, adding_colour[] = {80, 230, 130},
                    removing_colour[] = {255, 110, 100};

static gboolean is_picking(const RvEditMarks *marks)
{
    return rv_view_state_get_tool(rv_viewer_get_state(marks->viewer)) == RV_CANVAS_OBJECTS;
}

static gboolean are_shown(const RvEditMarks *marks)
{
    return is_picking(marks) || rv_view_state_is_editing(rv_viewer_get_state(marks->viewer));
}

static void plan(RvEditMarks *marks)
{
    RvPreview *preview = rv_viewer_get_preview(marks->viewer);
    marks->selected = rv_editor_get_selected(marks->editor);
    if (are_shown(marks) && (is_picking(marks) || rv_editor_get_object(marks->editor)))
        rv_preview_want_first(preview, rv_layers()->objects);
    if (are_shown(marks) && rv_editor_get_stroke(marks->editor))
        rv_preview_want(preview, rv_layers()->brush);
    rv_canvas_redraw_marks(rv_viewer_get_canvas(marks->viewer));
}

static void follow_selection(const RvEditMarks *marks)
{
    if (marks->selected != rv_editor_get_selected(marks->editor))
        rv_preview_refresh(rv_viewer_get_preview(marks->viewer));
}

static void receive(const RvEditMarks *marks, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_KEEPING && are_shown(marks))
        rv_canvas_redraw_marks(rv_viewer_get_canvas(marks->viewer));
}

/* Marching squares: adds the line where @mask, which fills @bounds, crosses a half. */
static void trace_outline(cairo_t *cairo, const RvImage *mask, graphene_rect_t bounds)
{
    static const int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const float across = bounds.size.width / (float)mask->width;
    const float down = bounds.size.height / (float)mask->height;
    for (int y = 0; y + 1 < mask->height; y++) {
        for (int x = 0; x + 1 < mask->width; x++) {
            for (int side = 0, crossings = 0; side < 4; side++) {
                const int *from = corners[side], *to = corners[side + 1];
                const float a = rv_image_row(mask, 0, y + from[1])[x + from[0]] - 0.5f;
                const float b = rv_image_row(mask, 0, y + to[1])[x + to[0]] - 0.5f;
                if ((a > 0) == (b > 0))
                    continue;
                const float column = (float)x + 0.5f + rv_mix((float)from[0], (float)to[0], a / (a - b));
                const float row = (float)y + 0.5f + rv_mix((float)from[1], (float)to[1], a / (a - b));
                (crossings++ % 2 ? cairo_line_to : cairo_move_to)(cairo, bounds.origin.x + column * across,
                                                                  bounds.origin.y + row * down);
            }
        }
    }
}

static void draw_prompt(RvCanvas *canvas, cairo_t *cairo, const RvPrompt *prompt)
{
    const graphene_point_t at =
        rv_canvas_from_picture(canvas, (graphene_point_t){prompt->point.x, prompt->point.y});
    const graphene_point_t corner =
        rv_canvas_from_picture(canvas, (graphene_point_t){prompt->corner.x, prompt->corner.y});
    if (prompt->kind == RV_PROMPT_BOX) {
        cairo_rectangle(cairo, at.x, at.y, corner.x - at.x, corner.y - at.y);
    } else {
        cairo_move_to(cairo, at.x - 6, at.y);
        cairo_rel_line_to(cairo, 12, 0);
    }
    if (prompt->kind == RV_PROMPT_ADD) {
        cairo_move_to(cairo, at.x, at.y - 6);
        cairo_rel_line_to(cairo, 0, 12);
    }
    rv_paint_mark(cairo, prompt->kind == RV_PROMPT_REMOVE ? removing_colour : adding_colour);
}

static void draw_objects(const RvEditMarks *marks, RvCanvas *canvas, cairo_t *cairo)
{
    const RvResult *objects =
        rv_preview_get_kept_result(rv_viewer_get_preview(marks->viewer), rv_layers()->objects);
    const GArray *instances = rv_instances_of(objects);
    const RvObject *selected = rv_editor_get_object(marks->editor);
    for (int i = 0; instances && i < (int)instances->len; i++) {
        const gboolean is_selected = selected && selected->id == g_array_index(instances, RvInstance, i).id;
        const RvImage mask = rv_image_view(objects->images[0], i);
        if (is_selected || is_picking(marks)) {
            trace_outline(cairo, &mask, rv_canvas_get_picture_bounds(canvas));
            rv_paint_mark(cairo, is_selected ? rv_mark_colour : other_colour);
        }
    }
    for (guint i = 0; selected && is_picking(marks) && i < selected->prompts->len; i++)
        if (g_array_index(selected->prompts, RvPrompt, i).frame ==
            rv_document_get_frame(rv_editor_get_document(marks->editor)))
            draw_prompt(canvas, cairo, &g_array_index(selected->prompts, RvPrompt, i));
}

static void draw_stroke(const RvResult *brush, const RvMark *mark, RvCanvas *canvas, cairo_t *cairo)
{
    const graphene_rect_t whole = rv_canvas_get_bounds_of(canvas, brush->region);
    const float across = whole.size.width / (float)brush->images[0]->width;
    const float down = whole.size.height / (float)brush->images[0]->height;
    if (mark->mask)
        trace_outline(cairo, mark->mask,
                      GRAPHENE_RECT_INIT(whole.origin.x + across * (float)mark->box.x,
                                         whole.origin.y + down * (float)mark->box.y,
                                         across * (float)mark->box.width, down * (float)mark->box.height));
    rv_paint_mark(cairo, rv_mark_colour);
    for (guint i = 0; i < mark->points->len; i++) {
        const RvPoint point = g_array_index(mark->points, RvPoint, i);
        const graphene_point_t at = rv_canvas_from_picture(canvas, (graphene_point_t){point.x, point.y});
        if (isnan(point.x))
            cairo_new_sub_path(cairo);
        else
            cairo_line_to(cairo, at.x, at.y);
    }
    rv_paint_mark(cairo, adding_colour);
}

static void draw(const RvEditMarks *marks, cairo_t *cairo)
{
    if (!are_shown(marks))
        return;
    RvCanvas *canvas = rv_viewer_get_canvas(marks->viewer);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    draw_objects(marks, canvas, cairo);
    const RvStroke *stroke = rv_editor_get_stroke(marks->editor);
    const RvResult *brush =
        stroke ? rv_preview_get_kept_result(rv_viewer_get_preview(marks->viewer), rv_layers()->brush) : NULL;
    for (guint i = 0; brush && i < rv_marks_of(brush)->len; i++)
        if (g_array_index(rv_marks_of(brush), RvMark, i).identity == rv_stroke_identity(stroke))
            draw_stroke(brush, &g_array_index(rv_marks_of(brush), RvMark, i), canvas, cairo);
}

void rv_edit_marks_attach(RvEditMarks *marks, RvViewer *viewer, RvEditor *editor)
{
    *marks = (RvEditMarks){.viewer = viewer, .editor = editor, .selected = -1};
    g_signal_connect_swapped(rv_viewer_get_preview(viewer), "planning", G_CALLBACK(plan), marks);
    g_signal_connect_swapped(rv_viewer_get_preview(viewer), "delivered", G_CALLBACK(receive), marks);
    g_signal_connect_swapped(editor, "changed", G_CALLBACK(follow_selection), marks);
    g_signal_connect_swapped(rv_viewer_get_canvas(viewer), "draw-marks", G_CALLBACK(draw), marks);
}
