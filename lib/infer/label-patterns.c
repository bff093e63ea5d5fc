/* SPDX-License-Identifier: MIT */

/* The mCRF's regional and global label features (He, Zemel and Carreira-Perpinan, "Multiscale
 * Conditional Random Fields for Image Labeling"). Each is a restricted Boltzmann machine that looks
 * at a window of cells, and sees each class's share of the regions in a cell. Regional cells are a
 * few pixels wide, and the window is laid all over the picture, overlapping by half. The global
 * window is the whole picture.
 *
 * Both are fitted together by contrastive divergence, with the classifier's scores in the field:
 * patterns in the true labels are strengthened, and those that are there after a few sweeps of
 * Gibbs sampling from the truth are weakened. */

#include "base/dense-kernels.h"
#include "base/descent.h"
#include "infer/potential.h"
#include "infer/sampler.h"
#include "infer/score-kernels.h"
#include "infer/tables.h"

#define RATE 0.02F
#define MAX_SIDE 15 /* of a window, in cells */
G_STATIC_ASSERT(HGM_MAX_PATTERN_INPUTS > MAX_SIDE * MAX_SIDE * HGM_MAX_CLASSES);

enum {
  REGIONAL,
  GLOBAL,
  N_SCALES
};

typedef struct {
  guint cell; /* the side of a regional one, in pixels */
  guint windows[N_SCALES][2], n_units[N_SCALES];
  guint n_steps, n_sweeps;
  float decay;
  HgmMatrix *weights[N_SCALES];
} Patterns;

static const HgmParam params[] = {
    {"cell", HGM_PARAM_UINT, offsetof(Patterns, cell), "12", 4, 1024},
    {"regional-window", HGM_PARAM_UINT, offsetof(Patterns, windows[REGIONAL]), "4, 4", 1, MAX_SIDE,
     2},
    {"global-window", HGM_PARAM_UINT, offsetof(Patterns, windows[GLOBAL]), "4, 12", 1, MAX_SIDE, 2},
    {"regional-units", HGM_PARAM_UINT, offsetof(Patterns, n_units[REGIONAL]), "24", 0,
     HGM_MAX_PATTERN_UNITS},
    {"global-units", HGM_PARAM_UINT, offsetof(Patterns, n_units[GLOBAL]), "16", 0,
     HGM_MAX_PATTERN_UNITS},
    {"steps", HGM_PARAM_UINT, offsetof(Patterns, n_steps), "2000", 1, 1e7},
    {"sweeps", HGM_PARAM_UINT, offsetof(Patterns, n_sweeps), "3", 1, 1000},
    {"decay", HGM_PARAM_FLOAT, offsetof(Patterns, decay), "0.02", 0, 10},
    {NULL},
};

static guint n_inputs(const Patterns *self, guint scale, guint n_classes) {
  return self->windows[scale][0] * self->windows[scale][1] * n_classes + 1;
}

/* The regions of level 0, sorted by the cell that holds their centre. */
typedef struct {
  guint n_columns, n_rows;
  guint32 *first, *regions; /* those of cell c are regions[first[c]] to regions[first[c + 1] - 1] */
} Cells;

static guint cell_of(const Cells *cells, const HgmHierarchy *h, guint region) {
  const guint column = (guint)(h->regions[region].x * (float)cells->n_columns / (float)h->width);
  const guint row = (guint)(h->regions[region].y * (float)cells->n_rows / (float)h->height);
  return MIN(row, cells->n_rows - 1) * cells->n_columns + MIN(column, cells->n_columns - 1);
}

static Cells sort_into_cells(const HgmHierarchy *h, guint n_columns, guint n_rows,
                             HgmWorkspace *workspace) {
  const guint n_cells = n_columns * n_rows, n_regions = h->first_region[1];
  const Cells cells = {n_columns, n_rows, hgm_scratch0(workspace, guint32, n_cells + 1),
                       hgm_scratch(workspace, guint32, n_regions)};
  for (guint i = 0; i < n_regions; i++)
    cells.first[cell_of(&cells, h, i)]++;
  for (guint cell = 0; cell < n_cells; cell++)
    cells.first[cell + 1] += cells.first[cell];
  for (guint i = n_regions; i-- > 0;)
    cells.regions[--cells.first[cell_of(&cells, h, i)]] = i;
  return cells;
}

/* Adds @pattern to @energy, with the sites of the @window whose first cell is @corner. */
static void place(HgmPattern pattern, const Cells *cells, const guint *window, guint corner,
                  HgmWorkspace *workspace, HgmEnergy *energy) {
  guint n_sites = 0;
  for (guint y = 0, cell = corner; y < window[1]; y++, cell += cells->n_columns)
    n_sites += cells->first[cell + window[0]] - cells->first[cell];
  HgmSite *sites = hgm_scratch(workspace, HgmSite, n_sites);
  for (guint slot = 0; slot < window[0] * window[1]; slot++) {
    const guint32 *first =
        cells->first + corner + slot / window[0] * cells->n_columns + slot % window[0];
    for (guint i = first[0]; i < first[1]; i++)
      sites[pattern.n_sites++] =
          (HgmSite){cells->regions[i], slot * energy->n_labels, 1 / (float)(first[1] - first[0])};
  }
  pattern.sites = sites;
  g_array_append_val(energy->patterns, pattern);
}

/* Where a window of @side goes after @start, so that the last one ends at @length. */
static guint next_start(guint start, guint side, guint length) {
  return start + side == length ? length : MIN(start + (side + 1) / 2, length - side);
}

static void lay_out(const Patterns *self, HgmMatrix *const *weights, const HgmHierarchy *h,
                    float strength, HgmWorkspace *workspace, HgmEnergy *energy) {
  for (guint scale = 0; scale < N_SCALES; scale++) {
    const guint *window = self->windows[scale], cell = self->cell;
    const guint across = scale == REGIONAL ? (h->width + cell / 2) / cell : 0;
    const guint down = scale == REGIONAL ? (h->height + cell / 2) / cell : 0;
    const Cells cells = sort_into_cells(h, MAX(across, window[0]), MAX(down, window[1]), workspace);
    for (guint y = 0; y < cells.n_rows; y = next_start(y, window[1], cells.n_rows))
      for (guint x = 0; x < cells.n_columns; x = next_start(x, window[0], cells.n_columns))
        place((HgmPattern){weights[scale], .strength = strength}, &cells, window,
              y * cells.n_columns + x, workspace, energy);
  }
}

static void add(gconstpointer self, const HgmScene *scene, guint n_levels, float weight,
                HgmWorkspace *workspace, HgmEnergy *energy) {
  lay_out(self, ((const Patterns *)self)->weights, scene->hierarchy, weight, workspace, energy);
}

typedef struct {
  const Patterns *patterns;
  const HgmExamples *examples;
  HgmWorkspace *workspace;
  HgmEnergy *energy;
} Task;

/* Adds @sign times the derivative of the energy of @labels. */
static void differentiate(const HgmSampler *sampler, const guint8 *labels, float sign,
                          HgmMatrix *const *weights, HgmMatrix *const *gradients) {
  for (guint i = 0; i < sampler->graph.patterns->len; i++) {
    const HgmPattern *pattern = &g_array_index(sampler->graph.patterns, HgmPattern, i);
    hgm_pattern_respond(pattern, labels, sampler->inputs, sampler->units);
    for (guint unit = 0; unit < pattern->weights->n_rows; unit++)
      sampler->units[unit] = -sign * hgm_sigmoid(sampler->units[unit]);
    hgm_dense_kernels()->add_outer(
        gradients[pattern->weights == weights[GLOBAL] ? GLOBAL : REGIONAL], sampler->units,
        sampler->inputs);
  }
}

/* An HgmObjective that has only a gradient. An unlabelled region starts with the classifier's
 * label. */
static double diverge(gconstpointer data, HgmMatrix *const *weights, HgmMatrix *const *gradients,
                      HgmRandom *random) {
  const Task *task = data;
  const HgmExample *example =
      &task->examples->examples[hgm_random_below(random, task->examples->n_examples)];
  const HgmScene *scene = example->scene;
  HgmEnergy *energy = task->energy;
  hgm_workspace_rewind(task->workspace);
  hgm_energy_reset(energy, scene->hierarchy->first_region[1], scene->scores->n_columns);
  hgm_score_kernels()->costs(scene->scores, (float[HGM_MAX_CLASSES]){0}, &energy->unary);
  lay_out(task->patterns, weights, scene->hierarchy, 1, task->workspace, energy);

  guint8 *labels = hgm_scratch(task->workspace, guint8, energy->n_nodes);
  const HgmGraph graph = hgm_graph_whole(energy, task->workspace, labels);
  const HgmSampler sampler = hgm_sampler_on(&graph, task->workspace);
  for (guint i = 0; i < energy->n_nodes; i++) {
    const guint truth = hgm_example_majority(example, i);
    labels[i] = truth == HGM_UNLABELLED ? labels[i] : (guint8)truth;
  }
  differentiate(&sampler, labels, 1, weights, gradients);
  for (guint sweep = 0; sweep < task->patterns->n_sweeps; sweep++)
    hgm_sampler_sweep(&sampler, labels, random, NULL);
  differentiate(&sampler, labels, -1, weights, gradients);
  return 0;
}

static GVariant *learn(gconstpointer data, const HgmExamples *examples,
                       const HgmTraining *training) {
  const Patterns *self = data;
  HgmRandom random = hgm_random_stream(training->seed, 0);
  HgmMatrix *weights[N_SCALES];
  for (guint scale = 0; scale < N_SCALES; scale++)
    weights[scale] = hgm_random_weights(
        self->n_units[scale], n_inputs(self, scale, examples->shape.n_classes), 0.05F, &random);
  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmEnergy) energy = hgm_energy_new();
  const Task task = {self, examples, workspace, energy};
  hgm_descend(&(HgmDescent){diverge, &task, self->n_steps, RATE, self->decay}, weights, N_SCALES,
              &random);
  GVariant *learned = g_variant_new("(@au@au)", hgm_pack_matrix(weights[REGIONAL]),
                                    hgm_pack_matrix(weights[GLOBAL]));
  hgm_tables_clear(weights, N_SCALES);
  return learned;
}

static gboolean load(gpointer data, GVariant *learned, const HgmShape *shape, GError **error) {
  Patterns *self = data;
  for (guint scale = 0; scale < N_SCALES; scale++) {
    self->weights[scale] =
        hgm_unpack_matrix(learned, scale, self->n_units[scale],
                          n_inputs(self, scale, shape->n_classes), HGM_MAX_FITTED, error);
    if (!self->weights[scale])
      return FALSE;
  }
  return TRUE;
}

static void clear(gpointer self) {
  hgm_tables_clear(((Patterns *)self)->weights, N_SCALES);
}

const HgmPotential hgm_patterns_potential = {
    {"patterns", sizeof(Patterns), params, "(auau)", load, clear}, HGM_ROLE_NEIGHBOURS, add, learn};
