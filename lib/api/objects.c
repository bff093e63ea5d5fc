/* SPDX-License-Identifier: MIT */

#include "hgm/objects.h"

#include "api/cells.h"
#include "image/blob.h"

HgmObject *hgm_scene_get_objects(const HgmScene *scene, guint *n_objects) {
  *n_objects = scene->labelling ? scene->labelling->n_blobs : 0;
  HgmObject *objects = g_new(HgmObject, *n_objects);
  for (guint i = 0; i < *n_objects; i++) {
    const HgmBlob *blob = &scene->labelling->blobs[i];
    const HgmBox box = hgm_blob_frame_box(scene, blob, FALSE);
    objects[i] = (HgmObject){.id = blob->id,
                             .label = blob->label,
                             .x = (guint)box.left,
                             .y = (guint)box.top,
                             .width = (guint)(box.right - box.left),
                             .height = (guint)(box.bottom - box.top),
                             .area = hgm_frame_area(&scene->geometry, blob->area),
                             .confidence = blob->confidence};
  }
  return objects;
}

gint *hgm_scene_get_outline(const HgmScene *scene, guint id, guint *length) {
  *length = 0;
  for (guint i = 0; scene->labelling && i < scene->labelling->n_blobs; i++)
    if (scene->labelling->blobs[i].id == id) {
      GArray *corners = hgm_blob_outline(scene, &scene->labelling->blobs[i], FALSE);
      *length = 2 * corners->len;
      return (gint *)g_array_free(corners, FALSE);
    }
  return NULL;
}
