#include "cli/magick/values/indexes.h"

#include <string.h>

static bool scan_index(const char **text, int64_t *index) {
    *text += strspn(*text, " ");
    bool is_negative = **text == '-';
    *text += is_negative;
    if (!scan_whole_number(text, index) || *index > INT32_MAX) return false;
    if (is_negative) *index = -*index;
    return true;
}

bool scan_range(const char **text, int64_t *first, int64_t *last) {
    const char *rest = *text;
    if (!scan_index(&rest, first)) return false;
    *last = *first;
    if (*rest == '-' && (rest++, !scan_index(&rest, last))) return false;
    *text = rest + (*rest == ',');
    return true;
}

Status parse_indexes(const Option *option, const char *text, void *field, Error *error) {
    const char *rest = text;
    for (int64_t first = 0, last = 0; scan_range(&rest, &first, &last);)
        ;
    *(const char **)field = text;
    return rest > text && !*rest ? STATUS_OK : FAIL_USAGE(error, "expected indexes such as 0, -1, 1-3 or 0,2");
}

Status list_indexes(const char *text, int64_t count, Bytes *indexes, Error *error) {
    for (int64_t first = 0, last = 0; scan_range(&text, &first, &last);) {
        first = clamp64(first < 0 ? first + count : first, -1, count);
        last = clamp64(last < 0 ? last + count : last, -1, count);
        int64_t step = first <= last ? 1 : -1;
        for (int64_t index = first; index != last + step; index += step)
            if (index >= 0 && index < count) bytes_append(indexes, &index, sizeof index);
    }
    return bytes_status(indexes, error);
}

int64_t images_needed(const char *text) {
    int64_t needed = 0;
    for (int64_t first = 0, last = 0; scan_range(&text, &first, &last);)
        needed = min64(first, last) < 0 ? INT64_MAX : max64(needed, max64(first, last) + 1);
    return needed;
}
