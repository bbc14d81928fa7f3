#include "rv-srgb.h"

float rv_srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

float rv_srgb_from_linear(float linear)
{
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static gpointer fill_tables(gpointer data)
{
    RvSrgbTables *tables = data;
    for (int i = 0; i < 256; i++)
        tables->to_linear[i] = rv_srgb_to_linear((float)i / 255);
    for (int i = 0; i <= RV_SRGB_STEPS; i++)
        tables->from_linear[i] = rv_to_byte(rv_srgb_from_linear((float)i / RV_SRGB_STEPS));
    for (int a = 0; a < 256; a++)
        for (int b = 0; b < 256; b++)
            tables->mean[a][b] = rv_srgb_byte(tables, (tables->to_linear[a] + tables->to_linear[b]) / 2);
    return tables;
}

const RvSrgbTables *rv_srgb_tables(void)
{
    static RvSrgbTables tables;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, fill_tables, &tables);
}
