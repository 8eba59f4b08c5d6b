// The card's memory is one mapping, so that a single mprotect() shuts the host out of all of it.
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <map>

#include "tests/shim/card.h"

namespace {

constexpr size_t CARD_BYTES = size_t(64) << 30, HUGE_PAGE = 2 << 20, ALIGNMENT = 256;
// AddressSanitizer is told that this much on either side of a block is out of bounds.
constexpr size_t GAP = 16 << 10;
// A program may leave a few buffers for its exit to free. One that leaks in a loop leaves many.
constexpr size_t MOST_BLOCKS_AT_EXIT = 256;

// Sizes by address. They are never destroyed, because threads may outlive main().
using Blocks = std::map<char *, size_t, std::less<>>;
Blocks &card_blocks = *new Blocks, &pinned_blocks = *new Blocks;

char *card;
size_t bytes_used, open_extent, extent; // `extent` covers all that was ever handed out

size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

void check_for_leaks() {
    if (card_blocks.size() > MOST_BLOCKS_AT_EXIT) card_misused("the card's memory leaks");
}

void map_card() {
    void *mapping =
        mmap(nullptr, CARD_BYTES + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) card_misused("there is no address space for the card");
    card = static_cast<char *>(mapping) + -uintptr_t(mapping) % HUGE_PAGE;
    madvise(card, CARD_BYTES, MADV_HUGEPAGE); // mprotect() pays for each page
    atexit(check_for_leaks);
}

char *first_fit(size_t size) {
    char *place = card + GAP;
    for (auto [block, block_size] : card_blocks) {
        if (place + size + GAP <= block) break;
        place = block + round_up(block_size, ALIGNMENT) + GAP;
    }
    return place + size + GAP <= card + CARD_BYTES ? place : nullptr;
}

size_t capacity() {
    return card_setting("SHIM_CARD_BYTES", CARD_BYTES);
}

} // namespace

bool is_on_card(const void *place) {
    return card && uintptr_t(place) - uintptr_t(card) < CARD_BYTES;
}

bool is_pinned(const void *place) {
    auto after = pinned_blocks.upper_bound(static_cast<const char *>(place));
    return after != pinned_blocks.begin() && (--after, place < after->first + after->second);
}

CardAccess::CardAccess() {
    if (open_extent != extent) mprotect(card, extent, PROT_READ | PROT_WRITE);
    open_extent = extent;
}

// Closing after every access would double the time of a long sweep, and a sweep repeats each mistake often.
CardAccess::~CardAccess() {
    constexpr int64_t ALWAYS_UNTIL = 1000, THEN_ONE_IN = 29;
    static int64_t accesses;
    if (++accesses > ALWAYS_UNTIL && accesses % THEN_ONE_IN != 0) return;
    mprotect(card, extent, PROT_NONE);
    open_extent = 0;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    std::lock_guard guard(card_lock);
    *total = capacity();
    *available = *total - min(bytes_used, *total);
    return cudaGetLastError();
}

cudaError_t cudaMalloc(void **block, size_t size) {
    std::lock_guard guard(card_lock);
    if (cudaGetLastError()) return cudaGetLastError();
    if (!card) map_card();
    char *place = size <= capacity() - bytes_used ? first_fit(size) : nullptr;
    if (!place) return cudaErrorMemoryAllocation;
    card_blocks[place] = size;
    bytes_used += size;
    extent = max(extent, round_up(place + size + GAP - card, HUGE_PAGE));
    ASAN_POISON_MEMORY_REGION(place - GAP, GAP + round_up(size, ALIGNMENT) + GAP);
    ASAN_UNPOISON_MEMORY_REGION(place, size);
    CardAccess access;
    *block = memset(place, 0xcd, size); // so that nothing passes by reading zeros
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **block, size_t *pitch, size_t width, size_t height) {
    *pitch = round_up(width, 64);
    return cudaMalloc(block, *pitch * height);
}

// Freeing waits for the whole card, as the real calls do.
cudaError_t cudaFree(void *block) {
    std::lock_guard guard(card_lock);
    if (!block) return cudaGetLastError();
    finish_all_copies();
    auto found = card_blocks.find(static_cast<char *>(block));
    if (found == card_blocks.end()) card_misused("cudaFree() was given what cudaMalloc() did not return");
    ASAN_POISON_MEMORY_REGION(block, found->second);
    bytes_used -= found->second;
    card_blocks.erase(found);
    return cudaGetLastError();
}

cudaError_t cudaHostRegister(void *block, size_t size, unsigned) {
    std::lock_guard guard(card_lock);
    if (cudaGetLastError()) return cudaGetLastError();
    if (card_setting("SHIM_NO_PINNING", 0)) return cudaErrorMemoryAllocation;
    pinned_blocks[static_cast<char *>(block)] = size;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *block) {
    std::lock_guard guard(card_lock);
    finish_all_copies();
    return pinned_blocks.erase(static_cast<char *>(block)) ? cudaGetLastError() : cudaErrorInvalidValue;
}

cudaError_t cudaHostAlloc(void **block, size_t size, unsigned flags) {
    void *place = nullptr;
    if (posix_memalign(&place, ALIGNMENT, size) != 0) return cudaErrorMemoryAllocation;
    cudaError_t code = cudaHostRegister(place, size, flags);
    if (code == cudaSuccess)
        *block = memset(place, 0xcd, size);
    else
        free(place);
    return code;
}

cudaError_t cudaFreeHost(void *block) {
    cudaError_t code = block ? cudaHostUnregister(block) : cudaSuccess;
    free(block);
    return code;
}
