#include "rv-converter.h"
#include "rv-output-details.h"
#include "rv-parallel.h"
#include "rv-plate-row.h"
#include "rv-stages.h"

enum { PICTURE, FILL };
enum { COLOUR, MATTE, ORIGIN };

typedef struct {
    const RvRun *run;
    const RvPicture *picture;
    RvRect place;
} Showing;

static void show_row(const void *job, int index)
{
    const Showing *s = job;
    const RvRun *run = s->run;
    const RvPlate *plate = rv_plate_of(run->inputs[FILL]);
    const int y = s->place.y + index;
    g_auto(RvPlateRow) row = rv_plate_row_new(plate, s->place.width);
    rv_plate_read_row(plate, s->picture, s->place, y, &row);
    for (int x = 0; x < s->place.width; x++) {
        if (!row.origin[x])
            continue;
        if (run->output == COLOUR)
            rv_samples_pack(s->picture->format, (const float *)(row.behind + x), 1,
                            rv_picture_at(run->result->pictures[COLOUR], s->place.x + x, y));
        else
            rv_image_row(run->result->images[run->output], 0, y)[s->place.x + x] =
                run->output == MATTE ? 1 - row.clear[x] : (float)row.origin[x];
    }
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    g_autoptr(RvPicture) rgb = rv_picture_own_as_rgb(run->pictures[PICTURE]);
    const Showing showing = {run, rgb, rv_region_pixels(run->inputs[FILL]->region, run->width, run->height)};
    if (run->output == COLOUR)
        run->result->pictures[COLOUR] = rv_picture_cut(showing.picture, 0, 0, run->width, run->height);
    else
        run->result->images[run->output] = rv_image_new(run->width, run->height, 1);
    rv_parallel_rows(showing.place.height, show_row, &showing);
    return TRUE;
}

/* By RvPlateOrigin. */
static const char *const origins[] = {N_("One layer"), N_("This frame"),  N_("Another frame"),
                                      N_("Invented"),  N_("Clean plate"), NULL};

const RvStageClass rv_plate_class = {
    .id = "plate",
    .title = N_("Plate"),
    .summary = N_("Shows what Fill has made: the picture with its outlines peeled back, the matte of what "
                  "was peeled off, and where the background came from."),
    .inputs = (const RvInput[]){{"source.picture"}, {"fill"}, {0}},
    .outputs = (const RvOutput[]){{"colour", N_("Plate"), RV_KIND_COLOUR},
                                  {"matte", N_("Matte of the near sides"), RV_KIND_MASK},
                                  {"origin", N_("Origin"), RV_KIND_LABEL, .labels = origins},
                                  {0}},
    .is_diagnostic = TRUE,
    .full_size = TRUE,
    .run = run,
};
