/* SPDX-License-Identifier: MIT */

#include "network/learner.h"

#include "base/parallel.h"
#include "network/input.h"
#include "network/tensor-kernels.h"

#define WARM_UP_STEPS 100

typedef struct {
  HgmBackprop *backprop;
  guint8 *cells;
  float *gradient;
  double loss;
} Group;

struct _HgmLearner {
  const HgmTopology *topology;
  const HgmSchedule *schedule;
  const HgmExercises *exercises;
  Group *groups;
  const HgmOptimiser *optimiser; /* during a step */
};

HgmLearner *hgm_learner_new(const HgmTopology *topology, const HgmSchedule *schedule,
                            const HgmExercises *exercises) {
  HgmLearner *learner = g_new(HgmLearner, 1);
  *learner = (HgmLearner){topology, schedule, exercises, g_new(Group, schedule->groups)};
  for (guint i = 0; i < schedule->groups; i++) {
    HgmBackprop *backprop = hgm_backprop_new(topology, HGM_GROUP_SIZE, schedule->crop_width,
                                             schedule->crop_height, FALSE);
    learner->groups[i] =
        (Group){.backprop = backprop,
                .cells = g_malloc_n(backprop->tensors[0].n_cells, HGM_INPUT_CHANNELS),
                .gradient = g_new(float, hgm_parameter_count(topology))};
  }
  return learner;
}

void hgm_learner_free(HgmLearner *learner) {
  for (guint i = 0; i < learner->schedule->groups; i++) {
    hgm_backprop_free(learner->groups[i].backprop);
    g_free(learner->groups[i].cells);
    g_free(learner->groups[i].gradient);
  }
  g_free(learner->groups);
  g_free(learner);
}

/* Draws the @index-th group of crops, runs the network on it and finds the loss. */
static void run_forwards(const HgmLearner *learner, Group *group, const float *parameters,
                         guint64 index) {
  HgmBackprop *backprop = group->backprop;
  HgmSample samples[HGM_GROUP_SIZE];
  hgm_exercises_draw(learner->exercises, index, backprop->width, backprop->height, samples,
                     group->cells);
  const guint8 *restrict cells = group->cells;
  float *restrict input = backprop->tensors[0].y;
  for (gsize i = 0, n = backprop->tensors[0].n_cells * HGM_INPUT_CHANNELS; i < n; i++)
    input[i] = (float)cells[i] * (1.0F / 255);

  hgm_backprop_forward(backprop, parameters);

  const guint head = hgm_topology_head(learner->topology);
  const HgmLayer *layer = &learner->topology->layers[head];
  const HgmTensor *logits = &backprop->tensors[head];
  const gsize size = logits->n_cells / HGM_GROUP_SIZE * layer->channels;
  group->loss = 0;
  for (guint i = 0; i < HGM_GROUP_SIZE; i++) {
    group->loss += hgm_loss_evaluate(&learner->exercises->losses[samples[i].dataset], &samples[i],
                                     layer->scale, layer->channels, logits->y + i * size,
                                     logits->d_y + i * size);
    hgm_sample_clear(&samples[i]);
  }
}

static void find_gradient(guint job, guint worker, gpointer data) {
  const HgmLearner *learner = data;
  const HgmOptimiser *optimiser = learner->optimiser;
  Group *group = &learner->groups[job];
  run_forwards(learner, group, optimiser->parameters,
               (guint64)optimiser->step * learner->schedule->groups + job);
  hgm_backprop_backward(group->backprop, optimiser->parameters, group->gradient);
}

double hgm_learner_step(HgmLearner *learner, HgmOptimiser *optimiser, guint n_threads) {
  const HgmSchedule *schedule = learner->schedule;
  Group *groups = learner->groups;
  learner->optimiser = optimiser;
  hgm_parallel_for(n_threads, schedule->groups, find_gradient, learner);
  for (guint i = 1; i < schedule->groups; i++) {
    hgm_tensor_kernels()->accumulate(groups[i].gradient, optimiser->n_parameters,
                                     groups[0].gradient);
    groups[0].loss += groups[i].loss;
  }

  const float rising = (float)(optimiser->step + 1) / WARM_UP_STEPS;
  const float falling = (1 - (float)optimiser->step / (float)schedule->steps) / HGM_DECAYING_PART;
  hgm_optimiser_step(optimiser, learner->topology, groups[0].gradient,
                     schedule->rate * MIN(1, MIN(rising, falling)), schedule->decay, n_threads);
  return groups[0].loss / (schedule->groups * HGM_GROUP_SIZE);
}

const HgmBackprop *hgm_learner_probe(HgmLearner *learner, const float *parameters, guint index) {
  run_forwards(learner, &learner->groups[0], parameters, index);
  return learner->groups[0].backprop;
}
