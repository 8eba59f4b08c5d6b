#include "cli/native/suggest.h"

#include <ctype.h>
#include <string.h>

#include "ops/core/numbers.h"

enum { LONGEST_WORD = 31 };

/* Insertions, deletions, replacements and swaps of neighbours. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int64_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            bool differs = tolower((unsigned char)a[i - 1]) != b[j - 1];
            cost[i][j] = min64(min64(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = min64(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return (int)cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    int typed_length = (int)strnlen(suggestion->typed, LONGEST_WORD),
        length = (int)strnlen(candidate, LONGEST_WORD);
    int shorter = (int)min64(typed_length, length);
    bool is_prefix = shorter >= 3 && strncmp(suggestion->typed, candidate, (size_t)shorter) == 0;
    int distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (!is_prefix && distance > (shorter > 4 ? 2 : 1)) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
