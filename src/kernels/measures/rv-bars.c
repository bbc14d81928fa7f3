#include "rv-bars.h"

#include "rv-planes.h"

enum { MOST_SAMPLES = 512, RINGING = 2, THINNEST = 2 };

/* The lines parallel to one edge of the picture, counted from that edge. */
typedef struct {
    int room;            /* The thickest bar that could lie here. */
    float *lit;          /* For each line, the share that has not the bar's colour. */
    gboolean *could_end; /* Whether the lines before it could be a bar. */
} Side;

typedef struct {
    const RvPicture *picture;
    RvDecoding decoding; /* If it has planes. */
    float black;
    float colour[3]; /* Of a bar, in levels. */
    RvBarPair pair;
    int lines;
    int start, end; /* The part of each line that is looked at. */
} Search;

/* In levels. */
static void read_pixel(const Search *search, int x, int y, float rgb[3])
{
    if (!rv_picture_is_planar(search->picture)) {
        memcpy(rgb, rv_picture_get(search->picture, x, y).colour, 3 * sizeof(float));
        return;
    }
    rv_planes_pixel(&search->decoding, search->picture, x, y, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = RV_LEVELS * rv_clamp(rgb[c], 0, 1);
}

static float difference_at(const Search *search, int x, int y, const float colour[3])
{
    float rgb[3], most = 0;
    read_pixel(search, x, y, rgb);
    for (int c = 0; c < 3; c++)
        most = rv_max(most, fabsf(rgb[c] - colour[c]));
    return most;
}

static gboolean is_lit(const Search *search, int line, int along)
{
    const int x = search->pair == RV_LETTERBOX ? along : line;
    const int y = search->pair == RV_LETTERBOX ? line : along;
    return difference_at(search, x, y, search->colour) > search->black + 0.5f;
}

/* Bars are black, unless all four corners have one other colour. */
static void find_colour(Search *search)
{
    const int right = search->picture->width - 1, bottom = search->picture->height - 1;
    float corner[3];
    read_pixel(search, 0, 0, corner);
    gboolean is_shared = difference_at(search, 0, 0, search->colour) > search->black + 0.5f;
    for (int i = 1; i < 4; i++)
        is_shared &= difference_at(search, i % 2 * right, i / 2 * bottom, corner) <= search->black / 3;
    if (is_shared)
        memcpy(search->colour, corner, sizeof corner);
}

static float lit_share(const Search *search, int line, int start, int end)
{
    int lit = 0, count = 0;
    for (int along = start; along < end; along += (end - start) / MOST_SAMPLES + 1, count++)
        lit += is_lit(search, line, along);
    return count ? (float)lit / (float)count : 0;
}

/* Subtitles may fill most of a line, but never reach the frame's sides. Pillars are looked at where there are
 * none. */
static gboolean shows_picture(const Search *search, int line, float lit)
{
    const int width = search->picture->width, margin = width / 50 + 1;
    if (search->pair == RV_PILLARS)
        return lit >= 0.02f;
    return lit > 0.85f || lit_share(search, line, 0, margin) > 0.3f ||
           lit_share(search, line, width - margin, width) > 0.3f;
}

static void clear_side(Side *side)
{
    g_free(side->lit);
    g_free(side->could_end);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

static Side read_side(const Search *search, gboolean is_second)
{
    const int most = search->lines * 2 / 5;
    Side side = {
        .room = most, .lit = g_new0(float, most + 2 * RINGING + 2), .could_end = g_new0(gboolean, most + 1)};
    int black_lines = 0;
    float lit_lines = 0;
    for (int i = 0; i <= side.room + 2 * RINGING && i < search->lines; i++) {
        const int line = is_second ? search->lines - 1 - i : i;
        side.lit[i] = lit_share(search, line, search->start, search->end);
        if (i > side.room)
            continue;
        side.could_end[i] = i >= THINNEST && 6 * black_lines >= i && lit_lines <= 0.35f * (float)i;
        black_lines += side.lit[i] < 0.02f;
        lit_lines += side.lit[i];
        if (shows_picture(search, line, side.lit[i]))
            side.room = i;
    }
    return side;
}

/* How much more is lit just inside a bar of this thickness than in its last line. */
static float rise_at(const Side *side, int thickness)
{
    return side->could_end[thickness] ? side->lit[thickness + RINGING] - side->lit[thickness - 1] : 0;
}

static int snap_to_edge(const Side *side, int thickness)
{
    int edge = thickness;
    for (int i = thickness + 1; i <= MIN(thickness + RINGING, side->room); i++)
        if (side->lit[i] - side->lit[i - 1] > side->lit[edge] - side->lit[edge - 1])
            edge = i;
    return edge;
}

/* Bars come as a matching pair with straight inner edges. A night sky or a subject before black has neither.
 */
static void find_edges(const Search *search, const Side *first, const Side *second, float thickness[2])
{
    float best = 0;
    for (int i = THINNEST; i <= first->room; i++) {
        const float rise = rise_at(first, i);
        for (int j = THINNEST; rise > 0.1f && j <= second->room; j++) {
            const float other = rise_at(second, j);
            const gboolean match =
                (float)abs(i - j) <= 0.02f * (float)search->lines + 0.15f * (float)MAX(i, j);
            /* A line of text rises as sharply as an edge, but an edge reaches the frame's sides. */
            const float score =
                rise + other + (float)(i + RINGING >= first->room) + (float)(j + RINGING >= second->room);
            if (!match || other <= 0.1f || rv_max(rise, other) <= 0.45f || score <= best)
                continue;
            best = score;
            thickness[0] = (float)snap_to_edge(first, i) / (float)search->lines;
            thickness[1] = (float)snap_to_edge(second, j) / (float)search->lines;
        }
    }
}

static Search plan_search(const RvPicture *picture, float black, RvBarPair pair, const float pillars[2])
{
    const float width = (float)picture->width, height = (float)picture->height;
    Search search = {.picture = picture, .black = black, .pair = pair};
    if (rv_picture_is_planar(picture))
        search.decoding = rv_decoding_of(picture->format);
    find_colour(&search);
    search.lines = pair == RV_PILLARS ? picture->width : picture->height;
    search.start = pair == RV_PILLARS ? (int)(0.18f * height) : rv_round(pillars[0] * width);
    search.end = pair == RV_PILLARS ? (int)ceilf(0.7f * height) : rv_round((1 - pillars[1]) * width);
    return search;
}

/* Beside a pair of bars, the other sides of a border may have any thickness, as a print's have. Their edges
 * must then be plain to see. */
static void find_unequal_edges(const RvPicture *picture, float black, RvBarPair pair, RvBars *bars)
{
    const Search search = plan_search(picture, black, pair, bars->thickness[RV_PILLARS]);
    for (int is_second = 0; is_second < 2; is_second++) {
        g_auto(Side) side = read_side(&search, is_second);
        for (int i = MAX(side.room - RINGING, THINNEST); i <= side.room; i++)
            if (rise_at(&side, i) > 0.7f)
                bars->thickness[pair][is_second] = (float)snap_to_edge(&side, i) / (float)search.lines;
    }
}

/* What is smaller than an upright video is a thing before a plain backdrop. */
static gboolean is_backdrop(const RvPicture *picture, float black, const RvBars *bars)
{
    const Search search = plan_search(picture, black, RV_PILLARS, NULL);
    float area = 1;
    for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++)
        area *= 1 - bars->thickness[pair][0] - bars->thickness[pair][1];
    return area < 0.25f && search.colour[0] + search.colour[1] + search.colour[2] > 0;
}

RvBarSighting rv_bars_look(const RvPicture *picture, float black)
{
    RvBarSighting sighting = {0};
    if (!picture->has_alpha) {
        for (RvBarPair pair = 0; pair < RV_N_BAR_PAIRS; pair++) {
            const Search search = plan_search(picture, black, pair, sighting.seen.thickness[RV_PILLARS]);
            g_auto(Side) first = read_side(&search, FALSE);
            g_auto(Side) second = read_side(&search, TRUE);
            sighting.is_dark[pair] = MIN(first.room, second.room) >= THINNEST;
            find_edges(&search, &first, &second, sighting.seen.thickness[pair]);
        }
    }
    const gboolean has_pillars = sighting.seen.thickness[RV_PILLARS][0] > 0;
    if (has_pillars != (sighting.seen.thickness[RV_LETTERBOX][0] > 0))
        find_unequal_edges(picture, black, has_pillars ? RV_LETTERBOX : RV_PILLARS, &sighting.seen);
    return is_backdrop(picture, black, &sighting.seen) ? (RvBarSighting){0} : sighting;
}

gboolean rv_bars_could_be(const RvPicture *picture, float black, const RvBars *bars, RvBarPair pair)
{
    const Search search = plan_search(picture, black, pair, bars->thickness[RV_PILLARS]);
    for (int is_second = 0; is_second < 2; is_second++) {
        g_auto(Side) side = read_side(&search, is_second);
        const int thickness =
            MAX(rv_round(bars->thickness[pair][is_second] * (float)search.lines) - RINGING, THINNEST);
        if (bars->thickness[pair][is_second] == 0 || thickness > side.room || !side.could_end[thickness])
            return FALSE;
    }
    return TRUE;
}
