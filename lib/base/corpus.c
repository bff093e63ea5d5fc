/* SPDX-License-Identifier: MIT */

#include "base/corpus.h"

#include <string.h>

void hgm_sample_clear(HgmSample *sample) {
  g_clear_pointer(&sample->image, hgm_image_unref);
  g_clear_pointer(&sample->truth, g_free);
}

HgmCorpus *hgm_corpus_new(guint n_classes) {
  HgmCorpus *corpus = g_new0(HgmCorpus, 1);
  corpus->n_classes = corpus->n_labels = n_classes;
  for (guint c = 0; c < n_classes; c++)
    corpus->members[c][c] = 1;
  corpus->samples = g_array_new(FALSE, FALSE, sizeof(HgmSample));
  g_array_set_clear_func(corpus->samples, (GDestroyNotify)hgm_sample_clear);
  return corpus;
}

HgmCorpus *hgm_corpus_copy(const HgmCorpus *corpus) {
  HgmCorpus *copy = hgm_corpus_new(corpus->n_classes);
  copy->n_labels = corpus->n_labels;
  memcpy(copy->members, corpus->members, sizeof copy->members);
  for (guint i = 0; i < corpus->samples->len; i++) {
    const HgmSample *sample = hgm_corpus_sample(corpus, i);
    const gsize area = (gsize)sample->image->width * sample->image->height;
    hgm_corpus_add(copy, (HgmSample){hgm_image_ref(sample->image), g_memdup2(sample->truth, area),
                                     sample->dataset});
  }
  return copy;
}

void hgm_corpus_free(HgmCorpus *corpus) {
  g_array_unref(corpus->samples);
  g_free(corpus);
}

guint hgm_corpus_label(HgmCorpus *corpus, const guint8 *members) {
  for (guint label = 0; label < corpus->n_labels; label++)
    if (memcmp(corpus->members[label], members, corpus->n_classes) == 0)
      return label;
  if (corpus->n_labels == HGM_MAX_LABELS || !memchr(members, 1, corpus->n_classes))
    return HGM_UNLABELLED;
  memcpy(corpus->members[corpus->n_labels], members, corpus->n_classes);
  return corpus->n_labels++;
}

void hgm_corpus_add(HgmCorpus *corpus, HgmSample sample) {
  corpus->n_datasets = MAX(corpus->n_datasets, sample.dataset + 1);
  g_array_append_val(corpus->samples, sample);
}
