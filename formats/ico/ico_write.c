/* Every entry is a PNG file, which browsers and Windows since Vista read. */
#include <inttypes.h>
#include <png.h>
#include <string.h>

#include "formats/core/gather.h"
#include "formats/ico/ico.h"
#include "formats/io/byte_order.h"
#include "ops/engine/executor.h"
#include "ops/engine/memory_rows.h"
#include "ops/engine/planner.h"
#include "ops/geometry/resize.h"

typedef struct {
    uint16_t sides[ICO_MAX_SIDE]; /* in the order given, each once */
    int count;
} Sizes;

static void add_side(Sizes *sizes, int64_t side) {
    for (int i = 0; i < sizes->count; i++)
        if (sizes->sides[i] == side) return;
    sizes->sides[sizes->count++] = (uint16_t)side;
}

static Status parse_sizes(const Option *option, const char *text, void *field, Error *error) {
    Sizes *sizes = field;
    sizes->count = 0;
    for (int64_t side = 0; scan_whole_number(&text, &side) && side >= 1 && side <= ICO_MAX_SIDE;) {
        add_side(sizes, side);
        if (!*text) return STATUS_OK;
        if (*text++ != ',') break;
        text += strspn(text, " ");
    }
    return FAIL_USAGE(error, "expected sides from 1 to %d with commas between them, as in 16,32,48",
                      ICO_MAX_SIDE);
}

static const Option options[] = {
    {"sizes", 0, "LIST", parse_sizes, 0,
     .help = "hold the image in a square of each of these sides, as in 16,32,48"},
    {0},
};

typedef struct {
    GatherEncoder gather;
    Bytes directory, pictures; /* offsets in the first count from the start of the second */
    Buffer resized;
    uint8_t square[ICO_MAX_SIDE * ICO_MAX_SIDE * 4];
} IcoEncoder;

static Status add_entry(IcoEncoder *encoder, Size size, const uint8_t *pixels, Error *error) {
    if (encoder->directory.size / ICO_ENTRY_SIZE == UINT16_MAX)
        return FAIL(error, "an icon holds at most %d images", UINT16_MAX);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)size.width,
                     .height = (png_uint_32)size.height,
                     .format = PNG_FORMAT_RGBA};
    size_t offset = encoder->pictures.size;
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *room = bytes_extend(&encoder->pictures, length);
    if (!room || !png_image_write_to_memory(&png, room, &length, false, pixels, 0, NULL))
        return FAIL_MEMORY(error);
    encoder->pictures.size = offset + length;
    uint8_t entry[ICO_ENTRY_SIZE] = {(uint8_t)size.width,
                                     (uint8_t)size.height, [ICO_PLANES_AT] = 1, [ICO_BITS_AT] = 32};
    store_number(entry + ICO_SIZE_AT, 4, false, (uint32_t)length);
    store_number(entry + ICO_OFFSET_AT, 4, false, (uint32_t)offset);
    bytes_append(&encoder->directory, entry, sizeof entry);
    return bytes_status(&encoder->directory, error);
}

/* Fits the image inside a square, into `resized`, and gives its shape there. */
static Status resize(IcoEncoder *encoder, int64_t side, Shape *shape, Error *error) {
    MemoryReader reader = memory_reader(encoder->gather.base.shape, encoder->gather.pixels);
    Plan plan = {.shape = reader.rows.shape, .max_pixels = DEFAULT_MAX_PIXELS};
    Backend cpu = cpu_backend(isa_best());
    Executor executor = {.backend = &cpu, .threads = 1};
    Status status = plan_add(
        &plan, (Step){&resize_op, &(ResizeParams){.fit = {FIT_INSIDE, {side, side}}, .filter = FILTER_LANCZOS}},
        error);
    if (status == STATUS_OK) status = executor_store(&executor, &plan, &reader.rows, &encoder->resized, error);
    *shape = plan.shape;
    executor_close(&executor);
    plan_free(&plan);
    return status;
}

static Status add_square(IcoEncoder *encoder, int64_t side, Error *error) {
    Shape shape;
    TRY(resize(encoder, side, &shape, error));
    memset(encoder->square, 0, sizeof encoder->square);
    uint8_t *corner = encoder->square + 4 * ((side - shape.height) / 2 * side + (side - shape.width) / 2);
    for (int64_t y = 0; y < shape.height; y++)
        memcpy(corner + 4 * y * side, encoder->resized.data + y * row_bytes(&shape), (size_t)row_bytes(&shape));
    return add_entry(encoder, (Size){side, side}, encoder->square, error);
}

static Status write_image(GatherEncoder *gather, Error *error) {
    IcoEncoder *encoder = (IcoEncoder *)gather;
    const Sizes *sizes = gather->base.params;
    if (sizes->count == 0)
        return add_entry(encoder, (Size){gather->base.shape.width, gather->base.shape.height}, gather->pixels,
                         error);
    for (int i = 0; i < sizes->count; i++)
        TRY(add_square(encoder, sizes->sides[i], error));
    return STATUS_OK;
}

static Status begin_image(Encoder *base, Error *error) {
    if (((const Sizes *)base->params)->count == 0 &&
        max64(base->shape.width, base->shape.height) > ICO_MAX_SIDE)
        return FAIL(error,
                    "%" PRId64 "x%" PRId64
                    " exceeds the limit for an icon, %d a side; shrink it, or give --sizes 16,32,48",
                    base->shape.width, base->shape.height, ICO_MAX_SIDE);
    ((IcoEncoder *)base)->resized.memory = &host_memory;
    return gather_image((GatherEncoder *)base, write_image, error);
}

static Status finish(Encoder *base, Error *error) {
    IcoEncoder *encoder = (IcoEncoder *)base;
    Bytes *directory = &encoder->directory;
    uint8_t header[ICO_HEADER_SIZE] = ICO_SIGNATURE;
    size_t pictures_at = sizeof header + directory->size;
    if (pictures_at + encoder->pictures.size > UINT32_MAX)
        return FAIL(error, "the icon exceeds the limit of 4 GiB");
    store_number(header + ICO_COUNT_AT, 2, false, (uint32_t)(directory->size / ICO_ENTRY_SIZE));
    for (size_t at = ICO_OFFSET_AT; at < directory->size; at += ICO_ENTRY_SIZE)
        store_number(directory->data + at, 4, false,
                     load_number(directory->data + at, 4, false) + (uint32_t)pictures_at);
    TRY(output_write(base->output, header, sizeof header, error));
    TRY(output_write_and_free(base->output, directory, error));
    return output_write_and_free(base->output, &encoder->pictures, error);
}

static void close_encoder(Encoder *base) {
    IcoEncoder *encoder = (IcoEncoder *)base;
    bytes_free(&encoder->directory);
    bytes_free(&encoder->pictures);
    buffer_free(&encoder->resized);
    gather_close(base);
}

const WriteFormat ico_writer = {
    .name = "ico",
    .state_size = sizeof(IcoEncoder),
    .holds_many = true,
    .is_srgb = true,
    .fit = fit_rgba8,
    .options = options,
    .params_size = sizeof(Sizes),
    .begin_image = begin_image,
    .finish = finish,
    .close = close_encoder,
};
