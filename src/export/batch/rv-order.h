/* What a batch is to write, and what follows from that for one source. */
#pragma once

#include "rv-audience.h"
#include "rv-listing.h"
#include "rv-video-export.h"

/* One thing to write for every frame. */
typedef struct {
    const char *out; /* A file, or a folder if it ends in "/" or is one. */
    RvLayerId layer;
    gboolean as_map;
    const RvFormat *format;     /* What was asked for by name, or NULL. */
    const RvAudience *audience; /* Or NULL. */
} RvProduct;

enum { RV_MOST_PRODUCTS = 2 };

/* What becomes of a file that has a result's name. An input is never replaced. */
typedef enum { RV_CLASH_FAILS, RV_CLASH_REPLACES, RV_CLASH_NUMBERS } RvClash;

typedef struct {
    const RvProduct *products;
    int n_products;
    const RvSettings *settings;
    const char *const *assignments; /* Optional: "STAGE.PARAMETER=VALUE", which outrank an audience. */
    gboolean has_own_format;        /* The settings' format holds for a sphere too. */
    const char *type;               /* Optional: the ending of what is written into a folder. */
    RvFrameRun run;                 /* Its last frame may lie past a source's end. */
    RvClash clash;
    gboolean has_several; /* Inputs, each of whose numbered pictures then get a folder. */
    gboolean is_delivery; /* Every input is treated as if it had been found in a folder, and every name tells
                             its format. */
} RvOrder;

gboolean rv_product_goes_to_folder(const RvProduct *product);
gboolean rv_product_is_for_compositor(const RvProduct *product);

/* Of what is written into a folder. What @was_found in a folder stays a photo or a video, whatever the type.
 * @source may be NULL. */
const char *rv_order_ending(const RvOrder *order, const RvProduct *product, const RvSource *source,
                            gboolean is_video, gboolean was_found);
/* A path that ends in "/" gets numbered pictures. */
char *rv_order_path(const RvOrder *order, const RvProduct *product, const RvPlan *plan, const RvListed *item);
/* What the source and the audience call for, where the order does not say otherwise. */
RvSettings *rv_order_settings(const RvOrder *order, const RvSource *source);
/* Whether a grade that passes the audience's limits is lowered. */
gboolean rv_order_keeps_comfort(const RvOrder *order);
/* It stands for all in the order that decides a result. */
RvKey rv_order_key(const RvOrder *order);
