// erode and dilate of any radius: down the columns, transpose, down again, and transpose back.
//
// As in van Herk's method, the windows of GROUP neighbouring rows are a suffix of the rows above, a middle that
// they share, and a prefix of the rows below. A long middle is itself a window, over the least of each GROUP
// rows: the same problem at 1/GROUP of the size. So neither the work for a pixel nor the number of threads
// depends on the radius.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/filter/least.cuh"
#include "cuda/filter/morphology_tile.cuh"

extern "C" {
#include "ops/filter/morphology.h"
#include "ops/geometry/transpose.h"
}

namespace morphology_kernels {

constexpr int SLIDE_THREADS = 128, GROUP = 8, WORDS = 2, SLICE_BYTES = 4 * WORDS;
// Up to this length, a thread reads all of the middle itself.
constexpr int DIRECT_LENGTH = 3 * GROUP;

struct alignas(SLICE_BYTES) Slice {
    uint32_t at[WORDS];
};

// The part of a row that one thread takes.
template <class T>
struct LeastSlice {
    Least<T> at[WORDS];

    __device__ static LeastSlice load(const ClampedRows &rows, const uint8_t *from) {
        auto words = rows.load<WORDS>(from);
        LeastSlice slice;
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            slice.at[w] = Least<T>::of(words.at[w]);
        return slice;
    }
    __device__ LeastSlice with(LeastSlice other) const {
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            other.at[w] = other.at[w].with(at[w]);
        return other;
    }
    __device__ Slice stored(uint32_t flip) const {
        Slice slice;
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            slice.at[w] = at[w].word() ^ flip;
        return slice;
    }
};

// Row y of `out` is the least of `length` rows of `in`, from top + y.
struct Slide {
    ClampedRows in;
    int64_t top, length;
    Slice *out;
    int64_t rows, pitch; // of `out`; the pitch is in slices
    Divider slices;      // in a row
};

// Reads every row of windows that are at most GROUP long and start `step` rows apart.
template <class T>
__global__ void __launch_bounds__(SLIDE_THREADS) fold_rows(Slide job, int step, uint32_t flip) {
    Quotient place = job.slices.divide(uint64_t(thread_index()));
    if (place.whole >= job.rows) return;
    RowWalk walk(job.in, job.top + int64_t(place.whole) * step, place.rest * SLICE_BYTES);
    auto least = LeastSlice<T>::load(job.in, walk[0]);
#pragma unroll
    for (int y = 1; y < GROUP; y++)
        least = least.with(LeastSlice<T>::load(job.in, walk[min(y, int(job.length) - 1)]));
    job.out[place.whole * job.pitch + place.rest] = least.stored(flip);
}

// Row g of `middles` covers `covered` rows from the end of group g's suffix.
template <class T>
__global__ void __launch_bounds__(SLIDE_THREADS) slide_rows(Slide job, ClampedRows middles, int64_t covered) {
    Quotient place = job.slices.divide(uint64_t(thread_index()));
    int64_t first = int64_t(place.whole) * GROUP, top = job.top + first, offset = place.rest * SLICE_BYTES;
    if (first >= job.rows) return;
    RowWalk above(job.in, top, offset), loose(job.in, top + GROUP + covered, offset),
        below(job.in, top + job.length - 1, offset);
    LeastSlice<T> suffixes[GROUP], prefixes[GROUP];
#pragma unroll
    for (int y = 0; y < GROUP; y++) {
        suffixes[y] = LeastSlice<T>::load(job.in, above[y]);
        prefixes[y] = LeastSlice<T>::load(job.in, below[y]);
    }
    auto least = suffixes[GROUP - 1];
    if (covered > 0)
        least = least.with(LeastSlice<T>::load(middles, middles.first + place.whole * middles.stride + offset));
#pragma unroll 4
    for (int y = 0; y < int(job.length - 1 - GROUP - covered); y++)
        least = least.with(LeastSlice<T>::load(job.in, loose[y]));
#pragma unroll
    for (int y = GROUP - 2; y >= 0; y--)
        suffixes[y] = suffixes[y].with(suffixes[y + 1]);
    Slice *out = job.out + first * job.pitch + place.rest;
    int rows = int(min64(job.rows - first, GROUP));
#pragma unroll
    for (int y = 0; y < GROUP; y++, out += job.pitch) {
        least = least.with(prefixes[y]);
        if (y < rows) *out = least.with(suffixes[y]).stored(job.in.flip);
    }
}

// How many groups of a middle come from the smaller problem.
static int64_t middle_groups(int64_t length) {
    return length <= DIRECT_LENGTH ? 0 : length / GROUP - 1;
}

static int64_t spare_rows(int64_t rows, int64_t length) {
    int64_t groups = ceil_div(rows, GROUP), links = middle_groups(length);
    return links == 0 ? 0 : 2 * groups + links - 1 + spare_rows(groups, links);
}

// `spare` has room for spare_rows().
template <class T>
static Status slide(const Slide &job, Slice *spare, cudaStream_t stream, Error *error) {
    auto grid = [&](int64_t rows) {
        return Grid{ceil_div(rows * job.slices.divisor, SLIDE_THREADS), SLIDE_THREADS};
    };
    auto rows_at = [&](const Slice *first, int64_t count) {
        return ClampedRows{reinterpret_cast<const uint8_t *>(first), job.pitch * SLICE_BYTES, count, 0};
    };
    if (job.length <= GROUP) return launch(fold_rows<T>, grid(job.rows), stream, error, job, 1, job.in.flip);
    int64_t groups = ceil_div(job.rows, GROUP), links = middle_groups(job.length);
    if (links > 0) {
        Slide shrink = {job.in,    job.top + GROUP, GROUP, spare + groups * job.pitch, groups + links - 1,
                        job.pitch, job.slices};
        Slide middles = {rows_at(shrink.out, shrink.rows), 0, links, spare, groups, job.pitch, job.slices};
        TRY(launch(fold_rows<T>, grid(shrink.rows), stream, error, shrink, GROUP, 0));
        TRY(slide<T>(middles, shrink.out + shrink.rows * job.pitch, stream, error));
    }
    return launch(slide_rows<T>, grid(groups), stream, error, job, rows_at(spare, groups), links * GROUP);
}

// Makes the first `rows` rows of the transpose.
static Status transpose(Shape shape, const uint8_t *in, uint8_t *out, int64_t rows, void *stream,
                        Error *error) {
    TransposeParams params = {};
    Stage stage = {&transpose_op, transpose_op.name, &params, shape, shape};
    stage.out.width = shape.height;
    stage.out.height = shape.width;
    Band band = {&stage, in, all_rows(&shape), out, {0, rows}, nullptr, nullptr, stream};
    return launcher_for(&transpose_op)(&band, error);
}

// Rows of whole packs transpose fastest. Short ones get only the whole slices that they need.
static int64_t padded_side(int64_t side, int pixel) {
    return round_up(side, side > 4 * PACK_BYTES ? PACK_BYTES : SLICE_BYTES / gcd64(SLICE_BYTES, pixel));
}

static Status launch_morphology(const Band *band, Error *error) {
    const auto *params = static_cast<const MorphologyParams *>(band->stage->params);
    if (params->radius <= MAX_TILE_RADIUS) return launch_morphology_tile(band, error);
    const Shape &shape = band->stage->in;
    int pixel = pixel_bytes(&shape);
    int64_t rows = row_count(band->out_rows), down = useful_radius(params->radius, shape.height),
            across = useful_radius(params->radius, shape.width);
    Shape upright = shape, turned = shape;
    upright.width = padded_side(shape.width, pixel);
    upright.height = turned.width = padded_side(rows, pixel);
    turned.height = shape.width;

    // Each slide writes to `slid`. The first is done with its spare rows before `transposed` is written.
    int64_t size = round_up(image_bytes(&upright), BUFFER_MARGIN);
    int64_t more = max64(spare_rows(rows, 2 * down + 1) * row_bytes(&upright),
                         size + spare_rows(shape.width, 2 * across + 1) * row_bytes(&turned));
    TRY(buffer_reserve(band->scratch, size + more, error));
    uint8_t *slid = band->scratch->data, *transposed = slid + size;
    auto slide_down = [&](ClampedRows in, int64_t first, int64_t radius, int64_t count, const Shape &out,
                          uint8_t *spare) {
        Slide job = {in,
                     first - radius,
                     2 * radius + 1,
                     reinterpret_cast<Slice *>(slid),
                     count,
                     row_bytes(&out) / SLICE_BYTES,
                     Divider(max64(ceil_div(in.stride, SLICE_BYTES), 1))};
        return with_sample(shape, [&](auto sample) {
            return slide<decltype(sample)>(job, reinterpret_cast<Slice *>(spare), stream_of(band), error);
        });
    };
    ClampedRows in = input_rows(band, params->greatest);
    TRY(slide_down(in, band->out_rows.first - band->in_rows.first, down, rows, upright, transposed));
    TRY(transpose(upright, slid, transposed, shape.width, band->stream, error));
    TRY(slide_down({transposed, row_bytes(&turned), shape.width, in.flip}, 0, across, shape.width, turned,
                   transposed + size));
    return transpose(turned, slid, band->out, rows, band->stream, error);
}

LAUNCHER(morphology_op, launch_morphology);

} // namespace morphology_kernels
