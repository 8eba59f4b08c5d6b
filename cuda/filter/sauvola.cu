// Sauvola's threshold. A block takes one channel of a strip down a chunk of rows. Its threads keep the sums of
// the strip's columns in registers, and for each row leave their running total in shared memory, where a window
// is the difference of two entries. Tall windows get their first sums from a table of running totals of chunks.
#include "cuda/core/launcher.cuh"
#include "cuda/filter/sauvola_sums.cuh"

namespace sauvola_kernels {

// With an odd number of columns to a thread, a warp's stores meet in no bank.
constexpr int COLUMNS = 7, MIN_THREADS = 128, MAX_STRIP_THREADS = 512;
constexpr int MIN_CHUNK = 8, MAX_CHUNK = 64, BLOCKS_PER_MULTIPROCESSOR = 16;
// A strip is this many windows wide where it can be, so that strips overlap little.
constexpr int WINDOWS_PER_STRIP = 8;
static_assert(COLUMNS * MAX_STRIP_THREADS > SAUVOLA_MAX_WINDOW * 3 / 2, "a strip must be wider than a window");

// Entry i of `totals` gets the sum of the block's columns before the i-th.
template <class Sums>
__device__ void total_columns(const Sums (&columns)[COLUMNS], Sums *totals, Sums *warp_totals) {
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    Sums running = {};
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        running.add(columns[i]);
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        Sums before = running.from_lane(lane - distance);
        if (lane >= distance) running.add(before);
    }
    if (lane == WARP - 1) warp_totals[warp] = running;
    __syncthreads();
    for (int w = 0; w < warp; w++)
        running.add(warp_totals[w]);
#pragma unroll
    for (int i = COLUMNS - 1; i >= 0; i--) {
        running.add(columns[i], -1);
        totals[threadIdx.x * COLUMNS + i] = running;
    }
    __syncthreads();
}

template <class T, class Sums>
__device__ void start_columns(const Strips &job, const Sums *table, int64_t chunk,
                              const uint32_t (&at)[COLUMNS], Sums (&columns)[COLUMNS]) {
    if (job.links > 0) {
#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            columns[i] = table[(chunk + job.links) * job.samples + at[i]];
            columns[i].add(table[chunk * job.samples + at[i]], -1);
        }
    }
    int64_t top = job.out_rows.first - job.params.window / 2 + (chunk + job.links) * job.chunk;
    int loose = int(job.params.window) - job.links * job.chunk;
    int period = int(min64(mirror_period(job.shape.height), loose)), laps = loose / max(period, 1);
    for (int y = 0; y < period; y++) {
        const T *row = job.row<T>(top + y);
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            columns[i].add(Sums::change(__ldg(row + at[i]), 0), laps + (y < loose - laps * period));
    }
}

// The rare doubtful samples wait for a loop of their own, which keeps doubles out of the unrolled one.
template <class T, class Sums>
__device__ void judge_row(const Strips &job, const Sums *totals, const T *in, T *out, int pixels) {
    int window = int(job.params.window), channels = job.shape.channels;
    auto window_at = [&](int x) {
        Sums sums = totals[x + window];
        sums.add(totals[x], -1);
        return sums;
    };
    uint32_t values[COLUMNS], doubts = 0;
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        values[i] = __ldg(in + uint32_t(min(int(threadIdx.x + i * blockDim.x), pixels - 1) * channels));
#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        int x = min(int(threadIdx.x + i * blockDim.x), pixels - 1);
        Sums sums = window_at(x);
        SauvolaGuess guess = sauvola_guess(&job.params, values[i], sums.sum(), sums.squares());
        if (int(threadIdx.x + i * blockDim.x) < pixels)
            out[uint32_t(x * channels)] = guess.is_white ? job.params.maxval : 0;
        doubts |= uint32_t(guess.is_doubtful) << i;
    }
    for (int x = threadIdx.x; doubts != 0 && x < pixels; doubts >>= 1, x += blockDim.x) {
        if (!(doubts & 1)) continue;
        Sums sums = window_at(x);
        bool is_white = sauvola_is_white(&job.params, in[x * channels], sums.sum(), sums.squares());
        out[x * channels] = is_white ? job.params.maxval : 0;
    }
}

template <class T, bool PACKED>
__global__ void __launch_bounds__(MAX_STRIP_THREADS, PACKED ? 2 : 1)
    threshold_strips(Strips job, const Moments<PACKED> *table) {
    using Sums = Moments<PACKED>;
    Sums *totals = dynamic_shared<Sums>(), columns[COLUMNS] = {};
    Quotient color = job.colors.divide(blockIdx.x), place = job.strips.divide(color.whole);
    int radius = int(job.params.window / 2), channels = job.shape.channels, left = place.rest * job.strip;
    int pixels = min(job.strip, int(job.shape.width) - left);
    uint32_t at[COLUMNS];
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        at[i] = uint32_t(mirrored(left - radius + int(threadIdx.x) * COLUMNS + i, job.shape.width)) * channels +
                color.rest;
    start_columns<T>(job, table, place.whole, at, columns);

    int64_t top = job.out_rows.first + int64_t(place.whole) * job.chunk;
    const T *in = job.row<T>(top) + left * channels + color.rest;
    T *out = reinterpret_cast<T *>(job.out) + (top - job.out_rows.first) * job.samples + left * channels +
             color.rest;
    for (int y = 0, rows = int(min64(job.chunk, job.out_rows.end - top)); y < rows; y++) {
        // These loads are in flight while the row is totalled.
        const T *entering = job.row<T>(top + y + radius + 1), *leaving = job.row<T>(top + y - radius);
        uint32_t enters[COLUMNS], leaves[COLUMNS];
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            enters[i] = __ldg(entering + at[i]), leaves[i] = __ldg(leaving + at[i]);
        total_columns(columns, totals, totals + blockDim.x * COLUMNS);
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            columns[i].add(Sums::change(enters[i], leaves[i]));
        judge_row(job, totals, in, out, pixels);
        if (has_alpha(&job.shape) && color.rest == 0)
            for (int x = threadIdx.x; x < pixels; x += blockDim.x)
                out[x * channels + channels - 1] = __ldg(in + x * channels + channels - 1);
        in += job.samples, out += job.samples;
    }
}

template <class T, bool PACKED>
static Status launch_strips(const Band *band, const SauvolaParams &params, Error *error) {
    using Sums = Moments<PACKED>;
    const Shape &shape = band->stage->in;
    int64_t window = params.window, rows = row_count(band->out_rows), samples = row_samples(&shape);
    int64_t wanted = clamp64(WINDOWS_PER_STRIP * window, MIN_THREADS * COLUMNS, MAX_STRIP_THREADS * COLUMNS);
    int64_t strips = ceil_div(shape.width, wanted - window), strip = ceil_div(shape.width, strips);
    int threads = int(round_up(ceil_div(strip + window, COLUMNS), WARP));
    int64_t across = strips * color_channels(&shape);
    int64_t chunk =
        clamp64(rows * across / resident_blocks(INT32_MAX, BLOCKS_PER_MULTIPROCESSOR), MIN_CHUNK, MAX_CHUNK);
    int64_t chunks = ceil_div(rows, chunk);
    int64_t links = min64(window, mirror_period(shape.height)) > 2 * chunk ? window / chunk : 0;
    Strips job = {params,
                  shape,
                  band->in,
                  band->out,
                  band->in_rows,
                  band->out_rows,
                  int32_t(samples),
                  int32_t(strip),
                  int32_t(chunk),
                  int32_t(links),
                  Divider(color_channels(&shape)),
                  Divider(strips)};
    Sums *table = nullptr;
    if (links > 0) {
        int64_t table_rows = chunks + links, blocks = ceil_div(samples, TABLE_THREADS);
        TRY(buffer_reserve(band->scratch, table_rows * samples * int64_t(sizeof(Sums)), error));
        table = reinterpret_cast<Sums *>(band->scratch->data);
        TRY(launch(sum_chunks<T, PACKED>, {blocks * (table_rows - 1), TABLE_THREADS}, stream_of(band), error,
                   job, table, Divider(blocks)));
        TRY(launch(total_chunks<PACKED>, {blocks, TABLE_THREADS}, stream_of(band), error, table, samples,
                   table_rows));
    }
    int64_t shared = (threads * COLUMNS + threads / WARP) * int64_t(sizeof(Sums));
    return launch(threshold_strips<T, PACKED>, {across * chunks, threads, shared}, stream_of(band), error, job,
                  table);
}

static Status launch_sauvola(const Band *band, Error *error) {
    const auto &params = *static_cast<const SauvolaParams *>(band->stage->params);
    return with_sample(band->stage->in, [&](auto sample) {
        using T = decltype(sample);
        return params.is_packed ? launch_strips<T, true>(band, params, error)
                                : launch_strips<T, false>(band, params, error);
    });
}

LAUNCHER(sauvola_op, launch_sauvola);

} // namespace sauvola_kernels
