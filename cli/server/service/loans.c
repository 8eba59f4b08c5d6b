#include "cli/server/service/loans.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t number;
    CachedBlock *block; /* NULL if the card had no room for it */
    uint8_t *host_copy;
    int64_t copy_offset, copy_size;
} Loan;

/* The caller holds the lock. */
static Loan *find(const Loans *loans, int64_t number) {
    for (size_t i = 0; i < loans->list.size / sizeof(Loan); i++)
        if (((Loan *)loans->list.data)[i].number == number) return (Loan *)loans->list.data + i;
    return NULL;
}

/* Allocating is slow, so it happens outside the lock, and another thread may have been quicker. */
static const CachedBlock *record(Loans *loans, int64_t number, CachedBlock *block) {
    pthread_mutex_lock(&loans->lock);
    if (!find(loans, number)) bytes_append(&loans->list, &(Loan){number}, sizeof(Loan));
    Loan *loan = find(loans, number);
    if (loan && !loan->block) loan->block = block;
    const CachedBlock *recorded = loan ? loan->block : NULL;
    pthread_mutex_unlock(&loans->lock);
    if (block && recorded != block) cache_return_block(block);
    return recorded;
}

Status loans_add(Loans *loans, Place place, bool shared, const CachedBlock **block, Error *error) {
    if (place.block_size <= 0 || place.block_size > INT64_C(1) << 60)
        return FAIL(error, "the server cannot lend that much memory");
    CachedBlock *taken = NULL;
    Status status = cache_take_block(place.block_size, shared, &taken, error);
    *block = record(loans, place.block, taken);
    if (*block) return STATUS_OK;
    return status != STATUS_OK ? status : FAIL_MEMORY(error);
}

static void drop_host_copy(Loan *loan) {
    free(loan->host_copy);
    loan->host_copy = NULL;
}

Status loans_locate(Loans *loans, Place place, int64_t size, Access access, uint8_t **address, Error *error) {
    *address = NULL;
    if (place.block == NO_BLOCK) return STATUS_OK;
    pthread_mutex_lock(&loans->lock);
    Loan *loan = find(loans, place.block);
    const CachedBlock *block = loan ? loan->block : NULL;
    bool was_refused = loan && !block;
    if (loan && access == ACCESS_WRITE) drop_host_copy(loan);
    pthread_mutex_unlock(&loans->lock);
    if (was_refused && access == ACCESS_READ) {
        error_set(error, "cannot get %zu MB of GPU memory; try --cpu", (size_t)place.block_size / 1000000 + 1);
        error->fault = FAULT_CARD_FULL;
        return STATUS_FAILED;
    }
    if (!block) TRY(loans_add(loans, place, false, &block, error));
    if (place.offset < 0 || size < 0 || size > block->size - place.offset)
        return FAIL(error, "a request reaches outside the memory that the server lent");
    *address = block->data + place.offset;
    return STATUS_OK;
}

void loans_keep_host_copy(Loans *loans, Place place, const void *bytes, int64_t size) {
    uint8_t *copy = malloc((size_t)size + BUFFER_MARGIN);
    if (copy) memcpy(copy, bytes, (size_t)size);
    pthread_mutex_lock(&loans->lock);
    Loan *loan = find(loans, place.block);
    bool is_kept = loan && !loan->host_copy; /* another thread may be reading the one that it has */
    if (is_kept) *loan = (Loan){loan->number, loan->block, copy, place.offset, size};
    pthread_mutex_unlock(&loans->lock);
    if (!is_kept) free(copy);
}

const void *loans_host_copy(Loans *loans, Place place, int64_t size) {
    pthread_mutex_lock(&loans->lock);
    const Loan *loan = find(loans, place.block);
    const void *copy =
        loan && loan->copy_offset == place.offset && loan->copy_size >= size ? loan->host_copy : NULL;
    pthread_mutex_unlock(&loans->lock);
    return copy;
}

static void end_loan(Loans *loans, Loan *loan) {
    drop_host_copy(loan);
    if (loan->block) cache_return_block(loan->block);
    loans->list.size -= sizeof(Loan);
    memmove(loan, loans->list.data + loans->list.size, sizeof(Loan));
}

void loans_return(Loans *loans, int64_t number) {
    pthread_mutex_lock(&loans->lock);
    Loan *loan = find(loans, number);
    if (loan) end_loan(loans, loan);
    pthread_mutex_unlock(&loans->lock);
}

void loans_return_all(Loans *loans) {
    pthread_mutex_lock(&loans->lock);
    while (loans->list.size > 0)
        end_loan(loans, (Loan *)loans->list.data);
    bytes_free(&loans->list);
    pthread_mutex_unlock(&loans->lock);
}
