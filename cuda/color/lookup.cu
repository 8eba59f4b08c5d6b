// lookup: one read and one write of each sample, through a table in shared memory where it fits.
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/color/lookup.h"
}

constexpr int GROUPS_A_STEP = 4;

struct Table {
    const uint4 *packs;
    int pack_count;
    uint32_t last_entry;
    // Where the run for sample i % 4 starts; images with a second run have 2 or 4 channels.
    uint32_t run_of[MAX_CHANNELS];
};

// Samples for one pack of output: two packs of input when they narrow, and half of one when they widen.
template <int WORDS>
struct alignas(WORDS == 2 ? 8 : 16) Group : Words<WORDS> {};

template <class In, class Out, bool SHARED>
__global__ void __launch_bounds__(1024)
    look_up(Table table, const uint4 *__restrict__ in, uint4 *out, int64_t out_packs) {
    using Loaded = Group<4 * sizeof(In) / sizeof(Out)>;
    const Out *entries = reinterpret_cast<const Out *>(table.packs);
    if constexpr (SHARED) {
        for (int i = threadIdx.x; i < table.pack_count; i += blockDim.x)
            dynamic_shared<uint4>()[i] = table.packs[i];
        __syncthreads();
        entries = dynamic_shared<Out>();
    }
    for (int64_t first = int64_t(blockIdx.x) * blockDim.x * GROUPS_A_STEP + threadIdx.x; first < out_packs;
         first += grid_threads() * GROUPS_A_STEP) {
        Loaded samples[GROUPS_A_STEP];
#pragma unroll
        for (int g = 0; g < GROUPS_A_STEP; g++)
            samples[g] = reinterpret_cast<const Loaded *>(in)[min64(first + g * blockDim.x, out_packs - 1)];
#pragma unroll
        for (int g = 0; g < GROUPS_A_STEP; g++) {
            auto result = make_words<Out, 4>([&](int i) {
                uint32_t value = samples[g].template sample<In>(i);
                // Past the band's end lie values that the table may not have.
                return entries[table.run_of[i % 4] + (sizeof(In) == 1 ? value : min(value, table.last_entry))];
            });
            if (first + g * blockDim.x < out_packs) out[first + g * blockDim.x] = result.pack();
        }
    }
}

static Status launch_lookup(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    auto entries = uint32_t(value_count(&stage->in));
    Table table = {static_cast<const uint4 *>(band->table),
                   int(ceil_div(stage->table_bytes, PACK_BYTES)),
                   entries - 1,
                   {}};
    for (int i = 0; i < MAX_CHANNELS; i++)
        table.run_of[i] = has_extra_channel(&stage->in) && (i + 1) % stage->in.channels == 0 ? entries : 0;

    int64_t table_bytes = int64_t(table.pack_count) * PACK_BYTES;
    int64_t packs = ceil_div(rows_bytes(&stage->out, band->out_rows), PACK_BYTES);
    bool shared = table_bytes <= shared_memory_limit();
    Grid grid = {ceil_div(packs, 256 * GROUPS_A_STEP), 256, shared ? table_bytes : 0};
    // A large table is worth loading only into a few large blocks that stay.
    if (table_bytes > 2048) grid = {resident_blocks(ceil_div(grid.blocks, 4), 2), 1024, grid.shared_bytes};
    return with_sample(stage->in, [&](auto in) {
        return with_sample(stage->out, [&](auto out) {
            using In = decltype(in);
            using Out = decltype(out);
            return launch(shared ? look_up<In, Out, true> : look_up<In, Out, false>, grid, stream_of(band),
                          error, table, reinterpret_cast<const uint4 *>(band->in),
                          reinterpret_cast<uint4 *>(band->out), packs);
        });
    });
}

LAUNCHER(lookup_op, launch_lookup);
