// label, in the steps that ops/objects/label.h describes. It reads each pixel once and writes each label once;
// in between, a thread has one word of 32 pixels and the runs that start in it. Both scans are a sum within
// each block, and the Blelloch scan of the blocks' totals.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/reduce.cuh"
#include "cuda/core/sample_group.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/objects/label.h"
}

constexpr int THREADS = 512, WORDS_A_WARP = 8;
constexpr int32_t BACKGROUND = INT32_MIN; // in the place of a negated label

struct Labelling {
    Shape shape;
    Divider across; // words in a row
    int64_t word_count;
    RunWord *words;
    int64_t *block_sums;
    int32_t *parents; // by run: an earlier run or itself, and in the end its label, negated
};

// The runs that start in the thread's word; none for a thread past the last word.
struct OwnRuns {
    int32_t first = 0, end = 0;

    __device__ explicit OwnRuns(const Labelling &job) {
        if (thread_index() >= job.word_count) return;
        RunWord word = job.words[thread_index()];
        first = word.runs_before;
        end = first + count_bits(word.starts);
    }
};

template <int TYPE>
__device__ RunWord read_word(const Labelling &job, const uint8_t *in, LabelParams params) {
    Quotient place = job.across.divide(uint64_t(thread_index()));
    int64_t first = place.whole * job.shape.width + int64_t(place.rest) * WORD_PIXELS;
    int count = int(min64(WORD_PIXELS, job.shape.width - int64_t(place.rest) * WORD_PIXELS));
    uint32_t pixels = 0;
    if (TYPE == SAMPLE_U8 && job.shape.channels == 1) {
        auto bytes = load_unaligned<WORD_PIXELS / 4>(in + first);
#pragma unroll
        for (int i = 0; i < WORD_PIXELS / 4; i++)
            pixels |= nonzero_bytes(bytes.at[i]) << 4 * i;
        pixels &= UINT32_MAX >> (WORD_PIXELS - count);
    } else {
        for (int i = 0; i < count; i++)
            pixels |= uint32_t(is_foreground(in, first + i, &job.shape, SampleType(TYPE))) << i;
    }
    return run_word(pixels, place.rest > 0 && is_foreground(in, first - 1, &job.shape, SampleType(TYPE)),
                    params);
}

// Until start_trees(), a word counts only the runs before it in its block.
template <int TYPE>
__global__ void __launch_bounds__(THREADS) find_runs(Labelling job, const uint8_t *in, LabelParams params) {
    bool has_word = thread_index() < job.word_count;
    RunWord word = has_word ? read_word<TYPE>(job, in, params) : RunWord{};
    word.runs_before = block_sum_before(count_bits(word.starts));
    if (has_word) job.words[thread_index()] = word;
    if (threadIdx.x == THREADS - 1) job.block_sums[blockIdx.x] = word.runs_before + count_bits(word.starts);
}

static __global__ void start_trees(Labelling job) {
    if (thread_index() >= job.word_count) return;
    OwnRuns runs(job);
    auto offset = int32_t(job.block_sums[blockIdx.x]);
    job.words[thread_index()].runs_before = runs.first + offset;
    for (int32_t run = runs.first + offset; run < runs.end + offset; run++)
        job.parents[run] = run;
}

// Returns the root of a run's tree or, once the roots are numbered, its negated label. Every run on the way is
// moved up to its grandparent. Threads may race to do that, because any ancestor is a true parent.
static __device__ int32_t climb(volatile int32_t *parents, int32_t run) {
    for (int32_t parent = parents[run]; parent != run;) {
        if (parent < 0) return parent;
        int32_t grandparent = parents[parent];
        if (grandparent != parent) parents[run] = grandparent;
        run = parent;
        parent = grandparent;
    }
    return run;
}

// The later root goes under the earlier one, unless another thread has just given it a parent.
static __global__ void join_runs(Labelling job) {
    int64_t index = thread_index();
    if (index < job.across.divisor || index >= job.word_count) return;
    RunWord above = job.words[index - job.across.divisor], below = job.words[index];
    for (uint32_t contacts = contacts_between(above, below); contacts; contacts &= contacts - 1) {
        int32_t a = run_at(above, contacts & -contacts), b = run_at(below, contacts & -contacts);
        for (;;) {
            a = climb(job.parents, a);
            b = climb(job.parents, b);
            if (a == b || atomicCAS(job.parents + max(a, b), max(a, b), min(a, b)) == max(a, b)) break;
        }
    }
}

static __device__ int count_own_roots(const Labelling &job, OwnRuns runs) {
    int roots = 0;
    for (int32_t run = runs.first; run < runs.end; run++)
        roots += job.parents[run] == run;
    return roots;
}

static __global__ void __launch_bounds__(THREADS) count_roots(Labelling job) {
    int roots = block_sum(count_own_roots(job, OwnRuns(job)));
    if (threadIdx.x == 0) job.block_sums[blockIdx.x] = roots;
}

static __global__ void __launch_bounds__(THREADS) number_roots(Labelling job) {
    OwnRuns runs(job);
    int32_t label = int32_t(job.block_sums[blockIdx.x]) + block_sum_before(count_own_roots(job, runs));
    for (int32_t run = runs.first; run < runs.end; run++)
        if (job.parents[run] == run) job.parents[run] = -++label;
}

static __global__ void label_runs(Labelling job) {
    OwnRuns runs(job);
    for (int32_t run = runs.first; run < runs.end; run++)
        static_cast<volatile int32_t *>(job.parents)[run] = climb(job.parents, run);
}

// A warp takes a word at a time, and a lane one of its pixels. Each loop's loads are in flight together.
static __global__ void __launch_bounds__(THREADS) paint_labels(Labelling job, int32_t *out) {
    int64_t first = thread_index() / WARP * WORDS_A_WARP;
    if (first >= job.word_count) return;
    uint32_t lane = threadIdx.x % WARP;
    RunWord words[WORDS_A_WARP];
    int32_t found[WORDS_A_WARP];
#pragma unroll
    for (int i = 0; i < WORDS_A_WARP; i++)
        words[i] = job.words[min64(first + i, job.word_count - 1)];
#pragma unroll
    for (int i = 0; i < WORDS_A_WARP; i++)
        found[i] = words[i].pixels >> lane & 1 ? job.parents[run_at(words[i], 1U << lane)] : BACKGROUND;
    Quotient place = job.across.divide(uint64_t(first));
#pragma unroll
    for (int i = 0; i < WORDS_A_WARP; i++) {
        // A slow thread of label_runs() may have put an ancestor back in the place of a label.
        while (found[i] >= 0)
            found[i] = job.parents[found[i]];
        uint32_t x = place.rest * WORD_PIXELS + lane;
        if (first + i < job.word_count && x < job.shape.width)
            out[place.whole * job.shape.width + x] = found[i] == BACKGROUND ? 0 : -found[i];
        if (++place.rest == job.across.divisor) place = {place.whole + 1, 0};
    }
}

static Status launch_label(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    int64_t words = words_in_row(&in) * in.height, blocks = ceil_div(words, THREADS);
    int64_t sums = power_of_two_above(blocks);
    TRY(buffer_reserve(band->scratch, words * int64_t(sizeof(RunWord)) + 8 * sums + 4 * most_runs(&in), error));
    Labelling job = {in, Divider(words_in_row(&in)), words, reinterpret_cast<RunWord *>(band->scratch->data)};
    job.block_sums = reinterpret_cast<int64_t *>(job.words + words);
    job.parents = reinterpret_cast<int32_t *>(job.block_sums + sums);
    Launcher run(stream_of(band), Method{0, THREADS}, error);

    CUDA_TRY(cudaMemsetAsync(job.block_sums, 0, 8 * sums, stream_of(band)));
    TRY(with_image_type(in.type, [&](auto type) {
        return run(find_runs<decltype(type)::value>, words, job, band->in,
                   *static_cast<const LabelParams *>(band->stage->params));
    }));
    TRY(blelloch_scan(run, job.block_sums, sums, true));
    TRY(run(start_trees, words, job));
    TRY(run(join_runs, words, job));
    TRY(run(count_roots, words, job));
    TRY(blelloch_scan(run, job.block_sums, sums, true));
    TRY(run(number_roots, words, job));
    TRY(run(label_runs, words, job));
    return run(paint_labels, ceil_div(words, WORDS_A_WARP) * WARP, job, reinterpret_cast<int32_t *>(band->out));
}

LAUNCHER(label_op, launch_label);
