/* SPDX-License-Identifier: MIT */

#include "segment/segments.h"

#include "base/disjoint-sets.h"

/* Numbers the stretches of pixels that are tied to the left. Returns how many there are. */
static guint number_stretches(const guint8 *ties, guint area, guint32 *ids) {
  guint n_stretches = 0;
  for (guint i = 0; i < area; i++) {
    n_stretches += !(ties[i] & HGM_TIE_LEFT);
    ids[i] = n_stretches - 1;
  }
  return n_stretches;
}

HgmSegments hgm_segments_connect(const guint8 *ties, guint width, guint height,
                                 HgmWorkspace *workspace) {
  guint32 *ids = hgm_scratch(workspace, guint32, width * height);
  HgmSegments segments = {width, height, ids, number_stretches(ties, width * height, ids)};
  guint32 *sets = hgm_sets_new(segments.n_ids, workspace);
  guint32 *tied = hgm_scratch(workspace, guint32, width);
  for (guint row = width; row < width * height; row += width) {
    /* Listing the ties first saves a branch that no predictor could learn. */
    guint n_tied = 0;
    for (guint i = row; i < row + width; i++) {
      tied[n_tied] = i;
      n_tied += (ties[i] & HGM_TIE_UP) != 0;
    }
    for (guint k = 0; k < n_tied; k++)
      hgm_sets_join(sets, ids[tied[k]], ids[tied[k] - width]);
  }
  hgm_segments_merge(&segments, sets);
  return segments;
}

HgmContact *hgm_segments_contacts(const HgmSegments *segments, HgmWorkspace *workspace,
                                  guint *n_contacts) {
  const guint width = segments->width, area = width * segments->height;
  const guint32 *ids = segments->ids;
  HgmContact *contacts = hgm_scratch(workspace, HgmContact, 2 * area);
  gsize n = 0;
  for (guint row = 0; row < area; row += width) {
    for (guint i = row + 1; i < row + width; i++) {
      contacts[n] = (HgmContact){i - 1, i};
      n += ids[i - 1] != ids[i];
    }
    for (guint i = row; row > 0 && i < row + width; i++) {
      contacts[n] = (HgmContact){i - width, i};
      n += ids[i - width] != ids[i];
    }
  }
  *n_contacts = n;
  return contacts;
}

void hgm_segments_merge(HgmSegments *segments, guint32 *sets) {
  const guint area = segments->width * segments->height;
  segments->n_ids = hgm_sets_number(sets, segments->n_ids);
  for (guint i = 0; i < area; i++)
    segments->ids[i] = sets[segments->ids[i]];
}
