#include <inttypes.h>

#include "formats/core/raster.h"
#include "formats/io/byte_order.h"
#include "formats/npy/npy.h"

enum { PREAMBLE_SIZE = NPY_MAGIC_SIZE + 4, HEADER_ALIGNMENT = 64 };

static void format_header(const Shape *shape, Bytes *header) {
    static const char *const codes[] = {"u1", "u2", "i4", "i8", "f4"};
    const char *order = shape->type == SAMPLE_U8 ? "|" : HOST_IS_BIG_ENDIAN ? ">" : "<";
    bytes_append(header, NPY_MAGIC "\1\0\0\0", PREAMBLE_SIZE);
    bytes_printf(header, "{'descr': '%s%s', 'fortran_order': False, 'shape': (%" PRId64 ",", order,
                 codes[shape->type], shape->height);
    if (!shape->is_list || shape->columns) bytes_printf(header, " %" PRId64, shape->width);
    if (shape->channels > 1) bytes_printf(header, ", %d", shape->channels);
    bytes_printf(header, "), }");
    bytes_printf(header, "%*s", (int)(HEADER_ALIGNMENT - header->size % HEADER_ALIGNMENT), "\n");
    if (!header->out_of_memory)
        store_number(header->data + NPY_MAGIC_SIZE + 2, 2, false, (uint32_t)header->size - PREAMBLE_SIZE);
}

static Status begin_image(Encoder *encoder, Error *error) {
    Bytes header = {0};
    format_header(&encoder->shape, &header);
    TRY(output_write_and_free(encoder->output, &header, error));
    raster_begin((RasterEncoder *)encoder, row_bytes(&encoder->shape));
    return STATUS_OK;
}

const WriteFormat npy_writer = {
    .name = "npy",
    .state_size = sizeof(RasterEncoder),
    .holds_arrays = true,
    .fit = fit_full_range,
    .begin_image = begin_image,
};
