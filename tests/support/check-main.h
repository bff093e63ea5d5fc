/* SPDX-License-Identifier: MIT */

/* A test file of tests/lib defines add_tests(), and gets its main() from here. */

#pragma once

#include <check.h>

void add_tests(TCase *tests);
