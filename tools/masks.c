/* SPDX-License-Identifier: MIT */

#include "tools/masks.h"

#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

#include "base/classes.h"
#include "base/draft.h"
#include "base/files.h"
#include "image/orient.h"
#include "image/png.h"
#include "model/model-file.h"
#include "render/mask.h"
#include "tools/command.h"
#include "tools/options.h"
#include "train/cvat.h"
#include "train/labelmap.h"

#define SIGNATURE "# written by hgm label\n" /* the last line of a labelmap */

typedef enum {
  IDS_OR_BINARY, /* binary with --exclude */
  BINARY,        /* 0 is left out; as the picture is stored, since these tools do not turn it */
  CVAT,
} Kind;

typedef struct {
  const char *name;
  Kind kind;
  gboolean keeps_extension;
  const char *ending;
} Layout;

static const Layout LAYOUTS[] = {
    {"plain", IDS_OR_BINARY, FALSE, ".png"}, {"colmap", BINARY, TRUE, ".png"},
    {"opensfm", BINARY, TRUE, ".png"},       {"odm", BINARY, FALSE, "_mask.png"},
    {"openmvs", BINARY, FALSE, ".mask.png"}, {"cvat", CVAT, FALSE, ".png"},
};

static char *folder, *excluded;
static const Layout *layout = LAYOUTS;
static guint64 grow;
static gboolean overwrite;

struct Masks {
  HgmMaskOptions options;
  guint8 chosen[HGM_MAX_CLASSES];
  HgmCvatClasses cvat;
  char *labelmap; /* its text; NULL for binary masks */
  char *fingerprint;

  GMutex lock;
  GPtrArray *names; /* of the pictures that have a mask, for CVAT */
  gboolean has_labelmap;
};

static gboolean take_layout(const char *option, const char *value, gpointer data, GError **error) {
  for (guint i = 0; i < G_N_ELEMENTS(LAYOUTS); i++)
    if (g_ascii_strcasecmp(value, LAYOUTS[i].name) == 0) {
      layout = &LAYOUTS[i];
      return TRUE;
    }
  return usage_error(error, "%s takes plain, colmap, opensfm, odm, openmvs or cvat, not \"%s\".",
                     option, value);
}

static gboolean take_grow(const char *option, const char *value, gpointer data, GError **error) {
  return parse_number(option, value, 0, HGM_MAX_GROW, &grow, error);
}

static gboolean take_excluded(const char *option, const char *value, gpointer data,
                              GError **error) {
  extend_list(&excluded, value);
  return TRUE;
}

const GOptionEntry mask_options[] = {
    {"masks", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Write a PNG of class ids for each picture",
     "DIR"},
    {"exclude", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_excluded,
     "Make the masks 0 on these classes and 255 elsewhere", "CLASS,..."},
    {"grow", 0, 0, G_OPTION_ARG_CALLBACK, take_grow, "Widen what is excluded", "PIXELS"},
    {"layout", 0, 0, G_OPTION_ARG_CALLBACK, take_layout,
     "plain, colmap, opensfm, odm, openmvs or cvat", "LAYOUT"},
    {"overwrite", 0, 0, G_OPTION_ARG_NONE, &overwrite,
     "Redo every mask, and replace those that hgm did not write", NULL},
    {NULL},
};

gboolean masks_check_options(GError **error) {
  if (!folder && (excluded || grow || layout != LAYOUTS))
    return usage_error(error, "--exclude, --grow and --layout need --masks DIR.");
  if (folder && !*folder)
    return usage_error(error, "--masks needs the name of a folder.");
  if (!excluded && (grow || layout->kind == BINARY))
    return usage_error(error,
                       "%s%s needs --exclude with the classes to leave out, such as sky,car.",
                       grow ? "--grow" : "--layout ", grow ? "" : layout->name);
  if (excluded && layout->kind == CVAT)
    return usage_error(error, "--layout cvat keeps every class, so it takes no --exclude.");
  return TRUE;
}

static gboolean refuse_foreign(const char *path, GError **error) {
  g_set_error(error, HGM_ERROR, HGM_ERROR_INVALID,
              "hgm did not write this file. Choose another folder, or give --overwrite.");
  return hgm_blame_file(error, path);
}

static gboolean check_labelmap(const Masks *masks, GError **error) {
  g_autofree char *path = g_build_filename(folder, HGM_LABELMAP_NAME, NULL);
  g_autoptr(GBytes) old = hgm_file_read(path, HGM_MAX_LABELMAP_SIZE, NULL);
  return !masks->labelmap || overwrite || !old || g_bytes_get_size(old) == 0 ||
         g_str_has_suffix(g_bytes_get_data(old, NULL), SIGNATURE) || refuse_foreign(path, error);
}

static char *make_fingerprint(const Masks *masks, const HgmModel *model) {
  const HgmInferOptions *infer = &settings.infer;
  g_autoptr(GBytes) checksum = hgm_model_checksum(model);
  g_autofree char *options = g_strdup_printf(
      "%s %u %s %s %d %d %u", HGM_VERSION, settings.size, infer->structure ? infer->structure : "",
      infer->solver ? infer->solver : "", layout->kind, excluded != NULL, masks->options.grow);
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(sum, g_bytes_get_data(checksum, NULL), (gssize)g_bytes_get_size(checksum));
  g_checksum_update(sum, masks->chosen, sizeof masks->chosen);
  g_checksum_update(sum, (const guchar *)options, -1);
  return g_strndup(g_checksum_get_string(sum), 16);
}

gboolean masks_open(const HgmModel *model, Masks **result, GError **error) {
  if (!folder)
    return TRUE;
  const HgmClasses *classes = hgm_model_get_classes(model);
  Masks *masks = *result = g_new0(Masks, 1);
  g_mutex_init(&masks->lock);
  masks->names = g_ptr_array_new_with_free_func(g_free);
  masks->options = (HgmMaskOptions){.chosen = excluded ? masks->chosen : NULL,
                                    .grow = (guint)grow,
                                    .invert = TRUE,
                                    .upright = layout->kind != BINARY};
  if (excluded && !hgm_classes_choose(classes, excluded, masks->chosen, error)) {
    g_prefix_error(error, "--exclude: ");
    return FALSE;
  }
  masks->fingerprint = make_fingerprint(masks, model);
  g_autofree char *lines =
      layout->kind == CVAT ? hgm_cvat_classes(classes, &masks->cvat) : hgm_labelmap_format(classes);
  masks->labelmap = excluded ? NULL : g_strconcat(lines, SIGNATURE, NULL);
  return check_labelmap(masks, error);
}

void masks_free(Masks *masks) {
  g_mutex_clear(&masks->lock);
  g_ptr_array_unref(masks->names);
  g_free(masks->fingerprint);
  g_free(masks->labelmap);
  g_free(masks);
}

char *masks_frame_name(const Masks *masks, guint index) {
  return g_strdup_printf("%s%06u.jpg", layout->kind == CVAT ? HGM_CVAT_FRAME_PREFIX : "", index);
}

char *masks_path(const Masks *masks, const char *name) {
  g_autofree char *stem =
      layout->keeps_extension ? g_strdup(name) : hgm_path_without_extension(name);
  g_autofree char *file = g_strconcat(stem, layout->ending, NULL);
  return g_build_filename(folder, layout->kind == CVAT ? HGM_CVAT_MASKS : "", file, NULL);
}

char *masks_stamp(const Masks *masks, GBytes *contents) {
  const gsize size = g_bytes_get_size(contents);
  return g_strdup_printf("%s %zu %08lx", masks->fingerprint, size,
                         crc32_z(0, g_bytes_get_data(contents, NULL), size));
}

gboolean is_own_mask(const char *path) {
  g_autofree char *stamp = hgm_png_peek(path, &(gboolean){FALSE});
  return stamp != NULL;
}

static void enlist(Masks *masks, const char *name) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&masks->lock);
  if (layout->kind == CVAT)
    g_ptr_array_add(masks->names, hgm_path_without_extension(name));
}

gboolean masks_are_done(Masks *masks, const char *name, const char *stamp) {
  g_autofree char *path = masks_path(masks, name);
  gboolean whole;
  g_autofree char *old = hgm_png_peek(path, &whole);
  const gboolean done = !overwrite && whole && g_strcmp0(old, stamp) == 0;
  if (done)
    enlist(masks, name);
  return done;
}

/* With the first mask, so that a run that labels nothing changes nothing. */
static gboolean write_labelmap(Masks *masks, GError **error) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&masks->lock);
  if (!masks->labelmap || masks->has_labelmap)
    return TRUE;
  g_autofree char *path = g_build_filename(folder, HGM_LABELMAP_NAME, NULL);
  return masks->has_labelmap = hgm_file_write_text(path, masks->labelmap, error);
}

static GBytes *draw(const Masks *masks, const char *stamp, const HgmScene *scene,
                    const HgmFrame *frame, HgmWorkspace *workspace) {
  guint width = frame->width, height = frame->height;
  if (masks->options.upright)
    hgm_orient_size(scene->geometry.orientation, &width, &height);
  g_autoptr(HgmPicture) mask = g_new0(HgmPicture, 1);
  hgm_picture_allocate(mask, HGM_FORMAT_GRAY8, width, height);
  guint8 *pixels = mask->planes[0];
  hgm_mask_draw(scene, frame, &masks->options, pixels, mask->strides[0], workspace);
  if (masks->cvat.first_id == 1)
    for (gsize i = 0; i < (gsize)width * height; i++)
      pixels[i]++;
  return hgm_png_encode(mask, layout->kind == CVAT ? masks->cvat.palette : NULL, stamp);
}

gboolean masks_write(Masks *masks, const char *name, const char *stamp, const HgmScene *scene,
                     const HgmFrame *frame, HgmWorkspace *workspace, GError **error) {
  g_autofree char *path = masks_path(masks, name);
  gboolean whole;
  g_autofree char *old = hgm_png_peek(path, &whole);
  if (whole && !old && !overwrite)
    return refuse_foreign(path, error);
  g_autoptr(GBytes) png = draw(masks, stamp ? stamp : masks->fingerprint, scene, frame, workspace);
  if (!write_labelmap(masks, error) || !hgm_file_write(path, png, error))
    return FALSE;
  enlist(masks, name);
  return TRUE;
}

/* A photo's stamp has spaces, and a frame's has none. */
void masks_drop_frames(const Masks *masks, guint index) {
  for (;; index++) {
    g_autofree char *name = masks_frame_name(masks, index);
    g_autofree char *path = masks_path(masks, name);
    g_autofree char *stamp = hgm_png_peek(path, &(gboolean){FALSE});
    if (!stamp || strchr(stamp, ' ') || g_unlink(path) != 0)
      return;
  }
}

gboolean masks_finish(Masks *masks, GError **error) {
  return write_labelmap(masks, error) &&
         (masks->names->len == 0 || hgm_cvat_pack(folder, masks->names, error));
}
