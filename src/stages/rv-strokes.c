#include "rv-strokes.h"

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

/* A number that ends at one of @endings, or at the end of the text. */
static gboolean read_number(const char **text, const char *endings, float low, float high, float *number)
{
    char *end;
    const double value = g_ascii_strtod(*text, &end);
    if (end == *text || !strchr(endings, *end) || !(value >= low && value <= high))
        return FALSE;
    *number = (float)value;
    *text = end + (*end != '\0');
    return TRUE;
}

static gboolean read_stroke(const char *text, RvStroke *stroke)
{
    float frame;
    if (!read_tool(&text, stroke) || !read_number(&text, " \t", 0, 1, &stroke->amount) ||
        !read_number(&text, " \t", 0, 50, &stroke->radius) ||
        !read_number(&text, " \t", 0, 1 << 24, &frame) || frame != floorf(frame))
        return FALSE;
    stroke->frame = (int)frame;
    for (RvPoint point; *text; g_array_append_val(stroke->points, point))
        if (!read_number(&text, ",", -1, 2, &point.x) || !read_number(&text, " \t", -1, 2, &point.y))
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

static void append_number(GString *text, char before, float number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_c(text, before);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%g", round(number * 1e4) / 1e4));
}

char *rv_strokes_append(const char *text, const RvStroke *stroke)
{
    GString *all = g_string_new(text);
    g_string_append_printf(all, "%s%s", *text ? "; " : "", tools[stroke->tool]);
    if (stroke->tool >= RV_TOOL_TRUST)
        g_string_append_printf(all, ":%s", stroke->cue);
    append_number(all, ' ', stroke->amount);
    append_number(all, ' ', stroke->radius);
    g_string_append_printf(all, " %d", stroke->frame);
    for (guint i = 0; i < stroke->points->len; i++) {
        append_number(all, ' ', rv_clamp(g_array_index(stroke->points, RvPoint, i).x, -1, 2));
        append_number(all, ',', rv_clamp(g_array_index(stroke->points, RvPoint, i).y, -1, 2));
    }
    return g_string_free(all, FALSE);
}
