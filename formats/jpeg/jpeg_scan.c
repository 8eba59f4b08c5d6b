#include "formats/jpeg/jpeg_scan.h"

#include <endian.h>
#include <string.h>

#include "formats/jpeg/jpeg_markers.h"

enum { LONGEST_CODE = 16, QUICK_BITS = 11, MAX_DC_BITS = 11, MAX_AC_BITS = 10, SIXTEEN_ZEROS = 0xf0 };
/* The most that a block can take, and what is loaded ahead of it. */
enum { OVERRUN_BYTES = DCTSIZE2 * (LONGEST_CODE + MAX_DC_BITS) / 8 + 16 };
enum { END_OF_BLOCK = 128, COEFFICIENTS = END_OF_BLOCK - 1 };

/* What one or more symbols take up: bits of data, and coefficients of the block. */
typedef struct {
    uint8_t bits, advance; /* the second may include END_OF_BLOCK */
} Stride;

static const Stride no_stride = {0, COEFFICIENTS};

typedef struct {
    bool is_dc;
    const uint8_t *symbols;
    int32_t ends[LONGEST_CODE + 1];    /* by length: the first code that is longer, left-aligned in 16 bits */
    int32_t offsets[LONGEST_CODE + 1]; /* by length: from a code to its place in `symbols` */
    Stride quick[1 << QUICK_BITS];     /* over all the symbols of a block whose codes lie in these bits */
} Code;

typedef struct {
    const uint8_t *next;
    uint64_t word; /* its top bit comes next */
    unsigned count;
} BitReader;

/* Over the symbol that starts the 16 bits, if its code has at most `known` of them. */
static Stride one_symbol(const Code *code, int32_t bits, int known) {
    int length = 1;
    while (length <= known && bits >= code->ends[length])
        length++;
    if (length > known) return no_stride;
    int symbol = code->symbols[(bits >> (LONGEST_CODE - length)) + code->offsets[length]];
    if (code->is_dc) return symbol <= MAX_DC_BITS ? (Stride){(uint8_t)(length + symbol), 1} : no_stride;
    int zeros = symbol >> 4, value_bits = symbol & 15;
    if (symbol == 0) return (Stride){(uint8_t)length, END_OF_BLOCK};
    if (value_bits > MAX_AC_BITS || (value_bits == 0 && symbol != SIXTEEN_ZEROS)) return no_stride;
    return (Stride){(uint8_t)(length + value_bits), (uint8_t)(zeros + 1)};
}

static Stride several_symbols(const Code *code, int32_t bits) {
    Stride all = one_symbol(code, bits, QUICK_BITS);
    while (!code->is_dc && all.advance < DCTSIZE2) {
        Stride next = one_symbol(code, (uint16_t)((uint32_t)bits << all.bits), QUICK_BITS - all.bits);
        if (next.bits == 0) break;
        all.bits += next.bits;
        all.advance += next.advance;
    }
    return all;
}

static bool build_code(JHUFF_TBL *const *tables, int number, bool is_dc, Code *code) {
    if (number >= NUM_HUFF_TBLS || !tables[number]) return false;
    const JHUFF_TBL *table = tables[number];
    code->is_dc = is_dc;
    code->symbols = table->huffval;
    for (int length = 1, next = 0, place = 0; length <= LONGEST_CODE; length++, next *= 2) {
        code->offsets[length] = place - next;
        place += table->bits[length];
        next += table->bits[length];
        if (next >= 1 << length) return false; /* no code is all ones */
        code->ends[length] = next << (LONGEST_CODE - length);
    }
    for (int32_t bits = 0; bits < 1 << QUICK_BITS; bits++)
        code->quick[bits] = several_symbols(code, bits << (LONGEST_CODE - QUICK_BITS));
    return true;
}

static inline void refill(BitReader *reader) {
    uint64_t more = 0;
    memcpy(&more, reader->next, sizeof more);
    reader->word |= be64toh(more) >> reader->count;
    reader->next += (63 - reader->count) / 8;
    reader->count |= 56;
}

/* Returns the advance, which is COEFFICIENTS for a bad code. */
static inline int skip_symbols(BitReader *reader, const Code *code, int done) {
    /* Enough bits are always left over, so the look-up need not wait for the refill. */
    uint64_t word = reader->word;
    refill(reader);
    Stride stride = code->quick[word >> (64 - QUICK_BITS)];
    /* A full block has no END_OF_BLOCK, so what follows its last coefficient is in another code. */
    if (__builtin_expect(done + (stride.advance & COEFFICIENTS) >= DCTSIZE2, false))
        stride = one_symbol(code, (int32_t)(word >> (64 - LONGEST_CODE)), LONGEST_CODE);
    reader->word <<= stride.bits;
    reader->count -= stride.bits;
    return stride.advance;
}

static inline bool skip_block(BitReader *reader, const Code *dc, const Code *ac) {
    int done = skip_symbols(reader, dc, 0), advance = 0;
    for (; done < DCTSIZE2; done += advance)
        advance = skip_symbols(reader, ac, done);
    return done == DCTSIZE2 || advance >= END_OF_BLOCK;
}

/* A unit (MCU) is a few blocks of each component in turn. */
typedef struct {
    int64_t units;
    int components, blocks[MAX_COMPS_IN_SCAN];
    Code dc[MAX_COMPS_IN_SCAN], ac[MAX_COMPS_IN_SCAN];
} Scan;

static bool describe_scan(const struct jpeg_decompress_struct *header, Scan *scan) {
    scan->units = ceil_div(header->image_width, DCTSIZE * header->max_h_samp_factor) *
                  ceil_div(header->image_height, DCTSIZE * header->max_v_samp_factor);
    scan->components = header->comps_in_scan;
    for (int c = 0; c < scan->components; c++) {
        const jpeg_component_info *component = header->cur_comp_info[c];
        scan->blocks[c] = component->h_samp_factor * component->v_samp_factor;
        if (!build_code(header->dc_huff_tbl_ptrs, component->dc_tbl_no, true, &scan->dc[c]) ||
            !build_code(header->ac_huff_tbl_ptrs, component->ac_tbl_no, false, &scan->ac[c]))
            return false;
    }
    return scan->components == header->num_components;
}

/* The bits that are left of `size` bytes after so many units; negative if they do not hold them. */
static int64_t bits_after_units(const Scan *scan, int64_t units, const uint8_t *data, int64_t size) {
    BitReader reader = {data};
    refill(&reader);
    int64_t left = 0;
    for (int64_t unit = 0; unit < units; unit++) {
        for (int c = 0; c < scan->components; c++) {
            for (int block = 0; block < scan->blocks[c]; block++) {
                if (!skip_block(&reader, &scan->dc[c], &scan->ac[c])) return -1;
                left = 8 * (size - (reader.next - data)) + reader.count;
                if (left < 0) return left;
            }
        }
    }
    return left;
}

/* Copies the data up to the next marker, less the zero that follows each 0xff in it. Returns the place of the
 * marker's code, or NULL. */
static const uint8_t *copy_to_marker(const uint8_t *at, const uint8_t *end, Bytes *data) {
    data->size = 0;
    for (const uint8_t *mark; (mark = memchr(at, 0xff, (size_t)(end - at))) && mark + 1 < end; at = mark + 2) {
        bytes_append(data, at, (size_t)(mark - at) + (mark[1] == 0));
        if (mark[1] == 0) continue;
        while (mark < end && *mark == 0xff)
            mark++;
        return mark < end ? mark : NULL;
    }
    return NULL;
}

size_t jpeg_whole_size(const struct jpeg_decompress_struct *header, const uint8_t *file, size_t size,
                       Bytes *scratch) {
    static const uint8_t padding[OVERRUN_BYTES];
    Scan scan;
    const uint8_t *at = file + jpeg_baseline_scan_start(file, size);
    if (at == file || !describe_scan(header, &scan)) return 0;
    int64_t interval = header->restart_interval ? header->restart_interval : scan.units;
    for (int64_t done = 0;; done += interval) {
        const uint8_t *marker = copy_to_marker(at, file + size, scratch);
        bytes_append(scratch, padding, sizeof padding);
        if (!marker || scratch->out_of_memory) return 0;
        int64_t left = bits_after_units(&scan, min64(interval, scan.units - done), scratch->data,
                                        (int64_t)(scratch->size - sizeof padding));
        at = marker + 1;
        /* Some cameras leave spare bytes before the end marker. */
        if (done + interval >= scan.units) return left >= 0 && *marker == JPEG_EOI ? (size_t)(at - file) : 0;
        if (left < 0 || left >= 8 || *marker != JPEG_RST0 + done / interval % 8) return 0;
    }
}
