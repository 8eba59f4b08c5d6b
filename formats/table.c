#include "formats/table.h"

#include <strings.h>

#include "formats/netpbm.h"
#include "formats/npy.h"

const ReadFormat *const read_formats[] = {&netpbm_reader, NULL};

const WriteFormat *const write_formats[] = {&pnm_writer, &pbm_writer, &pgm_writer, &ppm_writer,
                                            &pam_writer, &npy_writer, NULL};

const WriteFormat *write_format_named(const char *name) {
    for (const WriteFormat *const *format = write_formats; *format; format++)
        if (strcasecmp((*format)->name, name) == 0 ||
            ((*format)->alias && strcasecmp((*format)->alias, name) == 0))
            return *format;
    return NULL;
}
