#include "rv-blobs.h"

RvRect rv_rect_join(RvRect a, RvRect b)
{
    const int left = MIN(a.x, b.x), top = MIN(a.y, b.y);
    return (RvRect){left, top, MAX(a.x + a.width, b.x + b.width) - left,
                    MAX(a.y + a.height, b.y + b.height) - top};
}

RvRect rv_rect_grow(RvRect rect, int margin, const RvImage *size)
{
    const int left = MAX(rect.x - margin, 0), top = MAX(rect.y - margin, 0);
    return (RvRect){left, top, MIN(rect.x + rect.width + margin, size->width) - left,
                    MIN(rect.y + rect.height + margin, size->height) - top};
}

void rv_add_place(GArray *places, RvRect place)
{
    for (guint i = places->len; i-- > 0;) {
        const RvRect other = g_array_index(places, RvRect, i), both = rv_rect_join(other, place);
        if (both.width <= other.width + place.width + place.height &&
            both.height <= other.height + place.height) {
            g_array_remove_index(places, i);
            place = both;
            i = places->len;
        }
    }
    g_array_append_val(places, place);
}

typedef struct {
    const RvImage *values;
    float level;
    int *numbers;
    GArray *waiting; /* Pixels from which a run along their row is still to be filled. */
} Filling;

/* Counts the side that a pixel of the blob turns to its neighbour at (@x, @y), if that is outside. */
static void add_side(const Filling *f, RvBlob *blob, int x, int y, int across, int down)
{
    const gboolean is_beyond = x < 0 || y < 0 || x >= f->values->width || y >= f->values->height;
    const float beside = rv_image_at(f->values, 0, x, y);
    if (is_beyond || beside <= f->level) {
        blob->outline++;
        blob->around += rv_min(beside, rv_image_at(f->values, 0, x + across, y + down));
    }
}

/* Notes the first pixel of each run of row @y that touches the run from @left to @right. */
static void look_across(const Filling *f, int left, int right, int y)
{
    if (y < 0 || y >= f->values->height)
        return;
    const float *row = rv_image_row(f->values, 0, y);
    const int first = MAX(left - 1, 0), last = MIN(right + 1, f->values->width - 1);
    for (int x = first; x <= last; x++) {
        const int at = y * f->values->width + x;
        if (row[x] > f->level && !f->numbers[at] && (x == first || row[x - 1] <= f->level))
            g_array_append_val(f->waiting, at);
    }
}

static RvBlob fill(const Filling *f, int start, int number)
{
    const int width = f->values->width;
    RvBlob blob = {.box = {start % width, start / width, 1, 1}};
    for (g_array_append_val(f->waiting, start); f->waiting->len > 0;) {
        const int at = g_array_index(f->waiting, int, f->waiting->len - 1), y = at / width;
        g_array_set_size(f->waiting, f->waiting->len - 1);
        if (f->numbers[at])
            continue;
        const float *row = rv_image_row(f->values, 0, y);
        int left = at % width, right = left;
        while (left > 0 && row[left - 1] > f->level)
            left--;
        while (right + 1 < width && row[right + 1] > f->level)
            right++;
        for (int x = left; x <= right; x++) {
            f->numbers[y * width + x] = number;
            blob.peak = rv_max(blob.peak, row[x]);
            blob.mean += row[x];
            add_side(f, &blob, x, y - 1, 0, -1);
            add_side(f, &blob, x, y + 1, 0, 1);
        }
        const int length = right - left + 1;
        blob.box = rv_rect_join(blob.box, (RvRect){left, y, length, 1});
        blob.area += length;
        add_side(f, &blob, left - 1, y, -1, 0);
        add_side(f, &blob, right + 1, y, 1, 0);
        look_across(f, left, right, y - 1);
        look_across(f, left, right, y + 1);
    }
    blob.mean /= (float)blob.area;
    blob.around /= (float)blob.outline;
    return blob;
}

GArray *rv_find_blobs(const RvImage *values, float level, int *numbers)
{
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int));
    const Filling filling = {.values = values, .level = level, .numbers = numbers, .waiting = waiting};
    GArray *blobs = g_array_new(FALSE, FALSE, sizeof(RvBlob));
    for (int at = 0; at < (int)rv_image_area(values); at++) {
        if (values->data[at] > level && !numbers[at]) {
            const RvBlob blob = fill(&filling, at, (int)blobs->len + 1);
            g_array_append_val(blobs, blob);
        }
    }
    return blobs;
}
