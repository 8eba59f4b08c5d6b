// add, subtract, multiply and divide: one read of each image and one write. Most cards are slow at doubles, so
// these are used only where floats would give other bytes.
#include "cuda/arithmetic/map_groups.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/arithmetic/arithmetic.h"
}

// The two kinds of second operand. Each gives groups that have real(i), and bits(i) if floats will do.
template <int TYPE>
struct OtherImage {
    static constexpr int HELD_AS = TYPE;
    static constexpr bool MAY_USE_FLOATS = true;
    const uint8_t *samples;

    template <int COUNT>
    __device__ auto load(int64_t index) const {
        return SampleGroup<TYPE, COUNT>::load_anywhere(samples, index);
    }
};

// As a float32 if the input is one, which the plan has rounded it to.
template <int IN>
struct OtherNumber {
    static constexpr int HELD_AS = IN;
    static constexpr bool MAY_USE_FLOATS = IN == SAMPLE_F32;
    double number;

    template <int COUNT>
    __device__ OtherNumber load(int64_t) const {
        return *this;
    }
    __device__ double real(int) const {
        return number;
    }
    __device__ uint32_t bits(int) const {
        return bits_of_float(float(number));
    }
};

// A quotient of 16-bit integers that rounds to the same integer as the true one, at a third of a division's
// cost. The quick division is off by 2 in the last place at most, and a quotient that is not a half lies 64 or
// more from one. So dropping five bits makes every half exact, and nothing else a half.
static __device__ float quick_quotient(uint32_t a, uint32_t b) {
    return float_of_bits((bits_of_float(__fdividef(float(a), float(b))) + 16) & ~31U);
}

template <int IN, class Other>
struct Calculation {
    static constexpr int OTHER = Other::HELD_AS, SAMPLES = GROUP_SAMPLES<IN, OTHER>;
    static constexpr bool IN_FLOAT = Other::MAY_USE_FLOATS && OTHER != SAMPLE_I32 &&
                                     (IN == SAMPLE_F32 || (IN != SAMPLE_I32 && OTHER != SAMPLE_F32));
    using Group = SampleGroup<IN, SAMPLES>;
    const uint8_t *in;
    Other other;
    uint8_t *out;
    Operator operation;
    Limits limits;

    struct Loaded {
        Group a;
        decltype(std::declval<Other>().template load<SAMPLES>(0)) b;
    };

    __device__ Loaded load(int64_t index) const {
        return {Group::load(in, index), other.template load<SAMPLES>(index)};
    }

    template <Operator OPERATION>
    __device__ Group calculate(const Loaded &both) const {
        return Group::make([&](int i) {
            if constexpr (IN_FLOAT && IN != SAMPLE_F32 && OPERATION == OPERATOR_DIVIDE)
                return nearest_sample_to_float(quick_quotient(both.a.bits(i), both.b.bits(i)),
                                               float(limits.high), SampleType(IN));
            else if constexpr (IN_FLOAT)
                return calculate_in_float(OPERATION, float_of_sample(both.a.bits(i), SampleType(IN)),
                                          float_of_sample(both.b.bits(i), SampleType(OTHER)),
                                          float(limits.high), SampleType(IN));
            else
                return nearest_sample(CALCULATE(OPERATION, both.a.real(i), both.b.real(i)), limits,
                                      SampleType(IN));
        });
    }

    __device__ void store(int64_t index, const Loaded &both) const {
        Group result = operation == OPERATOR_ADD        ? calculate<OPERATOR_ADD>(both)
                       : operation == OPERATOR_SUBTRACT ? calculate<OPERATOR_SUBTRACT>(both)
                       : operation == OPERATOR_MULTIPLY ? calculate<OPERATOR_MULTIPLY>(both)
                                                        : calculate<OPERATOR_DIVIDE>(both);
        result.store(out, index);
    }
};

// Repeats each sample of a gray image for all channels of a pixel.
template <class T>
__global__ void spread_samples(const T *gray, int64_t count, int spread, T *out) {
    if (thread_index() >= count) return;
    T sample = gray[thread_index()];
    for (int c = 0; c < spread; c++)
        out[thread_index() * spread + c] = sample;
}

static Status spread_into_scratch(const Band *band, const ArithmeticParams *params, Error *error) {
    int size = sample_bytes(params->other_type);
    int64_t pixels = band_out_pixels(band);
    TRY(buffer_reserve(band->scratch, pixels * params->spread * size, error));
    auto spread = [&](auto sample) {
        using T = decltype(sample);
        return launch(spread_samples<T>, {ceil_div(pixels, MAP_THREADS), MAP_THREADS}, stream_of(band), error,
                      reinterpret_cast<const T *>(band_other_samples(band)), pixels, params->spread,
                      reinterpret_cast<T *>(band->scratch->data));
    };
    return size == 1 ? spread(uint8_t()) : size == 2 ? spread(uint16_t()) : spread(uint32_t());
}

template <int IN, class Other>
static Status calculate_with(const Band *band, Other other, Error *error) {
    Operator operation = static_cast<const ArithmeticParams *>(band->stage->params)->operation;
    return launch_map(
        band, Calculation<IN, Other>{band->in, other, band->out, operation, limits_of(&band->stage->out)},
        error);
}

static Status launch_arithmetic(const Band *band, Error *error) {
    const auto *params = static_cast<const ArithmeticParams *>(band->stage->params);
    // Eight-bit samples meet a number in a lookup.
    if (params->spread == 0)
        return with_constant<SAMPLE_U16, SAMPLE_I32, SAMPLE_F32>(band->stage->in.type, [&](auto in) {
            return calculate_with<decltype(in)::value>(band, OtherNumber<decltype(in)::value>{params->number},
                                                       error);
        });
    if (params->spread > 1) TRY(spread_into_scratch(band, params, error));
    const uint8_t *samples = params->spread > 1 ? band->scratch->data : band_other_samples(band);
    return with_image_type(band->stage->in.type, [&](auto in) {
        return with_image_type(params->other_type, [&](auto other) {
            return calculate_with<decltype(in)::value>(band, OtherImage<decltype(other)::value>{samples},
                                                       error);
        });
    });
}

LAUNCHER(arithmetic_op, launch_arithmetic);
