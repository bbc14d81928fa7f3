/* The inner loops of rv-suppress.c, which includes this once for each vector width. The sums of LANES pixels
 * stay in registers while the neighbours go by, and that holds only at the processor's own width. */
#define SUPPRESS_LANES G_PASTE(suppress_lanes_, LANES)
#define SUPPRESS_ROW G_PASTE(suppress_row_, LANES)

static inline __attribute__((always_inline)) void SUPPRESS_LANES(const Suppression *s, int x, int y,
                                                                 const int n_cues)
{
    typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4)));
    typedef gint32 Bits __attribute__((vector_size(4 * LANES)));
    const gsize area = rv_image_area(s->padded);
    const float *centre = rv_image_row(s->padded, 0, y + s->radius) + x + s->radius;
    const Lanes own = *(const Lanes *)centre;
    Lanes total = {0}, votes[GROUP] = {{0}}, voted[GROUP] = {{0}}, spread[GROUP] = {{0}};
    for (int dy = -s->radius; dy <= s->radius; dy++) {
        for (int dx = -s->radius; dx <= s->radius; dx++) {
            const float *other = centre + dy * s->padded->width + dx;
            const Lanes unlike = *(const Lanes *)other - own;
            /* rv_decay(), in powers of two. What is too small to count becomes 0. */
            const Lanes power =
                (float)(dx * dx + dy * dy) * s->space_falloff + unlike * unlike * s->luminance_falloff;
            const Bits whole = __builtin_convertvector(power + 0.5f, Bits);
            const Lanes f = __builtin_convertvector(whole, Lanes) - power;
            const Lanes similarity = RV_EXP2_NEAR_0(f) * (Lanes)(((127 - whole) & (whole < 60)) << 23);
            total += similarity;
#pragma GCC unroll 3
            for (int c = 0; c < n_cues; c++) {
                const Lanes nearness = *(const Lanes *)(other + (1 + 2 * c) * area),
                            vote = similarity * *(const Lanes *)(other + (2 + 2 * c) * area);
                const Lanes apart = nearness - *(const Lanes *)(centre + (1 + 2 * c) * area);
                votes[c] += vote;
                voted[c] += vote * nearness;
                spread[c] += similarity * apart * apart;
            }
        }
    }
#pragma GCC unroll 3
    for (int c = 0; c < n_cues; c++) {
        const Lanes suppressed = voted[c] / votes[c], variance = RV_LEVELS * RV_LEVELS * spread[c] / total;
        const gsize size = MIN(LANES, s->cues[c].variance->width - x) * sizeof(float);
        memcpy(rv_image_row(s->cues[c].suppressed, 0, y) + x, &suppressed,
               size == sizeof(Lanes) ? sizeof(Lanes) : size);
        memcpy(rv_image_row(s->cues[c].variance, 0, y) + x, &variance,
               size == sizeof(Lanes) ? sizeof(Lanes) : size);
    }
}

TARGET static void SUPPRESS_ROW(const void *job, int y)
{
    const Suppression *s = job;
    for (int x = 0; x < s->cues[0].variance->width; x += LANES) {
        if (s->n_cues == GROUP)
            SUPPRESS_LANES(s, x, y, GROUP);
        else if (s->n_cues == 2)
            SUPPRESS_LANES(s, x, y, 2);
        else
            SUPPRESS_LANES(s, x, y, 1);
    }
}

#undef LANES
#undef TARGET
