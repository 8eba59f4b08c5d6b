/* The files that a command reads: from its words, from --files-from, and from folders. */
#pragma once

#include "cli/run/settings.h"
#include "ops/core/bytes.h"

/* The strings belong to the list that it came from. */
typedef struct {
    const char *path;    /* "-" for standard input; NULL for the image of a source or a collector */
    const char *name;    /* the end of the path that stands below --out-dir */
    bool is_from_folder; /* --recursive found it, so `name` includes the folders below the one that was given */
    int failure;         /* the errno of a folder or an entry that could not be looked at; else 0 */
} InputFile;

enum { MAX_EXTENSIONS_COUNTED = 8 };

/* Files that --recursive passed over because their names are no image's. */
typedef struct {
    int64_t count;
    bool may_hold_images; /* some are not known to be text */
    struct {
        char extension[12]; /* in lower case; empty for none */
        int64_t count;
    } kinds[MAX_EXTENSIONS_COUNTED]; /* the first ones met */
} PassedOver;

/* Starts zeroed, or with the members above `count` set. */
typedef struct {
    bool needs_names;     /* results are named after their inputs, so standard input cannot be one */
    bool refuses_folder;  /* a folder without --recursive is a usage error, rather than one input that fails */
    Bytes result_folders; /* C strings: folders that --recursive stays out of, as they hold an earlier run's
                             results */

    int64_t count;
    PassedOver passed_over;
    Bytes text, entries;
} InputList;

/* Adds a path, or the images below it under --recursive. */
Status input_list_add(InputList *list, const char *path, const Settings *settings, Error *error);
/* Adds each path in the file that --files-from names. */
Status input_list_add_listed(InputList *list, const Settings *settings, Error *error);
void input_list_free(InputList *list);

InputFile input_at(const InputList *list, int64_t index);
/* Removes the inputs for which `keeps` returns false. */
void input_list_filter(InputList *list, bool (*keeps)(InputFile input, const void *context),
                       const void *context);

/* Goes by the name alone, so a file's shard depends neither on the other files nor on where they are mounted.
 * A folder that cannot be read may hold anyone's files, and is in every shard. */
void input_list_keep_shard(InputList *list, Shard shard);

/* What a message calls the input at `path`. */
const char *input_label(const char *path);
