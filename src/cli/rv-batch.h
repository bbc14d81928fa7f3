/* Many inputs, each written under names that cannot clash with each other or with an input. */
#pragma once

#include "rv-audience.h"
#include "rv-cli.h"
#include "rv-formats.h"

/* One thing to write for every frame. */
typedef struct {
    const char *out; /* A file, or a folder if it ends in "/". */
    RvLayerId layer;
    gboolean as_map;
    const RvFormat *format;     /* What --format asks for, or NULL. */
    const RvAudience *audience; /* Or NULL. */
} RvProduct;

enum { RV_MOST_PRODUCTS = 2 };

/* A failed input is reported and the rest go on. */
RvExit rv_batch_run(RvCli *cli, const RvProduct *products, int n_products);
