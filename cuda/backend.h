/* The CUDA back end. A build without CUDA links absent.c in its place. */
#pragma once

#include "ops/engine/backend.h"

typedef struct {
    char name[128];
    int major, minor; /* compute capability */
    int64_t memory_bytes;
} CudaCard;

/* What is built in, for --version; NULL if CUDA is not. */
const char *cuda_build_description(void);

/* Trades overlap between streams for a quicker start, as suits this many images. It sets an environment
 * variable, so call it before any thread starts and before any other function here. */
void cuda_prepare(int64_t images);

/* Loads the driver's library to ask it, which takes milliseconds. */
bool cuda_driver_is_present(void);
/* The same for a process that may never use CUDA itself: the driver's device file is proof enough. */
bool cuda_driver_is_likely(void);

/* True if a process that used the first visible card would shut others out. Asking does not occupy the card. */
bool cuda_card_is_exclusive(void);

/* For a server, which may get any batch: undoes the worst of a cuda_prepare() by the command that started it.
 */
void cuda_prepare_to_serve(void);

/* These fail with STATUS_NO_GPU and the reason. */
Status cuda_count_cards(int *count, Error *error);
Status cuda_check_card(int index, CudaCard *card, Error *error);
Status cuda_open_backend(Backend *backend, Error *error); /* on the first visible card */

enum { TRIP_ALLOCATE, TRIP_UPLOAD, TRIP_KERNEL, TRIP_DOWNLOAD, TRIP_FREE, TRIP_PHASES };

/* A mandel stage's --method 1 to 4, from allocation to counts in host memory, with each phase's time. */
Status cuda_mandel_trip(const Stage *stage, RowRange rows, int32_t *counts, double ms[TRIP_PHASES],
                        Error *error);
