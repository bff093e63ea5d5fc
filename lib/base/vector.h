/* SPDX-License-Identifier: MIT */

/* Vectors as wide as the instruction set that a kernel file is being compiled for. They load from
 * any address. Rows padded with hgm_padded() hold a whole number of them at every width. */

#pragma once

#include <glib.h>

#if defined(__AVX512F__)
#define HGM_LANES 16
#elif defined(__AVX2__)
#define HGM_LANES 8
#else
#define HGM_LANES 4
#endif

typedef float HgmFloats __attribute__((vector_size(4 * HGM_LANES), aligned(4), may_alias));
typedef gint32 HgmInts __attribute__((vector_size(4 * HGM_LANES), aligned(4), may_alias));

static inline HgmFloats hgm_load(const float *from) {
  return *(const HgmFloats *)from;
}

static inline void hgm_store(float *to, HgmFloats values) {
  *(HgmFloats *)to = values;
}

/* @values where @mask, the result of a comparison, holds; 0 elsewhere. */
static inline HgmFloats hgm_where(HgmInts mask, HgmFloats values) {
  return (HgmFloats)(mask & (HgmInts)values);
}
