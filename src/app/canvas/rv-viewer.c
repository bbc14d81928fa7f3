#include "rv-viewer.h"

#include "rv-canvas-input.h"
#include "rv-legend.h"
#include "rv-output-details.h"
#include "rv-pane-marks.h"
#include "rv-widgets.h"

enum { ARRANGING, SHOWN, N_SIGNALS };
/* Quicker work needs no word. */
enum { PATIENCE_MS = 500 };

static guint signals[N_SIGNALS];

struct _RvViewer {
    GtkBox parent;
    RvCanvas *canvas;
    RvLegend *legend;
    GtkLabel *readout, *problem, *activity;
    GtkLabel *sketch_tag;
    GtkWidget *progress_box, *busy_tag;
    GtkLabel *busy_stage;
    GtkBox *status;
    GtkMenuButton *panels_button;
    GMenuModel *stereo_panels_menu, *cue_panels_menu;
    GtkProgressBar *progress;
    GtkButton *zoom_button;
    GtkDropDown *maps;
    GtkAdjustment *opacity;

    RvPreview *preview;
    RvViewState *state;
    RvLayerId id;
    RvArrangement chosen;
    RvLayer *plain;
    float low, high;
    gboolean logarithmic, awaits_first_layer;
    RvKey source_key;
    guint patience; /* Runs while the canvas waits for its layer. */
};

G_DEFINE_FINAL_TYPE(RvViewer, rv_viewer, GTK_TYPE_BOX)

static void update_readout(RvViewer *self)
{
    const RvArrangement *shown = rv_canvas_get_arrangement(self->canvas);
    const RvPane *pane = shown->panes;
    graphene_point_t place;
    g_autofree char *value = pane->layer && rv_canvas_get_pointer(self->canvas, &place)
                                 ? rv_describe_value(pane->layer, pane->output, place.x, place.y)
                                 : NULL;
    g_autofree char *text = value && shown->lies_over_photo
                                ? g_strdup_printf("%s\nx %d  y %d", value, (int)(place.x * shown->width),
                                                  (int)(place.y * shown->height))
                                : NULL;
    const char *reading = text ? text : value;
    gtk_label_set_text(self->readout, reading ? reading : "");
}

/* Layers of the first one's kind share its colours, so that they can be compared. */
static void apply_style(RvViewer *self, RvArrangement *arrangement)
{
    const RvLayer *first = self->plain;
    const guint map = gtk_drop_down_get_selected(self->maps);
    for (RvPane *pane = arrangement->panes; first && pane < arrangement->panes + arrangement->count; pane++) {
        if (!pane->layer || pane->layer->kind != first->kind || first->kind == RV_KIND_LABEL ||
            first->picture || pane->has_own_range)
            continue;
        g_autoptr(RvLayer) styled =
            rv_layer_restyle(pane->layer, isnan(self->low) ? first->low : self->low,
                             isnan(self->high) ? first->high : self->high, self->logarithmic);
        rv_layer_replace(&pane->layer, styled);
        pane->map = map > 0 ? map - 1 : pane->map;
    }
}

void rv_viewer_rearrange(RvViewer *self)
{
    RvArrangement arrangement = self->chosen;
    arrangement.panes[0].layer =
        self->chosen.panes[0].layer ? rv_layer_ref(self->chosen.panes[0].layer) : NULL;
    arrangement.warping.nearness =
        self->chosen.warping.nearness ? rv_layer_ref(self->chosen.warping.nearness) : NULL;
    arrangement.wiggle = self->chosen.wiggle ? rv_layer_ref(self->chosen.wiggle) : NULL;
    g_signal_emit(self, signals[ARRANGING], 0, &arrangement);
    if (arrangement.count > 1 || arrangement.panes[0].layer != self->chosen.panes[0].layer) {
        rv_layer_replace(&arrangement.warping.nearness, NULL);
        rv_layer_replace(&arrangement.wiggle, NULL);
    }
    if (arrangement.count == 1 && arrangement.panes[0].output == self->chosen.panes[0].output)
        arrangement.panes[0].title = NULL;
    rv_layer_replace(&self->plain, arrangement.panes[0].layer);
    apply_style(self, &arrangement);
    rv_canvas_arrange(self->canvas, &arrangement);
    rv_canvas_set_opacity(
        self->canvas, arrangement.lies_over_photo ? (float)gtk_adjustment_get_value(self->opacity) / 100 : 1);
    rv_legend_show(self->legend, arrangement.relief > 0 ? NULL : &arrangement);
    /* Each pane then shows its own value, and the legends need the room. */
    gtk_widget_set_visible(GTK_WIDGET(self->readout), arrangement.count <= 2);
    update_readout(self);
    g_signal_emit(self, signals[SHOWN], 0);
}

static void update_style(RvViewer *self)
{
    rv_viewer_rearrange(self);
    rv_preview_set_wants_photo(self->preview, gtk_adjustment_get_value(self->opacity) < 100);
}

static void update_zoom(RvViewer *self)
{
    g_autofree char *text = g_strdup_printf(_("%.0f %%"), 100 * rv_canvas_get_zoom(self->canvas));
    gtk_button_set_label(self->zoom_button, rv_canvas_get_zoom(self->canvas) >= 0.005 ? text : "–");
    rv_preview_set_has_gpu(self->preview, rv_canvas_has_gpu(self->canvas));
    if (gtk_widget_get_width(GTK_WIDGET(self->canvas)) > 0)
        rv_preview_set_zoom(self->preview, rv_canvas_get_zoom(self->canvas));
}

static void forget_range(RvViewer *self)
{
    self->low = self->high = NAN;
    self->logarithmic = FALSE;
}

/* @made is the size of what is shown. For a full-size stage, @frame is that of the picture that it was made
 * from. */
static void choose_layer(RvViewer *self, RvLayerId id, const RvLayer *layer, RvExtent made, RvExtent frame)
{
    const RvOutput *output = rv_layer_id_output(id);
    const RvExtent whole = rv_document_get_source(rv_viewer_get_document(self))->extent;
    const gboolean is_full_size = id.stage->class->full_size;
    RvArrangement *chosen = &self->chosen;
    chosen->width = whole.width;
    chosen->height = whole.height;
    chosen->lies_over_photo = !output->own_shape;
    if (layer && output->own_shape) {
        chosen->width = is_full_size ? chosen->width * made.width / frame.width : made.width;
        chosen->height = is_full_size ? chosen->height * made.height / frame.height : made.height;
        chosen->lies_over_photo =
            is_full_size && abs(made.width - frame.width) + abs(made.height - frame.height) <= 1;
    }
    if (!rv_layer_id_equal(self->id, id))
        forget_range(self);
    self->id = id;
    g_autofree char *title = rv_layer_id_full_title(id);
    rv_arrangement_set(chosen, 0, layer, output, title);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), !layer);
    rv_viewer_rearrange(self);
}

/* NULL hides it. */
static void show_tag(RvViewer *self, const char *text)
{
    gtk_widget_set_visible(GTK_WIDGET(self->sketch_tag), text != NULL);
    if (text && !g_str_equal(text, gtk_label_get_text(self->sketch_tag)))
        gtk_label_set_text(self->sketch_tag, text);
}

static RvLayer *cut_middle_view(const RvLayer *wiggle)
{
    const int height = wiggle->height / RV_WIGGLE_VIEWS;
    g_autoptr(RvPicture) view =
        rv_picture_cut(wiggle->picture, 0, RV_WIGGLE_VIEWS / 2 * height, wiggle->width, height);
    return rv_layer_new(RV_KIND_COLOUR, NULL, view, RV_WHOLE);
}

/* Readouts, comparisons and figures get a wiggle's middle view. */
static void show_wiggle(RvViewer *self, const RvLayer *wiggle)
{
    g_autoptr(RvLayer) middle = cut_middle_view(wiggle);
    const RvExtent size = {middle->width, middle->height};
    rv_layer_replace(&self->chosen.wiggle, wiggle);
    choose_layer(self, rv_layers()->stereo_wiggle, middle, size, size);
}

static void show_layer(RvViewer *self, const RvDelivery *delivery)
{
    const RvLayer *layer = delivery->layer;
    const RvStep *step = delivery->target.step;
    gtk_label_set_text(self->problem, layer ? "" : delivery->error->message);
    show_tag(self, step->plan != delivery->plan ? _("Quick preview") : NULL);
    rv_layer_replace(&self->chosen.warping.nearness, NULL);
    rv_layer_replace(&self->chosen.wiggle, NULL);
    if (layer && rv_layer_id_equal(delivery->target.id, rv_layers()->stereo_wiggle)) {
        show_wiggle(self, layer);
        return;
    }
    choose_layer(self, delivery->target.id, layer,
                 layer ? (RvExtent){layer->width, layer->height} : (RvExtent){0},
                 (RvExtent){step->width, step->height});
}

static void stop_waiting(RvViewer *self)
{
    g_clear_handle_id(&self->patience, g_source_remove);
    gtk_widget_set_visible(self->busy_tag, FALSE);
}

static void show_busy(gpointer data)
{
    RvViewer *self = data;
    self->patience = 0;
    gtk_widget_set_visible(self->busy_tag, TRUE);
}

static void start_waiting(RvViewer *self)
{
    if (rv_preview_is_live(self->preview) || rv_document_is_dragging(rv_viewer_get_document(self)))
        stop_waiting(self);
    else if (!self->patience && gtk_widget_get_realized(GTK_WIDGET(self)))
        self->patience = g_timeout_add_once(PATIENCE_MS, show_busy, self);
}

static const RvLayer *live_layer(RvViewer *self, const RvLiveFrame *live)
{
    const RvLayerId id = rv_preview_get_layer(self->preview);
    if (id.stage == rv_layers()->depth.stage)
        return live->nearness;
    if (live->wiggle)
        return live->wiggle;
    return rv_live_frame_stereo(live, rv_preview_get_plan(self->preview)->settings, &self->chosen.warping);
}

static void show_live(RvViewer *self, const RvLiveFrame *live)
{
    const RvLayerId id = rv_preview_get_layer(self->preview);
    RvWarping *warping = &self->chosen.warping;
    rv_layer_replace(&warping->nearness, NULL);
    rv_layer_replace(&self->chosen.wiggle, NULL);
    const RvLayer *layer = live_layer(self, live);
    RvExtent made = {layer->width, layer->height};
    if (warping->nearness)
        rv_layout_pack_size(&warping->layout, &made.width, &made.height);
    self->awaits_first_layer = FALSE;
    show_tag(self, live->is_draft ? _("Draft depth") : _("Finished depth"));
    rv_canvas_set_photo(self->canvas, live->picture);
    choose_layer(self, id, layer, made, (RvExtent){live->picture->width, live->picture->height});
}

static void receive(RvViewer *self, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_PHOTO) {
        rv_canvas_set_photo(self->canvas, delivery->layer);
        /* The photo stands in while the first depth is on its way. */
        if (self->awaits_first_layer)
            show_layer(self, delivery);
    } else if (delivery->target.purpose == RV_FOR_CANVAS &&
               rv_layer_id_equal(delivery->target.id, rv_preview_get_layer(self->preview))) {
        self->awaits_first_layer = FALSE;
        if (delivery->target.step->plan == rv_preview_get_plan(self->preview))
            stop_waiting(self);
        show_layer(self, delivery);
    } else if (delivery->target.purpose == RV_FOR_KEEPING && !rv_viewer_is_view(self, RV_VIEW_SINGLE)) {
        rv_viewer_rearrange(self);
    }
}

static void show_work(RvViewer *self, const RvStage *stage, const char *activity, double fraction)
{
    if (stage)
        gtk_label_set_text(self->busy_stage, _(stage->title));
    gtk_widget_set_visible(self->progress_box, activity && fraction < 1);
    gtk_label_set_text(self->activity, activity ? activity : "");
    gtk_progress_bar_set_fraction(self->progress, fraction);
}

static void start_anew(RvViewer *self, RvDocument *document)
{
    const RvSource *source = rv_document_get_source(document);
    if (!source || source->key == self->source_key)
        return;
    self->source_key = source->key;
    self->awaits_first_layer = TRUE;
    rv_arrangement_clear(&self->chosen);
    self->chosen = (RvArrangement){.count = 1,
                                   .columns = 1,
                                   .width = source->extent.width,
                                   .height = source->extent.height,
                                   .lies_over_photo = TRUE};
    rv_canvas_arrange(self->canvas, &self->chosen);
    rv_canvas_fit(self->canvas);
    gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(self)), GTK_WIDGET(self->canvas));
}

static void follow_view(RvViewer *self)
{
    forget_range(self);
    rv_viewer_rearrange(self);
}

static void follow_tool(RvViewer *self)
{
    rv_canvas_set_tool(self->canvas, rv_view_state_get_tool(self->state));
}

static void follow_photo(RvViewer *self)
{
    const RvCanvasTool tool = rv_view_state_get_tool(self->state);
    double opacity = 100;
    if (rv_view_state_shows_photo(self->state))
        opacity = tool == RV_CANVAS_BRUSH ? 75 : 45;
    gtk_adjustment_set_value(self->opacity, opacity);
}

/* Those that the job at hand needs come first, and the others are in a submenu. */
static void offer_panels(RvViewer *self)
{
    gboolean is_converting;
    g_object_get(self->state, "shows-basics", &is_converting, NULL);
    rv_menu_button_update(self->panels_button,
                          is_converting ? self->stereo_panels_menu : self->cue_panels_menu);
}

void rv_viewer_add_status(RvViewer *self, GtkWidget *widget)
{
    gtk_box_prepend(self->status, widget);
}

void rv_viewer_bind(RvViewer *self, RvViewState *state)
{
    RvPreview *preview = rv_view_state_get_preview(state);
    self->state = state;
    self->preview = preview;
    rv_follow(state, "notify::view", follow_view, self);
    rv_follow(state, "notify::compared", rv_viewer_rearrange, self);
    rv_follow(state, "notify::presenting", rv_viewer_rearrange, self);
    rv_follow(state, "notify::tool", follow_tool, self);
    rv_follow(state, "notify::shows-photo", follow_photo, self);
    rv_follow(preview, "planned", start_waiting, self);
    rv_follow(state, "notify::panel", rv_canvas_redraw_marks, self->canvas);
    rv_follow(preview, "delivered", receive, self);
    rv_follow(preview, "working", show_work, self);
    rv_follow(preview, "live", show_live, self);
    rv_follow(rv_preview_get_document(preview), "opened", start_anew, self);
    rv_follow(state, "notify::shows-basics", offer_panels, self);
    offer_panels(self);
}

RvCanvas *rv_viewer_get_canvas(RvViewer *self)
{
    return self->canvas;
}

RvPreview *rv_viewer_get_preview(RvViewer *self)
{
    return self->preview;
}

RvDocument *rv_viewer_get_document(RvViewer *self)
{
    return rv_preview_get_document(self->preview);
}

RvViewState *rv_viewer_get_state(RvViewer *self)
{
    return self->state;
}

gboolean rv_viewer_is_view(RvViewer *self, RvViewMode view)
{
    return self->state && rv_view_state_get_view(self->state) == view;
}

void rv_viewer_set_range(RvViewer *self, float low, float high, gboolean logarithmic)
{
    self->low = low;
    self->high = high;
    self->logarithmic = logarithmic;
    rv_viewer_rearrange(self);
}

RvLayerStyle rv_viewer_get_style(RvViewer *self)
{
    const guint map = gtk_drop_down_get_selected(self->maps);
    RvLayerStyle style = {.low = NAN, .high = NAN, .map = map > 0 ? map - 1 : RV_N_MAPS};
    if (rv_layer_id_equal(self->id, rv_preview_get_layer(self->preview)))
        style = (RvLayerStyle){
            .low = self->low, .high = self->high, .logarithmic = self->logarithmic, .map = style.map};
    return style;
}

const RvLayer *rv_viewer_get_plain_layer(RvViewer *self)
{
    return self->plain;
}

static void finalize(GObject *object)
{
    rv_arrangement_clear(&RV_VIEWER(object)->chosen);
    rv_layer_unref(RV_VIEWER(object)->plain);
    G_OBJECT_CLASS(rv_viewer_parent_class)->finalize(object);
}

static void rv_viewer_class_init(RvViewerClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    signals[ARRANGING] = rv_signal_new(class, "arranging", TRUE);
    signals[SHOWN] = rv_signal_new(class, "shown", FALSE);
    g_type_ensure(RV_TYPE_CANVAS);
    g_type_ensure(RV_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("canvas/viewer"));
    gtk_widget_class_bind_template_child(widget, RvViewer, canvas);
    gtk_widget_class_bind_template_child(widget, RvViewer, legend);
    gtk_widget_class_bind_template_child(widget, RvViewer, readout);
    gtk_widget_class_bind_template_child(widget, RvViewer, problem);
    gtk_widget_class_bind_template_child(widget, RvViewer, activity);
    gtk_widget_class_bind_template_child(widget, RvViewer, progress_box);
    gtk_widget_class_bind_template_child(widget, RvViewer, sketch_tag);
    gtk_widget_class_bind_template_child(widget, RvViewer, busy_tag);
    gtk_widget_class_bind_template_child(widget, RvViewer, busy_stage);
    gtk_widget_class_bind_template_child(widget, RvViewer, status);
    gtk_widget_class_bind_template_child(widget, RvViewer, cue_panels_menu);
    gtk_widget_class_bind_template_child(widget, RvViewer, stereo_panels_menu);
    gtk_widget_class_bind_template_child(widget, RvViewer, panels_button);
    gtk_widget_class_bind_template_child(widget, RvViewer, progress);
    gtk_widget_class_bind_template_child(widget, RvViewer, zoom_button);
    gtk_widget_class_bind_template_child(widget, RvViewer, maps);
    gtk_widget_class_bind_template_child(widget, RvViewer, opacity);
    gtk_widget_class_bind_template_callback(widget, update_style);
    gtk_widget_class_bind_template_callback(widget, update_readout);
    gtk_widget_class_bind_template_callback(widget, update_zoom);
}

static void rv_viewer_init(RvViewer *self)
{
    self->chosen = (RvArrangement){.count = 1, .columns = 1, .width = 1, .height = 1};
    forget_range(self);
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_canvas_input_attach(self->canvas);
    g_signal_connect(self, "unrealize", G_CALLBACK(stop_waiting), NULL);
    g_signal_connect(self->canvas, "draw-pane", G_CALLBACK(rv_pane_draw_marks), NULL);
}
