#include "rv-parameter-row.h"

#include "rv-map-choice.h"
#include "rv-questions.h"
#include "rv-widgets.h"

struct _RvParameterRow {
    GtkBox parent;
    GtkLabel *title, *unit;
    GtkBox *heading;
    GtkWidget *reset;

    RvDocument *document;
    RvSetting setting;
    RvNumberStore store; /* In place of the document and the setting's stage, if it has an owner. */
    GtkWidget *control;  /* Shows the value. */
    GtkRange *slider;    /* From 0 to 1; numbers only. */
    gboolean showing, sliding;
    char *shown;         /* The value that the control was last given. */
    double shown_number; /* The same as a number shows it. An automatic one may have moved on since. */
};

G_DEFINE_FINAL_TYPE(RvParameterRow, rv_parameter_row, GTK_TYPE_BOX)

static double curve_of(const RvParameter *parameter)
{
    return parameter->curved ? 2.5 : 1;
}

static int digits_of(const RvParameter *parameter)
{
    return parameter->type == RV_PARAMETER_COUNT
               ? 0
               : CLAMP(3 + parameter->curved - (int)ceil(log10(parameter->high - parameter->low)), 0, 3);
}

static void show_path(RvParameterRow *self, const char *text)
{
    const RvParameter *parameter = self->setting.parameter;
    g_autofree char *name =
        rv_parameter_names_path(parameter, text) ? g_filename_display_basename(text) : NULL;
    const char *label = name ? name : _("None");
    for (const RvChoice *choice = parameter->choices; choice && choice->id; choice++)
        if (g_str_equal(choice->id, text) || (!*text && choice == parameter->choices))
            label = _(choice->label);
    gtk_label_set_text(GTK_LABEL(self->control), label);
}

static double get_number(RvParameterRow *self)
{
    if (self->store.owner)
        return self->store.get(self->store.owner, self->setting.parameter);
    return rv_document_get_number(self->document, self->setting);
}

static gboolean is_reset(RvParameterRow *self)
{
    if (self->store.owner)
        return (float)get_number(self) == (float)self->setting.parameter->default_value;
    return rv_document_is_reset(self->document, self->setting);
}

static void show_value(RvParameterRow *self)
{
    const RvParameter *parameter = self->setting.parameter;
    const gboolean is_text = rv_parameter_is_text(parameter);
    const char *text =
        is_text ? rv_settings_text(rv_document_get_settings(self->document), self->setting) : "";
    const double value = is_text ? 0 : get_number(self);
    gtk_widget_set_sensitive(self->reset, !is_reset(self));
    const gboolean is_automatic = self->document && rv_document_is_automatic(self->document, self->setting);
    const char *unit = parameter->unit ? _(parameter->unit) : "";
    gtk_label_set_text(self->unit, is_automatic ? _("auto") : unit);
    /* Showing the same value again would wipe out what is being typed. */
    g_autofree char *state = g_strdup_printf("%s %a", text, value);
    if (g_strcmp0(state, self->shown) == 0)
        return;
    g_free(self->shown);
    self->shown = g_steal_pointer(&state);
    self->showing = TRUE;
    if (self->slider) {
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->control), value);
        self->shown_number = round(value * pow(10, digits_of(parameter))) / pow(10, digits_of(parameter));
        if (!self->sliding)
            gtk_range_set_value(self->slider,
                                pow(fmax(value - parameter->low, 0) / (parameter->high - parameter->low),
                                    1 / curve_of(parameter)));
    } else if (parameter->type == RV_PARAMETER_SWITCH) {
        gtk_switch_set_active(GTK_SWITCH(self->control), value != 0);
    } else if (parameter->type == RV_PARAMETER_CHOICE) {
        gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control), (guint)value);
    } else if (parameter->type == RV_PARAMETER_TEXT) {
        gtk_editable_set_text(GTK_EDITABLE(self->control), text);
    } else {
        show_path(self, text);
    }
    self->showing = FALSE;
}

/* Not over what is being typed. */
static void show_automatic(RvParameterRow *self)
{
    if (!(gtk_widget_get_state_flags(self->control) & GTK_STATE_FLAG_FOCUS_WITHIN))
        show_value(self);
}

static void set_number(RvParameterRow *self, double value)
{
    if (self->showing)
        return;
    if (self->store.owner)
        self->store.set(self->store.owner, self->setting.parameter, value);
    else
        rv_document_set_number(self->document, self->setting, value);
}

static void slide(RvParameterRow *self)
{
    const RvParameter *parameter = self->setting.parameter;
    const double value = parameter->low + (parameter->high - parameter->low) *
                                              pow(gtk_range_get_value(self->slider), curve_of(parameter));
    const double precision = pow(10, digits_of(parameter));
    self->sliding = TRUE;
    set_number(self, round(value * precision) / precision);
    self->sliding = FALSE;
}

static void type_number(RvParameterRow *self)
{
    /* Leaving the field must not round a value that has more digits than it shows. */
    const double typed = gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->control));
    const double held = get_number(self);
    if (self->shown_number != typed &&
        fabs(typed - held) > 0.5 * pow(10, -digits_of(self->setting.parameter)))
        set_number(self, typed);
}

static void flip(RvParameterRow *self)
{
    set_number(self, gtk_switch_get_active(GTK_SWITCH(self->control)));
}

static void pick(RvParameterRow *self)
{
    set_number(self, gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control)));
}

static void set_text(gpointer row, const char *text)
{
    RvParameterRow *self = row;
    rv_document_set_text(self->document, self->setting, text);
}

static void type_text(RvParameterRow *self)
{
    set_text(self, gtk_editable_get_text(GTK_EDITABLE(self->control)));
}

static void browse(GtkWidget *row, const char *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED)
{
    RvParameterRow *self = RV_PARAMETER_ROW(row);
    const RvParameter *parameter = self->setting.parameter;
    const gboolean is_file = parameter->type == RV_PARAMETER_FILE;
    if (rv_setting_is_map(self->setting))
        rv_choose_map(row, self->document, self->setting, _(parameter->label), NULL, NULL);
    else
        rv_choose_file(row, _(parameter->label),
                       is_file ? GTK_FILE_CHOOSER_ACTION_OPEN : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       RV_REPLY(set_text, row));
}

/* Only if it is valid, or merely clicking elsewhere would bring a dialog. */
static void leave_text(RvParameterRow *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->control));
    const RvParameter *parameter = self->setting.parameter;
    if (rv_is_in_living_window(GTK_WIDGET(self)) && (!parameter->check || parameter->check(text, NULL)))
        set_text(self, text);
}

static void use_choice(GtkWidget *row, const char *action G_GNUC_UNUSED, GVariant *id)
{
    set_text(row, g_variant_get_string(id, NULL));
}

static void reset_value(RvParameterRow *self)
{
    if (self->store.owner)
        set_number(self, self->setting.parameter->default_value);
    else
        rv_document_reset(self->document, self->setting);
}

/* The slider and the arrow keys do their work. */
static void hide_steppers(GtkWidget *spin_button)
{
    for (GtkWidget *part = gtk_widget_get_first_child(spin_button); part;
         part = gtk_widget_get_next_sibling(part))
        gtk_widget_set_visible(part, !GTK_IS_BUTTON(part));
}

static void build_number(RvParameterRow *self, const RvParameter *parameter)
{
    const int digits = digits_of(parameter);
    self->control =
        gtk_spin_button_new_with_range(parameter->low, parameter->high, pow(10, -MAX(digits - 1, 0)));
    g_object_set(self->control, "digits", digits, "width-chars", 5, "max-width-chars", 5, "xalign", 1.0,
                 NULL);
    hide_steppers(self->control);
    gtk_widget_set_valign(self->control, GTK_ALIGN_CENTER);
    gtk_box_insert_child_after(self->heading, self->control, GTK_WIDGET(self->unit));
    g_signal_connect_swapped(self->control, "value-changed", G_CALLBACK(type_number), self);

    const double step =
        parameter->type == RV_PARAMETER_COUNT ? fmax(0.01, 1 / (parameter->high - parameter->low)) : 0.01;
    self->slider = GTK_RANGE(gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, step));
    gtk_range_set_round_digits(self->slider, -1);
    rv_set_accessible_name(self->slider, _(parameter->label));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->slider));
    g_signal_connect_swapped(self->slider, "value-changed", G_CALLBACK(slide), self);
}

static void build_choice(RvParameterRow *self, const RvParameter *parameter)
{
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (const RvChoice *choice = parameter->choices; choice->id; choice++)
        gtk_string_list_append(labels, _(choice->label));
    self->control = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    rv_drop_down_let_shrink(GTK_DROP_DOWN(self->control));
    gtk_box_append(GTK_BOX(self), self->control);
    g_signal_connect_swapped(self->control, "notify::selected", G_CALLBACK(pick), self);
}

static void build_path(RvParameterRow *self, const RvParameter *parameter)
{
    self->control = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_MIDDLE, NULL);
    if (!parameter->choices) {
        gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_BUTTON, "child", self->control, "action-name",
                                                   "row.browse", NULL));
        return;
    }
    g_autoptr(GMenu) menu = g_menu_new();
    for (const RvChoice *choice = parameter->choices; choice->id; choice++) {
        g_autofree char *action = g_strconcat("row.use::", choice->id, NULL);
        g_menu_append(menu, _(choice->label), action);
    }
    g_menu_append(menu, _("Choose…"), "row.browse");
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_MENU_BUTTON, "child", self->control, "menu-model",
                                               menu, "always-show-arrow", TRUE, NULL));
}

static void build_control(RvParameterRow *self, const RvParameter *parameter)
{
    switch (parameter->type) {
    case RV_PARAMETER_NUMBER:
    case RV_PARAMETER_COUNT:
        build_number(self, parameter);
        break;
    case RV_PARAMETER_SWITCH:
        self->control = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
        gtk_box_insert_child_after(self->heading, self->control, GTK_WIDGET(self->unit));
        g_signal_connect_swapped(self->control, "notify::active", G_CALLBACK(flip), self);
        break;
    case RV_PARAMETER_CHOICE:
        build_choice(self, parameter);
        break;
    case RV_PARAMETER_TEXT:
        self->control = gtk_entry_new();
        gtk_box_append(GTK_BOX(self), self->control);
        g_signal_connect_swapped(self->control, "activate", G_CALLBACK(type_text), self);
        GtkEventController *focus = gtk_event_controller_focus_new();
        rv_follow(focus, "leave", leave_text, self);
        gtk_widget_add_controller(self->control, focus);
        break;
    default:
        build_path(self, parameter);
    }
}

static GtkWidget *new_row(RvDocument *document, RvSetting setting, RvNumberStore store)
{
    const RvParameter *parameter = setting.parameter;
    RvParameterRow *self =
        g_object_new(RV_TYPE_PARAMETER_ROW, "name", parameter->id, "tooltip-text", _(parameter->help), NULL);
    self->document = document;
    self->setting = setting;
    self->store = store;
    gtk_label_set_text(self->title, _(parameter->label));
    build_control(self, parameter);
    rv_set_accessible_name(self->control, _(parameter->label));
    show_value(self);
    rv_follow(document ? document : store.owner, "changed", show_value, self);
    if (parameter->may_be_automatic)
        rv_follow(document, "resolved", show_automatic, self);
    return GTK_WIDGET(self);
}

GtkWidget *rv_parameter_row_new(RvDocument *document, RvSetting setting)
{
    return new_row(document, setting, (RvNumberStore){0});
}

GtkWidget *rv_number_row_new(RvNumberStore store, const RvParameter *number)
{
    return new_row(NULL, (RvSetting){.parameter = number}, store);
}

static void finalize(GObject *object)
{
    g_free(RV_PARAMETER_ROW(object)->shown);
    G_OBJECT_CLASS(rv_parameter_row_parent_class)->finalize(object);
}

static void rv_parameter_row_class_init(RvParameterRowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("widgets/parameter-row"));
    gtk_widget_class_bind_template_child(widget, RvParameterRow, title);
    gtk_widget_class_bind_template_child(widget, RvParameterRow, unit);
    gtk_widget_class_bind_template_child(widget, RvParameterRow, heading);
    gtk_widget_class_bind_template_child(widget, RvParameterRow, reset);
    gtk_widget_class_bind_template_callback(widget, reset_value);
    gtk_widget_class_install_action(widget, "row.browse", NULL, browse);
    gtk_widget_class_install_action(widget, "row.use", "s", use_choice);
}

static void rv_parameter_row_init(RvParameterRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void rv_parameter_row_let_shrink(RvParameterRow *self)
{
    gtk_label_set_ellipsize(self->title, PANGO_ELLIPSIZE_END);
    gtk_label_set_wrap(self->title, FALSE);
    gtk_label_set_max_width_chars(self->title, -1);
    gtk_label_set_ellipsize(self->unit, PANGO_ELLIPSIZE_END);
}
