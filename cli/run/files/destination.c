#include "cli/run/files/destination.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/text/text.h"

Status make_parent_folders(const char *path, Error *error) {
    char folder[PATH_MAX + 1];
    struct stat facts;
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) return STATUS_OK;
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    if (stat(folder, &facts) == 0)
        return S_ISDIR(facts.st_mode) ? STATUS_OK : FAIL(error, "%s is not a folder", show_name(folder).text);
    TRY(make_parent_folders(folder, error));
    if (mkdir(folder, 0777) == 0 || errno == EEXIST) return STATUS_OK;
    return FAIL(error, "cannot create the folder %s: %s", show_name(folder).text, strerror(errno));
}

static void close_file(Destination *destination) {
    encoder_close(destination->encoder);
    destination->encoder = NULL;
    output_close(&destination->output);
    destination->output = (Output){0};
}

static Status refuse_existing(const char *path, Error *error) {
    struct stat facts;
    if (strcmp(path, "-") == 0 || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) return STATUS_OK;
    error_set(error, "it exists, and --no-clobber keeps it");
    error_blame(error, path);
    return STATUS_FAILED;
}

/* An input that is replaced is gone, so one that had lost nothing to compression loses nothing now. */
static FormatOptions options_for(const Target *target, const Metadata *metadata) {
    FormatOptions options = target->options;
    if (target->naming == NAMED_AS_INPUT && metadata->was_lossless && !format_options_have(&options, "quality"))
        format_options_set(&options, "lossless", NULL);
    return options;
}

static Status open_file(Destination *destination, const Shape *shape, const Metadata *metadata, Error *error) {
    const Target *target = destination->target;
    const Settings *settings = destination->settings;
    const char *path = (const char *)destination->path.data;
    if (!path[0]) return FAIL(error, "the output's name is empty");
    if (target->format_is_implied && !is_picture(shape)) destination->format = &text_writer;
    TRY(keep_binary_from_terminal(target, destination->format, error));
    /* Other names were claimed, and looked for, before the work began. */
    if (target->naming == NAMED_BY_TEMPLATE && name_needs_image(target)) {
        if (settings->skip_existing && access(path, F_OK) == 0) return STATUS_OK;
        Claimant claimant = {destination->input.path, destination->node, destination->number};
        TRY(claims_take(destination->claims, path, claimant, NULL, error));
    }
    if (settings->no_clobber) TRY(refuse_existing(path, error));
    if (target->naming != NAMED_BY_PATH) TRY(make_parent_folders(path, error));
    TRY(output_open(&destination->output, path, error));
    destination->output.no_clobber = settings->no_clobber;
    FormatOptions options = options_for(target, metadata);
    TRY(encoder_open(destination->format, &destination->output, &options, &destination->encoder, error));
    destination->encoder->threads = (int)settings->threads;
    return STATUS_OK;
}

static Status refuse_second_image(const Destination *destination, const Metadata *metadata, Error *error) {
    const char *name = destination->format->name;
    const char *holders = metadata->timing.is_known ? "gif or webp to keep the animation" : "tiff or pnm";
    if (destination->target->naming == NAMED_AS_INPUT)
        return FAIL(error, "it has several images and gpuimg writes one to %s, so --in-place would lose some",
                    name);
    if (destination->target->naming == NAMED_BY_PATH)
        return FAIL(error,
                    "it has several images and %s holds one; put %%d in the output's name to number them, as "
                    "in out-%%d.%s, or give --page N, or --format %s",
                    name, name, holders);
    return FAIL(error,
                "it has several images and %s holds one; number them, as with --to 'DIR/{name}-{n}.%s', or "
                "give --page N, or --format %s",
                name, name, holders);
}

/* Ends the open file if this image's name is another, as it may be with {width} in it. */
static Status name_image(Destination *destination, const Shape *shape, Error *error) {
    Bytes path = {0}, *old = &destination->path;
    Status status =
        result_path(destination->target, destination->input, destination->number, shape, &path, error);
    bool is_same =
        path.size == old->size && status == STATUS_OK && memcmp(path.data, old->data, path.size) == 0;
    bytes_free(old);
    *old = path;
    return status != STATUS_OK || is_same ? status : destination_commit(destination, error);
}

/* Dropping a photo's date and caption is the default, but here no original is left to hold them. */
static void warn_of_last_copy(Encoder *encoder, const Metadata *metadata) {
    if (metadata_has_descriptions(metadata) && !encoder->choice.keep && !encoder->choice.strip)
        encoder_warn(
            encoder,
            "its EXIF, XMP, IPTC data or text is dropped; give --keep all, or --keep icc,dpi if that is meant");
}

Status destination_begin_image(Destination *destination, const Shape *shape, const Metadata *metadata,
                               Error *error) {
    TRY(name_image(destination, shape, error));
    if (destination->encoder && !destination->format->holds_many)
        return refuse_second_image(destination, metadata, error);
    if (!destination->encoder) TRY(open_file(destination, shape, metadata, error));
    destination->number++;
    if (!destination->encoder) return STATUS_OK;
    if (destination->target->naming == NAMED_AS_INPUT) warn_of_last_copy(destination->encoder, metadata);
    return encoder_describe(destination->encoder, shape, metadata, error);
}

Status destination_end_image(Destination *destination, Error *error) {
    TRY(output_release(&destination->output, error));
    return name_is_numbered(destination->target) ? destination_commit(destination, error) : STATUS_OK;
}

Status destination_commit(Destination *destination, Error *error) {
    if (!destination->encoder) return STATUS_OK;
    Status status = encoder_finish(destination->encoder, error);
    if (status == STATUS_OK) status = output_commit(&destination->output, error);
    if (status == STATUS_OK && destination->encoder->warning[0])
        destination->observer->warning(destination->output.name, destination->encoder->warning);
    close_file(destination);
    return status;
}

void destination_close(Destination *destination) {
    close_file(destination);
    bytes_free(&destination->path);
}
