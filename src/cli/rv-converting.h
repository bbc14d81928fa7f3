/* The batch, as the options order it. */
#pragma once

#include "rv-cli.h"
#include "rv-order.h"

/* A failed input is reported and the rest go on. */
RvExit rv_cli_convert(RvCli *cli, const RvProduct *products, int n_products);
