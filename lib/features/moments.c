/* SPDX-License-Identifier: MIT */

#include "features/moments.h"

#include "base/parallel.h"

/* Along a row, one running total holds the sum in its low bits and the squares above them. A row
 * of 8192 values up to HGM_MAX_MOMENT_VALUE fits. */
#define SUM_BITS 26

typedef struct {
  guint16 *values;
  guint64 *totals;
  HgmMoments *moments;
} Worker;

typedef struct {
  const HgmHierarchy *hierarchy;
  HgmChannels channels;
  gconstpointer source;
  guint n_channels;
  Worker *workers;
} Pooling;

/* A run's sums are the difference of two running totals, so no loop depends on a run's length. */
static void pool_row(guint y, guint worker_index, gpointer data) {
  const Pooling *pooling = data;
  const Worker *worker = &pooling->workers[worker_index];
  const HgmHierarchy *hierarchy = pooling->hierarchy;
  const HgmRun *first = hierarchy->runs + hierarchy->first_run[y];
  const HgmRun *last = hierarchy->runs + hierarchy->first_run[y + 1];
  const gsize width = hierarchy->width, n_channels = pooling->n_channels;
  pooling->channels(pooling->source, y, worker->values);

  for (gsize channel = 0; channel < n_channels; channel++) {
    const guint16 *values = worker->values + channel * width;
    guint64 *totals = worker->totals, total = 0;
#pragma GCC unroll 4
    for (gsize x = 0; x < width; x++)
      totals[x + 1] = total += values[x] * (((guint64)values[x] << SUM_BITS) + 1);
    for (const HgmRun *run = first; run < last; run++) {
      const guint64 both = totals[run->end] - totals[run->start];
      HgmMoments *moments = &worker->moments[run->region * n_channels + channel];
      moments->sum += both & ((1U << SUM_BITS) - 1);
      moments->squares += both >> SUM_BITS;
    }
  }
}

static void add_moments(HgmMoments *to, const HgmMoments *from, guint n) {
  for (guint i = 0; i < n; i++)
    to[i] = (HgmMoments){to[i].sum + from[i].sum, to[i].squares + from[i].squares};
}

HgmMoments *hgm_region_moments(const HgmHierarchy *hierarchy, HgmChannels channels,
                               gconstpointer source, guint n_channels, HgmWorkspace *workspace) {
  const guint n_threads = hgm_workspace_threads(workspace);
  const guint n_regions = hgm_hierarchy_size(hierarchy);
  Worker *workers = hgm_scratch(workspace, Worker, n_threads);
  for (guint i = 0; i < n_threads; i++) {
    workers[i].values = hgm_scratch(workspace, guint16, n_channels * hierarchy->width);
    workers[i].totals = hgm_scratch0(workspace, guint64, hierarchy->width + 1);
    workers[i].moments = hgm_scratch0(workspace, HgmMoments, n_regions * n_channels);
  }
  hgm_parallel_for(n_threads, hierarchy->height, pool_row,
                   &(Pooling){hierarchy, channels, source, n_channels, workers});

  HgmMoments *moments = workers[0].moments;
  for (guint i = 1; i < n_threads; i++)
    add_moments(moments, workers[i].moments, hierarchy->first_region[1] * n_channels);
  for (guint i = 0; i < hierarchy->first_region[hierarchy->n_levels - 1]; i++)
    add_moments(moments + hierarchy->regions[i].parent * n_channels, moments + i * n_channels,
                n_channels);
  return moments;
}
