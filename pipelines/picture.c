/* SPDX-License-Identifier: MIT */

/* Labels a picture in memory with libhgm alone. Here it is raw RGB from standard input.
 *
 *   cc picture.c -o picture $(pkg-config --cflags --libs hgm-1.0)
 *   ./picture 640 360 < street.rgb
 */

#include <hgm/hgm.h>
#include <stdio.h>

static int fail(const char *message) {
  g_printerr("%s\n", message);
  return 1;
}

int main(int argc, char **argv) {
  guint64 width, height;
  if (argc != 3 || !g_ascii_string_to_unsigned(argv[1], 10, 1, HGM_MAX_FRAME_SIDE, &width, NULL) ||
      !g_ascii_string_to_unsigned(argv[2], 10, 1, HGM_MAX_FRAME_SIDE, &height, NULL))
    return fail("Usage: picture WIDTH HEIGHT < PIXELS");
  g_autofree guint8 *pixels = g_malloc(3 * width * height);
  if (fread(pixels, 3 * width, height, stdin) != height)
    return fail("The picture ends early.");

  g_autoptr(GError) error = NULL;
  g_autoptr(HgmModel) model = hgm_model_open("street", &error);
  if (!model)
    return fail(error->message);
  g_autoptr(HgmLabeller) labeller = hgm_labeller_new(model);
  const HgmFrame frame = {.format = HGM_FORMAT_RGB,
                          .width = width,
                          .height = height,
                          .planes = {pixels},
                          .strides = {3 * (gint)width}};
  g_autoptr(HgmScene) scene = hgm_labeller_label(labeller, &frame, &error);
  if (!scene)
    return fail(error->message);

  guint n_classes;
  g_autofree double *shares = hgm_scene_get_shares(scene, &n_classes);
  for (guint id = 0; id < n_classes; id++)
    g_print("%s %.3f\n", hgm_classes_get_name(hgm_scene_get_classes(scene), id), shares[id]);
  return 0;
}
