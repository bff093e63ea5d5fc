/* SPDX-License-Identifier: MIT */

#include "infer/blobs.h"

#include "base/disjoint-sets.h"
#include "base/runs.h"

typedef struct {
  guint16 start, end, y;
  guint8 label;
} Span;

static GArray *find_spans(const guint8 *map, guint width, guint height) {
  GArray *spans = g_array_sized_new(FALSE, FALSE, sizeof(Span), 16 * height + width);
  guint n = 0;
  for (guint y = 0; y < height; y++, map += width) {
    Span *list = (Span *)g_array_set_size(spans, n + width)->data;
    for (guint x = 0; x < width; x = list[n++].end)
      list[n] = (Span){x, hgm_run_end(map, x, width), y, map[x]};
  }
  return g_array_set_size(spans, n);
}

/* Spans cover every row, so walking two rows at once visits just the pairs that touch. */
static void join_rows(const Span *spans, guint n, guint32 *sets) {
  guint below = 0;
  while (below < n && spans[below].y == 0)
    below++;
  for (guint above = 0; below < n;) {
    if (spans[above].label == spans[below].label)
      hgm_sets_join(sets, above, below);
    const guint16 end = MIN(spans[above].end, spans[below].end);
    above += spans[above].end == end;
    below += spans[below].end == end;
  }
}

/* Replaces the number of each span's set with that of its blob. */
static void measure(const Span *spans, guint n, guint32 *sets, HgmLabelling *labelling,
                    HgmWorkspace *workspace) {
  const guint n_sets = hgm_sets_number(sets, n);
  HgmBlob *areas = hgm_scratch0(workspace, HgmBlob, n_sets);
  for (guint i = 0; i < n; i++) {
    const Span span = spans[i];
    HgmBlob *blob = &areas[sets[i]];
    if (blob->area == 0)
      *blob =
          (HgmBlob){.left = span.start, .top = span.y, .first_x = span.start, .label = span.label};
    blob->area += span.end - span.start;
    blob->left = MIN(blob->left, span.start);
    blob->right = MAX(blob->right, span.end);
    blob->bottom = span.y + 1;
  }
  guint32 *blob_of_set = hgm_scratch(workspace, guint32, n_sets);
  for (guint i = 0; i < n_sets; i++) {
    blob_of_set[i] = areas[i].area >= HGM_MIN_OBJECT_AREA ? labelling->n_blobs++ : HGM_NO_BLOB;
    if (blob_of_set[i] != HGM_NO_BLOB)
      areas[blob_of_set[i]] = areas[i];
  }
  labelling->blobs = g_memdup2(areas, labelling->n_blobs * sizeof *areas);
  for (guint i = 0; i < n; i++)
    sets[i] = blob_of_set[sets[i]];
}

/* Which of the spans from @first to before @end holds column @x. The search has no branch to guess.
 */
static guint span_at(const Span *spans, guint first, guint end, guint x) {
  for (guint n = end - first; n > 1; n -= n / 2)
    first += spans[first + n / 2].start <= x ? n / 2 : 0;
  return first;
}

/* The map may differ from the regions' labels along its borders, so a region is placed by a pixel
 * well inside it. */
static guint32 *place_regions(const HgmHierarchy *h, const guint8 *labels, const Span *spans,
                              guint n_spans, const guint32 *blob_of_span, HgmWorkspace *workspace) {
  guint32 *first_span = hgm_scratch(workspace, guint32, h->height + 1);
  first_span[h->height] = n_spans;
  for (guint span = n_spans; span-- > 0;)
    first_span[spans[span].y] = span;
  guint32 *blob_of_region = g_new(guint32, h->first_region[1]);
  for (guint i = 0; i < h->first_region[1]; i++) {
    const guint y = (guint)h->regions[i].y, x = hgm_hierarchy_inner_x(h, i);
    const guint span = span_at(spans, first_span[y], first_span[y + 1], x);
    blob_of_region[i] = spans[span].label == labels[i] ? blob_of_span[span] : HGM_NO_BLOB;
  }
  return blob_of_region;
}

/* A blob that no region lies in is only a held border, and is taken to be a toss-up. */
static void average_confidences(const HgmHierarchy *h, const guint32 *blob_of_region,
                                HgmLabelling *labelling, HgmWorkspace *workspace) {
  double(*sums)[2] = hgm_workspace_take(workspace, labelling->n_blobs * sizeof *sums, TRUE);
  for (guint i = 0; i < h->first_region[1]; i++) {
    if (blob_of_region[i] != HGM_NO_BLOB) {
      sums[blob_of_region[i]][0] += h->regions[i].area;
      sums[blob_of_region[i]][1] += (double)h->regions[i].area * labelling->confidences[i];
    }
  }
  for (guint b = 0; b < labelling->n_blobs; b++)
    labelling->blobs[b].confidence = sums[b][0] > 0 ? (float)(sums[b][1] / sums[b][0]) : 0.5F;
}

guint32 *hgm_find_blobs(const HgmHierarchy *hierarchy, HgmLabelling *labelling,
                        HgmWorkspace *workspace) {
  g_autoptr(GArray) list = find_spans(labelling->map, hierarchy->width, hierarchy->height);
  const Span *spans = (const Span *)list->data;
  guint32 *sets = hgm_sets_new(list->len, workspace);
  join_rows(spans, list->len, sets);
  measure(spans, list->len, sets, labelling, workspace);
  guint32 *blob_of_region =
      place_regions(hierarchy, labelling->labels, spans, list->len, sets, workspace);
  average_confidences(hierarchy, blob_of_region, labelling, workspace);
  return blob_of_region;
}
