#include "rv-step-view.h"

#include "rv-dock.h"

static const float degree = RV_PI / 180;

void rv_step_show(const RvLessonStep *step, gboolean is_revealed, RvViewer *viewer, RvCompareBar *compare_bar)
{
    RvViewState *state = rv_viewer_get_state(viewer);
    if (!is_revealed) {
        rv_view_state_set_scene(state, rv_layers()->source, (RvLayerId){0}, NULL);
        rv_canvas_fit(rv_viewer_get_canvas(viewer));
        return;
    }
    const RvLessonView *view = &step->view;
    rv_view_state_set_compared(state, rv_layers()->source);
    rv_view_state_set_scene(state, step->layer, step->beside, step->panel);
    g_autoptr(GEnumClass) modes = g_type_class_ref(rv_view_mode_get_type());
    if (view->mode)
        rv_view_state_set_view(state, g_enum_get_value_by_nick(modes, view->mode)->value);
    gtk_adjustment_set_value(rv_compare_bar_get_wipe(compare_bar), view->wipe);
    rv_canvas_set_pose(rv_viewer_get_canvas(viewer), (RvCanvasPose){view->zoom,
                                                                    {view->centre[0], view->centre[1]},
                                                                    view->angles[0] * degree,
                                                                    view->angles[1] * degree});
}

void rv_step_take_view(RvLessonStep *step, RvViewer *viewer, RvCompareBar *compare_bar)
{
    RvViewState *state = rv_viewer_get_state(viewer);
    const RvViewMode mode = rv_view_state_get_view(state);
    const RvCanvasPose pose = rv_canvas_get_pose(rv_viewer_get_canvas(viewer));
    const char *panel = rv_view_state_get_panel(state);
    g_autoptr(GEnumClass) modes = g_type_class_ref(rv_view_mode_get_type());
    step->layer = rv_preview_get_layer(rv_viewer_get_preview(viewer));
    step->beside = rv_view_state_is_comparing(state) ? rv_view_state_get_compared(state) : (RvLayerId){0};
    step->panel = rv_dock_find_kind(panel) ? g_strdup(panel) : NULL;
    step->view = (RvLessonView){.mode = mode > RV_VIEW_BESIDE
                                            ? g_intern_string(g_enum_get_value(modes, (int)mode)->value_nick)
                                            : NULL,
                                .wipe = (float)gtk_adjustment_get_value(rv_compare_bar_get_wipe(compare_bar)),
                                .zoom = (float)pose.zoom,
                                .centre = {rv_clamp(pose.centre.x, 0, 1), rv_clamp(pose.centre.y, 0, 1)},
                                .angles = {pose.yaw / degree, pose.pitch / degree}};
}
