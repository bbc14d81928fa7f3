/* A bench's scores on the standard output. */
#pragma once

#include "rv-bench-summary.h"

void rv_print_bench_table(const RvBench *bench);
/* How each row differs from the first. */
void rv_print_bench_intervals(const RvBench *bench);
void rv_print_bench_json(const RvBench *bench);
