/* SPDX-License-Identifier: MIT */

#include "train/loader.h"

#include <string.h>

#include "hgm/error.h"
#include "image/analysis.h"

typedef struct {
  guint size;
  guint8 labels[HGM_UNLABELLED + 1]; /* the corpus's label for each of the dataset's classes */
  HgmSample *samples;
} Loader;

static gboolean load_sample(guint index, const HgmLabelledPicture *labelled,
                            HgmWorkspace *workspace, gpointer data, GError **error) {
  const Loader *loader = data;
  HgmGeometry geometry;
  if (!hgm_analysis_geometry(labelled->picture, loader->size, &geometry, error))
    return FALSE;
  HgmSample *sample = &loader->samples[index];
  hgm_workspace_rewind(workspace);
  sample->image = hgm_analysis_image(labelled->picture, &geometry, workspace);
  sample->truth = hgm_truth_sample(labelled->truth, geometry.width, geometry.height);
  for (guint i = 0; i < geometry.width * geometry.height; i++)
    sample->truth[i] = loader->labels[sample->truth[i]];
  return TRUE;
}

gboolean hgm_corpus_load(HgmCorpus *corpus, const HgmClasses *classes, const HgmDataset *dataset,
                         guint size, const HgmTraining *training, HgmCensus *census,
                         GError **error) {
  g_autofree HgmSample *samples = g_new0(HgmSample, dataset->pairs->len);
  Loader loader = {.size = size, .labels[HGM_UNLABELLED] = HGM_UNLABELLED, .samples = samples};
  for (guint c = 0; c < hgm_classes_get_count(hgm_labelmap_classes(dataset->labelmap)); c++) {
    guint8 members[HGM_MAX_CLASSES];
    hgm_labelmap_members(dataset->labelmap, c, classes, members);
    loader.labels[c] = hgm_corpus_label(corpus, members);
    if (loader.labels[c] == HGM_UNLABELLED && memchr(members, 1, corpus->n_classes))
      return hgm_fail(error, HGM_ERROR_LIMIT,
                      "%s: the datasets have over %u classes and different sets of parts.",
                      dataset->path, HGM_MAX_LABELS);
  }

  const HgmSurvey survey = {"reading pictures", load_sample, &loader};
  const gboolean loaded = hgm_dataset_survey(dataset, &survey, training, census, error);
  const guint number = corpus->n_datasets;
  for (guint i = 0; i < dataset->pairs->len; i++) {
    samples[i].dataset = number;
    if (loaded)
      hgm_corpus_add(corpus, samples[i]);
    else
      hgm_sample_clear(&samples[i]);
  }
  return loaded;
}
