/* SPDX-License-Identifier: MIT */

/* GLib locks and counts references with futexes and atomics, in code that ThreadSanitizer did not
 * compile, so it would take every handover between threads for a race. These stand in front of
 * GLib's functions, for GStreamer too, and tell it the order that they guarantee. */

#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function)                                                                             \
  ({                                                                                               \
    static _Thread_local __typeof__(&(function)) real;                                             \
    real ? real : (real = dlsym(RTLD_NEXT, #function));                                            \
  })

void g_mutex_lock(GMutex *mutex) {
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  const gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

/* Whoever drops the last reference comes after all the others. */
static _Thread_local GDestroyNotify clear_box;

static void clear_last(gpointer box) {
  const GDestroyNotify clear = clear_box;
  __tsan_acquire(box);
  if (clear)
    clear(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func) {
  clear_box = clear_func;
  __tsan_release(mem_block);
  REAL(g_atomic_rc_box_release_full)(mem_block, clear_last);
}

void g_atomic_rc_box_release(gpointer mem_block) {
  g_atomic_rc_box_release_full(mem_block, NULL);
}

/* A pool's job comes after its push. */
typedef struct {
  GFunc func;
  gpointer user_data;
} Worker;

static void work(gpointer job, gpointer data) {
  __tsan_acquire(job);
  const Worker *worker = data;
  worker->func(job, worker->user_data);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error) {
  Worker *worker = g_memdup2(&(Worker){func, user_data}, sizeof *worker); /* lasts until exit */
  return REAL(g_thread_pool_new)(work, worker, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error) {
  __tsan_release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}
