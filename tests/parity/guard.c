#include "tests/parity/guard.h"

#include <string.h>

enum { GUARD_BYTES = 64, POISON = 0xa5 };

static Status read_guards(const Backend *backend, const Band *band, int64_t size, uint8_t *guards,
                          Error *error) {
    TRY(backend->copy(band->stream, guards, band->out - GUARD_BYTES, GUARD_BYTES, error));
    TRY(backend->copy(band->stream, guards + GUARD_BYTES, band->out + size, GUARD_BYTES, error));
    return backend->wait(band->stream, error);
}

static Status run_guarded(const Backend *guarded, const Band *band, Error *error) {
    static Buffer poison = {.memory = &host_memory};
    const Backend *backend = ((const GuardedBackend *)guarded)->watched;
    int64_t size = stage_out_bytes(band->stage, band->out_rows);
    if (backend->staging) size = round_up(size, 16);
    TRY(buffer_reserve(&poison, size, error));
    memset(poison.data, POISON, (size_t)size);
    TRY(backend->copy(band->stream, band->out, poison.data, size, error));

    uint8_t before[2 * GUARD_BYTES], after[2 * GUARD_BYTES];
    TRY(read_guards(backend, band, size, before, error));
    TRY(backend->run(backend, band, error));
    TRY(read_guards(backend, band, size, after, error));
    return memcmp(before, after, sizeof before) == 0
               ? STATUS_OK
               : FAIL(error, "%s wrote outside its band", band->stage->name);
}

GuardedBackend guard_backend(const Backend *watched) {
    GuardedBackend guarded = {*watched, watched};
    guarded.base.run = run_guarded;
    return guarded;
}
