// Compaction in three steps: flag the items to keep, scan the flags into places, and send each item to its
// place.
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/array/compact.h"
}

static __global__ void flag_items(Compaction job, int64_t *flags, int64_t length) {
    int64_t item = thread_index();
    if (item < length) flags[item] = item < job.items && compaction_keeps(&job, item);
}

static __global__ void scatter_items(Compaction job, const int64_t *places, int64_t *count) {
    int64_t item = thread_index();
    if (item >= job.items) return;
    bool kept = compaction_keeps(&job, item);
    if (kept) compaction_emit(&job, item, places[item]);
    if (item == job.items - 1) *count = places[item] + kept;
}

Status compact_by_scan(const Band *band, Error *error) {
    Launcher run(stream_of(band), static_cast<const CompactParams *>(band->stage->params)->method, error);
    Compaction job = compaction_of(band);
    int64_t length = power_of_two_above(job.items);
    TRY(buffer_reserve(band->scratch, length * int64_t(sizeof(int64_t)), error));
    auto *places = reinterpret_cast<int64_t *>(band->scratch->data);
    TRY(run(flag_items, length, job, places, length));
    TRY(blelloch_scan(run, places, length, true));
    return run(scatter_items, job.items, job, places, band->note);
}
