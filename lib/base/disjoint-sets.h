/* SPDX-License-Identifier: MIT */

/* Disjoint sets of the numbers below n, as an array of parents. A set's root is its least member,
 * so no parent comes after its child. */

#pragma once

#include "base/workspace.h"

/* Each number in a set of its own. */
static inline guint32 *hgm_sets_new(guint n, HgmWorkspace *workspace) {
  guint32 *sets = hgm_scratch(workspace, guint32, n);
  for (guint i = 0; i < n; i++)
    sets[i] = i;
  return sets;
}

static inline guint32 hgm_sets_find(guint32 *sets, guint32 member) {
  while (sets[member] != member)
    member = sets[member] = sets[sets[member]];
  return member;
}

/* Returns the root of the union. */
static inline guint32 hgm_sets_join(guint32 *sets, guint32 a, guint32 b) {
  a = hgm_sets_find(sets, a);
  b = hgm_sets_find(sets, b);
  return sets[MAX(a, b)] = MIN(a, b);
}

/* Overwrites each parent with the number of the set, counted in the order of the roots. Returns how
 * many sets there are. */
static inline guint hgm_sets_number(guint32 *sets, guint n) {
  guint n_sets = 0;
  for (guint i = 0; i < n; i++)
    sets[i] = sets[i] == i ? n_sets++ : sets[sets[i]];
  return n_sets;
}
