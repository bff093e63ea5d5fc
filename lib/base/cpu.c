/* SPDX-License-Identifier: MIT */

#include "base/cpu.h"

#include <sched.h>

static HgmIsa supported_isa(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return HGM_ISA_PLAIN;
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512vl"))
    return HGM_ISA_AVX2;
  return HGM_ISA_AVX512;
#else
  return HGM_ISA_PLAIN;
#endif
}

static gpointer choose_isa(gpointer unused) {
  static const char *const names[] = {"plain", "avx2", "avx512"};
  const HgmIsa best = supported_isa();
  const char *cap = g_getenv("HGM_ISA");
  for (HgmIsa isa = HGM_ISA_PLAIN; cap && isa < best; isa++)
    if (g_ascii_strcasecmp(cap, names[isa]) == 0)
      return GUINT_TO_POINTER(isa);
  return GUINT_TO_POINTER(best);
}

HgmIsa hgm_cpu_isa(void) {
  static GOnce once = G_ONCE_INIT;
  return GPOINTER_TO_UINT(g_once(&once, choose_isa, NULL));
}

guint hgm_cpu_threads(guint n_threads) {
  if (n_threads > 0)
    return n_threads;
  /* g_get_num_processors() ignores the affinity mask before GLib 2.78. */
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (guint)CPU_COUNT(&usable) : 1;
}
