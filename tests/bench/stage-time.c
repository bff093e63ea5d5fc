/* SPDX-License-Identifier: MIT */

/* Times each stage on one thread, over files of one raw frame each, and prints the median
 * milliseconds of CPU time as JSON. `total` is from pixels to labels, and `copy` is copying a
 * frame. */

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "hgm/error.h"
#include "model/stages.h"

typedef enum {
  SEGMENT,
  FEATURES,
  FOREST,
  TRACK,
  INFER,
  TOTAL,
  COPY,
  N_TIMES,
} Time;

static const char *const time_names[] = {"segment", "features", "forest", "track",
                                         "infer",   "total",    "copy"};

typedef struct {
  HgmModel *model;
  HgmInferOptions options;
  HgmTracker *tracker; /* may be NULL */
  HgmInferrer *inferrer;
  HgmWorkspace *workspaces[TOTAL]; /* one for each stage, as the elements have */
  GArray *times[N_TIMES];          /* of gint64 microseconds */
  GByteArray *pixels;
} Bench;

static void bench_clear(Bench *bench) {
  g_clear_pointer(&bench->model, hgm_model_unref);
  g_clear_pointer(&bench->tracker, hgm_tracker_free);
  hgm_inferrer_free(bench->inferrer);
  g_byte_array_unref(bench->pixels);
  for (Time stage = 0; stage < TOTAL; stage++)
    hgm_workspace_free(bench->workspaces[stage]);
  for (Time time = 0; time < N_TIMES; time++)
    g_array_unref(bench->times[time]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static Bench new_bench(const HgmInferOptions *options, gboolean track) {
  Bench bench = {NULL, *options, track ? hgm_tracker_new() : NULL, hgm_inferrer_new(),
                 .pixels = g_byte_array_new()};
  for (Time stage = 0; stage < TOTAL; stage++)
    bench.workspaces[stage] = hgm_workspace_new(1);
  for (Time time = 0; time < N_TIMES; time++)
    bench.times[time] = g_array_new(FALSE, FALSE, sizeof(gint64));
  return bench;
}

static gint64 cpu_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static void record(Bench *bench, Time time, gint64 start) {
  const gint64 elapsed = cpu_microseconds() - start;
  g_array_append_val(bench->times[time], elapsed);
}

static HgmScene *run_stage(Bench *bench, Time stage, const HgmFrame *frame, const HgmScene *scene,
                           GError **error) {
  HgmWorkspace *workspace = bench->workspaces[stage];
  switch (stage) {
  case SEGMENT:
    return hgm_stage_segment(bench->model, frame, 0, workspace, error);
  case FEATURES:
    return hgm_stage_describe(scene, workspace, error);
  case FOREST:
    return hgm_stage_classify(scene, workspace, error);
  case TRACK:
    return hgm_stage_track(scene, bench->tracker, workspace, error);
  default:
    return hgm_stage_infer(scene, &bench->options, bench->inferrer, workspace, error);
  }
}

static gboolean label(Bench *bench, const HgmFrame *frame, GError **error) {
  const gint64 frame_start = cpu_microseconds();
  HgmScene *scene = NULL;
  for (Time stage = SEGMENT; stage <= INFER; stage++) {
    if (stage == TRACK && !bench->tracker)
      continue;
    const gint64 start = cpu_microseconds();
    HgmScene *next = run_stage(bench, stage, frame, scene, error);
    g_clear_pointer(&scene, hgm_scene_unref);
    if (!next)
      return FALSE;
    scene = next;
    record(bench, stage, start);
  }
  hgm_scene_unref(scene);
  record(bench, TOTAL, frame_start);
  return TRUE;
}

/* @frame has a format and a size. */
static gboolean label_file(Bench *bench, const char *path, HgmFrame frame, GError **error) {
  g_autofree char *contents = NULL;
  gsize size;
  if (!g_file_get_contents(path, &contents, &size, error))
    return FALSE;
  const gboolean rgb = frame.format == HGM_FORMAT_RGB;
  const gsize area = (gsize)frame.width * frame.height;
  if (size != (rgb ? 3 * area : 3 * area / 2))
    return hgm_fail(error, HGM_ERROR_INVALID, "%s is not one frame of that size.", path);
  frame.planes[0] = g_byte_array_set_size(bench->pixels, size)->data;
  frame.planes[1] = frame.planes[0] + area;
  frame.strides[0] = frame.strides[1] = (gint)frame.width * (rgb ? 3 : 1);

  const gint64 start = cpu_microseconds();
  memcpy(frame.planes[0], contents, size);
  record(bench, COPY, start);
  return label(bench, &frame, error);
}

static int compare_times(gconstpointer a, gconstpointer b) {
  return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void print_medians(const Bench *bench) {
  const char *separator = "";
  g_print("{");
  for (Time time = 0; time < N_TIMES; time++) {
    GArray *times = bench->times[time];
    if (times->len == 0)
      continue;
    g_array_sort(times, compare_times);
    const gint64 median = g_array_index(times, gint64, times->len / 2);
    g_print("%s\"%s\": %.3f", separator, time_names[time], (double)median / 1000);
    separator = ", ";
  }
  g_print("}\n");
}

int main(int argc, char **argv) {
  g_autofree char *structure = NULL, *solver = NULL;
  gint width = 480, height = 360;
  gboolean rgb = FALSE, track = FALSE;
  const GOptionEntry entries[] = {
      {"width", 0, 0, G_OPTION_ARG_INT, &width, "A multiple of 4", "PIXELS"},
      {"height", 0, 0, G_OPTION_ARG_INT, &height, "A multiple of 2", "PIXELS"},
      {"rgb", 0, 0, G_OPTION_ARG_NONE, &rgb, "The frames are RGB, not NV12"},
      {"track", 0, 0, G_OPTION_ARG_NONE, &track, "Link each frame to the one before"},
      {"structure", 0, 0, G_OPTION_ARG_STRING, &structure, "Instead of the model's", "NAME"},
      {"solver", 0, 0, G_OPTION_ARG_STRING, &solver, "Instead of the model's", "NAME"},
      {NULL},
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(GOptionContext) context = g_option_context_new("MODEL FRAME...");
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error) || argc < 3 || width < 1 ||
      height < 1) {
    g_printerr("%s\n", error ? error->message : "Give a model and files of frames: see --help.");
    return 2;
  }

  g_auto(Bench) bench = new_bench(&(HgmInferOptions){structure, solver, -1, -1}, track);
  const HgmFrame frame = {rgb ? HGM_FORMAT_RGB : HGM_FORMAT_NV12, width, height,
                          .matrix = HGM_COLOUR_MATRIX_BT709};
  bench.model = hgm_model_open(argv[1], &error);
  for (int i = 2; i < argc && !error; i++)
    label_file(&bench, argv[i], frame, &error);
  if (error) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  print_medians(&bench);
  return 0;
}
