/* Many inputs, each written under names that cannot clash with each other or with an input. */
#pragma once

#include "rv-cli.h"

/* One thing to write for every frame. */
typedef struct {
    const char *out; /* A file, or a folder if it ends in "/". */
    const char *layer;
    gboolean as_map;
} RvProduct;

enum { RV_MOST_PRODUCTS = 2 };

/* A failed input is reported and the rest go on. */
RvExit rv_batch_run(RvCli *cli, const RvProduct *products, int n_products);
