#include "rv-writing.h"

#include "rv-blobs.h"
#include "rv-silhouette.h"
#include "rv-statistics.h"

enum {
    SMALLEST_LETTER = 5,
    LARGEST_LETTER = 160,
    FEWEST_LETTERS = 3,
    MOST_LETTERS = 128,
    MOST_CANDIDATES = 3000
};

/* Thin letters never get bright. Those on a pale ground part from it only at a high level. */
static const float ink_levels[] = {0.55f, 0.72f, 0.85f};

/* One level's blobs. */
typedef struct {
    const RvImage *green;
    GArray *blobs;
    const int *numbers;
    GPtrArray *letters; /* Those that could be one, from left to right. */
} Ink;

/* Letters that stand on one row. */
typedef struct {
    RvRect box;
    int count;
    const RvBlob *letters[MOST_LETTERS];
} Line;

static int right_of(RvRect box)
{
    return box.x + box.width;
}

static int bottom_of(RvRect box)
{
    return box.y + box.height;
}

static float stroke_of(const RvBlob *blob)
{
    return 2 * (float)blob->area / (float)blob->outline;
}

/* Thin, bright strokes with something dark beside them. Letters that touch count as one. */
static gboolean could_be_letter(const RvBlob *blob)
{
    return blob->peak > 0.75f && blob->peak - blob->around > 0.33f && blob->box.height >= SMALLEST_LETTER &&
           blob->box.height <= LARGEST_LETTER && blob->box.width < 6 * blob->box.height &&
           stroke_of(blob) < 0.33f * (float)blob->box.height + 0.3f;
}

static int compare_lefts(gconstpointer a, gconstpointer b)
{
    return (*(const RvBlob *const *)a)->box.x - (*(const RvBlob *const *)b)->box.x;
}

static int leeway(const Line *line)
{
    return 1 + line->box.height / 24;
}

/* From letter @first to the right. The gaps may hold letters that hang below the row. */
static Line follow_row(const Ink *ink, guint first, gboolean *taken)
{
    const RvBlob *start = ink->letters->pdata[first];
    Line line = {.box = start->box, .count = 1, .letters = {start}};
    for (guint i = first + 1; i < ink->letters->len && line.count < MOST_LETTERS; i++) {
        const RvBlob *letter = ink->letters->pdata[i];
        if (2 * (letter->box.x - right_of(line.box)) > 7 * line.box.height)
            break;
        const float ratio = (float)letter->box.height / (float)start->box.height;
        if (abs(bottom_of(letter->box) - bottom_of(start->box)) <= leeway(&line) && ratio > 0.58f &&
            ratio < 1.72f && fabsf(letter->mean - start->mean) < 0.12f) {
            line.box = rv_rect_join(line.box, letter->box);
            line.letters[line.count++] = letter;
            taken[i] = TRUE;
        }
    }
    return line;
}

/* The mean distance from their median. */
static float scatter(const float *values, int count)
{
    const float median = rv_quantile(values, count, 0.5f);
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += fabsf(values[i] - median);
    return sum / (float)count;
}

/* 0 up to the @good value, and 1 at the @bad one. */
static float shortfall(float value, float good, float bad)
{
    return rv_max((value - good) / (bad - good), 0);
}

static gboolean has_twin_top(const Line *line, int letter)
{
    for (int other = 0; other < line->count; other++)
        if (other != letter && abs(line->letters[other]->box.y - line->letters[letter]->box.y) < leeway(line))
            return TRUE;
    return FALSE;
}

/* How much it lacks of what type has. Windows and lamps have no dents, glints differ in brightness and in
 * thickness, and writing in the scene is seldom level or so clear. */
static float measure_doubt(const Line *line)
{
    float bottoms[MOST_LETTERS], strokes[MOST_LETTERS], peaks[MOST_LETTERS];
    float contrast = 0, covered = 0, dented = 0, windings = 0, twins = 0;
    const float count = (float)line->count, height = (float)line->box.height;
    for (int i = 0; i < line->count; i++) {
        const RvBlob *letter = line->letters[i];
        const float winding = (float)letter->outline / (float)(2 * (letter->box.width + letter->box.height));
        bottoms[i] = (float)bottom_of(letter->box) / height;
        strokes[i] = logf(stroke_of(letter));
        peaks[i] = letter->peak;
        contrast += (letter->mean - letter->around) / count;
        covered += (float)letter->box.width / (float)line->box.width;
        dented += (float)(winding > 1.2f) / count;
        windings += winding / count;
        twins += (float)has_twin_top(line, i) / count;
    }
    return shortfall(contrast, 0.75f, 0.55f) + shortfall(rv_mean(peaks, line->count), 0.92f, 0.84f) +
           shortfall(scatter(peaks, line->count), 0.005f, 0.03f) +
           shortfall(scatter(bottoms, line->count), 0.005f, 0.035f) + shortfall(twins, 0.8f, 0.3f) +
           shortfall(scatter(strokes, line->count), 0.09f, 0.22f) + shortfall(dented, 0.55f, 0.05f) +
           shortfall(windings, 1.9f, 2.3f) + shortfall(covered, 0.45f, 0.2f) + shortfall(height, 9, 5);
}

/* A long line can afford more doubt. */
static gboolean is_writing(const Line *line)
{
    return line->count >= FEWEST_LETTERS &&
           measure_doubt(line) < 0.5f + 0.9f * logf((float)line->count / FEWEST_LETTERS);
}

static gboolean holds(RvRect box, RvRect part)
{
    return part.x >= box.x && part.y >= box.y && right_of(part) <= right_of(box) &&
           bottom_of(part) <= bottom_of(box);
}

/* With the letters at its ends that do not stand on its row. */
static RvRect whole_line(const Line *line, const Ink *ink)
{
    const int height = line->box.height;
    const RvRect band = {0, line->box.y - height / 2, ink->green->width, 2 * height};
    RvRect box = line->box;
    for (guint step = 0; step < 2 * ink->letters->len; step++) {
        const RvBlob *letter =
            ink->letters->pdata[step < ink->letters->len ? step : 2 * ink->letters->len - 1 - step];
        const RvRect joined = rv_rect_join(box, letter->box);
        if (holds(band, letter->box) && joined.width <= box.width + letter->box.width + 3 * height / 2 &&
            fabsf(letter->mean - line->letters[0]->mean) < 0.08f)
            box = joined;
    }
    return box;
}

/* The letters with their dots and accents, and those that have run into a bright ground. */
static RvImage *find_strokes(const Line *line, const Ink *ink, RvRect box, RvRect place)
{
    RvImage *strokes = rv_image_new(place.width, place.height, 1);
    for (int y = place.y; y < bottom_of(place); y++) {
        for (int x = place.x; x < right_of(place); x++) {
            const int number = ink->numbers[y * ink->green->width + x];
            const RvBlob *blob = number ? &g_array_index(ink->blobs, RvBlob, number - 1) : NULL;
            const gboolean is_mark =
                blob && holds(place, blob->box) && blob->peak > line->letters[0]->mean - 0.1f;
            rv_image_row(strokes, 0, y - place.y)[x - place.x] =
                is_mark || (holds(box, (RvRect){x, y, 1, 1}) &&
                            rv_image_row(ink->green, 0, y)[x] > line->letters[0]->mean);
        }
    }
    return strokes;
}

static RvRect cover_line(const Line *line, const Ink *ink, RvImage *mask)
{
    const int height = line->box.height;
    const RvRect box = whole_line(line, ink), place = rv_rect_grow(box, height, mask);
    g_autoptr(RvImage) strokes = find_strokes(line, ink, box, place);
    g_autoptr(RvImage) distance = rv_silhouette_distance(strokes, 0.5f);
    const float border = 1.5f + 0.12f * (float)height;
    for (int y = 0; y < place.height; y++)
        for (int x = 0; x < place.width; x++)
            if (rv_image_row(distance, 0, y)[x] > -border)
                rv_image_row(mask, 0, place.y + y)[place.x + x] = 1;

    /* A dark ground is the writing's own box. */
    const RvRect ground = rv_rect_grow(box, height / 3, mask);
    g_autoptr(RvImage) behind = rv_image_cut(ink->green, ground);
    for (int y = ground.y, is_dark = rv_quantile(behind->data, rv_image_area(behind), 0.7f) < 0.15f;
         is_dark && y < bottom_of(ground); y++)
        for (int x = ground.x; x < right_of(ground); x++)
            rv_image_row(mask, 0, y)[x] = 1;
    return place;
}

/* @green and @mask are the rows from @top on. */
static void find_at_level(const RvImage *green, int top, float level, RvImage *mask, GArray *places)
{
    g_autofree int *numbers = g_new0(int, rv_image_area(green));
    g_autoptr(GArray) blobs = rv_find_blobs(green, level, numbers);
    g_autoptr(GPtrArray) letters = g_ptr_array_new();
    const Ink ink = {.green = green, .blobs = blobs, .numbers = numbers, .letters = letters};
    for (guint i = 0; i < blobs->len; i++)
        if (could_be_letter(&g_array_index(blobs, RvBlob, i)))
            g_ptr_array_add(letters, &g_array_index(blobs, RvBlob, i));
    if (letters->len > MOST_CANDIDATES)
        return;
    g_ptr_array_sort(letters, compare_lefts);
    gboolean taken[MOST_CANDIDATES] = {0};
    for (guint i = 0; i < letters->len; i++) {
        if (taken[i])
            continue;
        const Line line = follow_row(&ink, i, taken);
        if (is_writing(&line)) {
            RvRect place = cover_line(&line, &ink, mask);
            place.y += top;
            rv_add_place(places, place);
        }
    }
}

/* Whether the row has enough sharp edges to run through letters. */
RV_VECTORISED static gboolean is_busy(const RvImage *green, int y)
{
    const float *row = rv_image_row(green, 0, y);
    int edges = 0;
    for (int x = 2; x < green->width; x++)
        edges += (fabsf(row[x] - row[x - 2]) > 0.5f) & (row[x] + row[x - 2] > 0.8f);
    return edges >= 3 * FEWEST_LETTERS;
}

/* The first band of rows from @y on that could hold writing, with room above and below. It has no height if
 * there is none. */
static RvRect next_band(const RvImage *green, int y)
{
    RvRect band = {0};
    for (int run = 0;
         y < green->height && (band.height == 0 || run > 0 || y < bottom_of(band) + SMALLEST_LETTER); y++) {
        run = is_busy(green, y) ? run + 1 : 0;
        const RvRect rows = rv_rect_grow((RvRect){0, y - run + 1, green->width, run},
                                         2 * MIN(run, LARGEST_LETTER) + 4, green);
        if (run >= SMALLEST_LETTER - 1)
            band = band.height ? rv_rect_join(band, rows) : rows;
    }
    return band;
}

void rv_find_writing(const RvImage *green, RvImage *mask, GArray *places)
{
    for (RvRect band = next_band(green, 0); band.height > 0; band = next_band(green, bottom_of(band))) {
        const RvImage rows = {green->width, band.height, 1, rv_image_row(green, 0, band.y)};
        RvImage mask_rows = {mask->width, band.height, 1, rv_image_row(mask, 0, band.y)};
        for (gsize i = 0; i < G_N_ELEMENTS(ink_levels); i++)
            find_at_level(&rows, band.y, ink_levels[i], &mask_rows, places);
    }
}
