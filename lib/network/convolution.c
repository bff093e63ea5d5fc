/* SPDX-License-Identifier: MIT */

#include "network/convolution.h"

#include <dnnl.h>
#include <dnnl_debug.h>
#include <math.h>
#include <omp.h>

/* Shapes are checked when a network is read, so a failure is a lack of memory or a bug. */
static void must(dnnl_status_t status) {
  if (status != dnnl_success)
    g_error("oneDNN: %s", dnnl_status2str(status));
}

static gpointer new_engine(gpointer unused) {
  dnnl_engine_t engine;
  must(dnnl_engine_create(&engine, dnnl_cpu, 0));
  return engine;
}

static dnnl_engine_t engine(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, new_engine, NULL);
}

typedef enum {
  FORWARD,
  BACKWARD_DATA,
  BACKWARD_WEIGHTS,
  N_PASSES
} Direction;

#if DNNL_VERSION_MAJOR >= 3
typedef struct dnnl_memory_desc Layout;
#else
typedef dnnl_memory_desc_t Layout;
#endif

typedef struct {
  Layout *x, *y;           /* as factors */
  Layout *x_sums, *y_sums; /* as results */
  Layout *bias;
  Layout *weights;                     /* as the caller has them */
  Layout *any_weights, *any_d_weights; /* as oneDNN likes */
  dnnl_dims_t strides, before, after;
} Problem;

/* What differs between oneDNN 2 and 3. */
#if DNNL_VERSION_MAJOR >= 3

static Layout *layout_new(int rank, const dnnl_dim_t *dims, dnnl_data_type_t type,
                          dnnl_format_tag_t tag) {
  Layout *layout;
  must(dnnl_memory_desc_create_with_tag(&layout, rank, dims, type, tag));
  return layout;
}

static void layout_free(Layout *layout) {
  dnnl_memory_desc_destroy(layout);
}

static dnnl_primitive_desc_t plan(Direction direction, const Problem *p, dnnl_primitive_attr_t attr,
                                  dnnl_primitive_desc_t forward) {
  dnnl_primitive_desc_t result;
  const dnnl_alg_kind_t direct = dnnl_convolution_direct;
  if (direction == FORWARD)
    must(dnnl_convolution_forward_primitive_desc_create(
        &result, engine(), p->bias ? dnnl_forward_inference : dnnl_forward_training, direct, p->x,
        p->any_weights, p->bias, p->y_sums, p->strides, NULL, p->before, p->after, attr));
  else if (direction == BACKWARD_DATA)
    must(dnnl_convolution_backward_data_primitive_desc_create(
        &result, engine(), direct, p->x_sums, p->any_weights, p->y, p->strides, NULL, p->before,
        p->after, forward, attr));
  else
    must(dnnl_convolution_backward_weights_primitive_desc_create(
        &result, engine(), direct, p->x, p->any_d_weights, NULL, p->y, p->strides, NULL, p->before,
        p->after, forward, attr));
  return result;
}

/* Version 3 computes scale * sum + bias, and takes the scales as an argument. */
#define ARG_SCALES (DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS)

static void set_scales(dnnl_primitive_attr_t attr, guint n, float *scale, float *bias) {
  must(dnnl_primitive_attr_set_scales_mask(attr, DNNL_ARG_WEIGHTS, 1));
}

static void append_steps(dnnl_post_ops_t steps, float carry) {
  if (carry != 0)
    must(dnnl_post_ops_append_sum(steps, carry, 0, dnnl_data_type_undef));
}

#else

static Layout *layout_new(int rank, const dnnl_dim_t *dims, dnnl_data_type_t type,
                          dnnl_format_tag_t tag) {
  Layout *layout = g_new(Layout, 1);
  must(dnnl_memory_desc_init_by_tag(layout, rank, dims, type, tag));
  return layout;
}

static void layout_free(Layout *layout) {
  g_free(layout);
}

static dnnl_primitive_desc_t plan(Direction direction, const Problem *p, dnnl_primitive_attr_t attr,
                                  dnnl_primitive_desc_t forward) {
  dnnl_convolution_desc_t desc;
  const dnnl_alg_kind_t direct = dnnl_convolution_direct;
  if (direction == FORWARD)
    must(dnnl_convolution_forward_desc_init(
        &desc, p->bias ? dnnl_forward_inference : dnnl_forward_training, direct, p->x,
        p->any_weights, p->bias, p->y_sums, p->strides, p->before, p->after));
  else if (direction == BACKWARD_DATA)
    must(dnnl_convolution_backward_data_desc_init(&desc, direct, p->x_sums, p->any_weights, p->y,
                                                  p->strides, p->before, p->after));
  else
    must(dnnl_convolution_backward_weights_desc_init(&desc, direct, p->x, p->any_d_weights, NULL,
                                                     p->y, p->strides, p->before, p->after));
  dnnl_primitive_desc_t result;
  must(dnnl_primitive_desc_create(&result, &desc, attr, engine(), forward));
  return result;
}

/* Version 2 computes scale * (sum + bias), and keeps the scales, so it ignores the argument. */
#define ARG_SCALES DNNL_ARG_ATTR_OUTPUT_SCALES
#define LEAST_SCALE 1e-12F

static void set_scales(dnnl_primitive_attr_t attr, guint n, float *scale, float *bias) {
  for (guint i = 0; i < n; i++) {
    scale[i] = fabsf(scale[i]) < LEAST_SCALE ? LEAST_SCALE : scale[i];
    bias[i] /= scale[i];
  }
  must(dnnl_primitive_attr_set_output_scales(attr, n, 1 << 1, scale));
}

static void append_steps(dnnl_post_ops_t steps, float carry) {
  if (carry != 0)
    must(dnnl_post_ops_append_sum(steps, carry));
}

#endif

/* Left to choose, oneDNN 2 on 512-bit SVE picks a layout that it then cannot convert weights to. */
#if defined(__aarch64__) && DNNL_VERSION_MAJOR < 3
#define BYTE_WEIGHTS dnnl_hwio
#else
#define BYTE_WEIGHTS dnnl_format_tag_any
#endif

/* A primitive with its arguments. The first two are tensors that the caller owns. */
typedef struct {
  dnnl_primitive_t primitive;
  dnnl_exec_arg_t args[6];
  int n_args;
} Operation;

typedef struct {
  Operation convolve;
  Operation reorder; /* between the caller's weights and the convolution's own */
} Pass;

struct _HgmConvolution {
  dnnl_stream_t stream;
  int n_threads;
  Pass passes[N_PASSES];
  Operation round_x, round_y; /* to bfloat16; empty where factors are floats */
  const void *last_x;
  float *scale, *bias;
};

static void add_argument(Operation *operation, int role, const Layout *layout, void *data) {
  dnnl_exec_arg_t *arg = &operation->args[operation->n_args++];
  arg->arg = role;
  must(dnnl_memory_create(&arg->memory, layout, engine(), data));
}

static void *data_of(const Operation *operation, int index) {
  void *data;
  must(dnnl_memory_get_data_handle(operation->args[index].memory, &data));
  return data;
}

static void execute(const HgmConvolution *convolution, const Operation *operation,
                    const void *first, const void *second) {
  if (first)
    must(dnnl_memory_set_data_handle(operation->args[0].memory, (void *)first));
  if (second)
    must(dnnl_memory_set_data_handle(operation->args[1].memory, (void *)second));
  omp_set_num_threads(convolution->n_threads);
  must(dnnl_primitive_execute(operation->primitive, convolution->stream, operation->n_args,
                              operation->args));
  must(dnnl_stream_wait(convolution->stream));
}

static void finish(Operation *operation, dnnl_primitive_desc_t desc) {
  /* oneDNN's own scratchpad belongs to the thread that made the primitive. */
  add_argument(operation, DNNL_ARG_SCRATCHPAD,
               dnnl_primitive_desc_query_md(desc, dnnl_query_scratchpad_md, 0),
               DNNL_MEMORY_ALLOCATE);
  must(dnnl_primitive_create(&operation->primitive, desc));
}

static dnnl_primitive_attr_t attr_new(void) {
  dnnl_primitive_attr_t attr;
  must(dnnl_primitive_attr_create(&attr));
  must(dnnl_primitive_attr_set_scratchpad_mode(attr, dnnl_scratchpad_mode_user));
  return attr;
}

static void prepare_reorder(Operation *reorder, const Layout *theirs, const Layout *own,
                            void *own_data, gboolean outwards) {
  dnnl_primitive_attr_t attr = attr_new();
  dnnl_primitive_desc_t desc;
  must(dnnl_reorder_primitive_desc_create(&desc, outwards ? own : theirs, engine(),
                                          outwards ? theirs : own, engine(), attr));
  add_argument(reorder, outwards ? DNNL_ARG_TO : DNNL_ARG_FROM, theirs, DNNL_MEMORY_NONE);
  add_argument(reorder, outwards ? DNNL_ARG_FROM : DNNL_ARG_TO, own, own_data);
  finish(reorder, desc);
  dnnl_primitive_desc_destroy(desc);
  dnnl_primitive_attr_destroy(attr);
}

static void prepare_pass(Pass *pass, Direction direction, const Problem *problem,
                         dnnl_primitive_desc_t desc) {
  static const int roles[N_PASSES][3] = {
      [FORWARD] = {DNNL_ARG_SRC, DNNL_ARG_DST, DNNL_ARG_WEIGHTS},
      [BACKWARD_DATA] = {DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_DST, DNNL_ARG_WEIGHTS},
      [BACKWARD_WEIGHTS] = {DNNL_ARG_SRC, DNNL_ARG_DIFF_DST, DNNL_ARG_DIFF_WEIGHTS}};
  const int *role = roles[direction];
  const Layout *own = dnnl_primitive_desc_query_md(desc, dnnl_query_exec_arg_md, role[2]);
  for (int i = 0; i < 3; i++)
    add_argument(&pass->convolve, role[i],
                 dnnl_primitive_desc_query_md(desc, dnnl_query_exec_arg_md, role[i]),
                 i < 2 ? DNNL_MEMORY_NONE : DNNL_MEMORY_ALLOCATE);
  finish(&pass->convolve, desc);
  prepare_reorder(&pass->reorder, problem->weights, own, data_of(&pass->convolve, 2),
                  direction == BACKWARD_WEIGHTS);
}

static Problem problem_of(const HgmConvolutionShape *s, dnnl_data_type_t factors) {
  const gboolean quantised = factors == dnnl_u8;
  const dnnl_data_type_t sums = quantised ? dnnl_u8 : dnnl_f32;
  const dnnl_dim_t stride = s->stride, before = s->kernel / 2;
  const dnnl_dim_t rows = (s->rows + stride - 1) / stride;
  const dnnl_dim_t columns = (s->columns + stride - 1) / stride;
  const dnnl_dims_t x = {s->batch, s->inputs, s->rows, s->columns};
  const dnnl_dims_t y = {s->batch, s->outputs, rows, columns};
  const dnnl_dims_t w = {s->outputs, s->inputs, s->kernel, s->kernel};
  return (Problem){.x = layout_new(4, x, factors, dnnl_nhwc),
                   .y = layout_new(4, y, factors, dnnl_nhwc),
                   .x_sums = layout_new(4, x, sums, dnnl_nhwc),
                   .y_sums = layout_new(4, y, sums, dnnl_nhwc),
                   .bias = quantised ? layout_new(1, w, dnnl_f32, dnnl_x) : NULL,
                   .weights = layout_new(4, w, quantised ? dnnl_s8 : dnnl_f32, dnnl_ohwi),
                   .any_weights = quantised ? layout_new(4, w, dnnl_s8, BYTE_WEIGHTS)
                                            : layout_new(4, w, factors, dnnl_format_tag_any),
                   .any_d_weights = layout_new(4, w, dnnl_f32, dnnl_format_tag_any),
                   .strides = {stride, stride},
                   .before = {before, before},
                   .after = {MAX((rows - 1) * stride + before + 1 - s->rows, 0),
                             MAX((columns - 1) * stride + before + 1 - s->columns, 0)}};
}

static void problem_clear(Problem *p) {
  Layout *layouts[] = {p->x,    p->y,       p->x_sums,      p->y_sums,
                       p->bias, p->weights, p->any_weights, p->any_d_weights};
  for (guint i = 0; i < G_N_ELEMENTS(layouts); i++)
    layout_free(layouts[i]);
}

static HgmConvolution *convolution_new(guint n_threads) {
  HgmConvolution *convolution = g_new0(HgmConvolution, 1);
  convolution->n_threads = (int)n_threads;
  omp_set_num_threads(convolution->n_threads);
  must(dnnl_stream_create(&convolution->stream, engine(), dnnl_stream_default_flags));
  return convolution;
}

static gboolean multiplies_bfloat16(void) {
  const dnnl_cpu_isa_t needed = dnnl_cpu_isa_avx512_core_bf16;
  return (dnnl_get_effective_cpu_isa() & needed) == needed;
}

HgmConvolution *hgm_convolution_new(const HgmConvolutionShape *shape, gboolean exact) {
  HgmConvolution *convolution = convolution_new(1);
  const gboolean rounds = !exact && multiplies_bfloat16();
  Problem problem = problem_of(shape, rounds ? dnnl_bf16 : dnnl_f32);
  if (rounds) {
    prepare_reorder(&convolution->round_x, problem.x_sums, problem.x, DNNL_MEMORY_ALLOCATE, FALSE);
    prepare_reorder(&convolution->round_y, problem.y_sums, problem.y, DNNL_MEMORY_ALLOCATE, FALSE);
  }
  dnnl_primitive_attr_t attr = attr_new();
  dnnl_primitive_desc_t descs[N_PASSES] = {NULL};
  for (Direction direction = FORWARD; direction < N_PASSES; direction++) {
    descs[direction] = plan(direction, &problem, attr, descs[FORWARD]);
    prepare_pass(&convolution->passes[direction], direction, &problem, descs[direction]);
  }
  for (Direction direction = FORWARD; direction < N_PASSES; direction++)
    dnnl_primitive_desc_destroy(descs[direction]);
  dnnl_primitive_attr_destroy(attr);
  problem_clear(&problem);
  return convolution;
}

HgmConvolution *hgm_convolution_new_quantised(const HgmConvolutionShape *shape,
                                              const gint8 *weights, const float *scale,
                                              const float *bias, float carry, guint n_threads) {
  HgmConvolution *convolution = convolution_new(n_threads);
  convolution->scale = g_memdup2(scale, shape->outputs * sizeof(float));
  convolution->bias = g_memdup2(bias, shape->outputs * sizeof(float));

  /* Saturating to unsigned bytes is the ReLU. */
  dnnl_primitive_attr_t attr = attr_new();
  dnnl_post_ops_t steps;
  must(dnnl_post_ops_create(&steps));
  append_steps(steps, carry);
  must(dnnl_primitive_attr_set_post_ops(attr, steps));
  set_scales(attr, shape->outputs, convolution->scale, convolution->bias);

  Problem problem = problem_of(shape, dnnl_u8);
  dnnl_primitive_desc_t desc = plan(FORWARD, &problem, attr, NULL);
  Pass *pass = &convolution->passes[FORWARD];
  prepare_pass(pass, FORWARD, &problem, desc);
  add_argument(&pass->convolve, DNNL_ARG_BIAS, problem.bias, convolution->bias);
  add_argument(&pass->convolve, ARG_SCALES, problem.bias, convolution->scale);
  execute(convolution, &pass->reorder, weights, NULL);

  dnnl_primitive_desc_destroy(desc);
  problem_clear(&problem);
  dnnl_post_ops_destroy(steps);
  dnnl_primitive_attr_destroy(attr);
  return convolution;
}

static void operation_clear(Operation *operation) {
  for (int i = 0; i < operation->n_args; i++)
    dnnl_memory_destroy(operation->args[i].memory);
  dnnl_primitive_destroy(operation->primitive);
}

void hgm_convolution_free(HgmConvolution *convolution) {
  for (Direction direction = FORWARD; direction < N_PASSES; direction++) {
    operation_clear(&convolution->passes[direction].reorder);
    operation_clear(&convolution->passes[direction].convolve);
  }
  operation_clear(&convolution->round_x);
  operation_clear(&convolution->round_y);
  dnnl_stream_destroy(convolution->stream);
  g_free(convolution->scale);
  g_free(convolution->bias);
  g_free(convolution);
}

static const void *rounded(const HgmConvolution *convolution, const Operation *round,
                           const float *values) {
  if (!round->primitive)
    return values;
  execute(convolution, round, values, NULL);
  return data_of(round, 1);
}

void hgm_convolution_forward(HgmConvolution *convolution, const float *weights, const float *x,
                             float *y) {
  execute(convolution, &convolution->passes[FORWARD].reorder, weights, NULL);
  convolution->last_x = rounded(convolution, &convolution->round_x, x);
  execute(convolution, &convolution->passes[FORWARD].convolve, convolution->last_x, y);
}

void hgm_convolution_backward(HgmConvolution *convolution, const float *weights, const float *d_y,
                              float *d_weights, float *d_x) {
  const void *factors = rounded(convolution, &convolution->round_y, d_y);
  execute(convolution, &convolution->passes[BACKWARD_WEIGHTS].convolve, convolution->last_x,
          factors);
  execute(convolution, &convolution->passes[BACKWARD_WEIGHTS].reorder, d_weights, NULL);
  if (!d_x)
    return;
  execute(convolution, &convolution->passes[BACKWARD_DATA].reorder, weights, NULL);
  execute(convolution, &convolution->passes[BACKWARD_DATA].convolve, d_x, factors);
}

void hgm_convolution_run(HgmConvolution *convolution, const guint8 *x, guint8 *y) {
  execute(convolution, &convolution->passes[FORWARD].convolve, x, y);
}

void hgm_multiply(guint m, guint n, guint k, const float *a, const float *b, gboolean transposed,
                  float *c) {
  omp_set_num_threads(1);
  must(dnnl_sgemm('N', transposed ? 'T' : 'N', m, n, k, 1, a, k, b, transposed ? k : n, 0, c, n));
}
