#include "rv-eye-tour.h"

#include "rv-output-details.h"
#include "rv-paint.h"
#include "rv-widgets.h"

enum { FLIP_MS = 400, RING_RADIUS = 90 };

static RvPreview *preview_of(const RvEyeTour *tour)
{
    return rv_viewer_get_preview(tour->viewer);
}

static gboolean is_shown(const RvEyeTour *tour)
{
    return rv_viewer_is_view(tour->viewer, RV_VIEW_EYES);
}

static gboolean flip(gpointer data)
{
    RvEyeTour *tour = data;
    tour->shows_right = !tour->shows_right;
    rv_viewer_rearrange(tour->viewer);
    return G_SOURCE_CONTINUE;
}

static void stop(RvEyeTour *tour)
{
    g_clear_handle_id(&tour->timer, g_source_remove);
    tour->steps = 0;
}

static void plan(RvEyeTour *tour)
{
    RvDocument *document = rv_viewer_get_document(tour->viewer);
    RvKey frame = rv_document_get_source(document)->key;
    rv_key_add_number(&frame, rv_document_get_frame(document));
    if (frame != tour->frame)
        tour->number = 0;
    tour->frame = frame;
    if (!is_shown(tour)) {
        stop(tour);
        return;
    }
    rv_preview_want_first(preview_of(tour), rv_layers()->stereo_left);
    rv_preview_want_first(preview_of(tour), rv_layers()->stereo_right);
    if (tour->steps != 0)
        rv_preview_want(preview_of(tour), rv_layers()->risk);
    if (!tour->timer)
        tour->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, FLIP_MS, flip, tour, NULL);
}

/* Before the first lies the last. */
static void take_steps(RvEyeTour *tour, const GArray *places)
{
    const int count = (int)places->len;
    tour->count = count;
    const int from = tour->number == 0 && tour->steps < 0 ? 0 : tour->number - 1;
    const int index = count > 0 ? ((from + tour->steps) % count + count) % count : -1;
    tour->steps = 0;
    tour->number = index + 1;
    if (count == 0) {
        rv_toast(tour->viewer, _("No place in this picture is risky"));
        return;
    }
    const RvRiskyPlace *place = &g_array_index(places, RvRiskyPlace, index);
    tour->place = (graphene_point_t){place->x, place->y};
    rv_canvas_look_at(rv_viewer_get_canvas(tour->viewer), tour->place, 1);
    rv_viewer_rearrange(tour->viewer);
}

static void receive(RvEyeTour *tour, const RvDelivery *delivery)
{
    if (tour->steps == 0 || delivery->target.purpose != RV_FOR_KEEPING ||
        !rv_layer_id_equal(delivery->target.id, rv_layers()->risk))
        return;
    const GArray *places =
        rv_risky_places_of(rv_preview_get_kept_result(preview_of(tour), rv_layers()->risk));
    if (places)
        take_steps(tour, places);
}

static void step(GSimpleAction *action G_GNUC_UNUSED, GVariant *steps, gpointer data)
{
    RvEyeTour *tour = data;
    tour->steps += g_variant_get_int32(steps);
    rv_view_state_set_view(rv_viewer_get_state(tour->viewer), RV_VIEW_EYES);
}

/* As a wipe at one end or the other, so that both stay uploaded. */
static void arrange(const RvEyeTour *tour, RvArrangement *arrangement)
{
    const RvLayerId eyes[] = {rv_layers()->stereo_left, rv_layers()->stereo_right};
    RvPreview *preview = preview_of(tour);
    if (!is_shown(tour) || !rv_preview_get_kept(preview, eyes[0]) || !rv_preview_get_kept(preview, eyes[1]))
        return;
    for (int eye = 0; eye < 2; eye++) {
        const RvOutput *output = rv_layer_id_output(eyes[eye]);
        g_autofree char *title =
            tour->number > 0
                ? g_strdup_printf(_("Risky place %d of %d: %s"), tour->number, tour->count, _(output->title))
                : g_strdup(_(output->title));
        rv_arrangement_set(arrangement, eye, rv_preview_get_kept(preview, eyes[eye]), output, title);
    }
    const RvExtent size = rv_preview_get_plan(preview)->source->extent;
    arrangement->width = size.width;
    arrangement->height = size.height;
    arrangement->lies_over_photo = arrangement->wipes = TRUE;
    arrangement->wipe = tour->shows_right ? 0 : 1;
}

static void draw_ring(const RvEyeTour *tour, cairo_t *cairo)
{
    if (!is_shown(tour) || tour->number == 0)
        return;
    const graphene_point_t centre = rv_canvas_from_picture(rv_viewer_get_canvas(tour->viewer), tour->place);
    cairo_new_sub_path(cairo);
    cairo_arc(cairo, centre.x, centre.y, RING_RADIUS, 0, 2 * G_PI);
    rv_paint_mark(cairo, rv_mark_colour);
}

void rv_eye_tour_attach(RvEyeTour *tour, RvViewer *viewer, GActionMap *actions)
{
    static const GActionEntry entries[] = {{"risk", step, "i"}};
    tour->viewer = viewer;
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), tour);
    rv_action_enable_with(actions, "risk", rv_viewer_get_document(viewer), "has-source");
    g_signal_connect_swapped(preview_of(tour), "planning", G_CALLBACK(plan), tour);
    g_signal_connect_swapped(preview_of(tour), "delivered", G_CALLBACK(receive), tour);
    g_signal_connect_swapped(viewer, "arranging", G_CALLBACK(arrange), tour);
    g_signal_connect_swapped(viewer, "unrealize", G_CALLBACK(stop), tour);
    g_signal_connect_swapped(rv_viewer_get_canvas(viewer), "draw-marks", G_CALLBACK(draw_ring), tour);
}
