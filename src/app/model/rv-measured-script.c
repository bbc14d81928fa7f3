#include "rv-measured-script.h"

#include "rv-cut-list.h"
#include "rv-grade-edits.h"
#include "rv-signals.h"

static guint changed_signal;

struct _RvMeasuredScript {
    GObject parent;
    RvDocument *document;
    guint revision; /* The document's, when it was last looked at. */
    RvKey key;
    GArray *readings;
    GByteArray *is_fresh;
    RvAdvice latest; /* For a frame that has no reading. */
    GBytes *marks;
    /* These two are made when they are asked for. */
    RvParallax *parallaxes;
    GArray *shots;
};

G_DEFINE_FINAL_TYPE(RvMeasuredScript, rv_measured_script, G_TYPE_OBJECT)

static const RvSettings *settings_of(RvMeasuredScript *self)
{
    return rv_document_get_settings(self->document);
}

static RvKey find_key(const RvSettings *settings, const RvSource *source)
{
    const RvLayers *layers = rv_layers();
    RvKey key = source->key;
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.stage->index <= layers->grade.stage->index)
            rv_settings_add_to_key(settings, setting, &key);
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, 0, G_MAXINT);
    for (guint i = 0; i < grades->keys->len; i++) {
        RvShotKey shot = g_array_index(grades->keys, RvShotKey, i);
        const float roundness = shot.numbers[RV_ROUNDNESS];
        memset(shot.numbers, 0, sizeof shot.numbers);
        shot.numbers[RV_ROUNDNESS] = roundness;
        if (roundness != RV_INHERITED || shot.curve.count > 0)
            rv_key_add(&key, &shot, sizeof shot);
    }
    return key;
}

static void resolve(RvMeasuredScript *self)
{
    const int frame = rv_document_get_frame(self->document);
    if (self->is_fresh->data[frame])
        self->latest = g_array_index(self->readings, RvDepthReading, frame).advice;
    rv_document_set_framing(self->document, rv_framing_at(settings_of(self), frame, &self->latest));
}

static void announce(RvMeasuredScript *self)
{
    g_clear_pointer(&self->parallaxes, g_free);
    g_clear_pointer(&self->shots, g_array_unref);
    g_signal_emit(self, changed_signal, 0);
}

static void start_afresh(RvMeasuredScript *self)
{
    const int frames = rv_document_get_source(self->document)->extent.frames;
    g_array_unref(self->readings);
    self->readings = rv_script_new(frames);
    memset(g_byte_array_set_size(self->is_fresh, frames)->data, 0, frames);
    self->latest = (RvAdvice){0};
    g_clear_pointer(&self->parallaxes, g_free);
    rv_measured_script_set_marks(self, NULL);
}

static void follow_document(RvMeasuredScript *self)
{
    const RvSource *source = rv_document_get_source(self->document);
    if (!source)
        return;
    if (self->revision != rv_document_get_revision(self->document)) {
        self->revision = rv_document_get_revision(self->document);
        const RvKey key = find_key(settings_of(self), source);
        if (key != self->key)
            memset(self->is_fresh->data, 0, self->is_fresh->len);
        self->key = key;
        announce(self);
    }
    resolve(self);
}

RvKey rv_measured_script_get_key(RvMeasuredScript *self)
{
    return self->key;
}

void rv_measured_script_note(RvMeasuredScript *self, RvKey key, int first, const RvDepthReading *readings,
                             int count)
{
    gboolean is_news = FALSE;
    for (int i = 0; i < count && key == self->key; i++) {
        if (!readings[i].is_known)
            continue;
        is_news |= !self->is_fresh->data[first + i] || count == 1;
        g_array_index(self->readings, RvDepthReading, first + i) = readings[i];
        self->is_fresh->data[first + i] = TRUE;
    }
    if (is_news) {
        announce(self);
        resolve(self);
    }
}

void rv_measured_script_note_sketch(RvMeasuredScript *self, const RvDepthReading *reading)
{
    self->latest = reading->advice;
    resolve(self);
}

GArray *rv_measured_script_copy_readings(RvMeasuredScript *self)
{
    GArray *copy = g_array_copy(self->readings);
    for (guint i = 0; i < copy->len; i++)
        g_array_index(copy, RvDepthReading, i).is_known = self->is_fresh->data[i];
    return copy;
}

const RvParallax *rv_measured_script_get_parallaxes(RvMeasuredScript *self)
{
    if (!self->parallaxes)
        self->parallaxes = rv_script_list_parallaxes(self->readings, settings_of(self));
    return self->parallaxes;
}

RvParallax rv_measured_script_sum(RvMeasuredScript *self, RvSpan frames)
{
    return rv_script_parallax(self->readings, settings_of(self), frames);
}

int rv_measured_script_find_trouble(RvMeasuredScript *self, int after)
{
    const RvParallax *parallaxes = rv_measured_script_get_parallaxes(self);
    const int frames = (int)self->readings->len;
    for (int ahead = 1; ahead <= frames; ahead++) {
        const int frame = (after + ahead) % frames;
        RvSpan shot;
        if (!parallaxes[frame].trouble)
            continue;
        if (frame == 0 || !parallaxes[frame - 1].trouble ||
            (rv_measured_script_find_shot(self, frame, &shot) && shot.first == frame))
            return frame;
    }
    return -1;
}

void rv_measured_script_set_marks(RvMeasuredScript *self, GBytes *marks)
{
    g_bytes_unref(self->marks);
    self->marks = marks ? g_bytes_ref(marks) : g_bytes_new(NULL, 0);
    g_clear_pointer(&self->shots, g_array_unref);
    g_signal_emit(self, changed_signal, 0);
}

RvFrameMark rv_measured_script_get_marks(RvMeasuredScript *self, int frame)
{
    const guint8 *marks = g_bytes_get_region(self->marks, 1, frame, 1);
    return marks ? *marks : 0;
}

static gboolean is_found_cut(RvMeasuredScript *self, int frame)
{
    return (rv_measured_script_get_marks(self, frame) & RV_FRAME_STARTS_SHOT) != 0;
}

const GArray *rv_measured_script_get_shots(RvMeasuredScript *self)
{
    if (self->shots)
        return self->shots;
    g_autoptr(GArray) edits =
        rv_cut_list_parse(rv_settings_text(settings_of(self), rv_parameters()->shots.cuts), NULL);
    const int frames = (int)self->readings->len, searched = MAX((int)g_bytes_get_size(self->marks), 1);
    self->shots = g_array_new(FALSE, FALSE, sizeof(RvSpan));
    for (int first = 0, frame = 1; frame <= searched; frame++) {
        if (frame == frames ||
            (frame < searched && rv_cut_list_decide(edits, frame, is_found_cut(self, frame)))) {
            g_array_append_vals(self->shots, &(RvSpan){first, frame - 1}, 1);
            first = frame;
        }
    }
    return self->shots;
}

gboolean rv_measured_script_find_shot(RvMeasuredScript *self, int frame, RvSpan *shot)
{
    const GArray *shots = rv_measured_script_get_shots(self);
    for (guint i = 0; i < shots->len; i++) {
        *shot = g_array_index(shots, RvSpan, i);
        if (frame <= shot->last)
            return TRUE;
    }
    *shot = (RvSpan){frame, frame};
    return FALSE;
}

gboolean rv_measured_script_is_graded_alone(RvMeasuredScript *self, RvSpan shot)
{
    return shot.last - shot.first + 1 < (int)self->readings->len ||
           rv_has_own_grade(settings_of(self), shot.first);
}

static void set_cut(RvMeasuredScript *self, RvSettings *settings, int frame, gboolean is_cut)
{
    const RvSetting cuts = rv_parameters()->shots.cuts;
    g_autofree char *text =
        rv_cut_list_with(rv_settings_text(settings, cuts), frame, is_cut, is_found_cut(self, frame));
    rv_settings_set(settings, cuts, text);
}

/* Where the dissolve that ends on or mixes @frame is said to cut, or 0. */
static int find_dissolve_cut(RvMeasuredScript *self, int frame)
{
    int place = frame - 1;
    while (place > 0 && (rv_measured_script_get_marks(self, place) & RV_FRAME_DISSOLVES))
        place--;
    while (rv_measured_script_get_marks(self, ++place) & RV_FRAME_DISSOLVES)
        if (is_found_cut(self, place))
            return place;
    return 0;
}

void rv_measured_script_move_cut(RvMeasuredScript *self, RvSettings *settings, int from, int to)
{
    set_cut(self, settings, from, FALSE);
    set_cut(self, settings, to, TRUE);
    rv_move_grade_boundary(settings, from, to);
}

void rv_measured_script_toggle_cut(RvMeasuredScript *self, RvSettings *settings, int frame)
{
    RvSpan shot, earlier;
    rv_measured_script_find_shot(self, frame, &shot);
    const int dissolve = find_dissolve_cut(self, frame);
    if (shot.first == frame) {
        rv_measured_script_find_shot(self, frame - 1, &earlier);
        set_cut(self, settings, frame, FALSE);
        rv_join_grades(settings, (RvSpan){earlier.first, shot.last});
    } else if (dissolve > 0 && (dissolve == shot.first || dissolve == shot.last + 1)) {
        rv_measured_script_move_cut(self, settings, dissolve, frame);
    } else {
        set_cut(self, settings, frame, TRUE);
        rv_split_grade(settings, frame);
    }
}

static void finalize(GObject *object)
{
    RvMeasuredScript *self = RV_MEASURED_SCRIPT(object);
    g_array_unref(self->readings);
    g_byte_array_unref(self->is_fresh);
    g_bytes_unref(self->marks);
    g_free(self->parallaxes);
    g_clear_pointer(&self->shots, g_array_unref);
    g_object_unref(self->document);
    G_OBJECT_CLASS(rv_measured_script_parent_class)->finalize(object);
}

static void rv_measured_script_class_init(RvMeasuredScriptClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = rv_signal_new(class, "changed", FALSE);
}

static void rv_measured_script_init(RvMeasuredScript *self)
{
    self->readings = rv_script_new(0);
    self->is_fresh = g_byte_array_new();
    self->marks = g_bytes_new(NULL, 0);
}

RvMeasuredScript *rv_measured_script_new(RvDocument *document)
{
    RvMeasuredScript *self = g_object_new(RV_TYPE_MEASURED_SCRIPT, NULL);
    self->document = g_object_ref(document);
    rv_follow(document, "opened", start_afresh, self);
    rv_follow(document, "changed", follow_document, self);
    if (rv_document_get_source(document)) {
        start_afresh(self);
        follow_document(self);
    }
    return self;
}
