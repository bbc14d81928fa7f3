#include "rv-tiff-tags.h"

enum { FIELD_SIZE = 12, TYPE_SHORT = 3 };

guint32 rv_tiff_number(RvTiff tiff, gsize offset, int length)
{
    if (offset + length > tiff.size)
        return 0;
    const gboolean big_endian = tiff.bytes[0] == 'M';
    guint32 number = 0;
    for (int i = 0; i < length; i++)
        number = number << 8 | tiff.bytes[offset + (big_endian ? i : length - 1 - i)];
    return number;
}

guint32 rv_tiff_tag(RvTiff tiff, guint16 tag)
{
    const gsize directory = rv_tiff_number(tiff, 4, 4);
    const guint32 count = rv_tiff_number(tiff, directory, 2);
    for (guint32 i = 0; i < count; i++) {
        const gsize field = directory + 2 + (gsize)i * FIELD_SIZE;
        const gboolean is_short =
            rv_tiff_number(tiff, field + 2, 2) == TYPE_SHORT && rv_tiff_number(tiff, field + 4, 4) <= 2;
        if (rv_tiff_number(tiff, field, 2) == tag)
            return rv_tiff_number(tiff, field + 8, is_short ? 2 : 4);
    }
    return 0;
}
