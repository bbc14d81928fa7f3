#include "rv-contest.h"

#include "rv-map-film.h"
#include "rv-output-file.h"
#include "rv-score.h"
#include "rv-spread.h"

const char *const rv_measure_names[] = {"c", "absrel", "delta1", "edges", "skill", "ratio", "seconds"};

/* One picture that is being scored. */
typedef struct {
    const RvPair *pair;
    RvSource *source;
    int frame;
    const RvImage *truth;
} Round;

static void clear_entrant(gpointer data)
{
    RvEntrant *entrant = data;
    g_free(entrant->name);
    g_clear_pointer(&entrant->settings, rv_settings_free);
    g_free(entrant->predictions);
    g_free(entrant->uncertainty);
    g_array_unref(entrant->grades);
}

RvContest *rv_contest_new(void)
{
    RvContest *contest = g_new(RvContest, 1);
    *contest = (RvContest){.entrants = g_array_new(FALSE, FALSE, sizeof(RvEntrant)),
                           .problems = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(contest->entrants, clear_entrant);
    return contest;
}

void rv_contest_free(RvContest *contest)
{
    g_clear_pointer(&contest->pairs, g_ptr_array_unref);
    g_array_unref(contest->entrants);
    g_ptr_array_unref(contest->problems);
    g_free(contest);
}

void rv_contest_enter(RvContest *contest, RvEntrant entrant)
{
    entrant.grades = g_array_new(FALSE, TRUE, sizeof(RvGrade));
    g_array_append_val(contest->entrants, entrant);
}

gboolean rv_contest_find_pairs(RvContest *contest, const char *path, const char *depth_folder, int every,
                               GError **error)
{
    g_autoptr(GPtrArray) found = depth_folder ? g_ptr_array_new() : rv_pairs_find_frames(path, error);
    if (found && found->len == 0 && (depth_folder || g_file_test(path, G_FILE_TEST_IS_DIR))) {
        g_ptr_array_unref(found);
        found = rv_pairs_find(path, depth_folder, error);
    }
    if (!found)
        return FALSE;
    GPtrArray *pairs = contest->pairs = g_ptr_array_new_with_free_func(rv_pair_free);
    const char *first = NULL;
    for (guint i = 0, seen = 0; i < found->len; i++) {
        const RvPair *pair = found->pdata[i];
        if (!pair->depth)
            continue;
        if (rv_pair_is_ambiguous(pair) && contest->depth_is == RV_DEPTH_UNSAID)
            return rv_fail_ambiguous(path, error);
        first = first ? first : pair->picture;
        contest->has_several_sources |= !g_str_equal(first, pair->picture);
        if (seen++ % (guint)every == 0)
            g_ptr_array_add(pairs, g_steal_pointer(&found->pdata[i]));
    }
    return pairs->len > 0 || rv_fail_on(error, path, _("No picture here has a depth map"));
}

/* The stages' own times, so that a result that another entrant left in the cache still counts. */
static double seconds_of(RvCache *cache, RvPlan *plan)
{
    const RvStep *last = rv_plan_add(plan, rv_layers()->depth, RV_FULL_SIZE);
    double seconds = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        const RvStep *step = plan->steps->pdata[i];
        g_autoptr(RvResult) result =
            !step->absence && step->frame == plan->frame && rv_step_needs_key(last, step->key)
                ? rv_cache_find(cache, step->key)
                : NULL;
        seconds += result ? result->seconds : 0;
    }
    return seconds;
}

/* @uncertainty is twice the deviation times @unit, or NULL. */
static RvGrade grade(const Round *round, const RvImage *nearness, const RvImage *uncertainty, double unit)
{
    RvScore score = {0};
    rv_score(round->truth, nearness, uncertainty ? uncertainty : nearness, &score);
    return (RvGrade){TRUE,
                     {score.c, score.absrel, score.delta1, score.edges, uncertainty ? score.skill : NAN,
                      uncertainty ? 2 * unit * score.error_ratio : NAN, NAN}};
}

/* A map that is the truth itself holds what the truth holds. */
static gboolean check_map(const RvContest *contest, RvSettings *settings, RvMapUse use, const Round *round,
                          GError **error)
{
    const RvSetting holds = rv_parameters()->maps[use].holds;
    const char *path = rv_settings_text(settings, rv_parameters()->maps[use].file);
    g_autofree char *own = *path ? rv_map_find(path, round->source, NULL) : NULL;
    if (own && contest->has_several_sources && g_str_equal(own, path)) {
        rv_fail(
            error, RV_ERROR_USAGE,
            _("One map cannot serve several pictures. Give a folder with a map for each, under its name"));
        return rv_blame(error, path);
    }
    g_autofree char *map = own ? rv_map_find_frame(path, round->source, round->frame, NULL) : NULL;
    if (map && !rv_check_differs(map, round->pair->depth, NULL) &&
        rv_settings_number(settings, holds) == RV_DEPTH_UNSAID)
        rv_settings_set_number(settings, holds, contest->depth_is);
    return TRUE;
}

static gboolean score_method(const RvContest *contest, const RvEvaluator *evaluator, RvSettings *settings,
                             const Round *round, RvGrade *result, GError **error)
{
    if (!check_map(contest, settings, RV_FINISHED_MAP, round, error) ||
        !check_map(contest, settings, RV_IMPORTED_MAP, round, error))
        return FALSE;
    g_autoptr(RvPlan) plan = rv_plan_new(settings, round->source, round->frame);
    if (contest->planned)
        contest->planned(contest->data, plan);
    g_autoptr(RvLayer) depth = rv_evaluate_layer(evaluator, plan, rv_layers()->depth, error);
    g_autoptr(RvLayer) uncertainty =
        depth ? rv_evaluate_layer(evaluator, plan, rv_layers()->depth_uncertainty, error) : NULL;
    if (!uncertainty)
        return rv_blame(error, round->pair->picture);
    *result = grade(round, depth->image, uncertainty->image, 1);
    result->figures[RV_MEASURE_SECONDS] = seconds_of(evaluator->cache, plan);
    return TRUE;
}

/* With its holes filled. @holds becomes distance if the file says so, and the map is then turned to nearness.
 */
static RvImage *read_prediction(const char *folder, const Round *round, RvDepthIs *holds, GError **error)
{
    g_autofree char *path = rv_map_find_frame(folder, round->source, round->frame, error);
    RvStoredMap stored = {0};
    if (!path || !rv_map_read(path, &stored, error))
        return NULL;
    g_autoptr(RvImage) map = stored.values;
    const RvExtent extent = round->source->extent;
    const gboolean fits_truth = map->width == round->truth->width && map->height == round->truth->height;
    if (!fits_truth &&
        !rv_check_map_shape(map, extent.width, extent.height, round->source->reader->stretch, error)) {
        rv_blame(error, path);
        return NULL;
    }
    if (*holds == RV_DEPTH_DISTANCE || (*holds == RV_DEPTH_UNSAID && stored.says_distance)) {
        *holds = RV_DEPTH_DISTANCE;
        rv_distance_to_nearness(map, stored.zero_is_sky);
    }
    gboolean has_numbers = FALSE;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        map->data[i] = fabsf(map->data[i]) < 1e18f ? map->data[i] : NAN;
        has_numbers |= !isnan(map->data[i]);
    }
    if (!has_numbers) {
        rv_fail_on(error, path, _("The map holds no number"));
        return NULL;
    }
    rv_fill_unknown(map, 0);
    return g_steal_pointer(&map);
}

static gboolean score_prediction(const RvEntrant *entrant, const Round *round, RvGrade *result,
                                 GError **error)
{
    RvDepthIs holds = entrant->holds;
    g_autoptr(RvImage) nearness = read_prediction(entrant->predictions, round, &holds, error);
    g_autoptr(RvImage) uncertainty =
        nearness && entrant->uncertainty
            ? read_prediction(entrant->uncertainty, round, &(RvDepthIs){RV_DEPTH_NEARNESS}, error)
            : NULL;
    if (!nearness || (entrant->uncertainty && !uncertainty))
        return FALSE;
    /* Ranks are taken in steps of 1 / 65535, which very small values would fall between. */
    float largest = 0;
    for (gsize i = 0; uncertainty && i < rv_image_area(uncertainty); i++)
        largest = rv_max(largest, fabsf(uncertainty->data[i]));
    const float unit = largest > 1e-30f && largest < 1 ? 1 / largest : 1;
    if (uncertainty)
        rv_image_rescale(uncertainty, unit, 0);
    *result = grade(round, nearness, uncertainty, holds == RV_DEPTH_DISTANCE ? NAN : unit);
    return TRUE;
}

/* Also opens the pair's picture in @source, unless that is open, and sees that it can be read. */
static RvImage *read_truth(const RvContest *contest, const RvPair *pair, RvSource **source, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(pair->picture, NULL);
    if (!*source || !g_str_equal((*source)->path, path)) {
        rv_source_unref(*source);
        *source = rv_source_open(pair->picture, error);
    }
    const RvSource *opened = *source;
    g_autoptr(RvImage) truth = opened ? rv_depth_file_read(pair->depth, contest->depth_is, error) : NULL;
    if (!truth || !rv_pair_check_shape(pair, truth, opened->extent.width, opened->extent.height,
                                       opened->reader->stretch, error))
        return NULL;
    gsize known = 0;
    for (gsize i = 0; i < rv_image_area(truth); i++)
        known += !isnan(truth->data[i]);
    if (pair->frame >= opened->extent.frames || known < 2) {
        rv_fail_on(error, pair->depth,
                   known < 2 ? _("The true depth is unknown everywhere") : _("The video has no such frame"));
        return NULL;
    }
    g_autoptr(RvPicture) picture = rv_source_frame(*source, MAX(pair->frame, 0), error);
    return picture ? g_steal_pointer(&truth) : NULL;
}

static void note_problem(RvContest *contest, GError **problem)
{
    g_ptr_array_add(contest->problems, g_strdup((*problem)->message));
    g_clear_error(problem);
}

gboolean rv_contest_hold(RvContest *contest, const RvEvaluator *evaluator, GError **error)
{
    for (guint k = 0; k < contest->entrants->len; k++)
        g_array_set_size(rv_contest_entrant(contest, k)->grades, contest->pairs->len);
    g_autoptr(RvSource) source = NULL;
    for (guint i = 0; i < contest->pairs->len && rv_check_not_cancelled(NULL); i++) {
        const RvPair *pair = contest->pairs->pdata[i];
        GError *problem = NULL;
        g_autoptr(RvImage) truth = read_truth(contest, pair, &source, &problem);
        if (!truth)
            note_problem(contest, &problem);
        const Round round = {pair, source, MAX(pair->frame, 0), truth};
        for (guint k = 0; truth && k < contest->entrants->len; k++) {
            const RvEntrant *entrant = rv_contest_entrant(contest, k);
            RvGrade *result = &g_array_index(entrant->grades, RvGrade, i);
            if (entrant->settings &&
                !score_method(contest, evaluator, entrant->settings, &round, result, error)) {
                g_prefix_error(error, "%s: ", entrant->name);
                return FALSE;
            }
            if (!entrant->settings && !score_prediction(entrant, &round, result, &problem))
                note_problem(contest, &problem);
        }
        rv_progress_report(&evaluator->progress, _("Scoring"), (i + 1.0) / contest->pairs->len);
    }
    return rv_check_not_cancelled(error);
}
