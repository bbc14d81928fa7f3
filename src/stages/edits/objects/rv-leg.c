#include "rv-leg.h"

#include "rv-footage.h"
#include "rv-silhouette.h"
#include "rv-trusted-flow.h"

enum { STEPS = RV_LEG_FRAMES + 1, MOST_UNCHECKED = 2 };
enum { LOGITS, TRUST };
/* A sighting with more uncertainty could lead the later ones astray. */
static const float uncertainty_fit_to_remember = 0.4f;

/* The arrays are by step. */
typedef struct {
    RvFootage footage;
    const RvTrackingOptions *options;
    const RvResult *anchor, *root, *latest;
    RvResult *sightings[STEPS];
    RvImage *masks[STEPS];
    float uncertainties[STEPS];
    RvImage *carried[2][STEPS]; /* From the sighting after, and from that before. */
} Following;

static void archive_leg(RvArchive *archive, gpointer details)
{
    RvLeg *leg = details;
    rv_archive_bytes(archive, leg, offsetof(RvLeg, masks));
    for (int i = 0; i < RV_LEG_FRAMES; i++)
        rv_packed_mask_archive(archive, &leg->masks[i]);
    if (rv_archive_count(archive, leg->latest != NULL))
        rv_archive_result(archive, &leg->latest, &rv_sighting_type);
}

static void clear_leg(gpointer details)
{
    RvLeg *leg = details;
    for (int i = 0; i < RV_LEG_FRAMES; i++)
        rv_packed_mask_clear(&leg->masks[i]);
    rv_result_unref(leg->latest);
}

const RvDetailsType rv_leg_type = {.size = sizeof(RvLeg), .archive = archive_leg, .clear = clear_leg};

static const RvResult *latest_up_to(const Following *f, int step)
{
    for (; step > 0; step--)
        if (f->sightings[step] && !rv_sighting_is_empty(f->sightings[step]) &&
            f->uncertainties[step] < uncertainty_fit_to_remember)
            return f->sightings[step];
    return f->latest;
}

/* Wherever the flow has brought the mask, from either side. */
static RvImage *expect_at(const Following *f, int step, gboolean is_between)
{
    RvImage *expected = rv_image_copy_channel(f->carried[TRUE][step], LOGITS);
    for (gsize i = 0; is_between && i < rv_image_area(expected); i++)
        expected->data[i] = rv_max(expected->data[i], f->carried[FALSE][step]->data[i]);
    return expected;
}

static gboolean look_at(Following *f, int step, gboolean is_between, GError **error)
{
    const RvRun *run = f->footage.run;
    const RvResult *earlier[RV_MOST_MEMORIES + 1] = {f->anchor, f->root};
    earlier[f->root == f->anchor ? 1 : 2] = latest_up_to(f, step);
    const int frame = f->footage.leg->from + step * f->footage.leg->direction;
    g_autoptr(RvImage) expected = expect_at(f, step, is_between);
    f->sightings[step] =
        rv_sight_by_memory(run, frame, rv_footage_picture(&f->footage, step), expected, earlier, error);
    if (!f->sightings[step])
        return FALSE;
    f->masks[step] = rv_mask_unpack(&rv_sighting_of(f->sightings[step])->mask, run->source);
    f->uncertainties[step] = rv_sighting_of(f->sightings[step])->uncertainty;
    return TRUE;
}

/* Frame by frame, with the trust that is left after all the steps. */
static gboolean carry(Following *f, int from, int to, GError **error)
{
    const int direction = to > from ? 1 : -1;
    RvImage **carried = f->carried[to > from];
    g_autoptr(RvImage) whole_trust = rv_image_new_filled(f->masks[from]->width, f->masks[from]->height, 1);
    RvImage logits = *f->masks[from], trust = *whole_trust;
    for (int step = from + direction; step != to + direction; step += direction) {
        const RvImage *flow = rv_footage_flow(&f->footage, step, -direction, error);
        if (!flow)
            return FALSE;
        rv_image_replace(&carried[step], rv_flow_carry(flow, (const RvImage *[]){&logits, &trust, NULL}));
        logits = rv_image_view(carried[step], LOGITS);
        trust = rv_image_view(carried[step], TRUST);
        for (gsize i = 0; i < rv_image_area(&trust); i++)
            trust.data[i] = 1e-3f + trust.data[i] * rv_image_plane(carried[step], TRUST + 1)[i];
    }
    return TRUE;
}

static void blend(Following *f, int first, int last, int step)
{
    const RvImage *back = f->carried[TRUE][step], *ahead = f->carried[FALSE][step];
    const float progress = (float)(step - first) / (float)(last - first);
    RvImage *mask = rv_image_new_like(back, 1);
    f->masks[step] = mask;
    for (gsize i = 0; i < rv_image_area(mask); i++) {
        const float earlier = (1 - progress) * (0.02f + rv_image_plane(back, TRUST)[i]);
        const float later = progress * (0.02f + rv_image_plane(ahead, TRUST)[i]);
        mask->data[i] = rv_mix(back->data[i], ahead->data[i], later / (earlier + later));
    }
    f->uncertainties[step] = rv_max(rv_mix(f->uncertainties[first], f->uncertainties[last], progress),
                                    1 - rv_silhouette_overlap(back, ahead, 0));
}

static gboolean can_split(const Following *f, int first, int last)
{
    return (last - first + 1) / 2 >= f->options->closest && last - first > 1;
}

/* The steps between two that the network has looked at. */
static gboolean fill_between(Following *f, int first, int last, GError **error)
{
    const int middle = (first + last + 1) / 2;
    if (last - first < 2)
        return TRUE;
    if (!carry(f, first, last - 1, error) || !carry(f, last, first + 1, error))
        return FALSE;
    if (can_split(f, first, last) &&
        rv_silhouette_overlap(f->carried[0][middle], f->carried[1][middle], 0) < f->options->agreement)
        return look_at(f, middle, TRUE, error) && fill_between(f, first, middle, error) &&
               fill_between(f, middle, last, error);
    for (int step = first + 1; step < last; step++)
        blend(f, first, last, step);
    return TRUE;
}

/* The share of the pixels whose logits are within @sureness of 0, or above, that are left with less than
 * @trust. */
static float share_lost(const RvImage *carried, float sureness, float trust)
{
    float area = 0, lost = 0;
    for (gsize i = 0; i < rv_image_area(carried); i++) {
        area += (float)(carried->data[i] > -sureness);
        lost += (float)(carried->data[i] > -sureness && rv_image_plane(carried, TRUST)[i] < trust);
    }
    return area > 0 ? lost / area : 0;
}

/* An object that keeps its shape, and uncovers nothing around it, needs no look. */
static gboolean is_carried_whole(const Following *f, int last)
{
    const RvImage *carried = f->carried[TRUE][last];
    return rv_silhouette_area(carried, 0) > 0 && f->uncertainties[0] < 0.2f &&
           share_lost(carried, 0.95f * RV_SURE_LOGIT, 0.3f) < 0.2f * (1 - f->options->agreement);
}

/* Where the object changes fast, the network is led there in shorter steps, so that it knows it again. The
 * mask has been carried to @last already. */
static gboolean go_on(Following *f, int first, int last, GError **error)
{
    const int middle = (first + last + 1) / 2;
    if (can_split(f, first, last) && last - first > RV_LEG_FRAMES / 2 &&
        share_lost(f->carried[TRUE][last], 0, 0.1f) > 0.5f)
        return go_on(f, first, middle, error) && carry(f, middle, last, error) &&
               go_on(f, middle, last, error);
    return look_at(f, last, FALSE, error) && fill_between(f, first, last, error);
}

static void take_carried(Following *f, int last)
{
    for (int step = 1; step <= last; step++) {
        f->masks[step] = rv_image_copy_channel(f->carried[TRUE][step], LOGITS);
        f->uncertainties[step] = f->uncertainties[0];
    }
}

static void clear_following(Following *f)
{
    rv_footage_clear(&f->footage);
    for (int step = 0; step < STEPS; step++) {
        rv_result_unref(f->sightings[step]);
        rv_image_unref(f->masks[step]);
        rv_image_unref(f->carried[0][step]);
        rv_image_unref(f->carried[1][step]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Following, clear_following)

static int count_steps(const RvLeg *leg)
{
    return abs(leg->leg.to - leg->leg.from);
}

gboolean rv_leg_follow(const RvRun *run, int flows, const RvTrackingOptions *options, const RvResult *anchor,
                       const RvResult *root, const RvLeg *previous, RvLeg *leg, GError **error)
{
    const RvPackedMask *start =
        previous ? &previous->masks[count_steps(previous) - 1] : &rv_sighting_of(anchor)->mask;
    g_auto(Following) f = {
        .footage = {.run = run, .flow_inputs = flows, .leg = &leg->leg},
        .options = options,
        .anchor = anchor,
        .root = root,
        .latest = previous ? previous->latest : NULL,
        .masks = {rv_mask_unpack(start, run->source)},
        .uncertainties = {previous ? previous->uncertainties[count_steps(previous) - 1] : 0}};
    if (!rv_footage_read(&f.footage, error) || !carry(&f, 0, count_steps(leg), error))
        return FALSE;
    const int unchecked = previous ? previous->unchecked : 0;
    leg->unchecked = unchecked < MOST_UNCHECKED && is_carried_whole(&f, count_steps(leg)) ? unchecked + 1 : 0;
    if (leg->unchecked > 0)
        take_carried(&f, count_steps(leg));
    else if (!go_on(&f, 0, count_steps(leg), error))
        return FALSE;
    for (int step = 1; step <= count_steps(leg); step++) {
        leg->masks[step - 1] = rv_mask_pack(f.masks[step]);
        leg->uncertainties[step - 1] = f.uncertainties[step];
    }
    const RvResult *latest = latest_up_to(&f, count_steps(leg));
    leg->latest = latest ? rv_result_ref(latest) : NULL;
    return TRUE;
}
