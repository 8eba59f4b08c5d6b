#include "ops/engine/feed.h"

#include <string.h>

enum { SKIP_BYTES = 256 << 10 };

Feed feed_open(RowReader *reader) {
    return (Feed){.reader = reader, .kept = {.memory = &host_memory}};
}

bool feed_any_order(const Feed *feed) {
    return feed->reader->any_order || feed->holds_everything;
}

static Status read_until(Feed *feed, int64_t end, uint8_t *pixels, Error *error) {
    RowRange rows = {feed->next_row, end};
    if (row_count(rows) <= 0) return STATUS_OK;
    feed->next_row = end;
    return feed->reader->read(feed->reader, rows, pixels, error);
}

static Status skip_until(Feed *feed, int64_t end, Error *error) {
    int64_t stride = row_bytes(&feed->reader->shape), step = ceil_div(SKIP_BYTES, stride);
    while (feed->next_row < end) {
        feed->kept_rows = (RowRange){0, 0};
        TRY(buffer_reserve(&feed->kept, step * stride, error));
        TRY(read_until(feed, min64(end, feed->next_row + step), feed->kept.data, error));
    }
    return STATUS_OK;
}

Status feed_allow_any_order(Feed *feed, Error *error) {
    if (feed_any_order(feed)) return STATUS_OK;
    const Shape *shape = &feed->reader->shape;
    TRY(buffer_reserve(&feed->kept, image_bytes(shape), error));
    feed->kept_rows = all_rows(shape);
    feed->holds_everything = true;
    return read_until(feed, shape->height, feed->kept.data, error);
}

Status feed_read(Feed *feed, RowRange rows, int64_t keep_from, uint8_t *pixels, Error *error) {
    if (feed->reader->any_order) return feed->reader->read(feed->reader, rows, pixels, error);

    int64_t stride = row_bytes(&feed->reader->shape);
    int64_t reused = clamp64(feed->kept_rows.end - rows.first, 0, row_count(rows));
    if (reused > 0)
        memcpy(pixels, feed->kept.data + (rows.first - feed->kept_rows.first) * stride,
               (size_t)(reused * stride));
    if (feed->holds_everything) return STATUS_OK;

    TRY(skip_until(feed, rows.first, error));
    TRY(read_until(feed, rows.end, pixels + reused * stride, error));
    RowRange keep = {min64(keep_from, rows.end), rows.end};
    if (row_count(keep) > 0) {
        TRY(buffer_reserve(&feed->kept, row_count(keep) * stride, error));
        memcpy(feed->kept.data, pixels + (keep.first - rows.first) * stride,
               (size_t)(row_count(keep) * stride));
    }
    feed->kept_rows = keep;
    return STATUS_OK;
}

Status feed_drain(Feed *feed, Error *error) {
    return feed->reader->any_order ? STATUS_OK : skip_until(feed, feed->reader->shape.height, error);
}

void feed_close(Feed *feed) {
    buffer_free(&feed->kept);
}
