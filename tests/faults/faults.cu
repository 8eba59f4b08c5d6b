// Plants one fault in a sound round trip to the card, to prove that the shim and the sanitizers notice it:
//
//     faults-shim [FAULT]
//
// It exits with 0 only if nothing stopped it and the right bytes came back.
#include <limits.h>
#include <stdio.h>

#include <algorithm>

#include "cuda/core/launch.cuh"

extern "C" {
#include "cuda/backend.h"
}

constexpr int SIZE = 64, OVER_READ = 1000;
static const char *planted = "";

static bool has(const char *fault) {
    return strcmp(planted, fault) == 0;
}

static __global__ void add_one(const uint8_t *in, uint8_t *out, int stray) {
    *static_cast<const volatile uint8_t *>(in + threadIdx.x + stray);
    out[threadIdx.x] = in[threadIdx.x] + 1;
}

// As a worker's buffers do, this one has held a larger band before.
static Status reuse(Buffer *buffer, Error *error) {
    TRY(buffer_reserve(buffer, 1 << 20, error));
    return buffer_reserve(buffer, SIZE, error);
}

static Status round_trip(const Backend &card, Error *error) {
    static Buffer source = {card.staging}, result = {card.staging}, in = {card.memory}, out = {card.memory},
                  host = {&host_memory};
    static void *stream, *other_stream;
    Buffer *buffers[] = {&source, &result, &in, &out, &host};
    for (Buffer *buffer : buffers)
        TRY(reuse(buffer, error));
    TRY(card.open_stream(&stream, error));
    TRY(card.open_stream(&other_stream, error));

    memset(source.data, 7, SIZE);
    TRY(card.copy(has("other-stream") ? other_stream : stream, in.data, source.data, SIZE, error));
    TRY(launch(add_one, {1, SIZE}, static_cast<cudaStream_t>(stream), error, in.data, out.data,
               has("card-over-read") ? OVER_READ : 0));
    if (has("source-reused")) source.data[0] = 0;
    TRY(card.copy(stream, result.data, out.data, SIZE, error));
    if (!has("no-wait")) TRY(card.wait(stream, error));

    memcpy(host.data, has("host-reads-card") ? out.data : result.data, SIZE);
    *static_cast<volatile uint8_t *>(host.data + (has("host-over-read") ? OVER_READ : 0));
    [[maybe_unused]] volatile int sum = INT_MAX - SIZE + (has("overflow") ? host.data[0] * SIZE : 0);
    for (int i = 0; has("leak") && i < 1000; i++) {
        Buffer lost = {card.memory};
        TRY(buffer_reserve(&lost, SIZE, error));
    }
    return std::count(host.data, host.data + SIZE, 8) == SIZE ? STATUS_OK
                                                              : FAIL(error, "wrong bytes came back");
}

int main(int argc, char **argv) {
    if (argc > 1) planted = argv[1];
    Backend card;
    Error error = {};
    if (cuda_open_backend(&card, &error) == STATUS_OK && round_trip(card, &error) == STATUS_OK) return 0;
    puts(error.cause);
    return 1;
}
