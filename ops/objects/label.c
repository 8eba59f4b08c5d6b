#include "ops/objects/label.h"

#include <endian.h>

#include "ops/core/parts.h"
#include "ops/core/pool.h"

static const char *const connectivities[] = {"8", "4", NULL};

const Option label_options[] = {
    {"connectivity", 0, "4|8", parse_choice, offsetof(LabelParams, connectivity), .choices = connectivities,
     .help = "4 joins pixels that share a side, 8 also those that share a corner (default 8)"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    stage->out = (Shape){stage->in.width, stage->in.height, 1, SAMPLE_I32};
    bytes_free(&stage->metadata->icc);
    if (most_runs(&stage->in) < INT32_MAX) return STATUS_OK;
    return FAIL(error,
                "label takes at most 4 gigapixels, whose areas an int32 can always count; tile it first");
}

/* Each thread has a strip of rows, whose runs and their trees are its own until the strips are joined. */
typedef struct {
    const Band *band;
    int strips;
    int64_t across; /* words in a row */
    RunWord *words;
    int32_t *parents;                    /* by run: an earlier run or itself, and in the end its label */
    int32_t first_runs[MAX_THREADS + 1]; /* by strip */
} Labelling;

static RowRange strip_rows(const Labelling *job, int strip) {
    int64_t height = job->band->stage->in.height;
    return (RowRange){height * strip / job->strips, height * (strip + 1) / job->strips};
}

/* Leaves a byte for each pixel, which is not zero if the pixel is not. */
ALWAYS_INLINE void flag_pixels(const uint8_t *row, int64_t x, int count, const Shape *shape,
                               uint8_t *restrict flags, SampleType type) {
    for (int i = 0; shape->channels == 1 && i < count; i++)
        flags[i] = is_nonzero(sample_bits(row, x + i, type), type);
    for (int i = 0; shape->channels > 1 && i < count; i++)
        flags[i] = is_foreground(row, x + i, shape, type);
}

static uint32_t foreground_bits(const uint8_t *row, int64_t x, const Shape *shape) {
    int count = (int)min64(WORD_PIXELS, shape->width - x);
    uint32_t flags[WORD_PIXELS / 4] = {0}, bits = 0;
    if (pixel_bytes(shape) == 1 && count == WORD_PIXELS)
        memcpy(flags, row + x, sizeof flags);
    else
        WITH_IMAGE_TYPE(shape->type, flag_pixels, row, x, count, shape, (uint8_t *)flags);
    for (int i = 0; i < WORD_PIXELS / 4; i++)
        bits |= nonzero_bytes(htole32(flags[i])) << 4 * i;
    return bits;
}

static void find_runs(void *context, int strip) {
    Labelling *job = context;
    const Shape shape = job->band->stage->in;
    const LabelParams params = *(const LabelParams *)job->band->stage->params;
    RowRange rows = strip_rows(job, strip);
    RunWord *word = job->words + rows.first * job->across;
    int32_t runs = 0;
    for (int64_t y = rows.first; y < rows.end; y++) {
        const uint8_t *row = band_in_row(job->band, y);
        for (int64_t x = 0; x < shape.width; x += WORD_PIXELS, word++) {
            *word = run_word(foreground_bits(row, x, &shape), x > 0 && word[-1].pixels >> 31, params);
            word->runs_before = runs;
            if (word->starts) runs += count_bits(word->starts);
        }
    }
    job->first_runs[strip + 1] = runs;
}

/* It halves the path on its way, which keeps the trees flat. */
static int32_t root_of(int32_t *parents, int32_t run) {
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static void join_to_row_above(const Labelling *job, int64_t y) {
    const RunWord *below = job->words + y * job->across, *above = below - job->across;
    for (int64_t i = 0; i < job->across; i++) {
        for (uint32_t contacts = contacts_between(above[i], below[i]); contacts; contacts &= contacts - 1) {
            int32_t a = root_of(job->parents, run_at(above[i], contacts & -contacts));
            int32_t b = root_of(job->parents, run_at(below[i], contacts & -contacts));
            job->parents[a > b ? a : b] = a > b ? b : a;
        }
    }
}

static void join_runs(void *context, int strip) {
    const Labelling *job = context;
    RowRange rows = strip_rows(job, strip);
    for (int32_t run = job->first_runs[strip]; run < job->first_runs[strip + 1]; run++)
        job->parents[run] = run;
    for (int64_t y = rows.first; y < rows.end; y++) {
        for (int64_t i = y * job->across; i < (y + 1) * job->across; i++)
            job->words[i].runs_before += job->first_runs[strip];
        if (y > rows.first) join_to_row_above(job, y);
    }
}

/* A table, because the plainest vectors cannot shift each lane by another count. */
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t bit_at[WORD_PIXELS] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                             FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

static void paint_word(RunWord word, const int32_t *labels, int32_t *restrict out, int count) {
    /* This looks at the run before the first, for which there is room. */
    const int32_t *label = labels + word.runs_before - 1;
    /* Most words hold at most the end of one run and the start of another, and that vectorises. */
    if ((word.starts & (word.starts - 1)) == 0 && count == WORD_PIXELS) {
        uint32_t of_old = word.pixels & (word.starts - 1), of_new = word.pixels & ~of_old;
        int32_t old_label = label[0], new_label = label[word.starts != 0];
        for (int i = 0; i < WORD_PIXELS; i++)
            out[i] = (of_old & bit_at[i] ? old_label : 0) | (of_new & bit_at[i] ? new_label : 0);
        return;
    }
    for (int i = 0; i < count; i++, word.pixels >>= 1, word.starts >>= 1) {
        label += word.starts & 1;
        out[i] = *label & -(int32_t)(word.pixels & 1);
    }
}

static void paint_labels(void *context, int strip) {
    const Labelling *job = context;
    RowRange rows = strip_rows(job, strip);
    const RunWord *word = job->words + rows.first * job->across;
    int64_t width = job->band->stage->out.width;
    for (int64_t y = rows.first; y < rows.end; y++) {
        int32_t *out = (int32_t *)band_out_row(job->band, y);
        for (int64_t x = 0; x < width; x += WORD_PIXELS)
            paint_word(*word++, job->parents, out + x, (int)min64(WORD_PIXELS, width - x));
    }
}

static Status label_plain(const Band *band, Error *error) {
    const Shape *in = &band->stage->in;
    Labelling job = {band,
                     (int)min64(split_for_threads(in->width * in->height, band->threads).count, in->height),
                     words_in_row(in)};
    int64_t words = job.across * in->height;
    TRY(buffer_reserve(band->scratch, words * (int64_t)sizeof(RunWord) + (1 + most_runs(in)) * 4, error));
    job.words = (RunWord *)band->scratch->data;
    job.parents = (int32_t *)(job.words + words) + 1;
    job.parents[-1] = 0;

    pool_run(job.strips, find_runs, &job);
    for (int strip = 0; strip < job.strips; strip++)
        job.first_runs[strip + 1] += job.first_runs[strip];
    pool_run(job.strips, join_runs, &job);
    for (int strip = 1; strip < job.strips; strip++)
        join_to_row_above(&job, strip_rows(&job, strip).first);
    /* A run's parent comes before it, and so already holds its label. */
    for (int32_t run = 0, labels = 0; run < job.first_runs[job.strips]; run++)
        job.parents[run] = job.parents[run] == run ? ++labels : job.parents[job.parents[run]];
    pool_run(job.strips, paint_labels, &job);
    return STATUS_OK;
}

const Op label_op = {
    .name = "label",
    .summary = "Number the connected areas of non-zero pixels",
    .details =
        "The result is int32, for npy or TIFF: 0 for the background, and the areas from 1 in raster order.\n"
        "A pixel is non-zero if any of its samples is, alpha aside.",
    .examples = "gpuimg threshold otsu then label in.pgm labels.npy",
    .kind = OP_WHOLE,
    .takes = TAKES_WIDE,
    .options = label_options,
    .params_size = sizeof(LabelParams),
    .plan = plan,
    .cpu = {label_plain},
};
