#include "rv-buffer.h"

#include <malloc.h>
#include <string.h>

enum { SMALLEST_KEPT = 64 << 10, LARGEST_KEPT = 16 << 20, MOST_KEPT = 96 };

/* The sanitizers can only watch what is really freed. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const gsize most_bytes = 0;
#else
static const gsize most_bytes = 80 << 20;
#endif

typedef struct {
    gpointer memory;
    gsize size;
} Buffer;

static GMutex lock;
static Buffer kept[MOST_KEPT]; /* The oldest is first. */
static int count;
static gsize bytes;

static gpointer take(int index)
{
    const Buffer buffer = kept[index];
    memmove(kept + index, kept + index + 1, (--count - index) * sizeof *kept);
    bytes -= buffer.size;
    return buffer.memory;
}

gpointer rv_buffer_new(gsize size)
{
    if (size >= SMALLEST_KEPT) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
        for (int i = count; i-- > 0;)
            if (kept[i].size >= size && kept[i].size - size <= size / 8)
                return take(i);
    }
    return g_malloc(size);
}

gpointer rv_buffer_new_zeroed(gsize size)
{
    /* Fresh pages are zeroes already, and take no memory until they are used. */
    return size > LARGEST_KEPT ? g_malloc0(size) : memset(rv_buffer_new(size), 0, size);
}

void rv_buffer_free(gpointer buffer)
{
    const gsize size = malloc_usable_size(buffer);
    if (size < SMALLEST_KEPT || size > MIN(LARGEST_KEPT, most_bytes)) {
        g_free(buffer);
        return;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (count == MOST_KEPT || bytes + size > most_bytes)
        g_free(take(0));
    kept[count++] = (Buffer){buffer, size};
    bytes += size;
}
