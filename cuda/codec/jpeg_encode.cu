// Baseline JPEG in one kernel. A tile takes its pixels all the way to the file's bytes in shared memory, so
// device memory sees only the picture, the result, and three numbers from each tile to those after it:
//
// 1. how many bits it has, which tells them where bytes begin within theirs;
// 2. its last bits, since the byte that two tiles share is written by the later one;
// 3. how many bytes it writes, once a 0 is stuffed after each 0xff so that none reads as a marker.
#include "cuda/codec/encode/huffman.cuh"
#include "cuda/codec/encode/offsets.cuh"
#include "cuda/codec/encode/samples.cuh"
#include "cuda/codec/encode/transform.cuh"
#include "cuda/core/launcher.cuh"

namespace jpeg_encoder {

// They travel as a kernel argument, which spares a small picture the cost of a copy.
struct Tables {
    uint32_t reciprocals[3][AREA];
    CodeBook books[2];
};

struct Scan {
    uint8_t *bytes;
    int64_t capacity;
    int64_t *size; // gets the whole size, even if that is more than the capacity
};

// Zeroed before the launch. The arrays have a place for each tile.
struct Notices {
    unsigned *tiles_started;
    Notice *bit_counts, *last_bits, *byte_counts;
};

// What a thread has to code.
struct BlockToCode {
    bool exists;
    int component, dc_difference;
    uint64_t nonzero;
};

// A tile's bits follow a word that is kept for the last bits of the tile before.
constexpr int FIRST_BIT = 32, TILE_WORDS = TILE_BLOCKS * MAX_BLOCK_BITS / 32 + 2;

__device__ void copy_tables(const Tables &from, Tables &to) {
    for (unsigned i = threadIdx.x; i < sizeof(Tables) / 4; i += TILE_BLOCKS)
        reinterpret_cast<uint32_t *>(&to)[i] = reinterpret_cast<const uint32_t *>(&from)[i];
}

// Transforms the thread's block. Luma blocks that lie wholly outside the picture only fill up their unit: they
// have no coefficients and repeat the DC before them.
template <class S>
__device__ BlockToCode transform_tile(const Picture &picture, int first_unit, const Tables &tables,
                                      Block *blocks) {
    constexpr int FILLER = INT16_MAX;
    int own = threadIdx.x, unit = first_unit + own / S::UNIT_BLOCKS, place = own % S::UNIT_BLOCKS;
    BlockToCode block = {unit > first_unit && unit < picture.units, max(place - S::LUMA_BLOCKS + 1, 0), 0, 0};
    Corner corner = unit_corner<S>(picture, unit);
    bool is_filler = block.component == 0 && (corner.x + place % S::ACROSS * SIDE >= picture.width ||
                                              corner.y + place / S::ACROSS * SIDE >= picture.height);
    if (!has_unit(picture, unit))
        blocks[own][0] = 0;
    else if (is_filler)
        blocks[own][0] = FILLER;
    else
        block.nonzero = transform_block(blocks[own], tables.reciprocals[block.component]);
    __syncthreads();

    if (block.exists && !is_filler) {
        int before = own - (block.component > 0 ? S::UNIT_BLOCKS : place > 0 ? 1 : S::CHANNELS);
        while (blocks[before][0] == FILLER)
            before--;
        block.dc_difference = blocks[own][0] - blocks[before][0];
    }
    return block;
}

// Packs the tile's codes into `words`, and returns how many bits they are. The scan ends with seven 1s, of
// which those that complete a byte are kept.
__device__ int pack_codes(const BlockToCode &block, const Block &coefficients, const Tables &tables,
                          bool ends_scan, uint32_t *words) {
    auto put_all = [&](auto &sink) {
        if (block.exists)
            put_block(sink, tables.books[block.component > 0], block.dc_difference, coefficients,
                      block.nonzero);
        if (ends_scan && threadIdx.x == TILE_BLOCKS - 1) sink.put(0x7f, 7);
    };
    BitCounter counter;
    put_all(counter);
    Share bits = share_of_tile(counter.count);
    for (int i = threadIdx.x; i <= (FIRST_BIT + bits.total) / 32 + 1; i += TILE_BLOCKS)
        words[i] = 0;
    __syncthreads();
    BitWriter writer(words, FIRST_BIT + bits.before);
    put_all(writer);
    writer.flush();
    __syncthreads();
    return bits.total;
}

__device__ uint32_t byte_at(const uint32_t *words, int bit) {
    return uint32_t((uint64_t(words[bit / 32]) << 32 | words[bit / 32 + 1]) << bit % 32 >> 56);
}

// Puts the bits that the tiles before left over from whole bytes in front of this tile's, and returns how many.
__device__ int take_leftover_bits(const Notices &notices, int tile, int bits, uint32_t *words) {
    if (threadIdx.x == 0) {
        post(notices.last_bits[tile], byte_at(words, FIRST_BIT + bits - 8));
        if (tile > 0) words[0] = uint32_t(wait_for(notices.last_bits[tile - 1]) >> FLAG_BITS);
    }
    return int(sum_of_earlier_tiles(notices.bit_counts, tile, bits) % 8);
}

// Writes the whole bytes between two bit positions, stuffed, and returns where in the scan they end.
__device__ int64_t write_bytes(const Notices &notices, int tile, const uint32_t *words, int first_bit,
                               int end_bit, const Scan &scan) {
    int count = (end_bit - first_bit) / 8, each = (count + TILE_BLOCKS - 1) / TILE_BLOCKS;
    int first = int(threadIdx.x) * each, end = min(first + each, count), stuffed = 0;
    for (int i = first; i < end; i++)
        stuffed += byte_at(words, first_bit + 8 * i) == 0xff ? 2 : 1;
    Share bytes = share_of_tile(stuffed);
    int64_t start = sum_of_earlier_tiles(notices.byte_counts, tile, bytes.total);
    if (start + bytes.total <= scan.capacity) {
        uint8_t *out = scan.bytes + start + bytes.before;
        for (int i = first; i < end; i++) {
            uint32_t byte = byte_at(words, first_bit + 8 * i);
            *out++ = uint8_t(byte);
            if (byte == 0xff) *out++ = 0;
        }
    }
    return start + bytes.total;
}

template <class S>
__global__ void __launch_bounds__(TILE_BLOCKS)
    encode_tiles(Picture picture, Tables tables_argument, Notices notices, Scan scan) {
    __shared__ Tables tables;
    __shared__ Block blocks[TILE_BLOCKS];
    __shared__ uint32_t words[TILE_WORDS];
    __shared__ int tile;
    if (threadIdx.x == 0) tile = int(atomicAdd(notices.tiles_started, 1U));
    copy_tables(tables_argument, tables);
    __syncthreads();
    int first_unit = tile * S::CODED_UNITS - 1;
    bool is_last = tile == int(gridDim.x) - 1;

    load_samples<S>(picture, first_unit, blocks);
    __syncthreads();
    BlockToCode block = transform_tile<S>(picture, first_unit, tables, blocks);
    int bits = pack_codes(block, blocks[threadIdx.x], tables, is_last, words);
    int leftover = take_leftover_bits(notices, tile, bits, words);
    int64_t end = write_bytes(notices, tile, words, FIRST_BIT - leftover, FIRST_BIT + bits, scan);
    if (is_last && threadIdx.x == 0) *scan.size = end;
}

Tables make_tables(const JpegEncodeParams &params, int components) {
    Tables tables = {};
    for (int c = 0; c < components; c++)
        for (int i = 0; i < AREA; i++)
            tables.reciprocals[c][i] = reciprocal_of(params.steps[c][i]);
    for (int book = 0; book < 2; book++)
        tables.books[book] = make_code_book(params.dc[book], params.ac[book]);
    return tables;
}

template <class S>
Status encode(const Band *band, const JpegEncodeParams &params, Error *error) {
    const Shape &shape = band->stage->in;
    int across = int(ceil_div(shape.width, SIDE * S::ACROSS)),
        down = int(ceil_div(shape.height, SIDE * S::DOWN));
    Picture picture = {band->in, int(shape.width), int(shape.height), across, across * down};
    int64_t tiles = ceil_div(picture.units, S::CODED_UNITS), size = (1 + 3 * tiles) * int64_t(sizeof(Notice));
    TRY(buffer_reserve(band->scratch, size, error));
    CUDA_TRY(cudaMemsetAsync(band->scratch->data, 0, size, stream_of(band)));
    Notice *arrays = reinterpret_cast<Notice *>(band->scratch->data) + 1;
    Notices notices = {reinterpret_cast<unsigned *>(band->scratch->data), arrays, arrays + tiles,
                       arrays + 2 * tiles};
    Scan scan = {band->out, rows_bytes(&band->stage->out, band->out_rows), band->note};
    return launch(encode_tiles<S>, {tiles, TILE_BLOCKS}, stream_of(band), error, picture,
                  make_tables(params, S::CHANNELS), notices, scan);
}

Status launch_jpeg_encode(const Band *band, Error *error) {
    const auto &params = *static_cast<const JpegEncodeParams *>(band->stage->params);
    if (band->stage->in.channels == 1) return encode<Sampling<1, 1, 1>>(band, params, error);
    if (params.across == 1) return encode<Sampling<3, 1, 1>>(band, params, error);
    if (params.down == 1) return encode<Sampling<3, 2, 1>>(band, params, error);
    return encode<Sampling<3, 2, 2>>(band, params, error);
}

} // namespace jpeg_encoder

LAUNCHER(jpeg_encode_op, jpeg_encoder::launch_jpeg_encode);
