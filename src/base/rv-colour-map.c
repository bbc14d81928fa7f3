#include "rv-colour-map.h"

#include "rv-math.h"

enum { STOPS = 9 };

/* Magma and viridis (van der Walt and Smith) and cividis (Nuñez, Anderton and Renslow) rise evenly in
 * lightness. The first seven labels are Okabe and Ito's, which colour-blind people can tell apart. */
static const guint32 stops[RV_N_MAPS][STOPS] = {
    [RV_MAP_MAGMA] = {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488,
                      0xfcfdbf},
    [RV_MAP_VIRIDIS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
                        0xfde725},
    [RV_MAP_CIVIDIS] = {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958,
                        0xfee838},
    [RV_MAP_DIVERGING] = {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb9d0f9, 0xdddddd, 0xf5c4ac, 0xf4987a, 0xdd5f4b,
                          0xb40426},
    [RV_MAP_LABELS] = {0x56b4e9, 0x009e73, 0xe69f00, 0xcc79a7, 0xf0e442, 0x0072b2, 0xd55e00, 0x8c6bdc,
                       0x808080},
};

static guint8 entry(RvColourMap map, int index, int channel)
{
    const int shift = 16 - 8 * channel;
    if (map == RV_MAP_GREY)
        return (guint8)index;
    /* The second time round they are darker. */
    if (map == RV_MAP_LABELS)
        return (guint8)((guint8)(stops[map][index % STOPS] >> shift) * (index / STOPS % 2 ? 0.62f : 1));
    const float position = (float)index * (STOPS - 1) / (RV_MAP_SIZE - 1);
    const int stop = MIN((int)position, STOPS - 2);
    return (guint8)rv_round(rv_mix((guint8)(stops[map][stop] >> shift),
                                   (guint8)(stops[map][stop + 1] >> shift), position - (float)stop));
}

static gpointer fill_tables(gpointer data)
{
    guint8 *byte = data;
    for (int map = 0; map < RV_N_MAPS; map++)
        for (int index = 0; index < RV_MAP_SIZE; index++)
            for (int channel = 0; channel < 4; channel++)
                *byte++ = channel < 3 ? entry(map, index, channel) : 255;
    return data;
}

const guint8 *rv_colour_map(RvColourMap map)
{
    static guint8 tables[RV_N_MAPS * RV_MAP_SIZE * 4];
    static GOnce once = G_ONCE_INIT;
    return (const guint8 *)g_once(&once, fill_tables, tables) + (gsize)map * RV_MAP_SIZE * 4;
}

void rv_vector_colour(float x, float y, guint8 *rgb)
{
    const float length = hypotf(x, y), angle = atan2f(y, x);
    for (int c = 0; c < 3; c++)
        rgb[c] =
            rv_to_byte(rv_mix(1, 0.5f + 0.5f * cosf(angle - 2 * RV_PI / 3 * (float)c), rv_min(length, 1)));
}
