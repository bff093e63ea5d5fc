/* SPDX-License-Identifier: MIT */

/* The results as tables and as JSON. */

#include "tools/results.h"

#include <json-glib/json-glib.h>
#include <stdio.h>

ShownMatrix *results_matrix(const Results *results) {
  ShownMatrix *matrix = g_new(ShownMatrix, 1);
  guint n = 0;
  for (guint c = 0; c < HGM_MAX_CLASSES; c++)
    if (results->scores.classes[c].n_pixels > 0)
      matrix->ids[n++] = c;
  matrix->n_classes = n;
  for (guint row = 0; row < n; row++) {
    const guint64 *counts = results->total.confusion.counts[matrix->ids[row]];
    const guint64 total = results->scores.classes[matrix->ids[row]].n_pixels;
    guint64 rest = total;
    for (guint column = 0; column < n; column++) {
      matrix->shares[row][column] = 100.0 * counts[matrix->ids[column]] / total;
      rest -= counts[matrix->ids[column]];
    }
    matrix->shares[row][n] = 100.0 * rest / total;
  }
  return matrix;
}

static void print_summary(const Results *results) {
  const HgmScores *scores = &results->scores;
  printf("Images            %6u\nPixel accuracy    %6.2f\nClass accuracy    %6.2f\n"
         "Mean IoU          %6.2f\nConfidence error  %6.2f\n",
         results->total.n_images, scores->pixel_accuracy, scores->class_accuracy, scores->mean_iou,
         hgm_reliability_error(&results->total.reliability));
  if (results->n_datasets == 1)
    return;
  puts("\n Pixel  Class    IoU  Dataset");
  for (guint d = 0; d < results->n_datasets; d++) {
    const DatasetResult *one = &results->datasets[d];
    printf("%6.2f %6.2f %6.2f  %s\n", one->scores.pixel_accuracy, one->scores.class_accuracy,
           one->scores.mean_iou, one->dataset->path);
  }
}

static void print_classes(const Results *results, const ShownMatrix *matrix) {
  puts("\n     Share  Accuracy    IoU  Class");
  for (guint row = 0; row < matrix->n_classes; row++) {
    const guint c = matrix->ids[row];
    const HgmScores *scores = &results->scores;
    printf("%3u %6.1f %9.1f %6.1f  %s\n", row + 1,
           100.0 * scores->classes[c].n_pixels / scores->n_pixels, scores->classes[c].accuracy,
           scores->classes[c].iou, results_class_name(results, c));
  }
}

static void print_matrix(const Results *results, const ShownMatrix *matrix) {
  printf("\nConfusion: per cent of each true class (row) by label (column)\n   ");
  for (guint column = 0; column < matrix->n_classes; column++)
    printf(" %5u", column + 1);
  puts(" other");
  for (guint row = 0; row < matrix->n_classes; row++) {
    printf("%3u", row + 1);
    for (guint column = 0; column <= matrix->n_classes; column++)
      printf(" %5.1f", matrix->shares[row][column]);
    printf("  %s\n", results_class_name(results, matrix->ids[row]));
  }
}

static void print_reliability(const HgmReliability *reliability) {
  guint64 total = 0;
  for (guint b = 0; b < HGM_CONFIDENCE_BINS; b++)
    total += reliability->bins[b].n_pixels;
  puts("\nConfidence  Accuracy  Share");
  for (const HgmConfidenceBin *bin = reliability->bins;
       bin < reliability->bins + HGM_CONFIDENCE_BINS; bin++)
    if (bin->n_pixels > 0)
      printf("%10.1f %9.1f %6.1f\n", 100 * bin->confidence / bin->n_pixels,
             100.0 * bin->n_right / bin->n_pixels, 100.0 * bin->n_pixels / total);
}

void results_print_text(const Results *results) {
  g_autofree ShownMatrix *matrix = results_matrix(results);
  print_summary(results);
  print_classes(results, matrix);
  print_matrix(results, matrix);
  print_reliability(&results->total.reliability);
}

/* json-glib would write the figures with 17 digits. */
static void print_json_string(const char *before, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), valid);
  g_autofree char *quoted = json_to_string(node, FALSE);
  printf("%s%s", before, quoted);
}

static void print_json_scores(const Results *results, guint n_images, const HgmScores *scores) {
  printf("\"images\": %u, \"pixel_accuracy\": %.2f, \"class_accuracy\": %.2f, \"mean_iou\": %.2f, "
         "\"iou\": {",
         n_images, scores->pixel_accuracy, scores->class_accuracy, scores->mean_iou);
  for (guint c = 0, n = 0; c < HGM_MAX_CLASSES; c++)
    if (scores->classes[c].n_pixels > 0) {
      print_json_string(n++ ? ", " : "", results_class_name(results, c));
      printf(": %.1f", scores->classes[c].iou);
    }
  printf("}");
}

static void print_json_confusion(const Results *results) {
  const guint n = hgm_classes_get_count(results->evaluator.classes);
  printf("\"classes\": [");
  for (guint c = 0; c < n; c++)
    print_json_string(c ? ", " : "", results_class_name(results, c));
  printf("], \"confusion\": [");
  for (guint row = 0; row < n; row++) {
    const guint64 *counts = results->total.confusion.counts[row];
    printf("%s[", row ? ", " : "");
    for (guint column = 0; column < n; column++)
      printf("%" G_GUINT64_FORMAT ", ", counts[column]);
    printf("%" G_GUINT64_FORMAT "]", counts[HGM_OTHER]);
  }
  printf("]");
}

void results_print_json(const Results *results) {
  const HgmEvaluation *total = &results->total;
  printf("{");
  print_json_scores(results, total->n_images, &results->scores);
  printf(", \"confidence_error\": %.2f, \"mean_energy\": %.3f, ",
         hgm_reliability_error(&total->reliability), total->energy / total->n_images);
  print_json_confusion(results);
  printf(", \"datasets\": [");
  for (guint d = 0; d < results->n_datasets; d++) {
    const DatasetResult *one = &results->datasets[d];
    print_json_string(d ? ", {\"path\": " : "{\"path\": ", one->dataset->path);
    printf(", ");
    print_json_scores(results, one->dataset->pairs->len, &one->scores);
    printf("}");
  }
  puts("]}");
}
