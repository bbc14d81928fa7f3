#include "rv-votes.h"

#include "rv-weiszfeld.h"

RvBallot *rv_ballot_new(const RvVotes *votes)
{
    const int count = rv_votes_matches(votes)->nearness->channels, side = votes->patch;
    RvBallot *ballot = g_new(RvBallot, 1);
    *ballot = (RvBallot){.samples = rv_image_new(side, side, count),
                         .known = rv_image_new(side, side, count),
                         .median = rv_image_new(side, side, 1)};
    return ballot;
}

void rv_ballot_free(RvBallot *ballot)
{
    rv_image_unref(ballot->samples);
    rv_image_unref(ballot->known);
    rv_image_unref(ballot->median);
    g_free(ballot);
}

static void gather(RvBallot *ballot, const RvMatches *matches, int candidate, int column, int row)
{
    const int side = ballot->median->width, corner = matches->step / 2 - side / 2;
    const int left = column * matches->step + corner + (int)rv_image_row(matches->dx, candidate, row)[column];
    const int top = row * matches->step + corner + (int)rv_image_row(matches->dy, candidate, row)[column];
    for (int y = 0; y < side; y++) {
        float *samples = rv_image_row(ballot->samples, candidate, y);
        float *known = rv_image_row(ballot->known, candidate, y);
        for (int x = 0; x < side; x++) {
            const float value = rv_image_at(matches->nearness, candidate, left + x, top + y);
            known[x] = !isnan(value);
            samples[x] = isnan(value) ? 0 : value;
        }
    }
    ballot->weights[candidate] = rv_image_row(matches->weight, candidate, row)[column];
}

/* Konrad's rule. The median is the sample with the least weighted distance to all the others. */
static void take_pixel_medians(RvBallot *ballot)
{
    const int count = ballot->samples->channels, area = (int)rv_image_area(ballot->median);
    memset(ballot->pulls, 0, sizeof ballot->pulls);
    for (int i = 0; i < area; i++) {
        const float *samples = ballot->samples->data + i, *known = ballot->known->data + i;
        float costs[RV_MOST_CANDIDATES], least = INFINITY, sum = 0, ties = 0;
        for (int j = 0; j < count; j++) {
            costs[j] = known[j * area] > 0 ? 0 : NAN;
            for (int k = 0; k < count; k++)
                costs[j] +=
                    known[k * area] * ballot->weights[k] * fabsf(samples[k * area] - samples[j * area]);
            least = rv_min(costs[j], least);
        }
        for (int j = 0; j < count; j++)
            ties += costs[j] <= least * 1.0001f;
        for (int j = 0; j < count; j++) {
            if (costs[j] <= least * 1.0001f) {
                sum += samples[j * area];
                ballot->pulls[j] += 1 / (ties * (float)area);
            }
        }
        ballot->median->data[i] = ties > 0 ? sum / ties : NAN;
    }
}

void rv_ballot_count(RvBallot *ballot, const RvVotes *votes, int column, int row)
{
    const int count = ballot->samples->channels;
    for (int candidate = 0; candidate < count; candidate++)
        gather(ballot, rv_votes_matches(votes), candidate, column, row);
    if (votes->per_pixel)
        take_pixel_medians(ballot);
    else
        rv_weiszfeld(ballot->samples->data, ballot->known->data, ballot->weights, count,
                     (int)rv_image_area(ballot->median), votes->iterations, ballot->median->data,
                     ballot->pulls);
}

static GStrv split_ids(const char *list)
{
    return g_strsplit_set(list, " ,", -1);
}

gboolean rv_id_list_check(const char *list, GError **error)
{
    g_auto(GStrv) words = split_ids(list);
    for (char **word = words; *word; word++)
        if (**word && !rv_example_id_parse(*word, &(RvExampleId){0}))
            return rv_fail(error, RV_ERROR_USAGE,
                           _("“%s” is not an example's id; “relievo-cli library list” shows them"), *word);
    return TRUE;
}

gboolean rv_id_list_has(const char *list, RvExampleId id)
{
    if (!*list)
        return FALSE;
    g_autofree char *lower = g_ascii_strdown(list, -1);
    g_autofree char *text = g_strdup_printf(RV_EXAMPLE_ID_FORMAT, id);
    return strstr(lower, text) != NULL;
}

char *rv_id_list_with(const char *list, RvExampleId id, gboolean wanted)
{
    g_auto(GStrv) words = split_ids(list);
    GString *text = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (**word && !rv_id_list_has(*word, id))
            g_string_append_printf(text, "%s ", *word);
    if (wanted)
        g_string_append_printf(text, RV_EXAMPLE_ID_FORMAT, id);
    return g_strchomp(g_string_free(text, FALSE));
}
