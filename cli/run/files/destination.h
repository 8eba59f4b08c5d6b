/* The files that one job writes for one target: usually one, or one for each image if their names are numbered.
 */
#pragma once

#include "cli/run/files/claims.h"
#include "cli/run/files/names.h"
#include "cli/run/observer.h"

/* Set the members above `path`, and zero the rest. It must stay at its address. */
typedef struct {
    const Target *target;
    const Settings *settings;
    const Observer *observer;
    InputFile input;
    Claims *claims;
    int node;                  /* of the recipe */
    const WriteFormat *format; /* from result_format() */
    int64_t number;            /* of the next image */

    Bytes path;
    Output output;
    Encoder *encoder; /* NULL while no file is open */
} Destination;

/* Readies `encoder` for one more image. It leaves that NULL if --skip-existing leaves the image out. */
Status destination_begin_image(Destination *destination, const Shape *shape, const Metadata *metadata,
                               Error *error);
/* A numbered file is put in its place at once. */
Status destination_end_image(Destination *destination, Error *error);

/* Puts the open file, if there is one, in its place. */
Status destination_commit(Destination *destination, Error *error);
/* Discards what was not committed. */
void destination_close(Destination *destination);

/* Creates the folders above the file `path`. */
Status make_parent_folders(const char *path, Error *error);
