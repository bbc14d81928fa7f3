/* How an outline looks in the picture: how blurred it is, and how far its near side tints the far one. */
#include "rv-plate-steps.h"

/* In pixels: how far the picture's edge may lie from the step, and how far its blur is followed. */
enum { MISPLACEMENT = 3, WIDEST_BLUR = 40 };
/* A background is plain where this many samples of it, two pixels apart, lie on a straight line. */
enum { PLAIN_RUN = 7, FARTHEST_PLAIN = 28 };

static const float least_video_blur = 2.5f;

/* A line across an outline, from its near side outwards. */
typedef struct {
    const RvPicture *picture;
    float x, y, dx, dy;
} Profile;

static inline RvRgba read_beside(const Profile *profile, int at, int along)
{
    const float x = profile->x + (float)at * profile->dx - (float)along * profile->dy;
    const float y = profile->y + (float)at * profile->dy + (float)along * profile->dx;
    return rv_encoded_at(profile->picture, rv_clamp_index((int)x, profile->picture->width),
                         rv_clamp_index((int)y, profile->picture->height));
}

/* The mean of a short stretch along the outline, in which the texture of the two sides fades. */
static inline RvRgba read_profile(const Profile *profile, int at)
{
    return (read_beside(profile, at, -3) + read_beside(profile, at, 0) + read_beside(profile, at, 3)) / 3;
}

/* How much further the colour changes like @crest, going @way from @at, in units of @crest. */
static inline float follow_slope(const Profile *profile, int at, int way, RvRgba crest)
{
    const RvRgba unit = (float)way * crest / rv_rgb_dot(crest, crest);
    RvRgba last = read_profile(profile, at);
    float rise = 0, gentlest = 1;
    for (int gone = 2; gone < WIDEST_BLUR; gone += 2) {
        const RvRgba next = read_profile(profile, at + way * gone);
        const float slope = rv_rgb_dot(next - last, unit);
        /* Where it steepens again, another edge begins. */
        if (slope < 0.1f || slope > gentlest + 0.3f)
            break;
        rise += slope;
        gentlest = rv_min(gentlest, slope);
        last = next;
    }
    return rise;
}

/* The slope of the depth, over a square wide enough to give the outline's true direction. FALSE on a ridge.
 */
static inline gboolean aim_profile(const RvImage *map, const RvDepthStep *step, Profile *profile)
{
    float dx = 0, dy = 0;
    for (int along = -3; along <= 3; along += 3) {
        dx += rv_image_at(map, 0, step->x - 3, step->y + along) -
              rv_image_at(map, 0, step->x + 3, step->y + along);
        dy += rv_image_at(map, 0, step->x + along, step->y - 3) -
              rv_image_at(map, 0, step->x + along, step->y + 3);
    }
    const float length = sqrtf(dx * dx + dy * dy);
    if (length < step->near - step->far)
        return FALSE;
    profile->dx = dx / length;
    profile->dy = dy / length;
    return TRUE;
}

/* The greatest change of colour over two pixels near the step, and its @place. */
static inline RvRgba find_crest(const Profile *profile, int *place)
{
    RvRgba colours[2 * MISPLACEMENT + 3], crest = {0};
    for (int i = 0; i < (int)G_N_ELEMENTS(colours); i++)
        colours[i] = read_profile(profile, i - MISPLACEMENT - 1);
    *place = 0;
    for (int i = 0; i <= 2 * MISPLACEMENT; i++) {
        const RvRgba change = colours[i + 2] - colours[i];
        if (rv_rgb_dot(change, change) > rv_rgb_dot(crest, crest)) {
            crest = change;
            *place = i - MISPLACEMENT;
        }
    }
    return crest;
}

/* By the whole change of colour across the outline, over its steepest slope. */
static inline float measure_blur(const Profile *profile)
{
    int place;
    const RvRgba crest = find_crest(profile, &place);
    if (rv_rgb_dot(crest, crest) < rv_square(3 / RV_LEVELS))
        return 1;
    return 1 +
           1.5f * (follow_slope(profile, place + 1, 1, crest) + follow_slope(profile, place - 1, -1, crest));
}

static inline gboolean is_plain_run(const RvRgba *colours)
{
    const RvRgba rise = (colours[PLAIN_RUN - 1] - colours[0]) / (PLAIN_RUN - 1);
    if (rv_rgb_dot(rise, rise) > rv_square(2.5f / RV_LEVELS))
        return FALSE;
    for (int i = 1; i < PLAIN_RUN - 1; i++) {
        const RvRgba bend = colours[i] - colours[0] - (float)i * rise;
        if (rv_rgb_dot(bend, bend) > rv_square(2 / RV_LEVELS))
            return FALSE;
    }
    return TRUE;
}

/* Whether @colour is @plain with up to @most of @near, as frizz and glow are. Sharpening takes a little away.
 */
static inline gboolean is_tinted(RvRgba colour, RvRgba plain, RvRgba near, float most)
{
    const RvRgba contrast = near - plain, tint = colour - plain;
    const float share = rv_rgb_dot(tint, contrast) / (rv_rgb_dot(contrast, contrast) + 1e-4f);
    const RvRgba rest = tint - rv_max(share, -0.1f) * contrast;
    return share < most && rv_rgb_dot(rest, rest) < 0.15f * rv_rgb_dot(tint, tint) + rv_square(6 / RV_LEVELS);
}

/* How far out a plain background begins, or 0 if none does, or if another thing lies before it. */
static inline int find_plain_background(const Profile *profile, float blur)
{
    RvRgba colours[FARTHEST_PLAIN + PLAIN_RUN];
    const int farthest = MIN(9 + (int)(1.5f * blur), FARTHEST_PLAIN);
    for (int i = 0; i < farthest + PLAIN_RUN; i++)
        colours[i] = read_profile(profile, 2 * (i + 1));
    int first = 0;
    while (first <= farthest && !is_plain_run(colours + first))
        first++;
    if (first > farthest)
        return 0;
    const RvRgba near = read_profile(profile, -2 - (int)blur);
    for (int i = 0; i < first; i++)
        if (!is_tinted(colours[i], colours[first], near, (float)(2 * i) > blur ? 0.7f : 2))
            return 0;
    return 2 * (first + 1);
}

RV_VECTORISED RvEdge rv_plate_measure_edge(const RvPlateWork *work, const RvDepthStep *step)
{
    Profile profile = {work->picture, (float)step->x + 0.5f, (float)step->y + 0.5f};
    const gboolean is_aimed = aim_profile(work->nearness, step, &profile);

    const float blur = is_aimed ? measure_blur(&profile) : 1;
    const float reach = work->is_video ? 1 + 1.5f * blur : 2 + 2 * blur;
    /* A video is seen too briefly for the faint rim of a sharp edge to show. */
    const gboolean is_searched = is_aimed && (!work->is_video || blur > least_video_blur);
    const int plain = is_searched ? find_plain_background(&profile, blur) : 0;
    return (RvEdge){blur, plain ? rv_max(reach, 1.5f * (float)plain + 3) : reach, plain > 0};
}

RV_VECTORISED gboolean rv_plate_is_ragged(const RvPlateWork *work, const RvDepthStep *step)
{
    Profile profile = {work->picture, (float)step->x + 0.5f, (float)step->y + 0.5f};
    if (!aim_profile(work->nearness, step, &profile))
        return TRUE;
    int place;
    const RvRgba crest = find_crest(&profile, &place);
    float texture = 0;
    for (int i = 0; i < 12; i++) {
        const int at = place + 3 + 2 * (i / 3), along = 4 * (i % 3) - 5;
        const RvRgba change = read_beside(&profile, at, along + 2) - read_beside(&profile, at, along);
        texture += rv_rgb_dot(change, change) / 12;
    }
    return texture > rv_square(10 / RV_LEVELS) && rv_rgb_dot(crest, crest) < 9 * texture;
}
