#include "rv-strokes.h"

#include "rv-text-file.h"

#include "rv-pipeline.h"

static const char *const tools[RV_N_TOOLS] = {"set", "nearer", "farther", "flatten", "trust", "distrust"};

static void clear_stroke(gpointer stroke)
{
    g_array_unref(((RvStroke *)stroke)->points);
}

static gboolean read_tool(const char **text, RvStroke *stroke)
{
    const gsize length = strcspn(*text, " \t");
    g_autofree char *word = g_strndup(*text, length);
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    *text += length;
    while (stroke->tool < RV_N_TOOLS && g_strcmp0(parts[0], tools[stroke->tool]) != 0)
        stroke->tool++;
    if (stroke->tool == RV_N_TOOLS || !parts[1])
        return stroke->tool < RV_TOOL_TRUST;
    const RvStage *cue = rv_pipeline_find_stage(rv_cues(), parts[1]);
    stroke->cue = cue ? cue->id : NULL;
    return cue && stroke->tool >= RV_TOOL_TRUST;
}

static gboolean read_stroke(const char *text, RvStroke *stroke)
{
    float frame;
    if (!read_tool(&text, stroke) || !rv_read_number(&text, " \t", 0, 1, &stroke->amount) ||
        !rv_read_number(&text, " \t", 0, 50, &stroke->radius) ||
        !rv_read_number(&text, " \t", 0, 1 << 24, &frame) || frame != floorf(frame))
        return FALSE;
    stroke->frame = (int)frame;
    for (RvPoint point; *text; g_array_append_val(stroke->points, point))
        if (!rv_read_number(&text, ",", -1, 2, &point.x) || !rv_read_number(&text, " \t", -1, 2, &point.y))
            return FALSE;
    return stroke->points->len > 0;
}

GArray *rv_strokes_parse(const char *text, GError **error)
{
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(RvStroke));
    g_array_set_clear_func(strokes, clear_stroke);
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    for (char **part = parts; *part; part++) {
        if (!*g_strstrip(*part))
            continue;
        const RvStroke stroke = {.points = g_array_new(FALSE, FALSE, sizeof(RvPoint))};
        g_array_append_val(strokes, stroke);
        if (!read_stroke(*part, &g_array_index(strokes, RvStroke, strokes->len - 1))) {
            rv_fail(error, RV_ERROR_USAGE,
                    _("Stroke %u is not of the form “TOOL AMOUNT RADIUS FRAME X,Y…”, as in “set 0.8 3 0 "
                      "0.2,0.5 0.3,0.5”"),
                    strokes->len);
            return NULL;
        }
    }
    return g_steal_pointer(&strokes);
}

char *rv_strokes_append(const char *text, const RvStroke *stroke)
{
    GString *all = g_string_new(text);
    g_string_append_printf(all, "%s%s", *text ? "; " : "", tools[stroke->tool]);
    if (stroke->tool >= RV_TOOL_TRUST)
        g_string_append_printf(all, ":%s", stroke->cue);
    rv_append_number(all, " ", stroke->amount);
    rv_append_number(all, " ", stroke->radius);
    g_string_append_printf(all, " %d", stroke->frame);
    for (guint i = 0; i < stroke->points->len; i++) {
        rv_append_number(all, " ", rv_clamp(g_array_index(stroke->points, RvPoint, i).x, -1, 2));
        rv_append_number(all, ",", rv_clamp(g_array_index(stroke->points, RvPoint, i).y, -1, 2));
    }
    return g_string_free(all, FALSE);
}
