/* SPDX-License-Identifier: MIT */

/* A fuzz target is one file, which defines the two functions below. Warnings and criticals are
 * findings, and so is a failure that sets no message. */

#pragma once

#include "hgm/frame.h"

/* Gives @input, which nothing follows in memory, to a parser, and uses the result. Returns whether
 * the input was accepted. */
gboolean fuzz(GBytes *input, GError **error);

/* Calls add_seed() for each input to start from. */
void make_seeds(void);

/* Consumes @seed, which the target must accept. */
void add_seed(GBytes *seed);
void add_text_seed(const char *text);

/* One that it must refuse: such as once led to a finding. */
void add_refused_seed(const char *text);

void save_bytes(const char *path, GBytes *bytes);

/* libFuzzer's own mutation: returns the new size. */
size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t max_size);

/* A target may define this, to use in its place. */
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t max_size, unsigned int seed);
