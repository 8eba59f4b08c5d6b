/* Serves bands of rows from a reader, whatever order the reader can give them in. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/engine/rows.h"

typedef struct {
    RowReader *reader;
    int64_t next_row; /* of an in-order reader */
    Buffer kept;      /* rows already read that a later band needs */
    RowRange kept_rows;
    bool holds_everything;
} Feed;

Feed feed_open(RowReader *reader);

/* True if feed_read() takes any rows from many threads. If not, bands must come in order, one at a time. */
bool feed_any_order(const Feed *feed);

/* Makes feed_any_order() true, by holding the whole image if it must. */
Status feed_allow_any_order(Feed *feed, Error *error);

/* `keep_from` is the first row that the next band needs. */
Status feed_read(Feed *feed, RowRange rows, int64_t keep_from, uint8_t *pixels, Error *error);

/* Reads the rows that no band needed, so that damage there is found. */
Status feed_drain(Feed *feed, Error *error);

void feed_close(Feed *feed);
