#include "rv-record-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MOST_INDEXES = 64 };
/* A compiled model is used where it lies. */
enum { SMALLEST_MAPPED = 8 << 20 };

typedef struct {
    RvKey key;
    guint64 size;
    RvKey checksum;     /* Of the bytes that follow. */
    RvKey own_checksum; /* Of the three above. */
} Header;

/* Where the records of one file lie, as far as it has been read. Another process may replace the file, so
 * each place is checked before it is believed. */
typedef struct {
    GHashTable *places; /* Offsets by key. */
    off_t end;
    Header last; /* That of the record before the end. */
} Index;

static GMutex lock;
static GHashTable *indexes; /* By path. */

static RvKey checksum_of(const void *bytes, gsize size)
{
    RvKey checksum = 0;
    rv_key_add(&checksum, bytes, size);
    return checksum;
}

gsize rv_record_size(GBytes *bytes)
{
    return sizeof(Header) + g_bytes_get_size(bytes);
}

/* FALSE unless a whole record lies at @offset of a file with @size bytes. */
static gboolean read_header(int file, off_t offset, off_t size, Header *header)
{
    return pread(file, header, sizeof *header, offset) == sizeof *header &&
           header->own_checksum == checksum_of(header, offsetof(Header, own_checksum)) &&
           offset + (off_t)sizeof *header <= size && header->size <= size - offset - sizeof *header;
}

static void free_index(gpointer index)
{
    g_hash_table_unref(((Index *)index)->places);
    g_free(index);
}

static Index *find_index(const char *path)
{
    if (!indexes)
        indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_index);
    Index *index = g_hash_table_lookup(indexes, path);
    if (index)
        return index;
    if (g_hash_table_size(indexes) >= MOST_INDEXES)
        g_hash_table_remove_all(indexes);
    index = g_new(Index, 1);
    *index = (Index){.places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    g_hash_table_insert(indexes, g_strdup(path), index);
    return index;
}

static gboolean still_fits(const Index *index, int file, off_t size)
{
    Header header;
    return read_header(file, index->end - (off_t)(sizeof header + index->last.size), size, &header) &&
           header.own_checksum == index->last.own_checksum;
}

/* With the lock held. */
static const Index *renew_index(const char *path, int file, off_t size)
{
    Index *index = find_index(path);
    if (index->end > 0 && !still_fits(index, file, size)) {
        g_hash_table_remove_all(index->places);
        index->end = 0;
    }
    for (Header header; index->end < size && read_header(file, index->end, size, &header);) {
        g_hash_table_insert(index->places, g_memdup2(&header.key, sizeof header.key),
                            g_memdup2(&index->end, sizeof index->end));
        index->last = header;
        index->end += (off_t)(sizeof header + header.size);
    }
    return index;
}

static off_t size_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/* The offset of the record's bytes, or 0. */
static off_t find_record(const char *path, int file, RvKey key, Header *header)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const off_t size = size_of(file);
    const off_t *place = g_hash_table_lookup(renew_index(path, file, size)->places, &key);
    return place && read_header(file, *place, size, header) && header->key == key
               ? *place + (off_t)sizeof *header
               : 0;
}

static GBytes *read_bytes(int file, off_t offset, gsize size)
{
    if (size >= SMALLEST_MAPPED) {
        g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
        g_autoptr(GBytes) whole = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
        return whole && g_bytes_get_size(whole) >= offset + size ? g_bytes_new_from_bytes(whole, offset, size)
                                                                 : NULL;
    }
    g_autofree void *bytes = g_malloc(size);
    return pread(file, bytes, size, offset) == (gssize)size ? g_bytes_new_take(g_steal_pointer(&bytes), size)
                                                            : NULL;
}

static GBytes *read_record(const char *path, int file, RvKey key)
{
    Header header;
    const off_t offset = find_record(path, file, key, &header);
    if (offset == 0)
        return NULL;
    g_autoptr(GBytes) bytes = read_bytes(file, offset, header.size);
    if (bytes && checksum_of(g_bytes_get_data(bytes, NULL), header.size) == header.checksum)
        return g_steal_pointer(&bytes);
    g_unlink(path);
    return NULL;
}

GBytes *rv_record_file_read(const char *path, RvKey key)
{
    const int file = g_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
    if (file < 0)
        return NULL;
    GBytes *bytes = read_record(path, file, key);
    close(file);
    return bytes;
}

gboolean rv_record_file_has(const char *path, RvKey key)
{
    const int file = g_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
    if (file < 0)
        return FALSE;
    const gboolean has = find_record(path, file, key, &(Header){0}) > 0;
    close(file);
    return has;
}

static off_t find_end(const char *path, int file)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return renew_index(path, file, size_of(file))->end;
}

/* It need not wait for the disk, as the user's own files do: the checksums tell what a crash has spoilt. */
void rv_record_file_append(const char *path, RvKey key, GBytes *bytes)
{
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);
    Header header = {.key = key, .size = size, .checksum = checksum_of(data, size)};
    header.own_checksum = checksum_of(&header, offsetof(Header, own_checksum));
    const int file = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_APPEND, 0600);
    if (file < 0)
        return;
    flock(file, LOCK_EX);
    /* What follows the last whole record is damage, or a killed writer's. A failed write leaves the same. */
    const off_t end = find_end(path, file);
    const struct iovec parts[] = {{&header, sizeof header}, {(void *)data, size}};
    if (end == size_of(file) || ftruncate(file, end) == 0)
        (void)!writev(file, parts, G_N_ELEMENTS(parts));
    close(file);
}
