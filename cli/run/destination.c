#include "cli/run/destination.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/run/pattern.h"
#include "formats/netpbm/netpbm.h"
#include "formats/png/png.h"
#include "formats/table.h"
#include "formats/text/text.h"

static Status unknown_format(const char *name, bool from_extension, Error *error) {
    error_set(error, "cannot write the format '%s'; %s one of", name,
              from_extension ? "end the name in, or give --format," : "choose");
    for (const WriteFormat *const *format = write_formats; *format; format++)
        error_set(error, "%s %s", error->cause, (*format)->name);
    return STATUS_USAGE;
}

static Status keep_binary_from_terminal(const Destination *destination, Error *error) {
    if (strcmp(destination->path, "-") != 0 || format_options_have(&destination->options, "plain") ||
        destination->format->is_text || !isatty(STDOUT_FILENO))
        return STATUS_OK;
    return FAIL_USAGE(error, "will not write a binary image to a terminal; name an output file, redirect "
                             "with '>', or add --plain");
}

Status destination_choose(Destination *destination, const char *path, const Command *command, Error *error) {
    const Settings *settings = &command->settings;
    const char *name = settings->format ? settings->format : extension_of(path);
    *destination = (Destination){.path = path,
                                 .format = name ? write_format_named(name) : &pnm_writer,
                                 .format_is_named = name != NULL,
                                 .is_numbered = is_numbered(path)};
    snprintf(destination->quality, sizeof destination->quality, "%d", (int)settings->quality);
    format_options_set(&destination->options, "quality", destination->quality);
    if (settings->plain) format_options_set(&destination->options, "plain", NULL);
    if (!destination->format) {
        Status status = unknown_format(name, !settings->format, error);
        error_blame(error, settings->format ? "--format" : path);
        return status;
    }
    if (settings->plain && !destination->format->is_text &&
        !option_named(destination->format->options, "plain"))
        return FAIL_USAGE(error, "--plain is for PBM, PGM and PPM; %s has no plain form",
                          destination->format->name);
    bool may_be_text = !name && last_op(command)->takes & TAKES_ARRAYS;
    return may_be_text ? STATUS_OK : keep_binary_from_terminal(destination, error);
}

Status destination_in_batch(Destination *destination, const char *path, const Command *command, Error *error) {
    TRY(destination_choose(destination, "", command, error));
    destination->path = path;
    destination->follows_input = !command->settings.format;
    destination->format_is_named = true;
    return STATUS_OK;
}

void destination_follow_input(Destination *destination, const char *format_name) {
    if (!destination->follows_input || destination->encoder) return;
    const WriteFormat *same = write_format_named(format_name);
    destination->format = same ? same : &png_writer;
}

static Status open_file(Destination *destination, Error *error) {
    Bytes name = {0};
    if (destination->is_numbered) fill_in_number(destination->path, destination->images, &name);
    Status status = bytes_status(&name, error);
    if (status == STATUS_OK)
        status = output_open(&destination->output, name.data ? (char *)name.data : destination->path, error);
    bytes_free(&name);
    TRY(status);
    return encoder_open(destination->format, &destination->output, &destination->options, &destination->encoder,
                        error);
}

Status destination_begin_image(Destination *destination, const Shape *shape, const Metadata *metadata,
                               Error *error) {
    if (!destination->encoder) {
        if (!destination->format_is_named && !is_picture(shape)) destination->format = &text_writer;
        TRY(keep_binary_from_terminal(destination, error));
        TRY(open_file(destination, error));
    }
    return encoder_describe(destination->encoder, shape, metadata, error);
}

Status destination_end_image(Destination *destination, Error *error) {
    destination->images++;
    TRY(output_release(&destination->output, error));
    if (!destination->is_numbered) return STATUS_OK;
    Status status = destination_commit(destination, error);
    destination_close(destination);
    return status;
}

Status destination_commit(Destination *destination, Error *error) {
    if (!destination->encoder) return STATUS_OK;
    TRY(encoder_finish(destination->encoder, error));
    return output_commit(&destination->output, error);
}

void destination_close(Destination *destination) {
    encoder_close(destination->encoder);
    destination->encoder = NULL;
    output_close(&destination->output);
}
