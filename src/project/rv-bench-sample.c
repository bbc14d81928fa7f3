#include "rv-bench-sample.h"

#include "rv-other-eye.h"
#include "rv-output-file.h"
#include "rv-pipeline.h"

static gboolean check_folder(const char *path, GError **error)
{
    return !path || g_file_test(path, G_FILE_TEST_IS_DIR) ||
           rv_fail_on(error, path, _("This is not a folder"));
}

gboolean rv_predictor_check(const RvPredictor *predictor, GError **error)
{
    return check_folder(predictor->maps, error) && check_folder(predictor->uncertainty, error);
}

/* With the map that it would have as one of its folder. */
static RvPair *find_single_pair(const RvTestSet *set)
{
    g_autofree char *folder = g_path_get_dirname(set->path);
    g_autoptr(GPtrArray) pairs = rv_pairs_find(folder, set->depth_folder, TRUE, NULL);
    for (guint i = 0; pairs && i < pairs->len; i++)
        if (!rv_check_differs(set->path, ((const RvPair *)pairs->pdata[i])->picture, NULL))
            return g_ptr_array_steal_index(pairs, i);
    const RvPair photo = {.name = rv_file_stem(set->path), .picture = g_strdup(set->path), .frame = -1};
    return g_memdup2(&photo, sizeof photo);
}

static GPtrArray *find_pairs(const RvTestSet *set, GError **error)
{
    g_autoptr(GPtrArray) frames = rv_pairs_find_frames(set->path, set->depth_folder, error);
    if (!frames || frames->len > 0)
        return g_steal_pointer(&frames);
    if (g_file_test(set->path, G_FILE_TEST_IS_DIR))
        return rv_pairs_find(set->path, set->depth_folder, TRUE, error);
    if (rv_guess_medium(set->path) == RV_MEDIUM_PHOTO)
        g_ptr_array_add(frames, find_single_pair(set));
    return g_steal_pointer(&frames);
}

/* Where some pictures have maps, those that lack one are not taken for stereo photos. */
static gboolean has_maps(const GPtrArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++)
        if (((const RvPair *)pairs->pdata[i])->depth)
            return TRUE;
    return FALSE;
}

GPtrArray *rv_test_set_list(const RvTestSet *set, guint *n_without, GError **error)
{
    g_autoptr(GPtrArray) found = find_pairs(set, error);
    if (!found)
        return NULL;
    const gboolean is_stereo = !has_maps(found);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(rv_pair_free);
    *n_without = 0;
    for (guint i = 0, seen = 0; i < found->len; i++) {
        const RvPair *pair = found->pdata[i];
        if (!pair->depth && rv_is_right_eye_file(pair->picture))
            continue;
        if (!pair->depth &&
            !(is_stereo && (set->is_side_by_side || rv_is_stereo_photo(pair->picture, &(RvHolds){0})))) {
            ++*n_without;
            continue;
        }
        if (rv_pair_is_ambiguous(pair) && set->depth_is == RV_DEPTH_UNSAID) {
            rv_fail_ambiguous(set->path, error);
            return NULL;
        }
        if (seen++ % (guint)set->every == 0)
            g_ptr_array_add(pairs, g_steal_pointer(&found->pdata[i]));
    }
    if (pairs->len > 0)
        return g_steal_pointer(&pairs);
    rv_fail_on(error, set->path, _("No picture here has a depth map or a second eye"));
    return NULL;
}

RvSourceOptions rv_pair_source_options(const RvPair *pair)
{
    RvSourceOptions options = {0};
    /* Then it is in the set only because the user has said that it is side by side. */
    if (!pair->depth && !rv_is_stereo_photo(pair->picture, &options.holds))
        options.holds = RV_HOLDS_PAIR;
    return options;
}

static gboolean open_source(RvSample *sample, GError **error)
{
    const RvPair *pair = sample->pair;
    g_autofree char *path = g_canonicalize_filename(pair->picture, NULL);
    g_autofree char *open = sample->source ? g_canonicalize_filename(sample->source->path, NULL) : NULL;
    if (g_strcmp0(open, path) == 0)
        return TRUE;
    rv_source_unref(sample->source);
    sample->source = rv_source_open_as(pair->picture, rv_pair_source_options(pair), error);
    return sample->source != NULL;
}

gboolean rv_sample_open(RvSample *sample, const RvPair *pair, GError **error)
{
    rv_truth_clear(&sample->truth);
    sample->pair = pair;
    sample->frame = MAX(pair->frame, 0);
    if (!open_source(sample, error))
        return FALSE;
    if (sample->frame >= sample->source->extent.frames)
        return rv_fail_on(error, pair->depth, _("The video has no such frame"));
    g_autoptr(RvPicture) readable = rv_source_frame(sample->source, sample->frame, error);
    if (!readable)
        return FALSE;
    return pair->depth
               ? rv_truth_read(pair->depth, sample->set->depth_is, sample->source, &sample->truth, error)
               : rv_truth_match(sample->source, &sample->truth, error);
}

void rv_sample_clear(RvSample *sample)
{
    g_clear_pointer(&sample->source, rv_source_unref);
    rv_truth_clear(&sample->truth);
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

/* A map that is the truth itself holds what the truth holds. */
static void take_meaning_of_truth(const RvSample *sample, RvSettings *settings, RvMapSettings map)
{
    const char *path = rv_settings_text(settings, map.file);
    g_autofree char *file =
        *path && sample->pair->depth ? rv_map_find_frame(path, sample->source, sample->frame, NULL) : NULL;
    if (file && !rv_check_differs(file, sample->pair->depth, NULL) &&
        rv_settings_number(settings, map.holds) == RV_DEPTH_UNSAID)
        rv_settings_set_number(settings, map.holds, sample->set->depth_is);
}

RvPlan *rv_sample_plan(const RvSample *sample, const RvSettings *settings)
{
    g_autoptr(RvSettings) own = rv_settings_copy(settings);
    take_meaning_of_truth(sample, own, rv_parameters()->maps[RV_FINISHED_MAP]);
    take_meaning_of_truth(sample, own, rv_parameters()->maps[RV_IMPORTED_MAP]);
    return rv_plan_new(own, sample->source, sample->frame);
}

static gboolean run_method(const RvSample *sample, const RvSettings *settings, const RvEvaluator *evaluator,
                           RvPrediction *prediction, double *seconds, GError **error)
{
    g_autoptr(RvPlan) plan = rv_sample_plan(sample, settings);
    g_autoptr(RvLayer) depth = rv_evaluate_layer(evaluator, plan, rv_layers()->depth, error);
    g_autoptr(RvLayer) uncertainty =
        depth ? rv_evaluate_layer(evaluator, plan, rv_layers()->depth_uncertainty, error) : NULL;
    if (!uncertainty)
        return rv_blame(error, sample->pair->picture);
    *prediction =
        (RvPrediction){.values = rv_image_ref(depth->image), .uncertainty = rv_image_ref(uncertainty->image)};
    *seconds = seconds_of(evaluator->cache, plan);
    return TRUE;
}

char *rv_sample_find_map(const RvSample *sample, const char *folder, GError **error)
{
    char *other =
        sample->source->is_video ? NULL : rv_map_find_namesake(folder, sample->source, sample->pair->depth);
    return other ? other : rv_map_find_frame(folder, sample->source, sample->frame, error);
}

static gboolean check_shape(const RvSample *sample, const RvImage *map, GError **error)
{
    const RvImage *truth = sample->truth.nearness;
    const RvSource *source = sample->source;
    return (map->width == truth->width && map->height == truth->height) ||
           rv_check_map_shape(map, source->extent.width, source->extent.height, source->reader->stretch,
                              error);
}

static gboolean check_has_numbers(const RvImage *map, GError **error)
{
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (isfinite(map->data[i]))
            return TRUE;
    return rv_fail(error, RV_ERROR_FAILED, _("The map holds no number"));
}

/* Interpolation may leave a few below 0. */
static gboolean check_sign(const RvPrediction *prediction, GError **error)
{
    if (prediction->uncertainty_is == RV_LOG_VARIANCE || prediction->uncertainty_is == RV_CONFIDENCE)
        return TRUE;
    const gsize area = rv_image_area(prediction->uncertainty);
    gsize negatives = 0;
    for (gsize i = 0; i < area; i++)
        negatives += prediction->uncertainty->data[i] < 0;
    return negatives <= area / 10 || rv_fail(error, RV_ERROR_FAILED,
                                             _("A deviation or a variance cannot be negative. Say whether "
                                               "this is a log-variance or a confidence"));
}

static gboolean check_maps(const RvSample *sample, const RvPredictionFiles *files,
                           const RvPrediction *prediction, GError **error)
{
    g_autoptr(RvImage) nearness = rv_prediction_nearness(prediction);
    if (!check_shape(sample, nearness, error) || !check_has_numbers(nearness, error))
        return rv_blame(error, files->maps);
    if (!files->uncertainty)
        return TRUE;
    if (!rv_check_differs(files->maps, files->uncertainty, NULL))
        return rv_fail_on(error, files->maps, _("A map cannot be its own uncertainty"));
    if (!check_shape(sample, prediction->uncertainty, error) ||
        !check_has_numbers(prediction->uncertainty, error) || !check_sign(prediction, error))
        return rv_blame(error, files->uncertainty);
    return TRUE;
}

gboolean rv_sample_predict(const RvSample *sample, const RvPredictor *predictor, const RvEvaluator *evaluator,
                           RvPrediction *prediction, double *seconds, GError **error)
{
    *seconds = NAN;
    if (predictor->settings)
        return run_method(sample, predictor->settings, evaluator, prediction, seconds, error);
    g_autofree char *map = rv_sample_find_map(sample, predictor->maps, error);
    g_autofree char *uncertainty = NULL;
    if (!map || (predictor->uncertainty &&
                 !(uncertainty = rv_sample_find_map(sample, predictor->uncertainty, error))))
        return FALSE;
    const RvPredictionFiles files = {map, predictor->holds, uncertainty, predictor->uncertainty_is};
    return rv_prediction_read(&files, sample->source, sample->frame, prediction, error) &&
           check_maps(sample, &files, prediction, error);
}

RvComparison rv_sample_compare(const RvSample *sample, const RvPredictor *predictor,
                               const RvPrediction *prediction)
{
    return rv_compare(&sample->truth, prediction, predictor->settings ? 0 : sample->set->metric_scale);
}
