#include "rv-arrangement.h"

#include "rv-formats.h"
#include "rv-hand-grades.h"

void rv_arrangement_set(RvArrangement *arrangement, int index, const RvLayer *layer, const RvOutput *output,
                        const char *title)
{
    RvPane *pane = &arrangement->panes[index];
    rv_layer_replace(&pane->layer, layer);
    *pane = (RvPane){.layer = pane->layer,
                     .output = output,
                     .map = layer ? rv_layer_default_map(layer) : RV_MAP_GREY,
                     .title = g_intern_string(title)};
    arrangement->count = MAX(arrangement->count, index + 1);
}

void rv_arrangement_clear(RvArrangement *arrangement)
{
    for (int i = 0; i < arrangement->count; i++)
        rv_layer_replace(&arrangement->panes[i].layer, NULL);
    rv_layer_replace(&arrangement->warping.nearness, NULL);
    rv_layer_replace(&arrangement->wiggle, NULL);
}

int rv_arrangement_count_rows(const RvArrangement *arrangement)
{
    return arrangement->wipes ? 1 : (arrangement->count + arrangement->columns - 1) / arrangement->columns;
}

gboolean rv_arrangement_starts_scale(const RvArrangement *arrangement, int index)
{
    const RvPane *pane = &arrangement->panes[index];
    const RvLayer *layer = pane->layer;
    if (!layer || layer->picture)
        return FALSE;
    for (const RvPane *other = arrangement->panes; other < pane; other++)
        if (other->layer && other->layer->kind == layer->kind && other->map == pane->map &&
            (pane->has_own_range || (other->layer->low == layer->low && other->layer->high == layer->high)) &&
            other->layer->logarithmic == layer->logarithmic && other->output->labels == pane->output->labels)
            return FALSE;
    return TRUE;
}

const RvLayer *rv_live_frame_stereo(const RvLiveFrame *live, const RvSettings *settings, RvWarping *warping)
{
    const RvFormat *format = rv_format_chosen(settings);
    const gboolean needs_eyes = !live->stereo && format->kind == RV_FORMAT_PAIR;
    rv_layer_replace(&warping->nearness, needs_eyes ? live->rendered : NULL);
    warping->rig = rv_stereo_rig_for(settings, rv_framing_at(settings, live->frame, &live->advice),
                                     live->rendered->image, &live->place);
    warping->layout = format->layout;
    return live->stereo ? live->stereo : live->picture;
}
