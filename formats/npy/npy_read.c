#include <stdlib.h>
#include <string.h>

#include "formats/core/raster.h"
#include "formats/io/byte_order.h"
#include "formats/npy/npy.h"
#include "formats/npy/npy_header.h"

enum { MAX_HEADER = 1 << 16 };

typedef struct {
    Decoder base;
    NpyHeader header;
    Raster raster;
} NpyDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, NPY_MAGIC, NPY_MAGIC_SIZE);
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    const NpyDecoder *decoder = (NpyDecoder *)reader;
    int64_t count = row_count(rows) * row_samples(&reader->shape);
    TRY(raster_read(&decoder->raster, &decoder->base, rows, pixels, error));
    if (decoder->header.big_endian != HOST_IS_BIG_ENDIAN)
        swap_samples(pixels, count, sample_bytes(reader->shape.type));
    for (int64_t i = 0; decoder->header.is_bool && i < count; i++)
        pixels[i] = pixels[i] != 0;
    return STATUS_OK;
}

/* In Fortran order the first index changes fastest. */
static void reorder(const NpyHeader *header, const uint8_t *stored, uint8_t *out) {
    int size = sample_bytes(header->type);
    for (int64_t i = 0; i < header->count; i++) {
        int64_t target = 0, rest = i;
        for (int axis = 0; axis < header->rank; rest /= header->sides[axis++])
            target = target * header->sides[axis] + rest % header->sides[axis];
        memcpy(out + target * size, stored + i * size, (size_t)size);
    }
}

static Status decode_fortran_order(Decoder *base, Error *error) {
    TRY(decoder_allocate_whole(base, error));
    uint8_t *stored = malloc((size_t)image_bytes(&base->rows.shape));
    if (!stored) return FAIL_MEMORY(error);
    Status status = read_rows(&base->rows, all_rows(&base->rows.shape), stored, error);
    if (status == STATUS_OK) reorder(&((NpyDecoder *)base)->header, stored, base->whole);
    free(stored);
    return status;
}

/* What is not (height, width[, channels]) is a list of its numbers. */
static Shape shape_of(const NpyHeader *header) {
    Shape shape = list_shape(header->count, header->type, 0);
    if (header->type <= SAMPLE_U16)
        shape.maxval = header->is_bool ? 1 : header->type == SAMPLE_U8 ? 255 : 65535;
    if (header->count == 0 || !(header->rank == 2 || (header->rank == 3 && header->sides[2] <= MAX_CHANNELS)))
        return shape;
    shape.is_list = false;
    shape.height = header->sides[0];
    shape.width = header->sides[1];
    shape.channels = header->rank == 3 ? (int)header->sides[2] : 1;
    return shape;
}

static Status read_header(Input *input, NpyHeader *header, Error *error) {
    uint8_t preamble[NPY_MAGIC_SIZE + 2], length[4] = {0};
    char text[MAX_HEADER + 1];
    bool whole = input_read(input, preamble, sizeof preamble) == sizeof preamble;
    size_t length_size = whole && preamble[NPY_MAGIC_SIZE] == 1 ? 2 : 4;
    whole = whole && input_read(input, length, length_size) == length_size;
    size_t size = load_number(length, 4, false);
    if (size > MAX_HEADER) return FAIL(error, "the .npy header exceeds the limit of 64 KiB");
    if (!whole || input_read(input, text, size) != size)
        return input_truncated(input, "the .npy header", error);
    text[size] = '\0';
    return npy_parse_header(text, header, error);
}

static Status open_image(Decoder *base, Error *error) {
    NpyDecoder *decoder = (NpyDecoder *)base;
    TRY(read_header(base->input, &decoder->header, error));
    TRY(decoder_set_shape(base, shape_of(&decoder->header), error));
    TRY(raster_open(&decoder->raster, base, row_bytes(&base->rows.shape), error));
    base->rows.read = read_rows;
    if (decoder->header.fortran_order && decoder->header.rank > 1)
        decoder_read_whole(base, decode_fortran_order);
    return STATUS_OK;
}

/* numpy.save() may be called on one file several times. */
static Status advance(Decoder *base, bool *found, Error *error) {
    TRY(raster_skip(&((NpyDecoder *)base)->raster, base, error));
    *found = recognise(base->input);
    return STATUS_OK;
}

const ReadFormat npy_reader = {
    .name = "npy",
    .state_size = sizeof(NpyDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
};
