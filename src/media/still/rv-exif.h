/* The Exif block of a picture that is written. It has the fields that the standard demands, and the date
 * taken. */
#pragma once

#include <glib.h>

/* As Exif writes them: "2024:05:01 12:00:00" and "+02:00". Each is empty if it is not known. */
typedef struct {
    char time[20], zone[7];
} RvDateTaken;

/* From Exif's form or ISO 8601. @zone may be NULL, and counts only if @text names none. */
RvDateTaken rv_date_taken_parse(const char *text, const char *zone);

/* It starts with "Exif" and two zeroes, as in a JPEG's segment. */
GBytes *rv_exif_new(int width, int height, gboolean is_srgb, const RvDateTaken *taken);
