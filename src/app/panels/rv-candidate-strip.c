#include "rv-candidate-strip.h"

#include "rv-example-grid.h"
#include "rv-paint.h"
#include "rv-votes.h"
#include "rv-widgets.h"

enum { PICTURE_WIDTH = 96, PICTURE_HEIGHT = 72, DEPTH_WIDTH = 54, DEPTH_HEIGHT = 40, GAP = 2 };

typedef struct {
    RvCandidateStrip *strip;
    int index;
    GtkWidget *box, *drawing, *pin;
    GtkLabel *caption;
    RvPicture *picture, *depth;
} Card;

struct _RvCandidateStrip {
    GtkBox parent;
    GtkBox *cards;
    GtkWidget *median, *restore;
    RvPreview *preview;
    RvCanvas *canvas;
    Card card[RV_MOST_CANDIDATES];
    RvResult *regression;
    RvBallot *ballot; /* NULL unless the pointer is over the picture. */
    int column, row;
};

G_DEFINE_FINAL_TYPE(RvCandidateStrip, rv_candidate_strip, GTK_TYPE_BOX)

static const RvVotes *votes_of(RvCandidateStrip *self)
{
    return rv_votes_of(self->regression);
}

/* Where the patch under the pointer lies in a candidate, or for -1 in the picture, within @frame. */
static void trace_patch(RvCandidateStrip *self, cairo_t *cairo, int candidate, graphene_rect_t frame)
{
    const RvMatches *m = rv_votes_matches(votes_of(self));
    const int side = votes_of(self)->patch, corner = m->step / 2 - side / 2;
    const double x = self->column * m->step + corner +
                     (candidate < 0 ? 0 : (double)rv_image_at(m->dx, candidate, self->column, self->row));
    const double y = self->row * m->step + corner +
                     (candidate < 0 ? 0 : (double)rv_image_at(m->dy, candidate, self->column, self->row));
    const double across = frame.size.width / (double)m->nearness->width;
    const double down = frame.size.height / (double)m->nearness->height;
    cairo_rectangle(cairo, frame.origin.x + x * across, frame.origin.y + y * down, side * across,
                    side * down);
    rv_paint_mark(cairo, rv_mark_colour);
}

static void paint_patch(RvCandidateStrip *self, cairo_t *cairo, const RvImage *patches, int channel, double x,
                        double y, double side)
{
    g_autoptr(RvImage) patch = rv_image_copy_channel(patches, channel);
    for (gsize i = 0; i < rv_image_area(patch); i++)
        patch->data[i] = rv_clamp(patch->data[i] * votes_of(self)->gain + votes_of(self)->offset, 0, 1);
    g_autoptr(RvLayer) layer = rv_layer_new(RV_KIND_NEARNESS, patch, NULL, RV_WHOLE);
    g_autoptr(RvPicture) picture =
        rv_layer_paint(layer, rv_layer_default_map(layer), patch->width, patch->height);
    rv_paint_picture(cairo, picture, x, y, side, side, CAIRO_FILTER_NEAREST);
}

static void draw_card(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width G_GNUC_UNUSED,
                      int height G_GNUC_UNUSED, gpointer data)
{
    const Card *card = data;
    RvCandidateStrip *self = card->strip;
    rv_paint_picture(cairo, card->picture, 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, CAIRO_FILTER_GOOD);
    rv_paint_picture(cairo, card->depth, 0, PICTURE_HEIGHT + GAP, DEPTH_WIDTH, DEPTH_HEIGHT,
                     CAIRO_FILTER_GOOD);
    if (!self->ballot)
        return;
    paint_patch(self, cairo, self->ballot->samples, card->index, DEPTH_WIDTH + GAP, PICTURE_HEIGHT + GAP,
                DEPTH_HEIGHT);
    trace_patch(self, cairo, card->index, GRAPHENE_RECT_INIT(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT));
    trace_patch(self, cairo, card->index,
                GRAPHENE_RECT_INIT(0, PICTURE_HEIGHT + GAP, DEPTH_WIDTH, DEPTH_HEIGHT));
}

static void draw_median(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width,
                        int height G_GNUC_UNUSED, gpointer data)
{
    RvCandidateStrip *self = data;
    if (self->ballot)
        paint_patch(self, cairo, self->ballot->median, 0, 0, 0, width);
}

static void draw_mark(RvCandidateStrip *self, cairo_t *cairo)
{
    if (self->ballot && gtk_widget_get_visible(GTK_WIDGET(self)))
        trace_patch(self, cairo, -1, rv_canvas_get_bounds_of(self->canvas, self->regression->region));
}

static void follow_pointer(RvCandidateStrip *self)
{
    if (self->ballot)
        rv_canvas_redraw_marks(self->canvas);
    g_clear_pointer(&self->ballot, rv_ballot_free);
    if (!self->regression || !gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    const RvImage *grid = rv_votes_matches(votes_of(self))->cost;
    graphene_point_t place;
    if (rv_canvas_get_pointer(self->canvas, &place) &&
        rv_canvas_get_arrangement(self->canvas)->lies_over_photo &&
        rv_region_find_pixel(self->regression->region, grid->width, grid->height, place.x, place.y,
                             &self->column, &self->row)) {
        self->ballot = rv_ballot_new(votes_of(self));
        rv_ballot_count(self->ballot, votes_of(self), self->column, self->row);
        rv_canvas_redraw_marks(self->canvas);
    }
    const RvCandidates *candidates = rv_votes_candidates(votes_of(self));
    for (int i = 0; i < candidates->count; i++) {
        g_autofree char *caption =
            self->ballot ? g_strdup_printf(_("weight %.2f\npull %.0f %%"), self->ballot->weights[i],
                                           100 * self->ballot->pulls[i])
                         : g_strdup_printf(_("distance %.2f\nshare %.0f %%"), candidates->distances[i],
                                           100 * votes_of(self)->shares[i]);
        gtk_label_set_text(self->card[i].caption, caption);
        gtk_widget_queue_draw(self->card[i].drawing);
    }
    gtk_widget_queue_draw(self->median);
}

static void show_candidates(RvCandidateStrip *self, const RvDelivery *delivery)
{
    if (delivery->target.purpose != RV_FOR_KEEPING ||
        delivery->target.id.stage != rv_layers()->regression.stage || delivery->result == self->regression)
        return;
    rv_result_unref(self->regression);
    self->regression = delivery->result ? rv_result_ref(delivery->result) : NULL;
    const RvCandidates *candidates =
        self->regression ? rv_votes_candidates(votes_of(self)) : &(RvCandidates){0};
    for (int i = 0; i < RV_MOST_CANDIDATES; i++) {
        Card *card = &self->card[i];
        gtk_widget_set_visible(card->box, i < candidates->count);
        if (i >= candidates->count)
            continue;
        const RvExample *example = candidates->examples[i];
        g_autofree char *name = g_strdup_printf("%s, %s", example->name, rv_origin_name(example->origin));
        gtk_widget_set_tooltip_text(card->drawing, name);
        rv_set_accessible_name(card->drawing, name);
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(card->pin), candidates->pinned[i]);
        rv_picture_unref(card->picture);
        rv_picture_unref(card->depth);
        card->picture = rv_picture_resize(example->picture, 2 * PICTURE_WIDTH, 2 * PICTURE_HEIGHT);
        card->depth = rv_example_paint_depth(example, 2 * DEPTH_WIDTH, 2 * DEPTH_HEIGHT);
    }
    follow_pointer(self);
}

static void plan(RvCandidateStrip *self)
{
    const RvLayerId id = rv_layers()->regression;
    const RvStage *shown = rv_preview_get_layer(self->preview).stage;
    const gboolean used = rv_preview_uses(self->preview, id.stage) ||
                          rv_step_needs_stage(rv_preview_get_step(self->preview, shown), id.stage);
    gtk_widget_set_visible(GTK_WIDGET(self), used);
    gtk_widget_set_visible(self->restore,
                           *rv_settings_text(rv_document_get_settings(rv_preview_get_document(self->preview)),
                                             rv_parameters()->retrieval.excluded) != '\0');
    if (used)
        rv_preview_want(self->preview, id);
}

static void choose(const Card *card, gboolean pinned, gboolean excluded)
{
    RvDocument *document = rv_preview_get_document(card->strip->preview);
    const RvExampleId id = rv_votes_candidates(votes_of(card->strip))->examples[card->index]->id;
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    g_autofree char *pins =
        rv_id_list_with(rv_settings_text(settings, rv_parameters()->retrieval.pinned), id, pinned);
    g_autofree char *exclusions =
        rv_id_list_with(rv_settings_text(settings, rv_parameters()->retrieval.excluded), id, excluded);
    rv_settings_set(settings, rv_parameters()->retrieval.pinned, pins);
    rv_settings_set(settings, rv_parameters()->retrieval.excluded, exclusions);
    rv_document_take_settings(document, NULL, settings);
}

static void pin(const Card *card)
{
    choose(card, gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(card->pin)), FALSE);
}

static void exclude(const Card *card)
{
    choose(card, FALSE, TRUE);
}

static void restore(RvCandidateStrip *self)
{
    rv_document_set_text(rv_preview_get_document(self->preview), rv_parameters()->retrieval.excluded, "");
}

static GtkWidget *add_button(Card *card, GtkBox *box, GType type, const char *name, const char *icon,
                             const char *tip, GCallback clicked)
{
    GtkWidget *button = g_object_new(type, "name", name, "icon-name", icon, "tooltip-text", tip,
                                     "css-classes", (const char *[]){"flat", "tiny", NULL}, NULL);
    rv_set_accessible_name(button, tip);
    g_signal_connect_swapped(button, "clicked", clicked, card);
    gtk_box_append(box, button);
    return button;
}

static void add_card(RvCandidateStrip *self, Card *card)
{
    *card = (Card){self, (int)(card - self->card)};
    card->box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
    card->drawing = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", PICTURE_WIDTH, "content-height",
                                 PICTURE_HEIGHT + GAP + DEPTH_HEIGHT, NULL);
    card->caption =
        g_object_new(GTK_TYPE_LABEL, "name", "caption", "xalign", 0.0, "hexpand", TRUE, "width-chars", 11,
                     "css-classes", (const char *[]){"caption", "numeric", NULL}, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(card->drawing), draw_card, card, NULL);
    GtkBox *foot = g_object_new(GTK_TYPE_BOX, "hexpand", FALSE, NULL);
    GtkBox *buttons = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    card->pin = add_button(card, buttons, GTK_TYPE_TOGGLE_BUTTON, "pin", "view-pin-symbolic",
                           _("Always use this example"), G_CALLBACK(pin));
    add_button(card, buttons, GTK_TYPE_BUTTON, "exclude", "window-close-symbolic", _("Exclude this example"),
               G_CALLBACK(exclude));
    gtk_box_append(foot, GTK_WIDGET(card->caption));
    gtk_box_append(foot, GTK_WIDGET(buttons));
    gtk_box_append(GTK_BOX(card->box), card->drawing);
    gtk_box_append(GTK_BOX(card->box), GTK_WIDGET(foot));
    gtk_box_append(self->cards, card->box);
}

void rv_candidate_strip_bind(RvCandidateStrip *self, RvPreview *preview, RvCanvas *canvas)
{
    self->preview = preview;
    self->canvas = canvas;
    rv_follow(preview, "planning", plan, self);
    rv_follow(preview, "delivered", show_candidates, self);
    rv_follow(canvas, "pointed", follow_pointer, self);
    rv_follow(canvas, "draw-marks", draw_mark, self);
}

static void finalize(GObject *object)
{
    RvCandidateStrip *self = RV_CANDIDATE_STRIP(object);
    for (int i = 0; i < RV_MOST_CANDIDATES; i++) {
        rv_picture_unref(self->card[i].picture);
        rv_picture_unref(self->card[i].depth);
    }
    rv_result_unref(self->regression);
    g_clear_pointer(&self->ballot, rv_ballot_free);
    G_OBJECT_CLASS(rv_candidate_strip_parent_class)->finalize(object);
}

static void rv_candidate_strip_class_init(RvCandidateStripClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("panels/candidate-strip"));
    gtk_widget_class_bind_template_child(widget, RvCandidateStrip, cards);
    gtk_widget_class_bind_template_child(widget, RvCandidateStrip, median);
    gtk_widget_class_bind_template_child(widget, RvCandidateStrip, restore);
    gtk_widget_class_bind_template_callback(widget, restore);
}

static void rv_candidate_strip_init(RvCandidateStrip *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->median), draw_median, self, NULL);
    for (int i = 0; i < RV_MOST_CANDIDATES; i++)
        add_card(self, &self->card[i]);
}
