#include "rv-stroke-form.h"

#include "rv-handles.h"
#include "rv-parameter-row.h"
#include "rv-signals.h"
#include "rv-stages.h"
#include "rv-stroke-choices.h"
#include "rv-widgets.h"

enum { NEARNESS, STRENGTH, RADIUS, SPREAD, SOFTNESS, N_NUMBERS };

typedef RvStroke Parameters;

static const RvParameter numbers[N_NUMBERS] = {
    {"nearness", N_("Nearness"), N_("The depth that it paints."), RV_FIELD(NUMBER, amount),
     RV_RANGE(0.8, 0, 1)},
    {"amount", N_("Amount"), N_("How far it pushes, or how completely it acts."), RV_FIELD(NUMBER, amount),
     RV_RANGE(1, 0, 1)},
    {"radius", N_("Size"), N_("The brush's radius."), RV_FIELD(NUMBER, radius),
     RV_RANGE(2.5, 0, RV_LARGEST_RADIUS), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"spread", N_("Spread"), N_("How far it reaches where no edge stops it."), RV_FIELD(NUMBER, spread),
     RV_RANGE(3, 1, RV_WIDEST_SPREAD), .unit = N_("radii"), .curved = TRUE},
    {"softness", N_("Softness"), N_("How gradually it fades towards its rim."), RV_FIELD(NUMBER, softness),
     RV_RANGE(0.5, 0, 1)},
};

struct _RvStrokeForm {
    GtkBox parent;
    GtkDropDown *tools, *cues, *confinement;
    GtkWidget *rows[N_NUMBERS];
    RvEditor *editor;
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(RvStrokeForm, rv_stroke_form, GTK_TYPE_BOX)

static double get_number(gpointer editor, const RvParameter *number)
{
    const RvStroke *stroke = rv_editor_get_stroke(editor);
    if (!stroke)
        return number->default_value;
    if (number == &numbers[SPREAD] && stroke->spread == 0)
        return rv_document_get_number(rv_editor_get_document(editor), rv_parameters()->brush.spread);
    return G_STRUCT_MEMBER(float, stroke, number->offset);
}

static void set_number(gpointer editor, const RvParameter *number, double value)
{
    if (!rv_editor_get_stroke(editor))
        return;
    RvStroke stroke = *rv_editor_get_stroke(editor);
    G_STRUCT_MEMBER(float, &stroke, number->offset) = (float)value;
    rv_editor_change_stroke(editor, &stroke, number);
}

static void update(RvStrokeForm *self)
{
    const RvStroke *stroke = rv_editor_get_stroke(self->editor);
    gtk_widget_set_visible(GTK_WIDGET(self), stroke != NULL);
    if (!stroke)
        return;
    self->is_showing = TRUE;
    rv_list_tools(self->tools,
                  rv_editor_get_objects(self->editor)->len > 0 || rv_tool_paints_matte(stroke->tool));
    gtk_drop_down_set_selected(self->tools, stroke->tool);
    rv_show_cues(self->cues, self->editor, stroke->cue);
    rv_show_confinement(self->confinement, self->editor, stroke->tool, stroke->confinement);
    self->is_showing = FALSE;
    gtk_widget_set_visible(GTK_WIDGET(self->cues), rv_tool_weighs_cue(stroke->tool));
    gtk_widget_set_visible(self->rows[NEARNESS], rv_tool_sets_nearness(stroke->tool));
    gtk_widget_set_visible(self->rows[STRENGTH], !rv_tool_sets_nearness(stroke->tool));
    gtk_widget_set_visible(self->rows[SPREAD], rv_tool_spreads(stroke->tool));
    gtk_widget_set_visible(self->rows[SOFTNESS], rv_tool_has_softness(stroke->tool));
}

static void choose(RvStrokeForm *self, GParamSpec *spec G_GNUC_UNUSED, GtkDropDown *drop_down)
{
    if (self->is_showing || !self->editor || !rv_editor_get_stroke(self->editor))
        return;
    RvStroke stroke = *rv_editor_get_stroke(self->editor);
    stroke.tool = gtk_drop_down_get_selected(self->tools);
    stroke.cue = rv_chosen_cue(self->cues);
    if (drop_down == self->confinement)
        stroke.confinement = rv_chosen_confinement(drop_down);
    else if (rv_tool_paints_matte(stroke.tool))
        stroke.confinement = rv_choose_matte(self->editor, stroke.confinement.object);
    rv_editor_change_stroke(self->editor, &stroke, NULL);
}

void rv_stroke_form_bind(RvStrokeForm *self, RvEditor *editor)
{
    self->editor = editor;
    for (int i = 0; i < N_NUMBERS; i++) {
        self->rows[i] = rv_number_row_new((RvNumberStore){editor, get_number, set_number}, &numbers[i]);
        gtk_box_append(GTK_BOX(self), self->rows[i]);
    }
    rv_follow(editor, "changed", update, self);
    update(self);
}

static void rv_stroke_form_class_init(RvStrokeFormClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("edits/stroke-form"));
    gtk_widget_class_bind_template_child(widget, RvStrokeForm, tools);
    gtk_widget_class_bind_template_child(widget, RvStrokeForm, cues);
    gtk_widget_class_bind_template_child(widget, RvStrokeForm, confinement);
    gtk_widget_class_bind_template_callback(widget, choose);
}

static void rv_stroke_form_init(RvStrokeForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_list_tools(self->tools, FALSE);
    rv_drop_down_let_shrink(self->confinement);
}
