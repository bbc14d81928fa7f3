/* Which results a batch has written, and from what. Small files in the cache say so, since most results
 * cannot. Without its receipt, a source is only converted again. */
#pragma once

#include "rv-key.h"

/* Adds the path, size and date of a file, or of the files in a folder or a sequence. Unlike a file's
 * identity, these outlast the unplugging of a memory card. */
void rv_key_add_stamp(RvKey *key, const char *path);

/* @recipe stands for the source and all that decides the result. */
void rv_receipt_write(RvKey recipe, const char *result);
/* The result of that recipe if it is still as it was written, or else NULL. */
char *rv_receipt_find(RvKey recipe);
gboolean rv_is_batch_result(const char *path);
