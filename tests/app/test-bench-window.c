/* Scoring models on a folder, in the real window. */
#include "rv-bench-window.h"
#include "rv-driver.h"
#include "rv-report.h"

static const char *title_of(gpointer bench, int pane)
{
    const RvArrangement *shown =
        rv_canvas_get_arrangement(RV_CANVAS(rv_driver_find_type(bench, RV_TYPE_CANVAS)));
    return pane < shown->count ? shown->panes[pane].title : NULL;
}

static const char *line_of(gpointer bench, guint position)
{
    GtkSelectionModel *selection = gtk_list_view_get_model(GTK_LIST_VIEW(rv_driver_find(bench, "list")));
    return gtk_string_list_get_string(
        GTK_STRING_LIST(gtk_single_selection_get_model(GTK_SINGLE_SELECTION(selection))), position);
}

static void add_model(gpointer bench, const char *folder)
{
    g_autofree char *maps = rv_test_path(folder);
    g_autofree char *doubt = rv_test_path("doubt");
    g_signal_emit_by_name(rv_driver_find(bench, "add_model"), "clicked");
    GtkWidget *model = gtk_widget_get_last_child(rv_driver_find(bench, "model_list"));
    gtk_editable_set_text(GTK_EDITABLE(rv_driver_find(model, "maps")), maps);
    gtk_editable_set_text(GTK_EDITABLE(rv_driver_find(model, "uncertainty")), doubt);
    g_object_set(rv_driver_find(model, "holds"), "selected", 0, NULL);
}

/* Two checkpoints, in metres. The early one is five times as far off, and on the room ten times. */
static void make_folders(void)
{
    g_autofree char *folder = rv_test_path("");
    g_free(rv_test_command(
        "sh -c 'cd \"%s\" && mkdir early late doubt && for kind in room street figure; do \"$RELIEVO_CLI\" "
        "render -o set --kind $kind --seed 4 --width 240 --height 160; done'",
        folder));
    g_free(rv_test_command(
        "/usr/bin/python3 -c '"
        "import os, numpy as np; from PIL import Image; os.chdir(\"%s\"); y, x = np.mgrid[:160, :240]\n"
        "for name in (\"room-4\", \"street-4\", \"figure-4\"):\n"
        "  z = np.asarray(Image.open(f\"set/{name}_depth.png\")) / 1000; s = z * (0.005 + x / 9000); e = 1.7 "
        "* s * np.sin(x / 9) * np.cos(y / 7)\n"
        "  for folder, values in ((\"early\", z + e * (10 if name == \"room-4\" else 5)), (\"late\", z + e), "
        "(\"doubt\", s)): np.save(f\"{folder}/{name}.npy\", values)'",
        folder));
}

static GtkWindow *find_bench(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next)
        if (RV_IS_BENCH_WINDOW(window->data) && gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

static void test_two_checkpoints(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    make_folders();
    rv_driver_open_cup(f);
    g_autofree char *set = rv_test_path("set");
    rv_driver_act(f->window, "win.scores", NULL);
    RV_WAIT_UNTIL(find_bench());
    GtkWindow *bench = find_bench();
    gtk_editable_set_text(GTK_EDITABLE(rv_driver_find(bench, "pictures")), set);
    add_model(bench, "early");
    add_model(bench, "late");
    rv_driver_click(rv_driver_find(bench, "start"));
    RV_WAIT_UNTIL(rv_driver_find(bench, "list") && g_strcmp0(title_of(bench, 0), "room-4.png") == 0);

    RvCanvas *canvas = RV_CANVAS(rv_driver_find_type(bench, RV_TYPE_CANVAS));
    const RvPane *panes = rv_canvas_get_arrangement(canvas)->panes;
    /* In the first column the model has no error, and the files differ only in their units. */
    g_assert_cmpfloat_with_epsilon(rv_image_at(panes[1].layer->image, 0, 0, 80),
                                   1000 * rv_image_at(panes[2].layer->image, 0, 0, 80), 0.1);
    rv_driver_point(canvas, 0.5, 0.3);
    rv_driver_screenshot(f, "debugger-bench");
    rv_driver_send("key n");
    RV_WAIT_UNTIL(g_strcmp0(title_of(bench, 0), "room-4.png") != 0);
    g_assert_true(g_str_has_suffix(line_of(bench, 1), title_of(bench, 0)));

    gtk_drop_down_set_selected(GTK_DROP_DOWN(rv_driver_find(bench, "rivals")), 2);
    RV_WAIT_UNTIL(g_strcmp0(title_of(bench, 5), "early − late") == 0);
    g_assert_true(g_str_has_prefix(line_of(bench, 0), "-0.") &&
                  g_str_has_suffix(line_of(bench, 0), "room-4.png"));
    g_free(rv_test_command("sh -c 'cp \"%s\"/../late/room-4.npy \"%s\"/../early/'", set, set));
    RV_WAIT_UNTIL(g_strcmp0(line_of(bench, 2), "+0.000   room-4.png") == 0);

    g_autofree char *figure = rv_test_path("plots.pdf");
    rv_driver_click(rv_driver_find(bench, "export_plots"));
    rv_driver_answer_file_dialog(bench, figure);
    RV_WAIT_UNTIL(g_file_test(figure, G_FILE_TEST_EXISTS));
    g_autofree char *words = rv_test_command("pdftotext '%s' -", figure);
    g_assert_true(strstr(words, "early") && strstr(words, "Oracle") && strstr(words, "Stated interval (%)") &&
                  strstr(words, "60"));

    g_signal_emit_by_name(rv_driver_find(bench, "visit"), "clicked");
    RV_WAIT_UNTIL(rv_driver_find(f->window, "show-errors"));
    gtk_window_destroy(bench);
    rv_driver_settle(f->window);
    g_assert_true(g_str_has_suffix(rv_document_get_source(f->document)->path, "room-4.png"));
    g_assert_false(rv_document_is_modified(f->document));
    rv_driver_click(rv_driver_find(f->window, "show-overconfidence"));
    RV_WAIT_UNTIL(rv_layer_id_equal(rv_preview_get_layer(f->preview),
                                    rv_layer_named("errors.imported-overconfidence")));

    rv_driver_act(f->window, "win.scores", NULL);
    RV_WAIT_UNTIL((bench = find_bench()));
    g_assert_true(
        g_str_has_suffix(gtk_editable_get_text(GTK_EDITABLE(rv_driver_find(bench, "maps"))), "/early"));
    gtk_window_destroy(bench);
}

static void test_a_pair_is_its_own_truth(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("pair.jps");
    g_free(rv_test_command(
        "sh -c 'convert -seed 1 -size 320x240 xc: +noise Random -blur 0x1.5 -normalize %s.png; "
        "%s convert %s.png -o %s --method ramp'",
        path, g_getenv("RELIEVO_CLI"), path, path));
    rv_driver_open(f->window, path);
    rv_driver_press(f, "4");
    RV_WAIT_UNTIL(rv_driver_find(f->window, "open-as-pair"));
    g_assert_null(rv_driver_find(f->window, "show-errors"));
    rv_driver_click(rv_driver_find(f->window, "open-as-pair"));
    RV_WAIT_UNTIL(rv_driver_find(f->window, "show-errors"));
    g_assert_cmpint(rv_document_get_source(f->document)->extent.width, ==, 320);
    rv_document_set_method(f->document, rv_method_find("ramp", NULL));
    rv_driver_settle(f->window);
    const RvReport *report = rv_report_of(rv_preview_get_kept_result(f->preview, rv_layers()->errors));
    g_assert_cmpfloat(report->entries[0].score.figures[RV_MEASURE_C], >, 0.99);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/bench-window/two-checkpoints", "perspective", test_two_checkpoints);
    rv_driver_add_test("/bench-window/a-pair-is-its-own-truth", "ramp", test_a_pair_is_its_own_truth);
    return g_test_run();
}
