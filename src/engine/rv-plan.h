/* A plan: the runs that some layers need, worked out without computing anything. */
#pragma once

#include "rv-settings.h"

typedef struct RvPlan RvPlan;
typedef struct RvStep RvStep;
typedef struct RvEvaluation RvEvaluation;

/* One run of one stage. It lives as long as its plan, and never changes. */
struct RvStep {
    const RvPlan *plan;
    const RvStage *stage;
    int frame, last_frame;  /* Those that its result serves. */
    int output;             /* -1 unless the stage makes one at a time. */
    int width, height;      /* 0 unless the stage is full-size, or chooses a size. */
    RvExtent input_size;    /* At which it reads those that are. */
    RvFrameWindow *windows; /* By input. */
    const RvStep **inputs;  /* By input. NULL where it is absent or not read. */
    gboolean *omits;        /* By output. */
    GError *absence;        /* Why it cannot run, or NULL. */
    GError *missing;        /* It runs, but without something upstream that the user could install. */
    RvKey own_key;          /* Of all that it depends on beside its inputs. */
    /* Of that, its inputs at this frame, and the whole video's edits. It tells steps apart before anything
     * has run, and is an alias in the cache for the exact key that evaluation finds. */
    RvKey key;
};

struct RvPlan {
    RvSettings *settings; /* A copy, as the stages constrain it. */
    RvSource *source;
    int frame;
    GPtrArray *steps;  /* Each after its inputs. */
    GHashTable *known; /* The same, to be found again. */
    gboolean *is_off;  /* By stage: the cues' switches, which hundreds of inputs ask at each frame. */
    /* Optional: quicker plans for the same frame, which live as long as this one. */
    RvPlan *sketch, *without_plate;
};

/* A step while it is being planned. */
struct RvPlanning {
    const RvStage *stage;
    const void *parameters; /* The class's own struct. */
    const RvSettings
        *settings; /* For the few values that stages share. What a run reads must go into the key. */
    const RvSource *source;
    int frame;
    int output;                  /* The one that is wanted of a stage that makes one at a time, or -1. */
    const RvStep *const *inputs; /* By input. NULL where it is absent or not read. */
    const GError
        *absence;    /* Why an optional input is absent, or NULL. What could be installed comes first. */
    gboolean *omits; /* By output. To be set for those that these parameters leave out. */
    RvFrameWindow *windows; /* By input. They start as declared. */
    RvKey key;              /* To be given whatever else the run will read: the source, a file, a model. */
};

/* The plan() of a stage that reads its frame from the source. */
gboolean rv_plan_reading_frame(RvPlanning *planning, GError **error);

/* A step while it runs. */
struct RvRun {
    const RvStage *stage;
    const void *parameters; /* The class's own struct. */
    RvSource *source;       /* Its frames are only for a stage whose plan() adds it to the key. */
    int frame;
    int output, width, height;  /* As its step has them. */
    const RvResult **inputs;    /* By input. NULL where it is absent, not read, or read at any frame. */
    const RvImage **images;     /* The output that each of those names: an image, */
    const RvPicture **pictures; /* or a picture. */
    const RvProgress *progress;
    RvResult *result; /* To be filled in. */

    /* The engine's own. */
    const RvStep *step;
    RvEvaluation *evaluation;
    GArray *fetches;
};

#define RV_FULL_SIZE ((double)INFINITY)

/* It starts without steps. */
RvPlan *rv_plan_new(const RvSettings *settings, const RvSource *source, int frame);
RvPlan *rv_plan_ref(const RvPlan *plan);
/* Takes NULL too. */
void rv_plan_unref(RvPlan *plan);

/* The step that makes @layer, with all it needs. Full-size stages get at most about @pixels. */
const RvStep *rv_plan_add(RvPlan *plan, RvLayerId layer, double pixels);
/* The same at any frame, and at that size if the stage is full-size. */
const RvStep *rv_plan_add_sized(RvPlan *plan, RvLayerId layer, int frame, int width, int height);
/* The same for an input of @reader, at the size that it reads. */
const RvStep *rv_plan_add_input(RvPlan *plan, const RvStep *reader, int input, int frame);
/* The same at the source's size. */
const RvStep *rv_plan_add_at(RvPlan *plan, RvLayerId layer, int frame);

/* Whether @step, or any that it leans on at its own frame, has that key or is of that stage. */
gboolean rv_step_needs_key(const RvStep *step, RvKey key);
gboolean rv_step_needs_stage(const RvStep *step, const RvStage *stage);
/* The first such step, or NULL. */
const RvStep *rv_step_find_stage(const RvStep *step, const RvStage *stage);

/* Whether the step can run and will make that output. */
gboolean rv_step_makes(const RvStep *step, int output);

/* The start of the key of any work on @source, which may be NULL. It holds a hash of the program's code. */
RvKey rv_key_for_work(const char *id, const RvSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvPlan, rv_plan_unref)
