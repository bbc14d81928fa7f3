#include "rv-retrieval.h"
#include "rv-spread.h"
#include "rv-stages.h"
#include "rv-starter.h"
#include "rv-votes.h"

enum { COLOUR, FEATURES };
enum { PICTURES, DEPTHS };
enum { TILE_WIDTH = 240, TILE_HEIGHT = 180 };

typedef struct {
    const char *library;
    gboolean use_starter;
    int descriptor, count;
    const char *pinned, *excluded;
} Parameters;

static const RvChoice libraries[] = {{"none", N_("None chosen")}, {RV_STARTER, N_("Starter library")}, {0}};
static const RvChoice descriptors[] = {
    {"dinov2", N_("DINOv2")}, {"gist", N_("GIST")}, {"hog", N_("HOG")}, {0}};

static const RvParameter parameters[] = {
    {"library", N_("Library"), N_("The folder of examples."), RV_FIELD(FOLDER, library),
     .choices = libraries},
    {"use-starter", N_("Fall back on the starter"),
     N_("With no library chosen, uses the starter library instead of leaving this cue out."),
     RV_FIELD(SWITCH, use_starter), .default_value = TRUE},
    {"descriptor", N_("Descriptor"),
     N_("What makes two pictures alike. The paper uses a network, and compares it with GIST and HOG."),
     RV_FIELD(CHOICE, descriptor), .choices = descriptors},
    {"count", N_("Candidates"), N_("k: how many examples vote."), RV_FIELD(COUNT, count),
     RV_RANGE(6, 1, RV_MOST_CANDIDATES)},
    {"pinned", N_("Pinned"), N_("The ids of examples that are always candidates."), RV_FIELD(TEXT, pinned),
     .of_source = TRUE, .hidden = TRUE, .check = rv_id_list_check},
    {"excluded", N_("Excluded"), N_("The ids of examples that never are."), RV_FIELD(TEXT, excluded),
     .of_source = TRUE, .hidden = TRUE, .check = rv_id_list_check},
    {0},
};

const char *rv_chosen_library(const char *setting)
{
    return *setting && !g_str_equal(setting, "none") ? setting : RV_STARTER;
}

static gboolean is_wanted(const Parameters *p)
{
    return p->use_starter || rv_chosen_library(p->library) == p->library;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const Parameters *p = planning->parameters;
    return is_wanted(p) && (input == FEATURES) == (p->descriptor == RV_DESCRIBE_DINOV2);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    if (!is_wanted(p))
        return rv_fail(error, RV_ERROR_ABSENT, _("No library of examples has been chosen"));
    /* A library that is not there yet is made, or reported, by the run. */
    g_autofree char *folder = rv_library_folder(rv_chosen_library(p->library));
    g_autofree char *file = rv_library_file(folder);
    rv_key_add_file(&planning->key, file, NULL);
    return TRUE;
}

static void archive_candidates(RvArchive *archive, gpointer details)
{
    RvCandidates *candidates = details;
    rv_archive_text(archive, &candidates->library);
    rv_archive_plain(archive, &candidates->count);
    rv_archive_plain(archive, &candidates->distances);
    rv_archive_plain(archive, &candidates->pinned);
    for (int i = 0; i < candidates->count; i++) {
        if (!candidates->examples[i])
            candidates->examples[i] = g_new0(RvExample, 1);
        RvExample *example = candidates->examples[i];
        rv_archive_plain(archive, &example->id);
        rv_archive_text(archive, &example->name);
        rv_archive_plain(archive, &example->origin);
        rv_archive_picture(archive, &example->picture);
        rv_archive_image(archive, &example->nearness);
    }
}

static void clear_candidates(gpointer details)
{
    RvCandidates *candidates = details;
    for (int i = 0; i < candidates->count; i++)
        rv_example_free(candidates->examples[i]);
    g_free(candidates->library);
}

const RvDetailsType rv_candidates_type = {
    .size = sizeof(RvCandidates), .archive = archive_candidates, .clear = clear_candidates};

static gboolean choose(const Parameters *p, RvLibrary *library, const GArray *ranking, RvCandidates *chosen,
                       GError **error)
{
    int places = p->count;
    for (guint i = 0; i < ranking->len; i++)
        places -= rv_id_list_has(p->pinned, g_array_index(ranking, RvNeighbour, i).id);
    for (guint i = 0; i < ranking->len && chosen->count < RV_MOST_CANDIDATES; i++) {
        const RvNeighbour *neighbour = &g_array_index(ranking, RvNeighbour, i);
        const gboolean pinned = rv_id_list_has(p->pinned, neighbour->id);
        if (!pinned && (places <= 0 || rv_id_list_has(p->excluded, neighbour->id)))
            continue;
        if (!(chosen->examples[chosen->count] = rv_library_read(library, neighbour->id, error)))
            return FALSE;
        places -= !pinned;
        chosen->distances[chosen->count] = neighbour->distance;
        chosen->pinned[chosen->count++] = pinned;
    }
    if (chosen->count > 0)
        return TRUE;
    rv_fail(error, RV_ERROR_FAILED,
            ranking->len ? _("Every example is excluded") : _("The library is empty"));
    return rv_blame(error, chosen->library);
}

static void paste(RvImage *sheet, const RvImage *tile, int index)
{
    const int columns = sheet->width / TILE_WIDTH;
    for (int c = 0; c < sheet->channels; c++)
        for (int y = 0; y < TILE_HEIGHT; y++)
            memcpy(rv_image_row(sheet, c, index / columns * TILE_HEIGHT + y) + index % columns * TILE_WIDTH,
                   rv_image_row(tile, c, y), TILE_WIDTH * sizeof(float));
}

static void make_sheets(const RvCandidates *candidates, RvResult *result)
{
    const int columns = (int)ceil(sqrt(candidates->count));
    const int rows = (candidates->count + columns - 1) / columns;
    result->images[PICTURES] = rv_image_new(columns * TILE_WIDTH, rows * TILE_HEIGHT, 3);
    result->images[DEPTHS] = rv_image_new_like(result->images[PICTURES], 1);
    for (int i = 0; i < candidates->count; i++) {
        g_autoptr(RvImage) colour = rv_picture_to_image(candidates->examples[i]->picture, RV_WHOLE,
                                                        TILE_WIDTH, TILE_HEIGHT, RV_FILTER_LINEAR);
        g_autoptr(RvImage) depth =
            rv_resize_known(candidates->examples[i]->nearness, TILE_WIDTH, TILE_HEIGHT);
        for (gsize pixel = 0; pixel < rv_image_area(depth); pixel++)
            depth->data[pixel] = rv_clamp(depth->data[pixel], 0, 1);
        paste(result->images[PICTURES], colour, i);
        paste(result->images[DEPTHS], depth, i);
    }
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    RvCandidates *candidates = rv_result_add_details(run->result, &rv_candidates_type);
    candidates->library = rv_library_folder(rv_chosen_library(p->library));
    g_autoptr(RvLibrary) library = rv_library_open_named(rv_chosen_library(p->library), run->progress, error);
    g_autoptr(RvField) query = rv_describe(p->descriptor, run->images[COLOUR], run->images[FEATURES]);
    g_autoptr(GArray) ranking =
        library ? rv_library_rank(library, p->descriptor, query, run->progress, error) : NULL;
    if (!ranking || !choose(p, library, ranking, candidates, error))
        return FALSE;
    make_sheets(candidates, run->result);
    return TRUE;
}

const RvStageClass rv_retrieval_class = {
    .id = "retrieval",
    .title = N_("Retrieval"),
    .summary = N_("Finds the examples in the library that look most like the picture: the candidates."),
    .equation = "the k examples with the least ‖f(I) − f(Iₙ)‖²",
    .symbols = N_("I: the picture. Iₙ: an example. f: a list of numbers that describes a picture. ‖ ‖: the "
                  "distance between two lists."),
    .weakness = N_("It always finds some, however unlike the picture they are."),
    .reference = "Jeong et al., eq. 1",
    .inputs = (const RvInput[]){{"working.colour"}, {"features.patches"}, {0}},
    .outputs = (const RvOutput[]){{"pictures", N_("Candidates"), RV_KIND_COLOUR, .own_shape = TRUE},
                                  {"depths", N_("Their depth"), RV_KIND_NEARNESS, .own_shape = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
