#include <stdlib.h>
#include <string.h>

#include "formats/core/int16.h"
#include "formats/core/raster.h"
#include "formats/io/byte_order.h"
#include "formats/npy/npy.h"
#include "formats/npy/npy_header.h"

enum { MAX_HEADER = 1 << 16 };

typedef struct {
    Decoder base;
    NpyHeader header;
    Raster raster;         /* of the current image; in Fortran order, of the whole array */
    int64_t plane, planes; /* an array is one plane, unless it is read as a stack */
    uint8_t *array;        /* all of an array in Fortran order, once it has been read */
} NpyDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, NPY_MAGIC, NPY_MAGIC_SIZE);
}

static bool is_transposed(const NpyHeader *header) {
    return header->fortran_order && header->rank > 1;
}

/* Turns stored samples into ours, in place. */
static void convert_samples(const NpyDecoder *decoder, uint8_t *samples, int64_t count) {
    if (decoder->header.big_endian != HOST_IS_BIG_ENDIAN)
        swap_samples(samples, count, stored_sample_bytes(&decoder->base.rows.shape));
    if (decoder->header.is_int16) widen_int16(samples, count);
    for (int64_t i = 0; decoder->header.is_bool && i < count; i++)
        samples[i] = samples[i] != 0;
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    const NpyDecoder *decoder = (NpyDecoder *)reader;
    TRY(raster_read(&decoder->raster, &decoder->base, rows, pixels, error));
    convert_samples(decoder, pixels, row_count(rows) * row_samples(&reader->shape));
    return STATUS_OK;
}

/* In Fortran order the first index changes fastest, so every plane is spread over the whole array. */
static Status decode_transposed(Decoder *base, Error *error) {
    NpyDecoder *decoder = (NpyDecoder *)base;
    const NpyHeader *header = &decoder->header;
    int64_t size = stored_sample_bytes(&base->rows.shape), count = header->count / decoder->planes;
    if (!decoder->array) {
        decoder->array = malloc((size_t)(header->count * size));
        if (!decoder->array) return FAIL_MEMORY(error);
        TRY(raster_read(&decoder->raster, base, all_rows(&base->rows.shape), decoder->array, error));
    }
    TRY(decoder_allocate_whole(base, error));
    for (int64_t i = 0; i < count; i++) {
        int64_t source = 0, rest = decoder->plane * count + i;
        for (int axis = header->rank - 1; axis >= 0; rest /= header->sides[axis--])
            source = source * header->sides[axis] + rest % header->sides[axis];
        memcpy(base->whole + i * size, decoder->array + source * size, (size_t)size);
    }
    convert_samples(decoder, base->whole, count);
    return STATUS_OK;
}

static bool are_image_sides(const int64_t *sides, int rank) {
    return rank == 2 || (rank == 3 && sides[2] <= MAX_CHANNELS);
}

/* What is neither an image nor a stack of them is a list of its numbers. */
static Status choose_shape(NpyDecoder *decoder, Error *error) {
    Decoder *base = &decoder->base;
    const NpyHeader *header = &decoder->header;
    Shape shape = list_shape(header->count, header->type, header->is_int16 ? INT16_MAX : 0);
    if (header->type <= SAMPLE_U16)
        shape.maxval = header->is_bool ? 1 : header->type == SAMPLE_U8 ? 255 : 65535;
    decoder->plane = 0, decoder->planes = 1;
    if (header->count == 0 || header->rank < 2) return decoder_set_shape(base, shape, error);

    bool may_be_stack = are_image_sides(header->sides + 1, header->rank - 1);
    bool is_stack = may_be_stack && base->limits.stack;
    const int64_t *sides = header->sides + is_stack;
    if (are_image_sides(sides, header->rank - is_stack)) {
        shape.is_list = false;
        shape.height = sides[0], shape.width = sides[1];
        shape.channels = header->rank - is_stack == 3 ? (int)sides[2] : 1;
        decoder->planes = is_stack ? header->sides[0] : 1;
    } else if (base->limits.stack) {
        return FAIL(error,
                    "--stack takes an array of (planes, height, width) or (planes, height, width, 1 to 4), "
                    "and this one has another shape");
    } else {
        TRY(decoder_warn(base, error,
                         "an array of %d dimensions and this shape is no image, and is read as a flat list%s",
                         header->rank, may_be_stack ? "; --stack reads its planes as images" : ""));
    }
    return decoder_set_shape(base, shape, error);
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

static void free_array(Decoder *base) {
    NpyDecoder *decoder = (NpyDecoder *)base;
    free(decoder->array);
    decoder->array = NULL;
}

static Status open_array(NpyDecoder *decoder, Error *error) {
    Decoder *base = &decoder->base;
    const NpyHeader *header = &decoder->header;
    free_array(base);
    TRY(read_header(base->input, &decoder->header, error));
    TRY(choose_shape(decoder, error));
    /* An array that is held whole counts as one image; any other must at least have a size in 64 bits. */
    Shape all = list_shape(header->count, header->type, 0);
    TRY(shape_check(&all, is_transposed(header) ? base->limits.max_pixels * MAX_CHANNELS : INT64_MAX / 16,
                    error));
    return input_require(base->input, header->count * stored_sample_bytes(&base->rows.shape), error);
}

static Status open_image(Decoder *base, Error *error) {
    NpyDecoder *decoder = (NpyDecoder *)base;
    if (decoder->plane == decoder->planes) TRY(open_array(decoder, error));
    int64_t stride = row_samples(&base->rows.shape) * stored_sample_bytes(&base->rows.shape);
    if (!is_transposed(&decoder->header)) {
        base->rows.read = read_rows;
        return raster_open(&decoder->raster, base, stride, error);
    }
    if (decoder->plane == 0) TRY(raster_open(&decoder->raster, base, stride * decoder->planes, error));
    base->held_bytes = decoder->raster.stride * base->rows.shape.height;
    decoder_read_whole(base, decode_transposed);
    return STATUS_OK;
}

/* Another array may follow the last plane, since numpy.save() may be called on one file several times. */
static Status advance(Decoder *base, bool *found, Error *error) {
    NpyDecoder *decoder = (NpyDecoder *)base;
    *found = ++decoder->plane < decoder->planes;
    if (!*found || !is_transposed(&decoder->header)) TRY(raster_skip(&decoder->raster, base, error));
    *found = *found || recognise(base->input);
    return STATUS_OK;
}

const ReadFormat npy_reader = {
    .name = "npy",
    .state_size = sizeof(NpyDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = free_array,
};
