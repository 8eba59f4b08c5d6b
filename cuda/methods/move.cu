// reflect, init and enlarge with one int for each sample and one thread for each int.
//
// Memory is fetched in sectors of 32 bytes. A warp that goes along a row uses all of four sectors: its access
// is coalesced. A warp that goes down a column touches 32 sectors and uses an eighth of each.
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/geometry/enlarge.h"
#include "ops/geometry/reflect.h"
#include "ops/source/init.h"
}

constexpr int TILE = 256;

// The band's output. `length` is the ints in a row.
struct Ints {
    int32_t *at;
    uint32_t length, rows, channels;
};

struct Place {
    uint32_t row, column;
};

// Blocks are strips of TILE threads, laid along the rows or down the columns.
template <bool COALESCED>
__device__ Place place_of_thread(const Ints &out) {
    uint32_t strips = ((COALESCED ? out.length : out.rows) + TILE - 1) / TILE;
    uint32_t line = blockIdx.x / strips, along = blockIdx.x % strips * TILE + threadIdx.x;
    return COALESCED ? Place{line, along} : Place{along, line};
}

template <bool COALESCED, class Source>
__global__ void move_ints(Source source, Ints out) {
    Place place = place_of_thread<COALESCED>(out);
    if (place.row < out.rows && place.column < out.length)
        out.at[int64_t(place.row) * out.length + place.column] = source(place, out);
}

struct Constant {
    int32_t pixel[MAX_CHANNELS];

    __device__ int32_t operator()(Place place, const Ints &out) const {
        uint32_t c = place.column % out.channels;
        return c == 0 ? pixel[0] : c == 1 ? pixel[1] : pixel[2];
    }
};

struct Enlarged {
    const int32_t *in;
    uint32_t across, down, rows_skipped;

    __device__ int32_t operator()(Place place, const Ints &out) const {
        uint32_t x = place.column / out.channels / across, y = (rows_skipped + place.row) / down;
        return in[int64_t(y) * (out.length / across) + x * out.channels + place.column % out.channels];
    }
};

struct Reflected {
    const int32_t *in;
    bool top_bottom, left_right;

    __device__ const int32_t *row(Place place, const Ints &out) const {
        return in + int64_t(top_bottom ? out.rows - 1 - place.row : place.row) * out.length;
    }
    __device__ uint32_t column(uint32_t of, const Ints &out) const {
        return left_right ? out.length - out.channels - of + 2 * (of % out.channels) : of;
    }
    __device__ int32_t operator()(Place place, const Ints &out) const {
        return row(place, out)[column(place.column, out)];
    }
};

// Both the load and the store run forwards, and the reversal happens in shared memory. A strip may cut through
// a pixel at either end, so the tile is a little wider than it.
static __global__ void reflect_through_shared(Reflected source, Ints out) {
    constexpr int EXTRA = 2 * MAX_CHANNELS;
    __shared__ int32_t tile[TILE + 2 * EXTRA];
    Place place = place_of_thread<true>(out);
    int strip = int(place.column - threadIdx.x);
    int first = (source.left_right ? int(out.length) - strip - TILE : strip) - EXTRA;
    for (int i = int(threadIdx.x); i < TILE + 2 * EXTRA; i += TILE)
        if (first + i >= 0 && first + i < int(out.length)) tile[i] = source.row(place, out)[first + i];
    __syncthreads();
    if (place.column < out.length)
        out.at[int64_t(place.row) * out.length + place.column] =
            tile[int(source.column(place.column, out)) - first];
}

static __global__ void convert(const void *in, SampleType from, void *out, SampleType to, int64_t count) {
    if (thread_index() < count) put_sample_bits(out, thread_index(), to, sample_bits(in, thread_index(), from));
}

// A picture's packed samples are widened first and narrowed after. The benchmark hands over ints directly.
template <class MakeSource>
static Status move(const Band *band, const Method &method, Error *error, MakeSource make_source) {
    const Shape &shape = band->stage->out;
    Launcher run(stream_of(band), Method{0, TILE}, error);
    int64_t in_count = band_in_samples(band), out_count = band_out_pixels(band) * shape.channels;
    const auto *in = reinterpret_cast<const int32_t *>(band->in);
    Ints out = {reinterpret_cast<int32_t *>(band->out), uint32_t(row_samples(&shape)),
                uint32_t(row_count(band->out_rows)), uint32_t(shape.channels)};
    bool packed = shape.type != SAMPLE_I32;
    if (packed) {
        TRY(buffer_reserve(band->scratch, (in_count + out_count) * int64_t(sizeof(int32_t)), error));
        out.at = reinterpret_cast<int32_t *>(band->scratch->data);
        in = out.at + out_count;
        TRY(run(convert, in_count, band->in, shape.type, out.at + out_count, SAMPLE_I32, in_count));
    }
    auto source = make_source(in);
    using Source = decltype(source);
    auto kernel = move_ints<true, Source>;
    if constexpr (std::is_same_v<Source, Reflected>)
        if (method.index == MOVE_SHARED) kernel = reflect_through_shared;
    if (method.index == MOVE_UNCOALESCED)
        TRY(run(move_ints<false, Source>, round_up(out.rows, TILE) * out.length, source, out));
    else
        TRY(run(kernel, round_up(out.length, TILE) * out.rows, source, out));
    return packed ? run(convert, out_count, out.at, SAMPLE_I32, band->out, shape.type, out_count) : STATUS_OK;
}

Status init_by_method(const Band *band, Error *error) {
    const auto *init = static_cast<const InitParams *>(band->stage->params);
    Constant source = {};
    for (int c = 0; c < band->stage->out.channels; c++)
        source.pixel[c] = int32_t(get_sample(&init->pixel, c, band->stage->out.type == SAMPLE_U16));
    return move(band, init->method, error, [&](const int32_t *) { return source; });
}

Status enlarge_by_method(const Band *band, Error *error) {
    const auto *enlarge = static_cast<const EnlargeParams *>(band->stage->params);
    Size by = enlarge->factors;
    return move(band, enlarge->method, error, [&](const int32_t *in) {
        return Enlarged{in, uint32_t(by.width), uint32_t(by.height),
                        uint32_t(band->out_rows.first % by.height)};
    });
}

Status reflect_by_method(const Band *band, Error *error) {
    const auto *axes = static_cast<const ReflectParams *>(band->stage->params);
    return move(band, axes->method, error, [&](const int32_t *in) {
        return Reflected{in, axes->top_bottom, axes->left_right};
    });
}
