/* GLib locks with futexes and atomics that ThreadSanitizer cannot see. These stand in front of the functions
 * that the product hands data through, and tell it what order they impose. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gio/gio.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    const gboolean is_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return is_signalled;
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    REAL(g_async_queue_push_front)(queue, item);
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    gpointer data = REAL(g_async_queue_try_pop)(queue);
    if (data)
        __tsan_acquire(data);
    return data;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    __tsan_release(data);
    REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
    gpointer data = REAL(g_async_queue_pop)(queue);
    __tsan_acquire(data);
    return data;
}

static _Thread_local GDestroyNotify clearing;

static void clear_acquired(gpointer mem_block)
{
    __tsan_acquire(mem_block);
    clearing(mem_block);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    __tsan_release(mem_block);
    clearing = clear_func;
    REAL(g_atomic_rc_box_release_full)(mem_block, clear_acquired);
}

gpointer g_once_impl(GOnce *once, GThreadFunc func, gpointer arg)
{
    gpointer result = REAL(g_once_impl)(once, func, arg);
    __tsan_release((void *)&once->status);
    __tsan_acquire((void *)&once->status);
    return result;
}

typedef struct {
    GFunc func;
    gpointer user_data;
} Pool;

static void work_acquired(gpointer data, gpointer user_data)
{
    const Pool *pool = user_data;
    __tsan_acquire(data);
    pool->func(data, pool->user_data);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
    Pool *pool = g_memdup2(&(Pool){func, user_data}, sizeof *pool);
    return REAL(g_thread_pool_new)(work_acquired, pool, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

static void run_acquired(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    __tsan_acquire(task);
    (__extension__(GTaskThreadFunc) g_object_get_data(G_OBJECT(task), "function"))(task, source, data,
                                                                                   cancellable);
}

void g_task_run_in_thread(GTask *task, GTaskThreadFunc task_func)
{
    g_object_set_data(G_OBJECT(task), "function", __extension__(gpointer) task_func);
    __tsan_release(task);
    REAL(g_task_run_in_thread)(task, run_acquired);
}

void g_task_return_boolean(GTask *task, gboolean result)
{
    __tsan_release(task);
    REAL(g_task_return_boolean)(task, result);
}

void g_task_return_error(GTask *task, GError *error)
{
    __tsan_release(task);
    REAL(g_task_return_error)(task, error);
}

gboolean g_task_propagate_boolean(GTask *task, GError **error)
{
    __tsan_acquire(task);
    return REAL(g_task_propagate_boolean)(task, error);
}
