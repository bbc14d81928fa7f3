#include "rv-shapes.h"

#include "rv-scope.h"
#include "rv-stages.h"
#include "rv-text-file.h"

typedef RvShape Parameters;

const RvParameter rv_shape_values[] = {
    {"shift", N_("Nearer"), N_("Moves it nearer, or below 0 farther."), RV_FIELD(NUMBER, shift),
     RV_RANGE(0, -1, 1)},
    {"behind", N_("Send the rest back"), N_("Makes room for an object that is the nearest thing already."),
     RV_FIELD(NUMBER, behind), RV_RANGE(0, 0, 1)},
    {"round", N_("Round"), N_("Swells it like a cushion with its outline."), RV_FIELD(NUMBER, round),
     RV_RANGE(0, 0, 1)},
    {"relief", N_("Relief"), N_("Multiplies the differences of depth within it."), RV_FIELD(NUMBER, relief),
     RV_RANGE(1, 0, 4)},
    {"depth", N_("Depth"), N_("The nearness that it is set to."), RV_FIELD(NUMBER, depth),
     RV_RANGE(0.5, 0, 1)},
    {"fix", N_("Hold at that depth"), N_("At 1 it stays there, whatever the cues say."),
     RV_FIELD(NUMBER, fix), RV_RANGE(0, 0, 1)},
    {"ground", N_("Stand on the ground"),
     N_("Moves it until its lowest parts have the depth of what lies below them."), RV_FIELD(NUMBER, ground),
     RV_RANGE(0, 0, 1)},
    {"flatten", N_("Flatten"), N_("Presses it into the plane that fits it best."), RV_FIELD(NUMBER, flatten),
     RV_RANGE(0, 0, 1)},
    {"attach", N_("Lay on its surroundings"),
     N_("Presses it into the plane of what is around it, as for a poster on a wall."),
     RV_FIELD(NUMBER, attach), RV_RANGE(0, 0, 1)},
    {"turn", N_("Turn"), N_("Brings its right side this much nearer than its left."), RV_FIELD(NUMBER, turn),
     RV_RANGE(0, -1, 1)},
    {"lean", N_("Lean"), N_("Brings its bottom this much nearer than its top."), RV_FIELD(NUMBER, lean),
     RV_RANGE(0, -1, 1)},
    {"converge", N_("Keep on the screen"),
     N_("At 1 it is the subject: the convergence follows it through the shot, and the grade makes it round."),
     RV_FIELD(NUMBER, converge), RV_RANGE(0, 0, 1)},
    {"grow", N_("Grow the edge"), N_("Moves its outline outwards, or below 0 inwards."),
     RV_FIELD(NUMBER, grow), RV_RANGE(0, -2, 2), .unit = RV_UNIT_SIZE},
    {"feather", N_("Feather the edge"),
     N_("Blurs its matte by this deviation. A wide feather stretches the picture where it would tear."),
     RV_FIELD(NUMBER, feather), RV_RANGE(0, 0, 2), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {0},
};

static const char *const easings[RV_N_EASINGS] = {"smooth", "linear", "hold"};

static RvShape default_shape(void)
{
    RvShape shape;
    for (const RvParameter *value = rv_shape_values; value->id; value++)
        *rv_shape_value(&shape, value) = (float)value->default_value;
    return shape;
}

static gboolean read_word(const char *word, RvShapeKey *key)
{
    for (RvEasing easing = 0; easing < RV_N_EASINGS; easing++) {
        if (g_str_equal(word, easings[easing])) {
            key->easing = easing;
            return TRUE;
        }
    }
    for (const RvParameter *value = rv_shape_values; value->id; value++) {
        const char *number = rv_option_value(word, value->id);
        if (number)
            return rv_read_number(&number, "", (float)value->low, (float)value->high,
                                  rv_shape_value(&key->shape, value));
    }
    return FALSE;
}

static gboolean read_key(const char *text, RvShapeKey *key, GError **error)
{
    g_auto(GStrv) words = rv_split_at(text, RV_SPACES);
    const char *object = words[0], *frame = words[1];
    *key = (RvShapeKey){.frame = RV_EVERY_FRAME, .shape = default_shape()};
    if (!frame || !rv_read_whole_number(&object, "", 1, &key->object) ||
        !(g_str_equal(frame, "*") || rv_read_whole_number(&frame, "", 0, &key->frame)))
        return rv_fail(error, RV_ERROR_USAGE,
                       _("A key starts with its object and its frame or a star, as in “1 * shift=0.2”"));
    gboolean says_fix = FALSE, says_depth = FALSE;
    for (char **word = words + 2; *word; word++) {
        if (!read_word(*word, key))
            return rv_fail(error, RV_ERROR_USAGE, _("A key of object %d cannot have “%s”"), key->object,
                           *word);
        says_fix |= rv_option_value(*word, "fix") != NULL;
        says_depth |= rv_option_value(*word, "depth") != NULL;
    }
    if (says_depth && !says_fix)
        key->shape.fix = 1;
    return TRUE;
}

static int compare_keys(gconstpointer first, gconstpointer second)
{
    const RvShapeKey *a = first, *b = second;
    return a->object != b->object ? a->object - b->object : a->frame - b->frame;
}

GArray *rv_shape_keys_parse(const char *text, GError **error)
{
    g_auto(GStrv) items = rv_split_at(text, ";");
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(RvShapeKey));
    for (char **item = items; *item; item++) {
        RvShapeKey key;
        if (!read_key(*item, &key, error))
            return NULL;
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);
    return g_steal_pointer(&keys);
}

gboolean rv_shape_keys_check(const char *text, GError **error)
{
    g_autoptr(GArray) keys = rv_shape_keys_parse(text, error);
    for (guint i = 1; keys && i < keys->len; i++) {
        const RvShapeKey *key = &g_array_index(keys, RvShapeKey, i), *before = key - 1;
        if (key->object == before->object && (key->frame == before->frame || before->frame == RV_EVERY_FRAME))
            return rv_fail(error, RV_ERROR_USAGE, _("Object %d has two keys for one frame"), key->object);
    }
    return keys != NULL;
}

static void append_key(GString *text, RvShapeKey key)
{
    g_string_append_printf(text, "%s%d ", text->len ? "; " : "", key.object);
    if (key.frame == RV_EVERY_FRAME)
        g_string_append_c(text, '*');
    else
        g_string_append_printf(text, "%d %s", key.frame, easings[key.easing]);
    for (const RvParameter *value = rv_shape_values; value->id; value++) {
        const float *number = rv_shape_value(&key.shape, value);
        /* A depth alone would be taken as fixed. */
        const gboolean is_needed = number == &key.shape.fix && key.shape.depth != default_shape().depth;
        if (is_needed || *number != (float)value->default_value) {
            g_string_append_printf(text, " %s", value->id);
            rv_append_number(text, "=", *number);
        }
    }
}

char *rv_shape_keys_format(const GArray *keys)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++)
        append_key(text, g_array_index(keys, RvShapeKey, i));
    return g_string_free(text, FALSE);
}

RvShapeKey *rv_shape_keys_find(const GArray *keys, int object, int frame, int direction)
{
    for (guint i = 0; i < keys->len; i++) {
        RvShapeKey *key = &g_array_index(keys, RvShapeKey, direction > 0 ? i : keys->len - 1 - i);
        if (key->object == object && (key->frame > frame) == (direction > 0))
            return key;
    }
    return NULL;
}

RvShape rv_shape_at(const GArray *keys, int object, int frame)
{
    const RvShapeKey *before = rv_shape_keys_find(keys, object, frame, -1);
    const RvShapeKey *after = rv_shape_keys_find(keys, object, frame, 1);
    if (!before || !after)
        return before ? before->shape : after ? after->shape : default_shape();
    const float elapsed = (float)(frame - before->frame) / (float)(after->frame - before->frame);
    const float shares[RV_N_EASINGS] = {rv_smoothstep(0, 1, elapsed), elapsed, 0};
    RvShape from = before->shape, to = after->shape;
    /* A depth that is not held means nothing, and must not be passed through on the way. */
    if (from.fix == 0 && frame > before->frame)
        from.depth = to.depth;
    else if (to.fix == 0)
        to.depth = from.depth;
    for (const RvParameter *value = rv_shape_values; value->id; value++)
        *rv_shape_value(&from, value) =
            rv_mix(*rv_shape_value(&from, value), *rv_shape_value(&to, value), shares[before->easing]);
    return from;
}
