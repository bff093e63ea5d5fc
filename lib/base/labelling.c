/* SPDX-License-Identifier: MIT */

#include "base/labelling.h"

#include <math.h>

#include "base/matrix.h"

HgmLabelling *hgm_labelling_new(guint width, guint height, guint n_regions) {
  HgmLabelling *labelling = g_atomic_rc_box_new(HgmLabelling);
  *labelling = (HgmLabelling){.map = g_malloc((gsize)width * height + HGM_ALIGNMENT),
                              .labels = g_new(guint8, n_regions),
                              .confidences = g_new(float, n_regions),
                              .lower_bound = -INFINITY};
  return labelling;
}

HgmLabelling *hgm_labelling_ref(HgmLabelling *labelling) {
  return g_atomic_rc_box_acquire(labelling);
}

static void labelling_clear(gpointer data) {
  HgmLabelling *labelling = data;
  g_free(labelling->map);
  g_free(labelling->labels);
  g_free(labelling->confidences);
  g_free(labelling->blobs);
}

void hgm_labelling_unref(HgmLabelling *labelling) {
  g_atomic_rc_box_release_full(labelling, labelling_clear);
}
