/* SPDX-License-Identifier: MIT */

/* Contrast Potts terms (Yang 2011, equations 4.14 and 4.15). Where two labels differ, they cost
 *
 *     (1 + 4 exp(-2 c)) / ((N_i + N_j) / 2)   between neighbours, which have N neighbours each, and
 *      1 + 4 exp(-2 c)                        between a child and its parent.
 *
 * c is the distance between the regions' colours in HSV, each from 0 to 1. Hue is an angle, so its
 * difference goes the short way round. */

#include <math.h>

#include "infer/potential.h"

typedef struct {
  float hue, saturation, value;
} Hsv;

static Hsv hsv_of(const float *rgb) {
  const guint largest = hgm_argmax(rgb, 3);
  const float value = rgb[largest], chroma = value - MIN(rgb[0], MIN(rgb[1], rgb[2]));
  if (chroma <= 0)
    return (Hsv){0, 0, value / 255};
  const float sixths =
      2 * (float)largest + (rgb[(largest + 1) % 3] - rgb[(largest + 2) % 3]) / chroma;
  return (Hsv){sixths / 6, chroma / value, value / 255};
}

static const Hsv *region_colours(const HgmScene *scene, guint n, HgmWorkspace *workspace) {
  Hsv *colours = hgm_scratch(workspace, Hsv, n);
  for (guint i = 0; i < n; i++)
    colours[i] = hsv_of(scene->hierarchy->regions[i].colour);
  return colours;
}

static float likeness(Hsv a, Hsv b) {
  const float turn = fabsf(a.hue - b.hue), hue = MIN(turn, 1 - turn);
  const float saturation = a.saturation - b.saturation, value = a.value - b.value;
  return 1 + 4 * expf(-2 * sqrtf(hue * hue + saturation * saturation + value * value));
}

static void add_neighbours(gconstpointer self, const HgmScene *scene, guint n_levels, float weight,
                           HgmWorkspace *workspace, HgmEnergy *energy) {
  const HgmBorder *borders = scene->hierarchy->borders;
  const guint n_borders = scene->hierarchy->first_border[n_levels];
  const Hsv *colours = region_colours(scene, energy->n_nodes, workspace);
  float *n_neighbours = hgm_scratch0(workspace, float, energy->n_nodes);
  for (guint i = 0; i < n_borders; i++) {
    n_neighbours[borders[i].a]++;
    n_neighbours[borders[i].b]++;
  }
  HgmEdge *edges = hgm_energy_add_edges(energy, n_borders);
  for (guint i = 0; i < n_borders; i++) {
    const guint32 a = borders[i].a, b = borders[i].b;
    const float cost = 2 * likeness(colours[a], colours[b]) / (n_neighbours[a] + n_neighbours[b]);
    edges[i] = (HgmEdge){a, b, HGM_POTTS, weight * cost};
  }
}

static void add_parents(gconstpointer self, const HgmScene *scene, guint n_levels, float weight,
                        HgmWorkspace *workspace, HgmEnergy *energy) {
  const guint n_children = scene->hierarchy->first_region[n_levels - 1];
  const Hsv *colours = region_colours(scene, energy->n_nodes, workspace);
  HgmEdge *edges = hgm_energy_add_edges(energy, n_children);
  for (guint i = 0; i < n_children; i++) {
    const guint32 parent = scene->hierarchy->regions[i].parent;
    edges[i] = (HgmEdge){i, parent, HGM_POTTS, weight * likeness(colours[i], colours[parent])};
  }
}

const HgmPotential hgm_contrast_potential = {{"contrast"}, HGM_ROLE_NEIGHBOURS, add_neighbours};
const HgmPotential hgm_parent_contrast_potential = {
    {"parent-contrast"}, HGM_ROLE_PARENT_POTTS, add_parents};
