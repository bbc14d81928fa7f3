/* What the users of libvips share. */
#pragma once

#include "rv-error.h"

#include <vips/vips.h>

/* Under names of their own, because only newer releases of libvips define these. */
typedef VipsImage RvVipsImage;
typedef VipsSource RvVipsSource;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVipsImage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVipsSource, g_object_unref)

void rv_vips_init(void);

/* To the program's own number. Call before each piece of work. */
void rv_vips_limit_threads(void);

/* The name of the loader for @file, or NULL. */
const char *rv_vips_find_loader(GBytes *file);
/* Only the header is read yet. @file must outlive the result. */
VipsImage *rv_vips_open(const char *loader, GBytes *file, VipsAccess access, VipsFailOn strictness);

/* Fails, with what libvips has complained of as the cause. */
gboolean rv_vips_fail_damaged(GError **error);

/* The first line of what libvips has complained of, which is then forgotten. */
char *rv_vips_take_complaint(void);

/* Runs the operation @name, with NULL-terminated options, and puts its result in place of @image. */
gboolean rv_vips_apply(VipsImage **image, const char *name, ...) G_GNUC_NULL_TERMINATED;
