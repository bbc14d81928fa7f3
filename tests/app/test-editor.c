/* The edit list and the tracking thread, without a display. */
#include "rv-editor.h"
#include "rv-preview.h"
#include "rv-test.h"

typedef struct {
    RvDocument *document;
    RvEditor *editor;
} Fixture;

static const RvPrompt box = {RV_PROMPT_BOX, 0, {0.1f, 0.25f}, {0.4f, 0.75f}};

/* A red square that moves to the right over a dim pattern. */
static void set_up(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("video.mkv");
    g_free(rv_test_command(
        "ffmpeg -v error -y -f lavfi -i gradients=s=160x96:c0=teal:c1=navy:seed=1:speed=0.00001 -f lavfi -i "
        "color=red:s=44x44 "
        "-lavfi overlay=18+3*n:26 -frames:v 20 -c:v ffv1 '%s'",
        path));
    g_autoptr(RvWork) work = rv_work_read(path, NULL, (RvSourceOptions){0}, NULL);
    f->document = rv_document_new();
    f->editor = rv_editor_new(f->document);
    rv_document_set_method(f->document, rv_method_find("ramp", NULL));
    rv_document_take_work(f->document, work);
}

static void tear_down(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_object_unref(f->editor);
    g_object_unref(f->document);
}

static const char *text_of(const Fixture *f, const char *name)
{
    return rv_settings_text(rv_document_get_settings(f->document), rv_setting_named(name));
}

static void test_keys(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    const RvParameter *shift = &rv_shape_values[0];
    rv_editor_add_object(f->editor, box);
    rv_editor_set_shape(f->editor, shift, 0.25f);
    g_assert_cmpstr(text_of(f, "shaping.keys"), ==, "1 * shift=0.25");
    rv_document_set_frame(f->document, 9);
    rv_editor_toggle_key(f->editor);
    rv_document_set_frame(f->document, 3);
    rv_editor_set_shape(f->editor, shift, 0.5f);
    rv_editor_set_easing(f->editor, RV_EASE_HOLD);
    g_assert_cmpstr(text_of(f, "shaping.keys"), ==, "1 3 hold shift=0.5; 1 9 smooth shift=0.25");
    rv_editor_toggle_key(f->editor);
    rv_document_set_frame(f->document, 9);
    rv_editor_toggle_key(f->editor);
    g_assert_cmpstr(text_of(f, "shaping.keys"), ==, "1 * shift=0.25");
    rv_editor_delete(f->editor);
    g_assert_true(!*text_of(f, "shaping.keys") && !*text_of(f, "objects.list"));
    rv_document_undo(f->document);
    g_assert_true(*text_of(f, "shaping.keys") && *text_of(f, "objects.list"));
}

static void test_any_earlier_edit_can_change(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_document_set_text(f->document, rv_setting_named("brush.strokes"),
                         "set 0.5 3 0 inside=1 0.1,0.2; paint 1 2 4 0.3,0.4; nearer 0.1 3 0 0.5,0.6");
    rv_editor_add_object(f->editor, box);
    g_assert_cmpint(rv_editor_get_object(f->editor)->id, ==, 2);
    rv_editor_select(f->editor, 2);
    RvStroke changed = *rv_editor_get_stroke(f->editor);
    changed.softness = 0.25f;
    rv_editor_change_stroke(f->editor, &changed, NULL);
    rv_editor_set_scope(f->editor,
                        &(RvScope){.name = (char[]){"a; é=1"}, .first = 2, .last = 7, .is_hidden = TRUE});
    g_assert_cmpstr(rv_editor_get_scope(f->editor)->name, ==, "a; é=1");
    rv_editor_select(f->editor, 1);
    rv_editor_delete(f->editor);
    g_assert_cmpstr(
        text_of(f, "brush.strokes"), ==,
        "paint 1 2 4 name=a%3B%20é%3D1 frames=2-7 hidden soft=0.25 0.3,0.4; nearer 0.1 3 0 0.5,0.6");
}

static void settle(RvPreview *preview)
{
    while (!rv_preview_is_settled(preview))
        g_main_context_iteration(NULL, TRUE);
}

static void test_tracking_stops_and_goes_on(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvPreview) preview = rv_preview_new(f->document);
    RvTracking *tracking = rv_preview_get_tracking(preview);
    rv_editor_add_object(f->editor, box);
    rv_tracking_set_stopped(tracking, TRUE);
    rv_document_set_frame(f->document, 19);
    settle(preview);
    g_assert_true(rv_preview_lacks_objects(preview) && !rv_preview_uses(preview, rv_layers()->objects.stage));
    rv_tracking_set_stopped(tracking, FALSE);
    settle(preview);
    g_assert_true(rv_preview_uses(preview, rv_layers()->objects.stage) && rv_tracking_is_complete(tracking));

    /* A slider must find the very same track. */
    const RvKey key = rv_preview_get_step(preview, rv_layers()->objects.stage)->key;
    g_autoptr(RvResult) before = rv_cache_find(rv_preview_get_cache(preview), key);
    rv_editor_set_shape(f->editor, &rv_shape_values[0], 0.25f);
    g_assert_true(rv_tracking_is_complete(tracking));
    settle(preview);
    g_autoptr(RvResult) after = rv_cache_find(rv_preview_get_cache(preview),
                                              rv_preview_get_step(preview, rv_layers()->objects.stage)->key);
    g_assert_true(after == before && rv_image_at(after->images[0], 0, 18 + 3 * 19 + 22, 48) > 0.9f);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add("/editor/keys", Fixture, NULL, set_up, test_keys, tear_down);
    g_test_add("/editor/any-earlier-edit-can-change", Fixture, NULL, set_up, test_any_earlier_edit_can_change,
               tear_down);
    g_test_add("/editor/tracking-stops-and-goes-on", Fixture, NULL, set_up, test_tracking_stops_and_goes_on,
               tear_down);
    return g_test_run();
}
