#include "rv-instances.h"
#include "rv-matte.h"
#include "rv-object-list.h"
#include "rv-stages.h"

enum { PICTURE, MATTING };

typedef struct {
    int object;
} Parameters;

static const RvParameter parameters[] = {
    {"object", N_("Object"), N_("The number of the one object to show. At 0 all are shown together."),
     RV_FIELD(COUNT, object), RV_RANGE(0, 0, RV_MOST_OBJECTS), .curved = TRUE, .of_source = TRUE},
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const int only = ((const Parameters *)run->parameters)->object;
    const GArray *instances = rv_instances_of(run->inputs[MATTING]);
    run->result->images[0] = rv_image_new(run->width, run->height, 1);
    for (guint i = 0; i < instances->len; i++) {
        const RvInstance *instance = &g_array_index(instances, RvInstance, i);
        if (only == 0 || only == instance->id)
            rv_matte_add(&instance->matte, run->pictures[PICTURE], run->result->images[0]);
    }
    return TRUE;
}

const RvStageClass rv_matte_class = {
    .id = "matte",
    .title = N_("Matte"),
    .summary = N_("The objects at full size: white on them, and grey in hair and blur."),
    .inputs = (const RvInput[]){{"source.picture"}, {"matting.mattes"}, {0}},
    .outputs = (const RvOutput[]){{"alpha", N_("Matte"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .is_diagnostic = TRUE,
    .full_size = TRUE,
    .run = run,
};
