// Kernels run as they are launched, but copies are as late as a stream allows, so that a missing wait shows.
// An upload lands when its stream next needs it. A download lands when the host waits, and until then the
// host must leave the pinned source of an upload alone.
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <list>
#include <vector>

#include "ops/core/clock.h"
#include "tests/shim/card.h"

struct ShimStream {};

struct ShimEvent {
    cudaStream_t stream;
    int64_t copies_before;
    double ms;
};

namespace {

enum Direction { TO_CARD, TO_HOST };

struct Copy {
    cudaStream_t stream;
    int64_t number;
    Direction direction;
    char *to; // null once an upload has landed
    const char *pinned_source;
    std::vector<char> bytes;
};

// In the order of their start. The list is never destroyed, because threads may outlive main().
std::list<Copy> &copies = *new std::list<Copy>;
int64_t copies_started;

bool has_uploads(cudaStream_t stream) {
    return std::any_of(copies.begin(), copies.end(), [&](const Copy &copy) {
        return copy.stream == stream && copy.direction == TO_CARD && copy.to;
    });
}

// Runs `work` with the card's memory open, after the stream's uploads.
void in_stream_order(cudaStream_t stream, ShimWork work) {
    CardAccess access;
    for (Copy &copy : copies) {
        if (copy.stream != stream || copy.direction != TO_CARD || !copy.to) continue;
        memcpy(copy.to, copy.bytes.data(), copy.bytes.size());
        copy.to = nullptr;
    }
    work();
}

void land_uploads(cudaStream_t stream) {
    if (has_uploads(stream)) in_stream_order(stream, [] {});
}

// Completes those of the stream's copies that are among the first `count` ever started.
void finish_copies(cudaStream_t stream, int64_t count = INT64_MAX) {
    if (cudaGetLastError()) return copies.clear();
    land_uploads(stream);
    copies.remove_if([&](const Copy &copy) {
        if (copy.stream != stream || copy.number >= count) return false;
        if (copy.direction == TO_HOST) memcpy(copy.to, copy.bytes.data(), copy.bytes.size());
        if (copy.pinned_source && memcmp(copy.pinned_source, copy.bytes.data(), copy.bytes.size()) != 0)
            card_misused("the source of an upload changed before the host waited for it");
        return true;
    });
}

bool awaits_download(cudaStream_t stream, const char *place, size_t size) {
    return std::any_of(copies.begin(), copies.end(), [&](const Copy &copy) {
        return copy.stream == stream && copy.direction == TO_HOST && copy.to < place + size &&
               place < copy.to + copy.bytes.size();
    });
}

void start_copy(char *to, const char *from, size_t size, cudaStream_t stream) {
    auto start = [&] {
        copies.push_back({stream,
                          copies_started++,
                          is_on_card(to) ? TO_CARD : TO_HOST,
                          to,
                          is_on_card(to) && is_pinned(from) ? from : nullptr,
                          {from, from + size}});
    };
    if (!is_on_card(from)) {
        if (awaits_download(stream, from, size)) finish_copies(stream);
        // A staging buffer still holds a band's input when it is reserved for a smaller result.
        if (is_pinned(from) && is_pinned(from + size - 1)) ASAN_UNPOISON_MEMORY_REGION(from, size);
        start();
    } else if (is_on_card(to)) {
        in_stream_order(stream, [&] { memcpy(to, from, size); });
    } else {
        in_stream_order(stream, start);
    }
}

bool is_of_kind(const void *to, const void *from, cudaMemcpyKind kind) {
    return kind == cudaMemcpyDefault || (is_on_card(to) == (kind != cudaMemcpyDeviceToHost) &&
                                         is_on_card(from) == (kind != cudaMemcpyHostToDevice));
}

cudaError_t wait_for(cudaStream_t stream, int64_t count) {
    std::lock_guard guard(card_lock);
    finish_copies(stream, count);
    return cudaGetLastError();
}

} // namespace

void finish_all_copies() {
    while (!copies.empty())
        finish_copies(copies.front().stream);
}

cudaError_t shim_on_card(cudaStream_t stream, ShimWork work) {
    std::lock_guard guard(card_lock);
    if (count_launch() == cudaSuccess) in_stream_order(stream, work);
    return cudaGetLastError();
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    std::lock_guard guard(card_lock);
    if (cudaGetLastError() || width == 0) return cudaGetLastError();
    if (!is_of_kind(to, from, kind)) return cudaErrorInvalidValue;
    for (size_t row = 0; row < height; row++)
        start_copy(static_cast<char *>(to) + row * to_pitch, static_cast<const char *>(from) + row * from_pitch,
                   width, stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    cudaError_t code = cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr);
    return code ? code : cudaStreamSynchronize(nullptr);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return cudaMemcpy2D(to, size, from, size, size, 1, kind);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    std::lock_guard guard(card_lock);
    if (!cudaGetLastError()) in_stream_order(stream, [&] { memset(to, byte, size); });
    return cudaGetLastError();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    if (cudaGetLastError()) return cudaGetLastError();
    *stream = new ShimStream;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    cudaError_t code = cudaStreamSynchronize(stream);
    delete stream;
    return code;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return wait_for(stream, INT64_MAX);
}

cudaError_t cudaDeviceSynchronize() {
    std::lock_guard guard(card_lock);
    finish_all_copies();
    return cudaGetLastError();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    *event = new ShimEvent();
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, 0);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    std::lock_guard guard(card_lock);
    *event = {stream, copies_started, clock_ms()};
    return cudaGetLastError();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return wait_for(event->stream, event->copies_before);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t event, unsigned) {
    return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = float(stop->ms - start->ms);
    return cudaGetLastError();
}
