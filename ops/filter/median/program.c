#include "ops/filter/median/program.h"

#include <stdlib.h>
#include <string.h>

#include "ops/filter/median/network.h"

/* Wide enough to hide the decoding of a step, and narrow enough to keep the values in the first cache. */
enum { CHUNK_BYTES = 256, STAGED_ROW_BYTES = CHUNK_BYTES + 2 * MAX_NETWORK_RADIUS * MAX_CHANNELS * 2 };

/* Offsets into the scratch: the staged input rows, then a chunk for each value that is alive. */
typedef struct {
    int32_t a, b, low, high;
} Instruction;

/* No result is stored here, because the input is. */
enum { UNUSED = 0 };

typedef struct {
    int32_t scratch_bytes, length;
    int32_t medians[NETWORK_OUTPUTS];
    Instruction instructions[];
} Program;

enum { MAX_VALUES = 3 * MAX_EXCHANGES };

typedef struct {
    Network net;
    int32_t readers[MAX_VALUES], places[MAX_VALUES], free_places[MAX_VALUES];
    int free_count;
} Compiler;

static void count_readers(Compiler *compiler) {
    const Network *net = &compiler->net;
    for (int i = 0; i < NETWORK_OUTPUTS; i++)
        compiler->readers[net->medians[i]]++;
    for (int i = net->exchange_count - 1; i >= 0; i--) {
        int low = net->input_count + 2 * i;
        if (compiler->readers[low] + compiler->readers[low + 1] == 0) continue;
        compiler->readers[net->exchanges[i].a]++;
        compiler->readers[net->exchanges[i].b]++;
    }
}

static int32_t place_value(Compiler *compiler, Program *program, int value) {
    if (compiler->readers[value] == 0) return UNUSED;
    if (compiler->free_count > 0)
        return compiler->places[value] = compiler->free_places[--compiler->free_count];
    compiler->places[value] = program->scratch_bytes;
    program->scratch_bytes += CHUNK_BYTES;
    return compiler->places[value];
}

static int32_t read_value(Compiler *compiler, int value) {
    if (--compiler->readers[value] == 0 && value >= compiler->net.input_count)
        compiler->free_places[compiler->free_count++] = compiler->places[value];
    return compiler->places[value];
}

static void compile(Compiler *compiler, int pixel, Program *program) {
    const Network *net = &compiler->net;
    count_readers(compiler);
    for (int i = 0; i < net->input_count; i++)
        compiler->places[i] = i / net->side * STAGED_ROW_BYTES + i % net->side * pixel;
    program->scratch_bytes = net->input_count / net->side * STAGED_ROW_BYTES;
    for (int i = 0; i < net->exchange_count; i++) {
        /* The results are placed first, so that they never overlap the operands. */
        Instruction step = {.low = place_value(compiler, program, net->input_count + 2 * i)};
        step.high = place_value(compiler, program, net->input_count + 2 * i + 1);
        if (step.low == UNUSED && step.high == UNUSED) continue;
        step.a = read_value(compiler, net->exchanges[i].a);
        step.b = read_value(compiler, net->exchanges[i].b);
        program->instructions[program->length++] = step;
    }
    for (int i = 0; i < NETWORK_OUTPUTS; i++)
        program->medians[i] = compiler->places[net->medians[i]];
}

Status median_program_plan(Stage *stage, Error *error) {
    Compiler *compiler = calloc(1, sizeof *compiler);
    if (!compiler) return FAIL_MEMORY(error);
    network_build(&compiler->net, median_radius(stage));
    size_t size = sizeof(Program) + (size_t)compiler->net.exchange_count * sizeof(Instruction);
    Status status = stage_allocate_table(stage, (int64_t)size, error);
    if (status == STATUS_OK) compile(compiler, pixel_bytes(&stage->in), stage->table);
    free(compiler);
    return status;
}

/* Copies bytes `first` up to `end` of a row that goes on for ever with its edge pixels. */
ALWAYS_INLINE void stage_row(uint8_t *to, const uint8_t *row, int64_t first, int64_t end, const Shape *shape) {
    int64_t size = row_bytes(shape), pixel = pixel_bytes(shape), inside = max64(first, 0);
    for (int64_t i = first; i < 0; i++)
        to[i - first] = row[(i % pixel + pixel) % pixel];
    memcpy(to + inside - first, row + inside, (size_t)(min64(end, size) - inside));
    for (int64_t i = size; i < end; i++)
        to[i - first] = to[i - first - pixel];
}

ALWAYS_INLINE void exchange_chunks(const uint8_t *restrict a, const uint8_t *restrict b, uint8_t *restrict low,
                                   uint8_t *restrict high, bool keep_low, bool keep_high, bool wide) {
    const int count = wide ? CHUNK_BYTES / 2 : CHUNK_BYTES;
    INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; i++) {
        uint32_t x = get_sample(a, i, wide), y = get_sample(b, i, wide);
        if (keep_low) put_sample(low, i, wide, x < y ? x : y);
        if (keep_high) put_sample(high, i, wide, x < y ? y : x);
    }
}

ALWAYS_INLINE void run_program(const Program *program, uint8_t *scratch, bool wide) {
    for (const Instruction *step = program->instructions, *end = step + program->length; step < end; step++) {
        const uint8_t *a = scratch + step->a, *b = scratch + step->b;
        uint8_t *low = scratch + step->low, *high = scratch + step->high;
        if (step->high == UNUSED)
            exchange_chunks(a, b, low, NULL, true, false, wide);
        else if (step->low == UNUSED)
            exchange_chunks(a, b, NULL, high, false, true, wide);
        else
            exchange_chunks(a, b, low, high, true, true, wide);
    }
}

ALWAYS_INLINE Status select_medians(const Band *band, Error *error) {
    const Program *program = band->table;
    const Shape *shape = &band->stage->in;
    MedianPlane plane = median_plane(band, 0);
    TRY(buffer_reserve(band->scratch, program->scratch_bytes, error));
    uint8_t *scratch = band->scratch->data;
    int64_t reach = plane.radius * pixel_bytes(shape);
    for (int64_t top = band->out_rows.first; top < band->out_rows.end; top += NETWORK_OUTPUTS) {
        for (int64_t left = 0; left < plane.stride; left += CHUNK_BYTES) {
            int64_t size = min64(CHUNK_BYTES, plane.stride - left);
            for (int i = 0; i < NETWORK_OUTPUTS + 2 * plane.radius; i++)
                stage_row(scratch + i * STAGED_ROW_BYTES, plane_row(&plane, top - plane.radius + i),
                          left - reach, left + size + reach, shape);
            WITH_CONSTANT(shape->type == SAMPLE_U16, run_program, program, scratch);
            for (int i = 0; i < min64(NETWORK_OUTPUTS, band->out_rows.end - top); i++)
                memcpy(band_out_row(band, top + i) + left, scratch + program->medians[i], (size_t)size);
        }
    }
    return STATUS_OK;
}

SIMD_CLONES(select_medians)

const BandFunction median_by_program[ISA_COUNT] = SIMD_TABLE(select_medians);
