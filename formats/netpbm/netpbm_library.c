#include "formats/netpbm/netpbm_library.h"

#include <netpbm/pam.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

/* PAM_STRUCT_SIZE(tuple_type), without its null pointer. */
enum { PAM_SIZE_USED = offsetof(struct pam, tuple_type) + sizeof(((struct pam *)0)->tuple_type) };

typedef void (*LibraryCall)(struct pam *pam, void *context);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char last_message[256];

static void keep_message(const char *message) {
    snprintf(last_message, sizeof last_message, "%s", message);
}

static bool call_catching(LibraryCall call, struct pam *pam, void *context) {
    static bool started;
    if (!started) {
        pm_init("gpuimg", 0);
        pm_setusererrormsgfn(keep_message);
        started = true;
    }
    jmp_buf on_error;
    if (setjmp(on_error) != 0) return false;
    pm_setjmpbuf(&on_error);
    call(pam, context);
    return true;
}

/* Runs `call` on a stream made of `io` and `cookie`. */
static Status call_library(LibraryCall call, struct pam *pam, void *context, cookie_io_functions_t io,
                           void *cookie, Error *error) {
    pam->file = fopencookie(cookie, io.read ? "r" : "w", io);
    if (!pam->file) return FAIL_MEMORY(error);
    /* Read-ahead could wait for bytes that a pipe has yet to send. */
    if (io.read) setvbuf(pam->file, NULL, _IONBF, 0);
    pthread_mutex_lock(&lock);
    Status status =
        call_catching(call, pam, context) ? STATUS_OK : FAIL(error, "bad Netpbm header: %s", last_message);
    pm_setjmpbuf(NULL);
    pthread_mutex_unlock(&lock);
    fclose(pam->file);
    return status;
}

typedef struct {
    const uint8_t *bytes;
    size_t size, used;
    bool ran_out;
} HeaderText;

static ssize_t read_header_byte(void *cookie, char *to, size_t size) {
    HeaderText *text = cookie;
    text->ran_out = text->used == text->size;
    if (text->ran_out) return 0;
    *to = (char)text->bytes[text->used++];
    return 1;
}

static void read_header(struct pam *pam, void *unused) {
    pnm_readpaminit(pam->file, pam, PAM_SIZE_USED);
}

/* PAM leaves tuple types open. These two of ours let a band that is not alpha pass through a pipe. */
static const char *data_tuple_type(const Shape *shape) {
    return color_channels(shape) == 3 ? "RGB_DATA" : "GRAYSCALE_DATA";
}

Status netpbm_parse_header(Input *input, Shape *shape, size_t *size, Error *error) {
    enum { MAX_HEADER = 16 << 20 };
    struct pam pam = {0};
    HeaderText text = {0};
    Status status = STATUS_OK;
    /* Parses what has arrived and tries again with more, so the lock is never held while a pipe is silent. */
    do {
        size_t seen = text.size;
        if (input_peek(input, seen + 1, &text.bytes) <= seen)
            return input_truncated(input, "the header", error);
        if (seen > MAX_HEADER) return FAIL(error, "the Netpbm header is longer than the limit of 16 MiB");
        text = (HeaderText){.bytes = text.bytes, .size = input->buffer.size - input->cursor};
        status = call_library(read_header, &pam, NULL, (cookie_io_functions_t){.read = read_header_byte}, &text,
                              error);
    } while (text.ran_out);
    TRY(status);
    if (pam.depth > MAX_CHANNELS)
        return FAIL(error, "it has %u channels, and the most is %d", pam.depth, MAX_CHANNELS);
    /* ImageMagick writes these, and the black ink would pass for alpha. */
    if (strncmp(pam.tuple_type, "CMYK", 4) == 0)
        return FAIL(error, "a CMYK PAM is not read; convert it to RGB, or save it as TIFF");
    *shape = picture_shape(pam.width, pam.height, (int)pam.depth, (uint32_t)pam.maxval);
    shape->last_is_data = has_extra_channel(shape) && strcmp(pam.tuple_type, data_tuple_type(shape)) == 0;
    *size = text.used;
    return STATUS_OK;
}

static struct pam describe(NetpbmKind kind, const Shape *shape) {
    static const char *const tuple_types[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
    static const int formats[] = {0,           RPBM_FORMAT, RPGM_FORMAT, RPPM_FORMAT,
                                  RPBM_FORMAT, RPGM_FORMAT, RPPM_FORMAT, PAM_FORMAT};
    struct pam pam = {.size = sizeof pam,
                      .len = PAM_SIZE_USED,
                      .format = formats[kind],
                      .plainformat = kind < NETPBM_BITS,
                      .width = (int)shape->width,
                      .height = (int)shape->height,
                      .depth = (unsigned)shape->channels,
                      .maxval = shape->maxval,
                      .bytes_per_sample = (unsigned)sample_bytes(shape->type)};
    const char *type = is_black_and_white(shape) ? "BLACKANDWHITE" : tuple_types[shape->channels - 1];
    if (has_extra_channel(shape) && shape->last_is_data) type = data_tuple_type(shape);
    snprintf(pam.tuple_type, sizeof pam.tuple_type, "%s", type);
    return pam;
}

static ssize_t append(void *cookie, const char *data, size_t size) {
    bytes_append(cookie, data, size);
    return (ssize_t)size;
}

static void write_header(struct pam *pam, void *unused) {
    pnm_writepaminit(pam);
}

Status netpbm_format_header(NetpbmKind kind, const Shape *shape, Bytes *out, Error *error) {
    struct pam pam = describe(kind, shape);
    return call_library(write_header, &pam, NULL, (cookie_io_functions_t){.write = append}, out, error);
}

typedef struct {
    const uint8_t *pixels;
    int64_t rows;
} PlainRows;

static void write_plain_rows(struct pam *pam, void *context) {
    const PlainRows *source = context;
    tuple *row = pnm_allocpamrow(pam);
    for (int64_t y = 0, index = 0; y < source->rows; y++) {
        for (int x = 0; x < pam->width; x++)
            for (unsigned c = 0; c < pam->depth; c++)
                row[x][c] = get_sample(source->pixels, index++, pam->bytes_per_sample == 2);
        pnm_writepamrow(pam, row);
    }
    pnm_freepamrow(row);
}

Status netpbm_format_plain_rows(NetpbmKind kind, const Shape *shape, const uint8_t *pixels, int64_t rows,
                                Bytes *out, Error *error) {
    struct pam pam = describe(kind, shape);
    return call_library(write_plain_rows, &pam, &(PlainRows){pixels, rows},
                        (cookie_io_functions_t){.write = append}, out, error);
}
