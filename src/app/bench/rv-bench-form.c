#include "rv-bench-form.h"

#include "rv-preferences.h"
#include "rv-questions.h"
#include "rv-stages.h"
#include "rv-widgets.h"

/* The pictures, the truth, what it holds, the three switches, the scale, and each model's four fields. */
#define MEMORY_FORMAT "(ssubbbda(susu))"

/* The places of the two meanings in their lists. */
enum { WHITE_IS_FAR, WHITE_IS_NEAR };

typedef struct {
    GtkWidget *group;
    GtkEditable *maps, *uncertainty;
    AdwComboRow *holds, *uncertainty_is;
} Model;

struct _RvBenchForm {
    AdwPreferencesPage parent;
    GtkEditable *pictures, *truth;
    AdwComboRow *truth_holds;
    GtkSwitch *side_by_side, *own_method, *metric;
    GtkAdjustment *depth_scale;
    GtkBox *model_list;
    GArray *models;
};

G_DEFINE_FINAL_TYPE(RvBenchForm, rv_bench_form, ADW_TYPE_PREFERENCES_PAGE)

static void take_folder(gpointer row, const char *path)
{
    g_autofree char *text = g_filename_display_name(path);
    gtk_editable_set_text(row, text);
}

static void browse(AdwPreferencesRow *row)
{
    rv_choose_file(row, adw_preferences_row_get_title(row), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   (RvReply){take_folder, g_object_ref(row), g_object_unref});
}

static void add_browse_button(GtkEditable *row)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "folder-open-symbolic", "valign", GTK_ALIGN_CENTER,
                     "has-frame", FALSE, "tooltip-text", _("Choose a folder"), NULL);
    rv_set_accessible_name(button, _("Choose a folder"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(browse), row);
    adw_entry_row_add_suffix(ADW_ENTRY_ROW(row), button);
}

static void remove_model(RvBenchForm *self, GtkWidget *button)
{
    for (guint i = 0; i < self->models->len; i++) {
        GtkWidget *group = g_array_index(self->models, Model, i).group;
        if (gtk_widget_is_ancestor(button, group)) {
            g_array_remove_index(self->models, i);
            gtk_box_remove(self->model_list, group);
            return;
        }
    }
}

static void add_model(RvBenchForm *self, const char *maps, guint holds, const char *uncertainty,
                      guint uncertainty_is)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RV_UI("bench/bench-model"));
    const Model model = {GTK_WIDGET(gtk_builder_get_object(builder, "model")),
                         GTK_EDITABLE(gtk_builder_get_object(builder, "maps")),
                         GTK_EDITABLE(gtk_builder_get_object(builder, "uncertainty")),
                         ADW_COMBO_ROW(gtk_builder_get_object(builder, "holds")),
                         ADW_COMBO_ROW(gtk_builder_get_object(builder, "uncertainty_is"))};
    for (const RvChoice *meaning = rv_uncertainty_meanings; meaning->id; meaning++)
        gtk_string_list_append(GTK_STRING_LIST(adw_combo_row_get_model(model.uncertainty_is)),
                               _(meaning->label));
    rv_list_show_texts(model.uncertainty_is, "factory", FALSE);
    rv_list_show_texts(model.holds, "factory", FALSE);
    add_browse_button(model.maps);
    add_browse_button(model.uncertainty);
    gtk_editable_set_text(model.maps, maps);
    gtk_editable_set_text(model.uncertainty, uncertainty);
    adw_combo_row_set_selected(model.holds, holds);
    adw_combo_row_set_selected(model.uncertainty_is, uncertainty_is);
    rv_follow(gtk_builder_get_object(builder, "remove"), "clicked", remove_model, self);
    gtk_box_append(self->model_list, model.group);
    g_array_append_val(self->models, model);
}

static void add_empty_model(RvBenchForm *self)
{
    add_model(self, "", WHITE_IS_NEAR, "", RV_DEVIATION);
    gtk_widget_grab_focus(GTK_WIDGET(g_array_index(self->models, Model, self->models->len - 1).maps));
}

static void recall(RvBenchForm *self)
{
    g_autofree char *text = rv_recall("bench");
    g_autoptr(GVariant) memory = g_variant_parse(G_VARIANT_TYPE(MEMORY_FORMAT), text, NULL, NULL, NULL);
    if (!memory)
        return;
    g_autofree char *pictures = NULL, *truth = NULL;
    g_autoptr(GVariantIter) models = NULL;
    guint holds, uncertainty_is;
    gboolean side_by_side, own_method, metric;
    double scale;
    g_variant_get(memory, MEMORY_FORMAT, &pictures, &truth, &holds, &side_by_side, &own_method, &metric,
                  &scale, &models);
    gtk_editable_set_text(self->pictures, pictures);
    gtk_editable_set_text(self->truth, truth);
    adw_combo_row_set_selected(self->truth_holds, holds);
    gtk_switch_set_active(self->side_by_side, side_by_side);
    gtk_switch_set_active(self->own_method, own_method);
    gtk_switch_set_active(self->metric, metric);
    gtk_adjustment_set_value(self->depth_scale, scale);
    for (const char *maps, *uncertainty;
         g_variant_iter_next(models, "(&su&su)", &maps, &holds, &uncertainty, &uncertainty_is);)
        add_model(self, maps, holds, uncertainty, uncertainty_is);
}

static void remember(RvBenchForm *self)
{
    g_autoptr(GVariantBuilder) models = g_variant_builder_new(G_VARIANT_TYPE("a(susu)"));
    for (guint i = 0; i < self->models->len; i++) {
        const Model *model = &g_array_index(self->models, Model, i);
        g_variant_builder_add(
            models, "(susu)", gtk_editable_get_text(model->maps), adw_combo_row_get_selected(model->holds),
            gtk_editable_get_text(model->uncertainty), adw_combo_row_get_selected(model->uncertainty_is));
    }
    g_autoptr(GVariant) memory = g_variant_ref_sink(g_variant_new(
        MEMORY_FORMAT, gtk_editable_get_text(self->pictures), gtk_editable_get_text(self->truth),
        adw_combo_row_get_selected(self->truth_holds), gtk_switch_get_active(self->side_by_side),
        gtk_switch_get_active(self->own_method), gtk_switch_get_active(self->metric),
        gtk_adjustment_get_value(self->depth_scale), models));
    g_autofree char *text = g_variant_print(memory, FALSE);
    rv_remember("bench", text);
}

/* The folder that @path is, or lies in. */
static char *show_folder_of(const char *path)
{
    g_autofree char *folder =
        !*path || g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    return g_filename_display_name(folder);
}

static guint place_of(const RvSettings *settings, RvSetting holds)
{
    return rv_settings_number(settings, holds) == RV_DEPTH_DISTANCE ? WHITE_IS_FAR : WHITE_IS_NEAR;
}

static void add_imported_maps(RvBenchForm *self, const RvSettings *settings)
{
    for (RvPipeline cue = rv_cues(); *cue; cue++) {
        if ((*cue)->class != &rv_imported_class || rv_cue_is_vacant(settings, *cue))
            continue;
        g_autofree char *maps = show_folder_of(rv_settings_text(settings, rv_setting_of(*cue, "file")));
        g_autofree char *uncertainty =
            show_folder_of(rv_settings_text(settings, rv_setting_of(*cue, "uncertainty")));
        const gboolean is_negative = rv_settings_number(settings, rv_setting_of(*cue, "invert")) != 0;
        add_model(self, maps, is_negative ? WHITE_IS_FAR : place_of(settings, rv_setting_of(*cue, "holds")),
                  uncertainty, (guint)rv_settings_number(settings, rv_setting_of(*cue, "uncertainty-is")));
    }
}

void rv_bench_form_fill(RvBenchForm *self, RvDocument *document)
{
    const RvSettings *settings = rv_document_get_settings(document);
    const RvSource *source = rv_document_get_source(document);
    const RvMapSettings truth = rv_parameters()->maps[RV_TRUE_MAP];
    add_imported_maps(self, settings);
    if (self->models->len == 0 && !*rv_settings_text(settings, truth.file)) {
        recall(self);
        return;
    }
    g_autofree char *pictures = show_folder_of(source && source->path ? source->path : "");
    g_autofree char *maps = show_folder_of(rv_settings_text(settings, truth.file));
    gtk_editable_set_text(self->pictures, pictures);
    gtk_editable_set_text(self->truth,
                          g_str_equal(maps, pictures) || (source && source->is_video) ? "" : maps);
    adw_combo_row_set_selected(self->truth_holds, *maps ? place_of(settings, truth.holds) : WHITE_IS_FAR);
    gtk_switch_set_active(self->own_method, self->models->len == 0);
}

/* NULL if it is empty. */
static char *path_in(GtkEditable *row)
{
    const char *text = gtk_editable_get_text(row);
    g_autoptr(GFile) file = *text ? g_file_parse_name(text) : NULL;
    return file ? g_file_get_path(file) : NULL;
}

static RvDepthIs meaning_in(AdwComboRow *row)
{
    return adw_combo_row_get_selected(row) == WHITE_IS_FAR ? RV_DEPTH_DISTANCE : RV_DEPTH_NEARNESS;
}

/* The folder's own name, or if another model's has that too, with its parent's. */
static char *name_model(RvBenchForm *self, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    int namesakes = 0;
    for (guint i = 0; i < self->models->len; i++) {
        g_autofree char *other = path_in(g_array_index(self->models, Model, i).maps);
        g_autofree char *other_name = other ? g_filename_display_basename(other) : NULL;
        namesakes += g_strcmp0(name, other_name) == 0;
    }
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *parent_name = g_filename_display_basename(parent);
    return namesakes > 1 ? g_strconcat(parent_name, "/", name, NULL) : g_steal_pointer(&name);
}

static gboolean read_model(RvBenchForm *self, const Model *model, RvBench *bench, GError **error)
{
    g_autofree char *maps = path_in(model->maps), *uncertainty = path_in(model->uncertainty);
    if (!maps)
        return TRUE;
    g_autofree char *name = name_model(self, maps);
    const RvPredictor predictor = {.name = name,
                                   .maps = maps,
                                   .holds = meaning_in(model->holds),
                                   .uncertainty = uncertainty,
                                   .uncertainty_is = adw_combo_row_get_selected(model->uncertainty_is)};
    rv_bench_add(bench, &predictor);
    return rv_predictor_check(&predictor, error);
}

RvBench *rv_bench_form_read(RvBenchForm *self, RvDocument *document, GError **error)
{
    g_autofree char *pictures = path_in(self->pictures), *truth = path_in(self->truth);
    if (!pictures) {
        rv_fail(error, RV_ERROR_FAILED, _("Choose a folder of pictures"));
        return NULL;
    }
    g_autoptr(RvBench) bench = rv_bench_new(&(RvTestSet){
        .path = pictures,
        .depth_folder = truth,
        .depth_is = meaning_in(self->truth_holds),
        .is_side_by_side = gtk_switch_get_active(self->side_by_side),
        .metric_scale = gtk_switch_get_active(self->metric) ? gtk_adjustment_get_value(self->depth_scale) : 0,
        .every = 1});
    for (guint i = 0; i < self->models->len; i++)
        if (!read_model(self, &g_array_index(self->models, Model, i), bench, error))
            return NULL;
    if (gtk_switch_get_active(self->own_method)) {
        g_autoptr(RvSettings) settings = rv_settings_copy(rv_document_get_settings(document));
        rv_settings_forget_source(settings);
        rv_bench_add(bench, &(RvPredictor){.name = (char *)rv_document_get_method(document)->id,
                                           .settings = settings});
    }
    if (bench->rows->len == 0) {
        rv_fail(error, RV_ERROR_FAILED, _("Add a model, or switch on Relievo's method"));
        return NULL;
    }
    remember(self);
    return g_steal_pointer(&bench);
}

static void finalize(GObject *object)
{
    g_array_unref(RV_BENCH_FORM(object)->models);
    G_OBJECT_CLASS(rv_bench_form_parent_class)->finalize(object);
}

static void rv_bench_form_class_init(RvBenchFormClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("bench/bench-form"));
    gtk_widget_class_bind_template_child(widget, RvBenchForm, pictures);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, truth);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, truth_holds);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, side_by_side);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, own_method);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, metric);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, depth_scale);
    gtk_widget_class_bind_template_child(widget, RvBenchForm, model_list);
    gtk_widget_class_bind_template_callback(widget, add_empty_model);
}

static void rv_bench_form_init(RvBenchForm *self)
{
    self->models = g_array_new(FALSE, FALSE, sizeof(Model));
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_list_show_texts(self->truth_holds, "factory", FALSE);
    add_browse_button(self->pictures);
    add_browse_button(self->truth);
}
