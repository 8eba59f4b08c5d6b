/* OUT: its format, and the file behind it. */
#pragma once

#include "cli/native/command.h"
#include "formats/core/encoder.h"

typedef struct {
    const char *path;
    const WriteFormat *format;
    bool format_is_named; /* if not, an array is written as text */
    bool follows_input, is_numbered;
    FormatOptions options;
    char quality[8];
    Output output;
    Encoder *encoder; /* NULL while no file is open */
    int64_t images;
} Destination;

/* Finds the usage errors, and touches no file. */
Status destination_choose(Destination *destination, const char *path, const Command *command, Error *error);

/* The same for a file below --out-dir. Its name is no pattern, and without --format it keeps its input's
 * format. */
Status destination_in_batch(Destination *destination, const char *path, const Command *command, Error *error);
void destination_follow_input(Destination *destination, const char *format_name);

/* Readies `encoder` for one more image. */
Status destination_begin_image(Destination *destination, const Shape *shape, const Metadata *metadata,
                               Error *error);
/* A numbered file is committed at once. */
Status destination_end_image(Destination *destination, Error *error);

Status destination_commit(Destination *destination, Error *error);
/* Discards what was not committed. */
void destination_close(Destination *destination);
