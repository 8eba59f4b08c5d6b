/* Unit tests, for what the command line cannot reach. They print TAP. */
#pragma once

#include <stdbool.h>

void record_check(bool passed, const char *name, const char *file, int line);

#define CHECK(name, condition) record_check(condition, name, __FILE__, __LINE__)

void test_bench(void);
void test_cores(void);
void test_executor(void);
