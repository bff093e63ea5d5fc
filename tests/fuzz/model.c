/* SPDX-License-Identifier: MIT */

/* A model that loads also labels two frames in a row: in its own structure, and in another. */

#include "fuzz/models.h"
#include "fuzz/target.h"
#include "model/model-file.h"
#include "model/stages.h"

static void check_labels(const HgmScene *scene) {
  const HgmLabelling *labelling = scene->labelling;
  for (guint i = 0; i < hgm_hierarchy_size(scene->hierarchy); i++) {
    g_assert_cmpuint(labelling->labels[i], <, hgm_classes_get_count(scene->classes));
    g_assert_true(labelling->confidences[i] >= 0 && labelling->confidences[i] <= 1);
  }
}

static HgmScene *classify(HgmModel *model, HgmWorkspace *workspace, GError **error) {
  g_autoptr(HgmScene) cut =
      hgm_stage_segment(model, small_frame(), FRAME_WIDTH * FRAME_HEIGHT, workspace, error);
  g_autoptr(HgmScene) described = cut ? hgm_stage_describe(cut, workspace, error) : NULL;
  return described ? hgm_stage_classify(described, workspace, error) : NULL;
}

static gboolean label(const HgmScene *scored, const char *structure, HgmTracker *tracker,
                      HgmInferrer *inferrer, HgmWorkspace *workspace, GError **error) {
  const HgmInferOptions options = {structure, NULL, -1, -1};
  g_autoptr(HgmScene) linked = hgm_stage_track(scored, tracker, workspace, error);
  g_autoptr(HgmScene) labelled =
      linked ? hgm_stage_infer(linked, &options, inferrer, workspace, error) : NULL;
  if (labelled)
    check_labels(labelled);
  return labelled != NULL;
}

gboolean fuzz(GBytes *input, GError **error) {
  g_autoptr(HgmModel) model = hgm_model_from_bytes(input, error);
  if (!model)
    return FALSE;
  g_free(hgm_model_describe(model));

  g_autoptr(HgmWorkspace) workspace = hgm_workspace_new(1);
  g_autoptr(HgmTracker) tracker = hgm_tracker_new();
  g_autoptr(HgmInferrer) inferrer = hgm_inferrer_new();
  g_autoptr(HgmScene) scored = classify(model, workspace, error);
  if (!scored || !label(scored, NULL, tracker, inferrer, workspace, error))
    return FALSE;
  const char *other = hgm_structures[g_bytes_hash(input) % HGM_N_STRUCTURES].name;
  label(scored, other, tracker, inferrer, workspace, NULL); /* its solver may not fit */
  return TRUE;
}

#define SMALL_FOREST "[forest]\ntrees=2\ndepth=3\nleaf-size=1\n"

/* Between them, they have every method. */
static const char *const recipes[] = {
    "segmenter=superpixels\nfeatures=network,summary\npotentials=location,boundary,parent-table\n"
    "[location]\ncells=2\n" SMALL_FOREST SMALL_NETWORK,
    "segmenter=watershed\nfeatures=basic,colour,peucker\npotentials=contrast,parent-contrast\n"
    "[watershed]\nregions=30,10,3\n[inference]\nstructure=hcrf\narea-power=0.5\n" SMALL_FOREST,
    "segmenter=meanshift\nfeatures=walsh,sift\npotentials=contrast,parent-table\n"
    "[meanshift]\nradius=1\nsteps=1\n[sift]\ncell=2\n[inference]\nsolver=trws\n" SMALL_FOREST,
    "segmenter=grid\nfeatures=summary\nclassifier=gaussians\npotentials=auto-model\n"
    "[gaussians]\ncomponents=2\n[inference]\nstructure=flat\nsolver=swap\n",
    "segmenter=grid\nfeatures=orientations\nclassifier=logistic\npotentials=interaction\n"
    "[logistic]\npaired=2\nsteps=2\n[inference]\nstructure=flat\nsolver=icm\n",
    "segmenter=grid\nfeatures=filters\nclassifier=perceptron\npotentials=patterns\n"
    "[perceptron]\nunits=2\nsteps=2\n[inference]\nstructure=flat\nsolver=gibbs\n[patterns]\n"
    "steps=2\nregional-window=2,2\nglobal-window=2,2\nregional-units=2\nglobal-units=2\n",
};

void make_seeds(void) {
  for (guint i = 0; i < G_N_ELEMENTS(recipes); i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *recipe = g_strconcat("[recipe]\n", recipes[i], NULL);
    g_autoptr(HgmModel) model = train_small_model(recipe, NULL, &error);
    g_assert_no_error(error);
    add_seed(hgm_model_to_bytes(model));
  }
}
