// Turns the scan into a plain stream of bits. In the scan, a data byte of FF is followed by a stuffed 00; FF
// with any other byte is a marker, and more FFs may come before a marker as fill.
#pragma once

#include "cuda/codec/decode/job.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/store_row.cuh"

constexpr uint32_t FIRST_RESTART = 0xd0, RESTART_MARKERS = 8, END_OF_IMAGE = 0xd9;

struct SlabMemory {
    uint32_t kept[RELAY_THREADS / WARP][WARP * STRIP_BYTES / 4 + 1]; // the data bytes of each warp
};

// A thread's bytes of the scan. The masks have a bit for each.
struct Strip {
    Words<STRIP_BYTES / 4> bytes;
    uint32_t data, restarts;
    bool has_ended, is_damaged;
};

__device__ inline uint32_t bits_below(uint32_t bit) {
    return bit < 32 ? (1U << bit) - 1 : ~0U;
}

__device__ inline Strip read_strip(const DecodeJob &job, uint32_t start) {
    Strip strip = {};
    if (start >= job.scan_bytes) return strip;
    const uint8_t *at = job.scan + start;
    strip.bytes = load_packs<STRIP_BYTES / PACK_BYTES>(reinterpret_cast<const uint4 *>(at));
    strip.data = bits_below(job.scan_bytes - start);
    if (start > 0 && at[-1] == 0xff && at[0] != 0xff) strip.data &= ~1U;

    uint32_t escapes = 0;
#pragma unroll
    for (int i = 0; i < int(STRIP_BYTES); i++)
        escapes |= uint32_t(strip.bytes.sample<uint8_t>(i) == 0xff) << i;
    for (escapes &= bits_below(job.scan_bytes - 1 - start); escapes != 0; escapes &= escapes - 1) {
        int i = __ffs(escapes) - 1;
        uint32_t next = at[i + 1], here = 1U << i;
        if (next == 0) {
            strip.data &= ~(here << 1);
            strip.is_damaged |= start + i > 0 && at[i - 1] == 0xff;
        } else if (next == 0xff) {
            strip.data &= ~here;
        } else if (next - FIRST_RESTART < RESTART_MARKERS) {
            strip.data &= ~(here | here << 1);
            strip.restarts |= here;
        } else {
            strip.data &= here - 1;
            strip.has_ended = true;
            strip.is_damaged |= next != END_OF_IMAGE;
            break;
        }
    }
    return strip;
}

// Notes where the strip's markers end their intervals, and checks that they are the ones expected.
__device__ inline void record_markers(const DecodeJob &job, const Strip &strip, uint32_t start,
                                      ScanCounts before) {
    bool is_damaged = strip.is_damaged;
    uint32_t interval = before.restarts;
    for (uint32_t left = strip.restarts; left != 0; left &= left - 1, interval++) {
        uint32_t i = __ffs(left) - 1;
        is_damaged |= job.scan[start + i + 1] != FIRST_RESTART + interval % RESTART_MARKERS;
        if (interval < job.intervals - 1)
            job.interval_ends[interval] = 8 * (before.data_bytes + __popc(strip.data & bits_below(i)));
    }
    if (strip.has_ended) job.interval_ends[job.intervals - 1] = 8 * (before.data_bytes + __popc(strip.data));
    if (is_damaged) job.doubt(JPEG_DAMAGED);
}

// The warp closes up its data bytes in shared memory, and stores them together.
__device__ inline void store_data(const DecodeJob &job, const Strip &strip, uint32_t offset, uint32_t *kept) {
    uint32_t warp_start = __shfl_sync(ALL_LANES, offset, 0);
    uint32_t warp_end = __shfl_sync(ALL_LANES, offset + __popc(strip.data), WARP - 1);
    uint8_t *to = reinterpret_cast<uint8_t *>(kept) + (offset - warp_start);
#pragma unroll
    for (int i = 0; i < int(STRIP_BYTES); i++)
        if (strip.data >> i & 1) *to++ = strip.bytes.sample<uint8_t>(i);
    __syncwarp();
    store_row(reinterpret_cast<uint8_t *>(job.stream) + warp_start, kept, int(warp_end - warp_start));
}

// Every thread calls it, and gets the slab's counts.
__device__ inline ScanCounts unstuff_slab(const DecodeJob &job, uint32_t slab, SlabMemory &memory) {
    // Every other thread block hears from this one before it raises a doubt.
    if (slab == 0 && threadIdx.x == 0) *job.note = JPEG_DECODED;

    uint32_t start = slab * SLAB_BYTES + threadIdx.x * STRIP_BYTES;
    Strip strip = read_strip(job, start);
    Prefix<ScanCounts> counts = join_threads(
        ScanCounts{uint32_t(__popc(strip.data)), uint32_t(__popc(strip.restarts)), strip.has_ended});
    if (threadIdx.x == 0) job.slab_counts[slab].publish(counts.total, job.stamp);

    ScanCounts before = join_posts(job.slab_counts, slab, job.stamp).then(counts.before);
    if (before.has_ended) strip = {};
    record_markers(job, strip, start, before);
    store_data(job, strip, before.data_bytes, memory.kept[threadIdx.x / WARP]);
    return counts.total;
}
