// Samples travel packed in ints, and ints in 16-byte packs. Indices into Words must be compile-time
// constants once loops are unrolled, or the array leaves the registers.
#pragma once

#include "cuda/core/launch.cuh"

constexpr int PACK_BYTES = 16;

template <int COUNT>
struct Words {
    uint32_t at[COUNT];

    template <class T>
    __device__ uint32_t sample(int index) const {
        if constexpr (sizeof(T) == 1) return __byte_perm(at[index / 4], 0, 0x4440 + index % 4);
        return index % 2 ? at[index / 2] >> 16 : at[index / 2] & 0xffff;
    }

    __device__ uint4 pack(int index = 0) const {
        return make_uint4(at[4 * index], at[4 * index + 1], at[4 * index + 2], at[4 * index + 3]);
    }
};

// Words whose sample i is `value(i)`, which must fit in T.
template <class T, int COUNT, class Value>
__device__ Words<COUNT> make_words(Value value) {
    Words<COUNT> words;
#pragma unroll
    for (int w = 0; w < COUNT; w++) {
        if constexpr (sizeof(T) == 1)
            words.at[w] = __byte_perm(__byte_perm(value(4 * w), value(4 * w + 1), 0x40),
                                      __byte_perm(value(4 * w + 2), value(4 * w + 3), 0x40), 0x5410);
        else
            words.at[w] = __byte_perm(value(2 * w), value(2 * w + 1), 0x5410);
    }
    return words;
}

// Four numbers, each clipped to 0..255, as the bytes of a word.
__device__ inline uint32_t clipped_bytes(int32_t a, int32_t b, int32_t c, int32_t d) {
    uint32_t word = 0;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(d), "r"(c));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(b), "r"(a));
#else
    const int32_t values[] = {d, c, b, a};
    for (int32_t value : values)
        word = word << 8 | min(max(value, 0), 255);
#endif
    return word;
}

template <int PACKS>
__device__ Words<4 * PACKS> load_packs(const uint4 *from) {
    Words<4 * PACKS> words;
#pragma unroll
    for (int p = 0; p < PACKS; p++) {
        uint4 pack = __ldg(from + p);
        words.at[4 * p] = pack.x, words.at[4 * p + 1] = pack.y, words.at[4 * p + 2] = pack.z,
                     words.at[4 * p + 3] = pack.w;
    }
    return words;
}

// A load from any address: aligned ints, funnel-shifted into place. It reads up to 4 bytes more than it gives.
// Nothing waits for memory until words() is called.
template <int COUNT>
struct UnalignedLoad {
    uint32_t aligned[COUNT + 1], skew;

    __device__ explicit UnalignedLoad(const uint8_t *from)
        : skew(uint32_t(reinterpret_cast<uintptr_t>(from)) & 3) {
#pragma unroll
        for (int w = 0; w <= COUNT; w++)
            aligned[w] = __ldg(reinterpret_cast<const uint32_t *>(from - skew) + w);
    }

    __device__ Words<COUNT> words() const {
        Words<COUNT> shifted;
#pragma unroll
        for (int w = 0; w < COUNT; w++)
            shifted.at[w] = __funnelshift_r(aligned[w], aligned[w + 1], 8 * skew);
        return shifted;
    }
};

template <int COUNT>
__device__ Words<COUNT> load_unaligned(const uint8_t *from) {
    return UnalignedLoad<COUNT>(from).words();
}

// Words whose byte i is byte `source(i)` of `in`. A word that draws on two others takes one instruction.
template <int COUNT, int IN, class Source>
__device__ Words<COUNT> permute_bytes(const Words<IN> &in, Source source) {
    Words<COUNT> out;
#pragma unroll
    for (int w = 0; w < COUNT; w++) {
        int a = source(4 * w), b = source(4 * w + 1), c = source(4 * w + 2), d = source(4 * w + 3);
        int low = min(min(a, b), min(c, d)) / 4, high = max(max(a, b), max(c, d)) / 4;
        if (high - low <= 1)
            out.at[w] = __byte_perm(in.at[low], in.at[high],
                                    (a - 4 * low) + ((b - 4 * low) << 4) + ((c - 4 * low) << 8) +
                                        ((d - 4 * low) << 12));
        else
            out.at[w] = __byte_perm(__byte_perm(in.at[a / 4], in.at[b / 4], a % 4 | (4 + b % 4) << 4),
                                    __byte_perm(in.at[c / 4], in.at[d / 4], c % 4 | (4 + d % 4) << 4), 0x5410);
    }
    return out;
}

// The 16 bytes that start `offset` bytes into `words`, which must hold all of them.
template <int COUNT>
__device__ uint4 pack_at(Words<COUNT> words, uint32_t offset) {
#pragma unroll
    for (int skipped = 1; skipped < COUNT - 4; skipped++) {
        bool skip = offset > 4;
        offset -= skip ? 4 : 0;
#pragma unroll
        for (int w = 0; w < COUNT - skipped; w++)
            words.at[w] = skip ? words.at[w + 1] : words.at[w];
    }
#pragma unroll
    for (int w = 0; w < 4 && w + 1 < COUNT; w++)
        words.at[w] = __funnelshift_rc(words.at[w], words.at[w + 1], 8 * offset);
    return words.pack();
}
