#include "rv-buffer.h"

#include "rv-parallel.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>

enum { LARGEST_KEPT = 16 << 20, MOST_KEPT = 512, KEPT_BY_THREAD = 50 << 20 };
/* Buffers that all began at one place in a page would share the same few lines of the processor's cache. */
enum { STAGGERS = 16, STAGGER = 3 * RV_BUFFER_ALIGNMENT };

/* The sanitizers can only watch what malloc() gives. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const gsize smallest_mapped = G_MAXSIZE;
#else
static const gsize smallest_mapped = 128 << 10;
#endif

/* It lies just before the buffer. */
typedef struct {
    guint8 *memory;
    gsize size;
} Header;

static GMutex lock;
static gpointer kept[MOST_KEPT]; /* The oldest is first. */
static int count;
static gsize bytes;

static Header *header_of(gpointer buffer)
{
    return (Header *)buffer - 1;
}

static gpointer take(int index)
{
    gpointer buffer = kept[index];
    memmove(kept + index, kept + index + 1, (--count - index) * sizeof *kept);
    bytes -= header_of(buffer)->size;
    return buffer;
}

static gpointer take_fitting(gsize size)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (int i = count; i-- > 0;)
        if (header_of(kept[i])->size >= size && header_of(kept[i])->size - size <= size / 8)
            return take(i);
    return NULL;
}

static gpointer allocate(gsize size)
{
    guint8 *memory = g_aligned_alloc(1, RV_BUFFER_ALIGNMENT + size, RV_BUFFER_ALIGNMENT);
    *header_of(memory + RV_BUFFER_ALIGNMENT) = (Header){memory, size};
    return memory + RV_BUFFER_ALIGNMENT;
}

static gpointer map(gsize size)
{
    static guint maps;
    const gsize offset = RV_BUFFER_ALIGNMENT + (guint)g_atomic_int_add(&maps, 1) % STAGGERS * STAGGER;
    /* Pages cost far less all at once, but the largest buffers may never be used in full. */
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size <= LARGEST_KEPT ? MAP_POPULATE : 0);
    guint8 *memory = mmap(NULL, offset + size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED)
        g_error("failed to allocate %" G_GSIZE_FORMAT " bytes", size);
    *header_of(memory + offset) = (Header){memory, size};
    return memory + offset;
}

static void unmap(guint8 *buffer)
{
    const Header header = *header_of(buffer);
    munmap(header.memory, buffer + header.size - header.memory);
}

gpointer rv_buffer_new(gsize size)
{
    if (size < smallest_mapped)
        return allocate(size);
    gpointer buffer = take_fitting(size);
    return buffer ? buffer : map(size);
}

gpointer rv_buffer_new_zeroed(gsize size)
{
    gpointer buffer = size < smallest_mapped ? allocate(size) : take_fitting(size);
    return buffer ? memset(buffer, 0, size) : map(size);
}

/* Keeps @buffer if there is room, and else gives up the oldest. Returns NULL once it is kept. */
static gpointer keep(gpointer buffer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const gsize size = header_of(buffer)->size;
    if (count == MOST_KEPT || bytes + size > (gsize)KEPT_BY_THREAD * CLAMP(rv_parallel_threads(), 2, 16))
        return take(0);
    kept[count++] = buffer;
    bytes += size;
    return NULL;
}

void rv_buffer_free(gpointer buffer)
{
    if (!buffer)
        return;
    if (header_of(buffer)->size < smallest_mapped)
        g_aligned_free(header_of(buffer)->memory);
    else if (header_of(buffer)->size > LARGEST_KEPT)
        unmap(buffer);
    else
        for (gpointer oldest; (oldest = keep(buffer));)
            unmap(oldest);
}

void rv_trim_heap(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
