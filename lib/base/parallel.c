/* SPDX-License-Identifier: MIT */

#include "base/parallel.h"

/* Reference-counted: the caller waits for the jobs only, not for a helper that wakes too late to
 * find one. */
typedef struct {
  HgmJob job;
  gpointer data;
  guint n_jobs;
  gint next_job, next_worker;
  GMutex lock;
  GCond finished;
  guint n_done;
} Loop;

static void loop_clear(gpointer data) {
  Loop *loop = data;
  g_mutex_clear(&loop->lock);
  g_cond_clear(&loop->finished);
}

static void take_jobs(Loop *loop) {
  const guint worker = (guint)g_atomic_int_add(&loop->next_worker, 1);
  guint n_done = 0;
  for (guint job; (job = (guint)g_atomic_int_add(&loop->next_job, 1)) < loop->n_jobs; n_done++)
    loop->job(job, worker, loop->data);

  g_mutex_lock(&loop->lock);
  loop->n_done += n_done;
  g_cond_signal(&loop->finished);
  g_mutex_unlock(&loop->lock);
}

static void help(gpointer loop, gpointer unused) {
  take_jobs(loop);
  g_atomic_rc_box_release_full(loop, loop_clear);
}

static gpointer new_pool(gpointer unused) {
  return g_thread_pool_new(help, NULL, -1, FALSE, NULL);
}

void hgm_parallel_for(guint n_threads, guint n_jobs, HgmJob job, gpointer data) {
  static GOnce pool = G_ONCE_INIT;
  n_threads = MIN(n_threads, n_jobs);
  if (n_threads <= 1) {
    for (guint i = 0; i < n_jobs; i++)
      job(i, 0, data);
    return;
  }

  Loop *loop = g_atomic_rc_box_new0(Loop);
  *loop = (Loop){.job = job, .data = data, .n_jobs = n_jobs};
  g_mutex_init(&loop->lock);
  g_cond_init(&loop->finished);
  for (guint i = 1; i < n_threads; i++)
    g_thread_pool_push(g_once(&pool, new_pool, NULL), g_atomic_rc_box_acquire(loop), NULL);
  take_jobs(loop);

  g_mutex_lock(&loop->lock);
  while (loop->n_done < n_jobs)
    g_cond_wait(&loop->finished, &loop->lock);
  g_mutex_unlock(&loop->lock);
  g_atomic_rc_box_release_full(loop, loop_clear);
}
