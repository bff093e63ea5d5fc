/* SPDX-License-Identifier: MIT */

/* A folder or an archive of pictures and their labels, in one of the layouts of docs/datasets.md.
 */

#pragma once

#include "train/archive.h"
#include "train/labelmap.h"

typedef struct {
  char *picture; /* NULL if it is inside the label file */
  char *label;   /* a PNG or LabelMe's JSON */
} HgmPair;

typedef struct {
  char *path;
  HgmArchive *archive; /* NULL for a folder */
  HgmLabelmap *labelmap;
  char *labelmap_path; /* NULL if the layout implies the classes */
  GArray *pairs;       /* of HgmPair, in order of name */
  guint n_unpaired;    /* pictures without a label file, which are left out */
  GPtrArray *problems; /* messages about files that could not be paired */
} HgmDataset;

typedef struct {
  const char *const *ignored; /* classes to take as not labelled; may be NULL */
  const char *split;          /* which part of a whole Cityscapes to take: "train" or "val" */
  const char *pictures;       /* a folder for a dataset that has none of its own; may be NULL */
} HgmDatasetOptions;

/* Finds the files. hgm_dataset_survey() reads them. */
HGM_API HgmDataset *hgm_dataset_open(const char *path, const HgmDatasetOptions *options,
                                     GError **error);
HGM_API void hgm_dataset_free(HgmDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HgmDataset, hgm_dataset_free)

static inline const HgmPair *hgm_dataset_pair(const HgmDataset *dataset, guint index) {
  return &g_array_index(dataset->pairs, HgmPair, index);
}

/* The classes of all @datasets, matched by name, in the order in which they first appear. */
HGM_API HgmClasses *hgm_datasets_classes(const GPtrArray *datasets, GError **error);
