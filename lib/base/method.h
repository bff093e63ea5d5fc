/* SPDX-License-Identifier: MIT */

/* A method is one way of doing a stage's work: a segmenter, a feature set, a classifier or a
 * potential. Each kind has a struct that starts with an HgmMethod, and a table of them.
 *
 * A method's `self` is a struct of its own. The recipe's group of the same name fills in the
 * parameters; then `load` adds what was learned. Training passes its result through `load` too, so
 * a model behaves the same before and after it is saved. From then on `self` is immutable. */

#pragma once

#include "base/matrix.h"

typedef enum {
  HGM_PARAM_UINT,  /* guint[count] */
  HGM_PARAM_FLOAT, /* float[count] */
  HGM_PARAM_TEXT,  /* char *, as written */
  HGM_PARAM_NAMES, /* GStrv, in lower case, from a comma-separated list */
  HGM_PARAM_GROUP, /* GStrv: `key=value` for each line of the recipe's group called @key */
} HgmParamType;

typedef struct {
  const char *key;
  HgmParamType type;
  gsize offset;         /* in `self` */
  const char *fallback; /* as a recipe would write it */
  double min, max;      /* of each number */
  guint count;          /* of numbers; 0 means 1 */
} HgmParam;

typedef struct {
  guint n_classes;
  guint n_features; /* of all sets together; 0 while the sets themselves load */
} HgmShape;

typedef struct {
  const char *name;
  gsize size;             /* of `self`, which starts as zeros */
  const HgmParam *params; /* ends with a NULL key; may be NULL */

  /* The rest is NULL in a method that learns nothing. */
  const char *learned_type; /* a GVariant type string */
  /* @learned has that type and outlives `self`, but may come from a hostile file: check every
   * size, index and number. */
  gboolean (*load)(gpointer self, GVariant *learned, const HgmShape *shape, GError **error);
  /* Frees what `load` made, if it ran, even part of the way. */
  void (*clear)(gpointer self);
} HgmMethod;

/* A method in a model. */
typedef struct {
  const HgmMethod *method;
  gpointer self;
  GVariant *learned; /* NULL until it is loaded, and in a method that learns nothing */
} HgmPart;

/* GVariant has no single-precision type, so floats are stored by their bits, as `au`. */
#define HGM_FLOATS_TYPE "au"

/* A floating array of @n fixed-size elements of the GVariant type @element_type. */
GVariant *hgm_pack_array(const char *element_type, gconstpointer values, gsize n, gsize size);
GVariant *hgm_pack_floats(const float *values, gsize n);

/* The elements of child @index of the tuple @learned, which owns them. */
gconstpointer hgm_unpack_array(GVariant *learned, gsize index, gsize size, gsize *n);

/* The same for floats. NULL unless there are @n, each between -@bound and @bound. */
const float *hgm_unpack_floats(GVariant *learned, gsize index, gsize n, float bound,
                               GError **error);

/* The same pair for a matrix, which is stored row by row without its padding. */
GVariant *hgm_pack_matrix(const HgmMatrix *matrix);
HgmMatrix *hgm_unpack_matrix(GVariant *learned, gsize index, guint n_rows, guint n_columns,
                             float bound, GError **error);
