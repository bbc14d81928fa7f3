#include "rv-cut-list.h"

#include "rv-scope.h"

static int compare_edits(gconstpointer a, gconstpointer b)
{
    return ((const RvCutEdit *)a)->frame - ((const RvCutEdit *)b)->frame;
}

GArray *rv_cut_list_parse(const char *text, GError **error)
{
    g_auto(GStrv) items = rv_split_at(text, ";");
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(RvCutEdit));
    for (char **item = items; *item; item++) {
        g_auto(GStrv) words = rv_split_at(*item, RV_SPACES);
        RvCutEdit edit = {.is_cut = !g_str_equal(words[0], "not")};
        const char *number = words[edit.is_cut ? 0 : 1];
        if (g_strv_length(words) != (edit.is_cut ? 1 : 2) ||
            !rv_read_whole_number(&number, "", 1, &edit.frame)) {
            rv_fail(error, RV_ERROR_USAGE, _("“%s” is not a frame after the first, as in “120” or “not 87”"),
                    *item);
            return NULL;
        }
        g_array_append_val(edits, edit);
    }
    g_array_sort(edits, compare_edits);
    return g_steal_pointer(&edits);
}

gboolean rv_cut_list_check(const char *text, GError **error)
{
    g_autoptr(GArray) edits = rv_cut_list_parse(text, error);
    for (guint i = 1; edits && i < edits->len; i++)
        if (g_array_index(edits, RvCutEdit, i).frame == g_array_index(edits, RvCutEdit, i - 1).frame)
            return rv_fail(error, RV_ERROR_USAGE, _("Frame %d is named twice"),
                           g_array_index(edits, RvCutEdit, i).frame);
    return edits != NULL;
}

gboolean rv_cut_list_decide(const GArray *edits, int frame, gboolean is_found)
{
    guint place;
    const gboolean is_named =
        g_array_binary_search((GArray *)edits, &(RvCutEdit){.frame = frame}, compare_edits, &place);
    return is_named ? g_array_index(edits, RvCutEdit, place).is_cut : is_found;
}

char *rv_cut_list_with(const char *text, int frame, gboolean is_cut, gboolean is_found)
{
    g_autoptr(GArray) edits = rv_cut_list_parse(text, NULL);
    const RvCutEdit edit = {frame, is_cut};
    guint place;
    if (g_array_binary_search(edits, &edit, compare_edits, &place))
        g_array_remove_index(edits, place);
    if (is_cut != is_found)
        g_array_append_val(edits, edit);
    g_array_sort(edits, compare_edits);
    GString *changed = g_string_new(NULL);
    for (guint i = 0; i < edits->len; i++) {
        const RvCutEdit *item = &g_array_index(edits, RvCutEdit, i);
        g_string_append_printf(changed, "%s%s%d", i ? "; " : "", item->is_cut ? "" : "not ", item->frame);
    }
    return g_string_free(changed, FALSE);
}
