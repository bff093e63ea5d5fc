/* SPDX-License-Identifier: MIT */

/* Run-time choice of instruction set.
 *
 * A file named `*-kernels.c` is compiled once per instruction set. It ends with one table of
 * function pointers, `const Type HGM_KERNELS(name) = {...}`, and its header says
 * `HGM_DECLARE_KERNELS(Type, name)`. Callers get the best table from `name()`; tests get each one
 * from `name_for(isa)`. */

#pragma once

#include <glib.h>

#include "hgm/api.h"

typedef enum {
  HGM_ISA_PLAIN,
  HGM_ISA_AVX2,
  HGM_ISA_AVX512,
} HgmIsa;

/* The best set that this CPU runs, capped by $HGM_ISA (`plain`, `avx2` or `avx512`). */
HgmIsa hgm_cpu_isa(void);

/* The number of threads that a request for @n_threads means: 0 is one for each usable core. */
HGM_API guint hgm_cpu_threads(guint n_threads);

/* For a function that is compiled again wherever an argument is a constant. */
#define HGM_SPECIALISED G_ALWAYS_INLINE static inline

#define HGM_KERNELS(name) G_PASTE(name##_, HGM_KERNEL_ISA)

#ifdef __x86_64__
#define HGM_KERNELS_FOR(name, isa)                                                                 \
  ((isa) == HGM_ISA_AVX512 ? &name##_avx512 : (isa) == HGM_ISA_AVX2 ? &name##_avx2 : &name##_plain)
#else
#define HGM_KERNELS_FOR(name, isa) ((void)(isa), &name##_plain)
#endif

#define HGM_DECLARE_KERNELS(Type, name)                                                            \
  extern const Type name##_plain, name##_avx2, name##_avx512;                                      \
  static inline const Type *name##_for(HgmIsa isa) {                                               \
    return HGM_KERNELS_FOR(name, isa);                                                             \
  }                                                                                                \
  static inline const Type *name(void) {                                                           \
    return name##_for(hgm_cpu_isa());                                                              \
  }
