#include "rv-dissolves.h"

#include "rv-align.h"
#include "rv-flows.h"
#include "rv-statistics.h"

/* The pixels on which frames are compared, and the cells over which their difference is then averaged. */
enum { COMPARED_PIXELS = 4000, CELLS = 300 };
/* In frames: for how long a dissolve may not drift, as where frames are repeated; how soon its detail must
 * fall; and how near two starts are that count as one. */
enum { LONGEST_PAUSE = 3, ONSET = 6, RIVALRY = RV_ENERGY_REACH - RV_LONGEST_DISSOLVE };

/* In levels a frame. */
static const float least_drift = 0.13f;
/* In the logarithm of the fine energy. */
static const float most_misfit = 0.13f;

typedef struct {
    const RvRun *run;
    RvDissolveInputs inputs;
    GHashTable *changes;  /* By frame. */
    GHashTable *energies; /* Likewise. */
    GError *error;        /* After one, nothing is measured. */
} Search;

static int input_for(const Search *search, int frame)
{
    const RvSpan window = search->inputs.window;
    return frame >= window.first && frame <= window.last ? search->inputs.near : search->inputs.far;
}

static RvImage *fetch_luma(Search *search, int frame, double pixels)
{
    g_autoptr(RvResult) luma =
        search->error ? NULL : rv_run_fetch(search->run, input_for(search, frame), frame, &search->error);
    return luma ? rv_image_ref(rv_pyramid_level(rv_pyramid_of(luma), pixels)) : NULL;
}

/* @earlier, of the frame before @frame, where @frame sees it. */
static RvImage *bring_forward(Search *search, int frame, const RvImage *earlier)
{
    g_autoptr(RvImage) flow = search->error ? NULL
                                            : rv_fetch_flow(search->run, input_for(search, frame) + 1, frame,
                                                            -1, NULL, &search->error);
    if (!flow)
        return NULL;
    RvImage *moves = rv_image_resize_like(flow, earlier);
    RvImage across = rv_image_view(moves, RV_FLOW_X), down = rv_image_view(moves, RV_FLOW_Y);
    rv_image_rescale(&across, (float)moves->width, 0);
    rv_image_rescale(&down, (float)moves->height, 0);
    rv_image_replace(&moves, rv_flow_pull(earlier, moves));
    return moves;
}

/* What neither motion nor a change of exposure explains of the step to @frame. */
static const RvImage *find_change(Search *search, int frame)
{
    RvImage *change = g_hash_table_lookup(search->changes, GINT_TO_POINTER(frame));
    if (change)
        return change;
    g_autoptr(RvImage) now = fetch_luma(search, frame, COMPARED_PIXELS);
    g_autoptr(RvImage) before = fetch_luma(search, frame - 1, COMPARED_PIXELS);
    g_autoptr(RvImage) fitted = before ? rv_image_fit(before, now) : NULL;
    g_autoptr(RvImage) moved = fitted ? bring_forward(search, frame, fitted) : NULL;
    if (!moved)
        return NULL;
    change = rv_image_shrink(moved, CELLS);
    g_autoptr(RvImage) cells = rv_image_resize_like(now, change);
    const RvAlignment light = rv_align(change, cells, NULL);
    for (gsize i = 0; i < rv_image_area(change); i++)
        change->data[i] = cells->data[i] - (change->data[i] * light.gain + light.offset);
    g_hash_table_insert(search->changes, GINT_TO_POINTER(frame), change);
    return change;
}

/* In a dissolve, most of the picture goes on changing in a way that the flow cannot follow. So it does in
 * fast action, but calm footage is ruled out without a look at other frames. */
static gboolean drifts(Search *search, int frame)
{
    if (frame < 1 || frame + 1 >= search->run->source->extent.frames)
        return FALSE;
    const RvImage *into = find_change(search, frame), *out_of = find_change(search, frame + 1);
    g_autoptr(RvImage) fitted = into && out_of ? rv_image_fit(into, out_of) : NULL;
    g_autoptr(RvImage) agreement = fitted ? bring_forward(search, frame + 1, fitted) : NULL;
    if (!agreement)
        return FALSE;
    for (gsize i = 0; i < rv_image_area(agreement); i++) {
        const float first = agreement->data[i], second = out_of->data[i];
        agreement->data[i] = copysignf(rv_min(fabsf(first), fabsf(second)), first * second);
    }
    return RV_LEVELS * fabsf(rv_quantile(agreement->data, rv_image_area(agreement), 0.4f)) > least_drift;
}

static gboolean any_drifts(Search *search, int first, int last)
{
    for (int frame = first; frame <= last; frame++)
        if (drifts(search, frame))
            return TRUE;
    return FALSE;
}

static RvEnergy energy_at(Search *search, int frame)
{
    RvResult *energy = g_hash_table_lookup(search->energies, GINT_TO_POINTER(frame));
    if (!energy && !search->error &&
        (energy = rv_run_fetch(search->run, search->inputs.energy, frame, &search->error)))
        g_hash_table_insert(search->energies, GINT_TO_POINTER(frame), energy);
    return energy ? *rv_energy_of(energy) : (RvEnergy){1, 1};
}

static gboolean detail_falls_after(Search *search, int frame)
{
    const int last = MIN(frame + ONSET, search->run->source->extent.frames - 1);
    for (int later = frame + 1; later <= last; later++)
        if (energy_at(search, later).fine < 0.9f * energy_at(search, frame).fine)
            return TRUE;
    return FALSE;
}

/* The details of two pictures are unrelated, so their energies add by the squares of their shares. */
static float measure_misfit(Search *search, RvSpan span)
{
    const float before = energy_at(search, span.first).fine, after = energy_at(search, span.last).fine;
    float squares = 0;
    for (int frame = span.first + 1; frame < span.last; frame++) {
        const float share = rv_dissolve_progress(span, frame);
        squares += rv_square(
            logf(energy_at(search, frame).fine / (rv_square(1 - share) * before + rv_square(share) * after)));
    }
    return sqrtf(squares / (float)(span.last - span.first - 1));
}

/* A blur takes the detail too, but leaves the contrast. A fade starts or ends with none. */
static gboolean contrast_dips(Search *search, RvSpan span)
{
    const int middle = rv_dissolve_cut(span);
    const float before = energy_at(search, span.first).coarse, after = energy_at(search, span.last).coarse;
    const float share =
        energy_at(search, middle).coarse / rv_mix(before, after, rv_dissolve_progress(span, middle));
    return rv_min(before, after) > rv_square(4 * RV_BLANK_CONTRAST) && share > 0.2f && share < 0.85f;
}

typedef struct {
    RvSpan span;
    float merit;
} Candidate;

static Candidate fit_from(Search *search, int first)
{
    Candidate best = {0};
    if (!detail_falls_after(search, first))
        return best;
    const int limit = MIN(first + RV_LONGEST_DISSOLVE, search->run->source->extent.frames - 1);
    for (RvSpan span = {first, first + 2}; span.last <= limit; span.last++) {
        const float misfit = contrast_dips(search, span) ? measure_misfit(search, span) : INFINITY;
        /* A part of a dissolve fits about as well as the whole, which is to win. */
        const float merit = sqrtf((float)(span.last - span.first)) / (misfit + 0.02f);
        if (misfit < most_misfit && merit > best.merit)
            best = (Candidate){span, merit};
    }
    return best;
}

static gboolean is_best_around(const Candidate *candidates, int count, int index)
{
    for (int other = MAX(index - RIVALRY, 0); other <= MIN(index + RIVALRY, count - 1); other++)
        if (candidates[other].merit > candidates[index].merit)
            return FALSE;
    return rv_is_dissolve(candidates[index].span);
}

static gboolean drifts_throughout(Search *search, RvSpan span)
{
    for (int frame = span.first + 1; frame < span.last; frame++)
        if (!any_drifts(search, MAX(frame - LONGEST_PAUSE + 1, span.first + 1),
                        MIN(frame + LONGEST_PAUSE - 1, span.last - 1)))
            return FALSE;
    return TRUE;
}

static void add_dissolves(Search *search, RvSpan frames, GArray *dissolves)
{
    const int start = MAX(frames.first - RV_ENERGY_REACH, 0);
    const int count = MIN(frames.last + RIVALRY, search->run->source->extent.frames - 1) - start + 1;
    g_autofree Candidate *candidates = g_new(Candidate, count);
    for (int i = 0; i < count; i++)
        candidates[i] = fit_from(search, start + i);
    for (int i = 0; i < count; i++) {
        const RvSpan span = candidates[i].span;
        if (span.first <= frames.last && span.last >= frames.first && is_best_around(candidates, count, i) &&
            drifts_throughout(search, span))
            g_array_append_val(dissolves, span);
    }
}

GArray *rv_find_dissolves(const RvRun *run, RvDissolveInputs inputs, RvSpan frames, GError **error)
{
    g_autoptr(GHashTable) changes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rv_image_unref);
    g_autoptr(GHashTable) energies = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rv_result_unref);
    g_autoptr(GArray) dissolves = g_array_new(FALSE, FALSE, sizeof(RvSpan));
    Search search = {.run = run, .inputs = inputs, .changes = changes, .energies = energies};
    /* A later search may look back at these, when their pictures have gone. */
    for (int frame = frames.first; frame <= frames.last; frame++)
        energy_at(&search, frame);
    if (any_drifts(&search, frames.first - LONGEST_PAUSE, frames.last + LONGEST_PAUSE))
        add_dissolves(&search, frames, dissolves);
    if (!search.error)
        return g_steal_pointer(&dissolves);
    g_propagate_error(error, search.error);
    return NULL;
}
