/* A decoder that starts at the wrong place reads nonsense for a while and then, by chance, falls into step with
 * the true one for good. So the stream is cut into pieces, and threads skip through runs of them from a guess.
 * One thread then follows the true path, and walks again only the pieces that were entered wrongly. */
#include "formats/jpeg/strips/marks.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "ops/core/pool.h"

enum { PIECE_BITS = 8 << 10, RUN_PIECES = 64, MAX_ROWS_BETWEEN_RESTARTS = 8 };

/* The MCUs that start in a piece. `exit` counts them, and sums their DC differences. */
typedef struct {
    int64_t entry;
    JpegCursor exit;
} Walk;

typedef struct {
    const JpegStream *stream;
    Walk *walks;
    int64_t pieces;
    _Atomic int64_t next_piece;
} Survey;

static Walk walk_piece(const JpegStream *stream, int64_t piece, int64_t entry) {
    int64_t end = min64((piece + 1) * PIECE_BITS, jpeg_interval_start(stream, 1));
    Walk walk = {entry, {.position = entry}};
    while (walk.exit.position < end)
        jpeg_skip_mcu(stream, &walk.exit);
    return walk;
}

static void walk_runs(void *context, int thread) {
    Survey *survey = context;
    for (int64_t first; (first = atomic_fetch_add(&survey->next_piece, RUN_PIECES)) < survey->pieces;) {
        int64_t entry = first * PIECE_BITS;
        for (int64_t piece = first; piece < min64(first + RUN_PIECES, survey->pieces); piece++) {
            survey->walks[piece] = walk_piece(survey->stream, piece, entry);
            entry = survey->walks[piece].exit.position;
        }
    }
}

static void follow_true_path(const Survey *survey, JpegCursor *cursors) {
    JpegCursor cursor = {0};
    for (int64_t piece = 0; piece < survey->pieces; piece++) {
        cursors[piece] = cursor;
        Walk walk = survey->walks[piece];
        if (walk.entry != cursor.position) walk = walk_piece(survey->stream, piece, cursor.position);
        cursor.mcu += walk.exit.mcu;
        cursor.position = walk.exit.position;
        for (size_t c = 0; c < COUNT_OF(cursor.dc); c++)
            cursor.dc[c] += walk.exit.dc[c];
    }
}

bool jpeg_lay_marks(JpegMarks *marks, const JpegStream *stream, int threads) {
    *marks = (JpegMarks){0};
    if (stream->interval_mcus < stream->mcus)
        return stream->interval_mcus <= MAX_ROWS_BETWEEN_RESTARTS * (int64_t)stream->params.mcus_across;
    int64_t pieces = jpeg_interval_start(stream, 1) / PIECE_BITS + 1;
    Survey survey = {stream, malloc((size_t)pieces * sizeof(Walk)), pieces};
    *marks = (JpegMarks){malloc((size_t)pieces * sizeof(JpegCursor)), pieces};
    bool has_memory = survey.walks && marks->cursors;
    if (has_memory) {
        pool_run((int)min64(threads, ceil_div(pieces, RUN_PIECES)), walk_runs, &survey);
        follow_true_path(&survey, marks->cursors);
    }
    free(survey.walks);
    return has_memory;
}

static JpegCursor last_mark_up_to(const JpegMarks *marks, int64_t mcu) {
    int64_t low = 0;
    for (int64_t high = marks->count; high - low > 1;) {
        int64_t middle = (low + high) / 2;
        if (marks->cursors[middle].mcu <= mcu)
            low = middle;
        else
            high = middle;
    }
    return marks->cursors[low];
}

JpegCursor jpeg_find_mcu(const JpegMarks *marks, const JpegStream *stream, int64_t mcu) {
    int64_t interval = mcu / stream->interval_mcus;
    JpegCursor cursor = {interval * stream->interval_mcus, jpeg_interval_start(stream, interval)};
    if (marks->count > 0) cursor = last_mark_up_to(marks, mcu);
    while (cursor.mcu < mcu)
        jpeg_skip_mcu(stream, &cursor);
    return cursor;
}
