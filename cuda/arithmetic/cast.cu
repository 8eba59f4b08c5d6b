// cast: one read and one write of each sample.
#include "cuda/arithmetic/map_groups.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/arithmetic/cast.h"
}

template <int IN, int OUT, bool STRETCHES>
struct Cast {
    static constexpr int SAMPLES = GROUP_SAMPLES<IN, OUT>;
    using Group = SampleGroup<IN, SAMPLES>;
    const uint8_t *in;
    uint8_t *out;
    Stretching range;
    Limits limits;

    __device__ Group load(int64_t index) const {
        return Group::load(in, index);
    }

    __device__ void store(int64_t index, const Group &group) const {
        auto result = [&](int i) {
            // A float holds every sample of these types, and most cards are slow at doubles.
            if constexpr (!STRETCHES && IN != SAMPLE_I32 && IN != SAMPLE_I64 && OUT != SAMPLE_I32)
                return nearest_sample_to_float(float_of_sample(group.bits(i), SampleType(IN)),
                                               float(limits.high), SampleType(OUT));
            else
                return nearest_sample(STRETCHES ? stretched(group.real(i), range) : group.real(i), limits,
                                      SampleType(OUT));
        };
        SampleGroup<OUT, SAMPLES>::make(result).store(out, index);
    }
};

static Status launch_cast(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    Stretching range = static_cast<const CastParams *>(stage->params)->range;
    return with_any_type(stage->in.type, [&](auto in) {
        return with_image_type(stage->out.type, [&](auto out) {
            return with_constant<0, 1>(range.span > 0, [&](auto stretches) {
                using Map = Cast<decltype(in)::value, decltype(out)::value, decltype(stretches)::value>;
                return launch_map(band, Map{band->in, band->out, range, limits_of(&stage->out)}, error);
            });
        });
    });
}

LAUNCHER(cast_op, launch_cast);
