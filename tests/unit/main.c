#include <stdio.h>

#include "tests/unit/check.h"

static int checks, failures;

void record_check(bool passed, const char *name, const char *file, int line) {
    printf("%s %d - %s\n", passed ? "ok" : "not ok", ++checks, name);
    if (!passed) printf("# at %s:%d\n", file, line);
    failures += !passed;
}

int main(void) {
    test_bench();
    test_cores();
    test_executor();
    printf("1..%d\n", checks);
    return failures > 0;
}
