#include "ops/source/fractal/skips.h"

/* A step is linear while d is this many bits below Z, which is little worse than rounding. */
enum { LINEAR_BITS = 48 };

/* A Skip whose radius is still a real number. */
typedef struct {
    Wide a, b, radius;
} Run;

static const Wide zero = {0, 0, EXPONENT_OF_ZERO};

typedef struct {
    const Wide *points;
    int32_t last;
    Wide reach;
    bool extended;
    Skip *skips;
} Builder;

static Wide magnitude(Wide a) {
    return wide_normal((Wide){sqrt(plain_norm(a)), 0, a.exponent});
}

static Run one_step(Wide point) {
    Wide radius = magnitude(point);
    radius.exponent -= LINEAR_BITS;
    bool has_escaped = plain_norm(wide_plain(point, true)) > 4;
    return (Run){{point.re, point.im, point.exponent + 1}, {1, 0, 0}, has_escaped ? zero : wide_normal(radius)};
}

/* d must suit the first run, and what that makes of it must suit the second. */
static Run join(Run first, Run second, Wide reach) {
    Wide drift = wide_multiply(magnitude(first.b), (Wide){-reach.re, 0, reach.exponent}, true);
    Wide room = wide_add(second.radius, drift, true), growth = magnitude(first.a);
    if (room.re <= 0 || first.radius.re == 0) return (Run){zero, zero, zero};
    Wide radius = wide_normal((Wide){room.re / growth.re, 0, room.exponent - growth.exponent});
    return (Run){wide_normal(wide_multiply(second.a, first.a, true)),
                 wide_add(wide_multiply(second.a, first.b, true), second.b, true),
                 wide_size(radius, true) < wide_size(first.radius, true) ? radius : first.radius};
}

static Run build(const Builder *builder, int32_t block, int level) {
    int32_t at = 1 + block * SHORTEST_SKIP, half = level > 0 ? 1 << (level - 1) : 0;
    Run run = level > 0 ? build(builder, block, level - 1) : one_step(builder->points[at]);
    for (int32_t next = at + 1; level == 0 && next < min64(at + SHORTEST_SKIP, builder->last); next++)
        run = join(run, one_step(builder->points[next]), builder->reach);
    if (level > 0 && at + half * SHORTEST_SKIP < builder->last)
        run = join(run, build(builder, block + half, level - 1), builder->reach);

    bool narrows = !builder->extended;
    int64_t radius = run.radius.re > 0 ? wide_size(run.radius, true) : INT64_MIN;
    /* An offset of exactly zero suits any radius, and must not meet a factor that has overflowed. */
    if (narrows && max64(run.a.exponent, run.b.exponent) >= DOUBLE_BIAS - 2) radius = INT64_MIN;
    builder->skips[skip_index(block, level)] =
        (Skip){wide_plain(run.a, narrows), wide_plain(run.b, narrows), radius};
    return run;
}

OrbitPlace place_orbit(int64_t points, bool with_skips, int64_t *end) {
    OrbitPlace place = {*end, *end + points * (int64_t)sizeof(Wide), (int32_t)points - 1,
                        with_skips && points > 2};
    while (place.levels > 0 && SHORTEST_SKIP << (place.levels - 1) < place.last - 1)
        place.levels++;
    *end = place.skips_at + ((int64_t)sizeof(Skip) << place.levels);
    return place;
}

void fill_in_orbit(uint8_t *table, OrbitPlace place, const Wide *points, Wide reach, bool extended) {
    for (int32_t i = 0; i <= place.last; i++)
        ((Wide *)(table + place.points_at))[i] = wide_plain(points[i], !extended);
    Builder builder = {points, place.last, reach, extended, (Skip *)(table + place.skips_at)};
    if (place.levels > 0) build(&builder, 0, place.levels - 1);
}
