/* SPDX-License-Identifier: MIT */

/* The results as one web page that needs no other file. */

#include "image/jpeg.h"
#include "image/png.h"
#include "tools/options.h"
#include "tools/results.h"

#define N_WORST 8

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\"><title>hgm eval</title>\n"
    "<link rel=\"icon\" href=\"data:,\"><style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:1080px;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere}\n"
    "h2{margin:1.8em 0 .2em}p{color:#566070;margin:.2em 0 .8em}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2em .8em;text-align:right;border-bottom:1px solid #e3e7ee}\n"
    "th:first-child,td:first-child{text-align:left;padding-left:0}\n"
    "i{display:inline-block;width:.9em;height:.9em;margin-right:.4em;vertical-align:-.1em;"
    "border:1px solid #0003}\n"
    "meter{width:min(14em,20vw)}svg{max-width:100%;height:auto;font-size:12px}\n"
    ".figures{display:flex;flex-wrap:wrap;gap:1em 3em}.figures b{display:block;font-size:2em}\n"
    ".key{position:sticky;top:0;background:#fff;padding:.3em 0}"
    ".key span{display:inline-block;margin-right:1em}\n"
    "figure{display:grid;grid-template-columns:repeat(3,1fr);gap:0 4px;margin:1em 0}\n"
    "figcaption{grid-column:1/-1}img{width:100%}</style>\n<h1>Evaluation</h1>\n";

/* Escapes the strings among the arguments. */
G_GNUC_PRINTF(2, 3) static void add(GString *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(page, markup);
}

static void add_path(GString *page, const char *path) {
  g_autofree char *valid = g_utf8_make_valid(path, -1);
  add(page, "%s", valid);
}

static void add_class(GString *page, const Results *results, guint c) {
  add(page, "<i style=\"background:#%06x\"></i>%s",
      hgm_classes_get_colour(results->evaluator.classes, c), results_class_name(results, c));
}

static void add_summary(GString *page, const Results *results) {
  const HgmScores *scores = &results->scores;
  const HgmInferOptions *infer = &results->evaluator.infer;
  add(page, "<p>Model ");
  add_path(page, settings.model ? settings.model : DEFAULT_MODEL);
  if (infer->structure)
    add(page, ", structure %s", infer->structure);
  if (infer->solver)
    add(page, ", solver %s", infer->solver);
  add(page,
      ", on %u images. Figures are per cent.</p>\n<div class=\"figures\">"
      "<div><b>%.2f</b>pixel accuracy</div><div><b>%.2f</b>class accuracy</div>"
      "<div><b>%.2f</b>mean IoU</div><div><b>%.2f</b>confidence error</div></div>\n",
      results->total.n_images, scores->pixel_accuracy, scores->class_accuracy, scores->mean_iou,
      hgm_reliability_error(&results->total.reliability));

  add(page, "<h2>Datasets</h2>\n<table><tr><th>Dataset<th>Images<th>Pixel accuracy"
            "<th>Class accuracy<th>Mean IoU\n");
  for (guint d = 0; d < results->n_datasets; d++) {
    const DatasetResult *one = &results->datasets[d];
    add(page, "<tr><td>");
    add_path(page, one->dataset->path);
    add(page, "<td>%u<td>%.2f<td>%.2f<td>%.2f\n", one->dataset->pairs->len,
        one->scores.pixel_accuracy, one->scores.class_accuracy, one->scores.mean_iou);
  }
  add(page, "</table>\n");
}

static void add_classes(GString *page, const Results *results, const ShownMatrix *matrix) {
  const HgmScores *scores = &results->scores;
  add(page, "<h2>Classes</h2>\n<table><tr><th>Class<th>Share<th>Accuracy<th>IoU<td>\n");
  for (guint row = 0; row < matrix->n_classes; row++) {
    const guint c = matrix->ids[row];
    add(page, "<tr><td>");
    add_class(page, results, c);
    add(page, "<td>%.1f<td>%.1f<td>%.1f<td><meter max=\"100\" value=\"%.1f\"></meter>\n",
        100.0 * scores->classes[c].n_pixels / scores->n_pixels, scores->classes[c].accuracy,
        scores->classes[c].iou, scores->classes[c].iou);
  }
  add(page, "</table>\n");
}

static void add_matrix(GString *page, const Results *results, const ShownMatrix *matrix) {
  const guint n = matrix->n_classes, cell = 38;
  guint margin = 50;
  for (guint row = 0; row < n; row++)
    margin = MAX(margin, 16 + 8 * g_utf8_strlen(results_class_name(results, matrix->ids[row]), -1));
  const guint width = margin + (n + 1) * cell, height = margin + n * cell;
  add(page,
      "<h2>Confusion</h2>\n<p>Each row is a true class, and shows how its pixels were labelled."
      "</p>\n<svg role=\"img\" aria-label=\"confusion matrix\" width=\"%u\" viewBox=\"0 0 %u %u\" "
      "dominant-baseline=\"central\">\n",
      width, width, height);
  for (guint column = 0; column <= n; column++) {
    const char *label = column < n ? results_class_name(results, matrix->ids[column]) : "other";
    const guint x = margin + column * cell;
    add(page, "<text transform=\"translate(%u %u) rotate(-90)\">%s</text>\n", x + cell / 2,
        margin - 6, label);
    if (column < n)
      add(page, "<text x=\"%u\" y=\"%u\" text-anchor=\"end\">%s</text>\n", margin - 6, x + cell / 2,
          label);
    for (guint row = 0; row < n; row++) {
      const double share = matrix->shares[row][column];
      const guint y = margin + row * cell;
      add(page, "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" fill=\"%s\" opacity=\"%.2f\"/>",
          x, y, cell - 1, cell - 1, row == column ? "#1d5fb8" : "#c9372c", 0.04 + 0.0096 * share);
      if (share >= 0.5)
        add(page, "<text x=\"%u\" y=\"%u\" text-anchor=\"middle\" fill=\"%s\">%.0f</text>\n",
            x + cell / 2, y + cell / 2, share > 60 ? "#fff" : "#000", share);
    }
  }
  add(page, "</svg>\n");
}

static void add_image(GString *page, const char *what, const char *type, GBytes *file) {
  g_autofree char *text = g_base64_encode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
  add(page, "<img alt=\"%s\" src=\"data:image/%s;base64,%s\">\n", what, type, text);
  g_bytes_unref(file);
}

static void add_comparison(GString *page, const Results *results, const HgmComparison *comparison) {
  guint32 palette[256] = {[HGM_OTHER] = 0xffffff};
  for (guint c = 0; c < hgm_classes_get_count(results->evaluator.classes); c++)
    palette[c] = hgm_classes_get_colour(results->evaluator.classes, c);
  const HgmPicture *picture = comparison->picture;
  HgmFrame map = {HGM_FORMAT_GRAY8,
                  picture->width,
                  picture->height,
                  {comparison->truth},
                  {(gint)picture->width}};
  add_image(page, "picture", "jpeg", hgm_jpeg_encode(picture));
  add_image(page, "truth", "png", hgm_png_encode(&map, palette, NULL));
  map.planes[0] = comparison->labels;
  add_image(page, "labels", "png", hgm_png_encode(&map, palette, NULL));
}

typedef struct {
  double accuracy;
  const HgmDataset *dataset;
  guint index;
} Ranked;

static gint by_accuracy(gconstpointer a, gconstpointer b) {
  const double first = ((const Ranked *)a)->accuracy, second = ((const Ranked *)b)->accuracy;
  return (first > second) - (first < second);
}

static GArray *rank_images(const Results *results) {
  GArray *ranking = g_array_new(FALSE, FALSE, sizeof(Ranked));
  for (const DatasetResult *one = results->datasets; one < results->datasets + results->n_datasets;
       one++)
    for (guint i = 0; i < one->dataset->pairs->len; i++)
      g_array_append_vals(ranking, &(Ranked){one->accuracies[i], one->dataset, i}, 1);
  g_array_sort(ranking, by_accuracy);
  return ranking;
}

static gboolean add_worst(GString *page, const Results *results, GError **error) {
  add(page,
      "<h2>Worst images</h2>\n<p>The picture, its truth and its labels.</p>\n<div class=\"key\">");
  for (guint c = 0; c < hgm_classes_get_count(results->evaluator.classes); c++) {
    add(page, "<span>");
    add_class(page, results, c);
    add(page, "</span>");
  }
  add(page, "<span><i style=\"background:#000\"></i>not "
            "labelled</span><span><i></i>other</span></div>\n");

  g_autoptr(GArray) ranking = rank_images(results);
  for (guint i = 0; i < MIN(N_WORST, ranking->len); i++) {
    const Ranked *image = &g_array_index(ranking, Ranked, i);
    const HgmPair *pair = hgm_dataset_pair(image->dataset, image->index);
    g_auto(HgmComparison) comparison = {0};
    if (!hgm_compare(&results->evaluator, image->dataset, image->index, &comparison, error))
      return FALSE;
    add(page, "<figure><figcaption><b>%.1f</b> ", image->accuracy);
    add_path(page, pair->picture ? pair->picture : pair->label);
    add(page, "</figcaption>\n");
    add_comparison(page, results, &comparison);
    add(page, "</figure>\n");
  }
  return TRUE;
}

char *results_to_html(const Results *results, GError **error) {
  g_autofree ShownMatrix *matrix = results_matrix(results);
  GString *page = g_string_new(HEAD);
  add_summary(page, results);
  add_classes(page, results, matrix);
  add_matrix(page, results, matrix);
  const gboolean whole = add_worst(page, results, error);
  return g_string_free(g_string_append(page, "</html>\n"), !whole);
}
