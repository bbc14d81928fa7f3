#include "rv-strokes.h"

#include "rv-text-file.h"

#include "rv-pipeline.h"

static const RvChoice tools[RV_N_TOOLS] = {
    {"set", N_("Set depth")},
    {"nearer", N_("Push nearer")},
    {"farther", N_("Push farther")},
    {"flatten", N_("Flatten")},
    {"trust", N_("Trust a cue")},
    {"distrust", N_("Distrust a cue")},
    {"paint", N_("Paint")},
    {"smooth", N_("Smooth")},
    {"erase", N_("Erase")},
    {"include", N_("Add to an object")},
    {"exclude", N_("Take from an object")},
};

const char *rv_tool_title(RvTool tool)
{
    return _(tools[tool].label);
}

RvKey rv_stroke_identity(const RvStroke *stroke)
{
    RvKey key = stroke->frame;
    rv_key_add(&key, stroke->points->data, stroke->points->len * sizeof(RvPoint));
    return key;
}

static void clear_stroke(gpointer data)
{
    RvStroke *stroke = data;
    g_free(stroke->scope.name);
    g_array_unref(stroke->points);
}

static gboolean read_tool(const char *word, RvStroke *stroke)
{
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    while (stroke->tool < RV_N_TOOLS && !g_str_equal(parts[0], tools[stroke->tool].id))
        stroke->tool++;
    const RvStage *cue = parts[1] ? rv_pipeline_find_stage(rv_cues(), parts[1]) : NULL;
    stroke->cue = cue ? cue->id : NULL;
    return rv_tool_weighs_cue(stroke->tool) ? cue != NULL : stroke->tool < RV_N_TOOLS && !parts[1];
}

static gboolean read_value(const char *word, float low, float high, float *number)
{
    return rv_read_number(&word, "", low, high, number);
}

static gboolean read_option(const char *word, RvStroke *stroke)
{
    const char *spread = rv_option_value(word, "spread"), *softness = rv_option_value(word, "soft");
    const gboolean is_matte = rv_tool_paints_matte(stroke->tool);
    const char *inside = rv_option_value(word, is_matte ? "object" : "inside");
    const char *outside = is_matte ? NULL : rv_option_value(word, "outside");
    if (spread)
        return read_value(spread, 1, RV_WIDEST_SPREAD, &stroke->spread);
    if (softness)
        return read_value(softness, 0, 1, &stroke->softness);
    if (!inside && !outside)
        return rv_scope_read(&stroke->scope, word);
    stroke->confinement.is_outside = outside != NULL;
    return rv_read_whole_number(outside ? &outside : &inside, "", 1, &stroke->confinement.object);
}

static gboolean read_stroke(const char *text, RvStroke *stroke)
{
    g_autofree char *head = g_strndup(text, strcspn(text, RV_SPACES));
    text += strlen(head);
    if (!read_tool(head, stroke) || !rv_read_number(&text, RV_SPACES, 0, 1, &stroke->amount) ||
        !rv_read_number(&text, RV_SPACES, 0, RV_LARGEST_RADIUS, &stroke->radius) ||
        !rv_read_whole_number(&text, RV_SPACES, 0, &stroke->frame))
        return FALSE;
    stroke->softness = rv_tool_pushes(stroke->tool) ? 1 : 0;
    for (text += strspn(text, RV_SPACES); *text; text += strspn(text, RV_SPACES)) {
        g_autofree char *option = g_ascii_isalpha(*text) ? g_strndup(text, strcspn(text, RV_SPACES)) : NULL;
        RvPoint point;
        if (option && read_option(option, stroke))
            text += strlen(option);
        else if (!option && rv_read_number(&text, ",", -1, 2, &point.x) &&
                 rv_read_number(&text, RV_SPACES, -1, 2, &point.y))
            g_array_append_val(stroke->points, point);
        else
            return FALSE;
    }
    stroke->softness = rv_tool_has_softness(stroke->tool) ? stroke->softness : 0;
    return stroke->points->len > 0;
}

GArray *rv_strokes_parse(const char *text, GError **error)
{
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(RvStroke));
    g_array_set_clear_func(strokes, clear_stroke);
    g_auto(GStrv) parts = rv_split_at(text, ";");
    for (char **part = parts; *part; part++) {
        const RvStroke stroke = {.scope = RV_UNLIMITED, .points = g_array_new(FALSE, FALSE, sizeof(RvPoint))};
        g_array_append_val(strokes, stroke);
        if (!read_stroke(*part, &g_array_index(strokes, RvStroke, strokes->len - 1))) {
            rv_fail(error, RV_ERROR_USAGE,
                    _("Stroke %u is not of the form “TOOL AMOUNT RADIUS FRAME X,Y…”, as in “set 0.8 3 0 "
                      "0.2,0.5 0.3,0.5”"),
                    strokes->len);
            return NULL;
        }
        const RvStroke *last = &g_array_index(strokes, RvStroke, strokes->len - 1);
        if (rv_tool_paints_matte(last->tool) && !last->confinement.object) {
            rv_fail(error, RV_ERROR_USAGE, _("Stroke %u must say whose matte it paints, as in “object=1”"),
                    strokes->len);
            return NULL;
        }
    }
    return g_steal_pointer(&strokes);
}

static void append_stroke(GString *text, const RvStroke *stroke)
{
    g_string_append_printf(text, "%s%s", text->len ? "; " : "", tools[stroke->tool].id);
    if (rv_tool_weighs_cue(stroke->tool))
        g_string_append_printf(text, ":%s", stroke->cue);
    rv_append_number(text, " ", stroke->amount);
    rv_append_number(text, " ", stroke->radius);
    g_string_append_printf(text, " %d", stroke->frame);
    rv_scope_append(text, &stroke->scope);
    if (rv_tool_spreads(stroke->tool) && stroke->spread > 0)
        rv_append_number(text, " spread=", stroke->spread);
    if (rv_tool_has_softness(stroke->tool) && stroke->softness != (rv_tool_pushes(stroke->tool) ? 1 : 0))
        rv_append_number(text, " soft=", stroke->softness);
    if (rv_tool_paints_matte(stroke->tool))
        g_string_append_printf(text, " object=%d", stroke->confinement.object);
    else if (stroke->confinement.object)
        g_string_append_printf(text, " %s=%d", stroke->confinement.is_outside ? "outside" : "inside",
                               stroke->confinement.object);
    for (guint i = 0; i < stroke->points->len; i++) {
        rv_append_number(text, " ", rv_clamp(g_array_index(stroke->points, RvPoint, i).x, -1, 2));
        rv_append_number(text, ",", rv_clamp(g_array_index(stroke->points, RvPoint, i).y, -1, 2));
    }
}

char *rv_strokes_format(const GArray *strokes)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < strokes->len; i++)
        append_stroke(text, &g_array_index(strokes, RvStroke, i));
    return g_string_free(text, FALSE);
}

char *rv_strokes_append(const char *text, const RvStroke *stroke)
{
    GString *all = g_string_new(text);
    append_stroke(all, stroke);
    return g_string_free(all, FALSE);
}
