// Neighbouring samples of any type, moved by one instruction. Where a kernel mixes types, a group of the widest
// fills a 16-byte pack and the others fill part of one, so that every access of a warp is contiguous.
#pragma once

#include <algorithm>

#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/core/samples.h"
}

constexpr int bytes_of(int type) {
    return type == SAMPLE_U8 ? 1 : type == SAMPLE_U16 ? 2 : type == SAMPLE_I64 ? 8 : 4;
}

// How many samples make a group, for a kernel that handles these types. Never fewer than fill an int.
template <int... TYPES>
constexpr int GROUP_SAMPLES = std::max(4, PACK_BYTES / std::max({bytes_of(TYPES)...}));

template <int TYPE, int COUNT>
struct alignas(std::min(COUNT *bytes_of(TYPE), PACK_BYTES)) SampleGroup {
    static constexpr int SIZE = bytes_of(TYPE), WORDS = COUNT * SIZE / 4;
    using Narrow = std::conditional_t<SIZE == 1, uint8_t, uint16_t>;
    Words<WORDS> words;

    // Group `index` of `samples`, which start on a 16-byte boundary.
    __device__ static SampleGroup load(const uint8_t *samples, int64_t index) {
        return reinterpret_cast<const SampleGroup *>(samples)[index];
    }

    // The same from any address. All threads take the same branch.
    __device__ static SampleGroup load_anywhere(const uint8_t *samples, int64_t index) {
        if (reinterpret_cast<uintptr_t>(samples) % PACK_BYTES == 0) return load(samples, index);
        return {load_unaligned<WORDS>(samples + index * (COUNT * SIZE))};
    }

    // The group whose sample i has the bits `bits(i)`. It is not for int64.
    template <class Bits>
    __device__ static SampleGroup make(Bits bits) {
        SampleGroup group;
        if constexpr (SIZE < 4) {
            group.words = make_words<Narrow, WORDS>(bits);
        } else {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                group.words.at[i] = bits(i);
        }
        return group;
    }

    __device__ void store(uint8_t *samples, int64_t index) const {
        reinterpret_cast<SampleGroup *>(samples)[index] = *this;
    }

    __device__ auto bits(int i) const {
        if constexpr (SIZE < 4)
            return words.template sample<Narrow>(i);
        else if constexpr (SIZE == 4)
            return words.at[i];
        else
            return uint64_t(words.at[2 * i + 1]) << 32 | words.at[2 * i];
    }

    __device__ double real(int i) const {
        return real_of_bits(bits(i), SampleType(TYPE));
    }
};

// Calls `body` with a constant for any sample type but int64.
template <class Body>
Status with_image_type(SampleType type, Body body) {
    return with_constant<SAMPLE_U8, SAMPLE_U16, SAMPLE_I32, SAMPLE_F32>(type, body);
}

template <class Body>
Status with_any_type(SampleType type, Body body) {
    return with_constant<SAMPLE_U8, SAMPLE_U16, SAMPLE_I32, SAMPLE_I64, SAMPLE_F32>(type, body);
}
