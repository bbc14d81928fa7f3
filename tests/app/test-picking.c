/* The part of the artist's walk-through that is about objects, in the real window. */
#include "rv-driver.h"
#include "rv-strokes.h"

static void click(const RvFixture *f, const char *name)
{
    rv_driver_click(rv_driver_find(f->window, name));
    rv_driver_point(f->canvas, 0.5, 0.5);
    rv_driver_settle(f->window);
}

/* Into the number of the row with that name. */
static void type_number(const RvFixture *f, const char *row, const char *number)
{
    GtkWidget *text =
        rv_driver_find_type(rv_driver_find(rv_driver_find(f->window, "edit_list"), row), GTK_TYPE_TEXT);
    /* It may lie below the part of the list that shows. */
    gtk_widget_grab_focus(text);
    rv_driver_send("key ctrl+a type %s", number);
    rv_driver_send("key Return");
}

/* Between places in the picture. */
static void drag(const RvFixture *f, graphene_point_t from, graphene_point_t to)
{
    const double width = gtk_widget_get_width(GTK_WIDGET(f->canvas)),
                 height = gtk_widget_get_height(GTK_WIDGET(f->canvas));
    from = rv_canvas_from_picture(f->canvas, from);
    to = rv_canvas_from_picture(f->canvas, to);
    rv_driver_drag(f->canvas, from.x / width, from.y / height, to.x / width, to.y / height);
    rv_driver_settle(f->window);
}

static float shown_at(const RvFixture *f, float x, float y)
{
    rv_driver_settle(f->window);
    return rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, x, y);
}

/* A pan across the photo, in which the cup goes from the right to the left. */
static char *make_video(void)
{
    char *video = rv_test_path("cup.mkv");
    g_free(rv_test_command(
        "ffmpeg -v error -y -loop 1 -i '%s' -vf scale=600:400,crop=500:400:6*n:0 -frames:v 16 -c:v ffv1 '%s'",
        RV_CUP, video));
    return video;
}

static void paint_beside_the_cup(const RvFixture *f)
{
    rv_driver_press(f, "b plus");
    GtkWidget *bar = rv_driver_find(f->window, "brush_bar");
    gtk_drop_down_set_selected(GTK_DROP_DOWN(rv_driver_find(bar, "tools")), RV_TOOL_PAINT);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(rv_driver_find(bar, "confinement")), 2);
    const float on_cup = shown_at(f, 0.4f, 0.3f);
    drag(f, (graphene_point_t){0.4f, 0.3f}, (graphene_point_t){0.95f, 0.3f});
    g_assert_true(
        g_str_has_prefix(rv_driver_text(f, "brush.strokes"), "paint 0.8 3.13 15 soft=0.5 outside=1 "));
    g_assert_cmpfloat_with_epsilon(shown_at(f, 0.9f, 0.3f), 0.8, 1e-3);
    g_assert_cmpfloat(shown_at(f, 0.4f, 0.3f), ==, on_cup);
    rv_driver_check_fits_small_screen(f);
    g_assert_null(rv_driver_find(f->window, "stroke_form"));
    rv_driver_click_label(rv_driver_find(f->window, "edit_list"), "Paint, on frame 15");
    RV_WAIT_UNTIL(!rv_driver_find(f->window, "brush_bar"));
    type_number(f, "nearness", "0.1");
    RV_WAIT_UNTIL(g_str_has_prefix(rv_driver_text(f, "brush.strokes"), "paint 0.1 "));
    click(f, "delete_button");
    g_assert_cmpstr(rv_driver_text(f, "brush.strokes"), ==, "");
    rv_driver_press(f, "ctrl+z Escape");
    g_assert_cmpfloat_with_epsilon(shown_at(f, 0.9f, 0.3f), 0.1, 1e-3);
}

static void test_finishing_a_shot(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *video = make_video();
    rv_document_set_text(f->document, rv_setting_named("features.patches"), "48");
    rv_driver_open(f->window, video);
    rv_driver_press(f, "a");
    drag(f, (graphene_point_t){0.33f, 0.03f}, (graphene_point_t){0.83f, 0.77f});
    click(f, "name");
    rv_driver_send("type Cup");
    click(f, "key");
    g_assert_true(g_str_has_prefix(rv_driver_text(f, "objects.list"), "1 name=Cup box:0:0.3"));

    rv_driver_press(f, "End");
    type_number(f, "behind", "0.5");
    RV_WAIT_UNTIL(strstr(rv_driver_text(f, "shaping.keys"), "1 0 smooth; 1 15 smooth behind=0.5"));
    g_assert_cmpfloat(shown_at(f, 0.95f, 0.95f), <=, 0.5);
    click(f, "show_matte");
    g_assert_true(shown_at(f, 0.4f, 0.3f) > 0.99f && shown_at(f, 0.75f, 0.3f) < 0.01f);
    click(f, "show_depth");
    paint_beside_the_cup(f);

    g_autofree char *project = rv_test_path("cup.relievo");
    rv_driver_press(f, "ctrl+s");
    rv_driver_answer_file_dialog(f->window, project);
    RV_WAIT_UNTIL(!rv_document_is_modified(f->document));
    g_autoptr(RvSettings) saved = rv_settings_copy(rv_document_get_settings(f->document));
    rv_driver_open(f->window, project);
    g_assert_true(
        rv_settings_agree(saved, rv_document_get_settings(f->document), rv_parameters()->objects.list) &&
        rv_settings_agree(saved, rv_document_get_settings(f->document), rv_parameters()->shaping.keys));
    g_assert_cmpfloat_with_epsilon(shown_at(f, 0.9f, 0.3f), 0.1, 1e-3);
}

static const char *title_shown(const RvFixture *f)
{
    const RvArrangement *shown = rv_canvas_get_arrangement(f->canvas);
    return shown->count == 2 ? shown->panes[shown->wipe == 0].title : "";
}

static void visit_risky_places(const RvFixture *f)
{
    rv_driver_press(f, "h");
    RV_WAIT_UNTIL(g_pattern_match_simple("Risky place 1 of *: Left view", title_shown(f)));
    RV_WAIT_UNTIL(g_pattern_match_simple("Risky place 1 of *: Right view", title_shown(f)));
    rv_driver_settle(f->window);
    g_assert_cmpfloat(rv_canvas_get_zoom(f->canvas), ==, 1);
    g_assert_cmpint(rv_canvas_get_layer(f->canvas)->width, ==,
                    rv_document_get_source(f->document)->extent.width);
    rv_driver_press(f, "h h shift+h");
    RV_WAIT_UNTIL(g_str_has_prefix(title_shown(f), "Risky place 2 of "));
    rv_driver_press(f, "Escape ctrl+0");
    g_assert_cmpstr(title_shown(f), ==, "");
}

static void test_repairing_an_edge(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    visit_risky_places(f);
    rv_driver_press(f, "b");
    GtkDropDown *tools = GTK_DROP_DOWN(rv_driver_find(rv_driver_find(f->window, "brush_bar"), "tools"));
    g_assert_cmpuint(g_list_model_get_n_items(gtk_drop_down_get_model(tools)), ==, RV_TOOL_INCLUDE);
    rv_driver_press(f, "a");
    drag(f, (graphene_point_t){0.27f, 0.03f}, (graphene_point_t){0.7f, 0.77f});
    g_assert_null(rv_driver_find(f->window, "feather"));
    rv_driver_click_label(rv_driver_find(f->window, "edit_list"), "Edge");
    RV_WAIT_UNTIL(rv_driver_find(f->window, "feather"));
    type_number(f, "feather", "0.2");
    RV_WAIT_UNTIL(strstr(rv_driver_text(f, "shaping.keys"), "1 * feather=0.2"));

    rv_driver_press(f, "b");
    gtk_drop_down_set_selected(tools, RV_TOOL_INCLUDE);
    g_assert_cmpfloat(shown_at(f, 0.85f, 0.2f), ==, 0);
    drag(f, (graphene_point_t){0.6f, 0.2f}, (graphene_point_t){0.9f, 0.2f});
    g_assert_true(g_str_has_prefix(rv_driver_text(f, "brush.strokes"), "include 1 2.5 0 soft=0.5 object=1 "));
    g_assert_cmpfloat(shown_at(f, 0.85f, 0.2f), >, 0.99);
    rv_driver_check_fits_small_screen(f);
    gtk_drop_down_set_selected(tools, RV_TOOL_NEARER);
    rv_driver_settle(f->window);
    rv_driver_check_fits_small_screen(f);
    gtk_drop_down_set_selected(tools, RV_TOOL_EXCLUDE);
    rv_driver_press(f, "ctrl+z");
    g_assert_cmpfloat(shown_at(f, 0.85f, 0.2f), ==, 0);
    /* With the object, its tools go. */
    rv_driver_press(f, "ctrl+z ctrl+z");
    g_assert_cmpuint(gtk_drop_down_get_selected(tools), ==, RV_TOOL_SET);
}

static void test_without_the_model(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *link = rv_test_path("sam2.1-hiera-tiny");
    g_assert_no_errno(unlink(link));
    rv_driver_open_cup(f);
    rv_driver_press(f, "a");
    drag(f, (graphene_point_t){0.5f, 0.4f}, (graphene_point_t){0.5f, 0.4f});
    g_assert_cmpstr(rv_driver_text(f, "objects.list"), ==, "");
    g_assert_nonnull(
        strstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(f->window, "advice"))), "models fetch sam"));
    rv_document_set_text(f->document, rv_parameters()->objects.list, "1 add:0:0.5,0.4");
    rv_driver_settle(f->window);
    g_assert_true(rv_driver_find(f->window, "models_button") && !rv_canvas_get_layer(f->canvas));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/picking/finishing-a-shot", NULL, test_finishing_a_shot);
    rv_driver_add_test("/picking/repairing-an-edge", NULL, test_repairing_an_edge);
    rv_driver_add_test("/picking/without-the-model", "ramp", test_without_the_model);
    return g_test_run();
}
