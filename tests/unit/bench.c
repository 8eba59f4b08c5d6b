#include <string.h>

#include "cli/bench/results.h"
#include "tests/unit/check.h"

/* `winners` has a letter for each size from 1 KB up, doubling: G where the GPU is quicker, and C elsewhere. */
static bool remarks(const char *winners, const char *expected) {
    Panel panel = {.axis = AXIS_BYTES};
    for (int i = 0; winners[i]; i++) {
        panel.rows[panel.count++] =
            (Row){"GPU", 1024 << i, .on_gpu = true, .time = {winners[i] == 'G' ? 1 : 3}};
        panel.rows[panel.count++] = (Row){"CPU", 1024 << i, .time = {2}};
    }
    remark_on_wins(&panel, "GPU", "It");
    return strcmp(panel.remark, expected) == 0;
}

void test_bench(void) {
    CHECK("a study says that the GPU never wins", remarks("CCC", "It wins at none of these sizes."));
    CHECK("or from which size it always does", remarks("CGG", "It wins from 2 KB."));
    CHECK("a win between two losses counts", remarks("CGC", "It wins at 2 KB."));
    CHECK("each range of wins is named", remarks("GGCG", "It wins from 1 KB to 2 KB and from 8 KB."));
}
