#include "cli/magick/images/read.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/images/steps.h"
#include "cli/magick/images/store.h"
#include "cli/magick/values/indexes.h"
#include "cli/run/files/template.h"
#include "formats/core/decoder.h"
#include "formats/recognise.h"
#include "ops/source/init.h"

static Status copy_input(Input *input, int fd, Error *error) {
    enum { CHUNK = 1 << 20 };
    const uint8_t *bytes = NULL;
    for (size_t size; (size = input_peek(input, CHUNK, &bytes)) > 0;) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0) return FAIL(error, "cannot hold it in memory: %s", strerror(errno));
        input_skip(input, written);
    }
    return input_status(input, error);
}

/* An input is opened once for its header and again for its pixels, so a pipe is copied to a file in memory. */
static Status copy_stream(Session *session, Source *source, Error *error) {
    if (strcmp(source->name, "-") == 0 && isatty(STDIN_FILENO))
        return FAIL(error, "will not wait for an image from a terminal; name an input file or pipe one in");
    int fd = memfd_create("input", MFD_CLOEXEC);
    if (fd < 0) return FAIL(error, "cannot hold it in memory: %s", strerror(errno));
    bytes_append(&session->descriptors, &fd, sizeof fd);
    char path[32];
    source->path = session_text(session, path, (size_t)snprintf(path, sizeof path, STREAM_PATH "%d", fd));
    if (!source->path) return FAIL_MEMORY(error);
    Input input;
    Status status = input_open(&input, source->name, error);
    if (status == STATUS_OK) status = copy_input(&input, fd, error);
    input_close(&input);
    fstat(fd, &source->file);
    return status;
}

static Status list_pages(Decoder *decoder, Source source, int64_t most, Bytes *sources, Error *error) {
    for (bool found = true; source.page < most; source.page++) {
        TRY(decoder_next_image(decoder, &found, error));
        if (!found) break;
        if (!is_picture(&decoder->rows.shape))
            return FAIL(error, "it is an array, and not an image of 8 or 16 bits");
        source.format_name = decoder->format_name;
        source.hides_images = decoder->hides_images;
        source.stored = decoder->stored;
        source.shape = decoder->rows.shape;
        source.metadata = metadata_without_blocks(&decoder->metadata);
        bytes_append(sources, &source, sizeof source);
    }
    return bytes_status(sources, error);
}

/* Appends a Source for each of the file's first `most` images. */
static Status read_headers(Session *session, Source source, int64_t most, Bytes *sources, Error *error) {
    bool is_stdin = strcmp(source.name, "-") == 0;
    if (!is_stdin && stat(source.name, &source.file) != 0) return FAIL(error, "%s", strerror(errno));
    if (is_stdin || S_ISFIFO(source.file.st_mode)) TRY(copy_stream(session, &source, error));
    const Settings *settings = session->runner->settings;
    Input input;
    Decoder *decoder = NULL;
    DecodeLimits limits = {settings->max_pixels, settings->max_pixels_given, .like_magick = true};
    Status status = input_open(&input, source.path, error);
    if (status == STATUS_OK) status = decoder_open(&input, limits, &decoder, error);
    if (status == STATUS_OK) status = list_pages(decoder, source, most, sources, error);
    decoder_close(decoder);
    input_close(&input);
    return status;
}

Status plan_delay(Plan *plan, const Action *action, Error *error) {
    plan->metadata.timing = (FrameTiming){true, (int)action->count, plan->metadata.timing.plays};
    return STATUS_OK;
}

Status set_comment(Session *session, ListedImage *image, const char *pattern, const Style *style,
                   Error *error) {
    Action action = {.plan = plan_comment, .effect = SETS_METADATA};
    TRY(expand_for_image(session, image, pattern, style, &action.text, error));
    image->was_commented = action.text[0];
    return add_made_action(session, image, action, error);
}

/* Adds the image with what the settings and the name's brackets say about reading it. */
static Status add_input(Session *session, ListedImage image, const Action *action, Error *error) {
    const Style *style = &action->style;
    const Geometry *geometry = &action->file.geometry;
    if (style->delay_ms != UNSET)
        TRY(add_made_action(session, &image,
                            (Action){.plan = plan_delay, .effect = SETS_METADATA, .count = style->delay_ms},
                            error));
    if (style->defines.jpeg_size.width > 0 && is_in_file(&image) &&
        strcmp(image.source->format_name, "jpeg") == 0)
        TRY(add_made_action(session, &image, (Action){.plan = plan_size_hint, .style = *style}, error));
    if (style->label) TRY(expand_for_image(session, &image, style->label, style, &image.label, error));
    if (style->comment) TRY(set_comment(session, &image, style->comment, style, error));
    Action selection = resampling_action(action, geometry, RESAMPLE_RESIZE);
    if (geometry->has_offset) {
        selection.plan = plan_crop_action;
        selection.style.gravity = GRAVITY_UNSET;
    }
    if (geometry->is_given) TRY(add_made_action(session, &image, selection, error));
    return add_image(session, image, error);
}

static Status add_pages(Session *session, const Action *action, const Bytes *sources, Bytes *pages,
                        Error *error) {
    int64_t count = (int64_t)(sources->size / sizeof(Source));
    TRY(list_indexes(action->file.pages ? action->file.pages : "0--1", count, pages, error));
    if (pages->size == 0)
        return FAIL(error, "it has no such image; its last is %d, counting from 0", (int)count - 1);
    for (size_t i = 0; i < pages->size / sizeof(int64_t); i++) {
        const Source *source =
            session_copy(session, (Source *)sources->data + ((int64_t *)pages->data)[i], sizeof *source);
        if (!source) return FAIL_MEMORY(error);
        Size limit = action->style.largest_input;
        if ((limit.width && source->shape.width > limit.width) ||
            (limit.height && source->shape.height > limit.height))
            return FAIL(error, "it is larger than -limit Width or Height allows");
        bool is_indexed = strcmp(source->format_name, "png") == 0 && color_channels(&source->shape) == 3 &&
                          source->metadata.palette_size > 0;
        TRY(add_input(session,
                      (ListedImage){source, .scene = source->page, .is_indexed = is_indexed,
                                    .is_bitmap = source->stored.is_bitmap},
                      action, error));
    }
    return STATUS_OK;
}

static Status read_file(void *context, const Action *action, Error *error) {
    Session *session = context;
    const FileName *file = &action->file;
    const char *name = session_text(session, file->path, file->length);
    if (!name) return FAIL_MEMORY(error);
    Bytes sources = {0}, pages = {0};
    Status status = read_headers(session, (Source){action->name, name, name},
                                 file->pages ? images_needed(file->pages) : INT64_MAX, &sources, error);
    if (status == STATUS_OK) status = add_pages(session, action, &sources, &pages, error);
    if (status != STATUS_OK && !error->file[0])
        error_blame(error, strcmp(name, "-") == 0 ? "standard input" : name);
    bytes_free(&sources);
    bytes_free(&pages);
    return status;
}

static Status make_canvas(Session *session, const Action *action, Error *error) {
    Size size = typed_size(&action->style.size);
    InitParams params = {{max64(size.width, 1), max64(size.height, 1)}, -1, action->file.color, UINT8_MAX};
    Source source = {action->name, action->file.path, .format_name = "xc"};
    ListedImage image = {session_copy(session, &source, sizeof source), &init_op,
                         session_copy(session, &params, sizeof params)};
    return image.source && image.params ? add_input(session, image, action, error) : FAIL_MEMORY(error);
}

static Status add_stored(Session *session, const Action *action, Error *error) {
    ImageList list = {0};
    TRY(find_stored_list(session, &action->file, &list, error));
    for (int64_t i = 0; i < list.count; i++)
        TRY(add_input(session, list.at[i], action, error));
    return STATUS_OK;
}

static Status visit_matches(Session *session, Action action, const glob_t *matches, FileVisitor visit,
                            void *context, Error *error) {
    for (size_t i = 0; i < matches->gl_pathc; i++) {
        action.file.length = strlen(matches->gl_pathv[i]);
        action.name = action.file.path = session_text(session, matches->gl_pathv[i], action.file.length);
        TRY(action.name ? visit(context, &action, error) : FAIL_MEMORY(error));
    }
    return STATUS_OK;
}

/* In frame%03d.png[1-9], the indexes are the files' numbers. */
static Status visit_numbered(Session *session, Action action, const char *pattern, FileVisitor visit,
                             void *context, Error *error) {
    const char *ranges = action.file.pages;
    action.file.pages = NULL;
    for (int64_t first = 0, last = 0; scan_range(&ranges, &first, &last);)
        for (int64_t step = first <= last ? 1 : -1, number = first; number != last + step; number += step) {
            Bytes name = {0};
            fill_in_number(pattern, number, &name);
            action.file.length = name.size;
            action.name = action.file.path =
                name.out_of_memory ? NULL : session_text(session, (char *)name.data, name.size);
            bytes_free(&name);
            if (!action.name) return FAIL_MEMORY(error);
            if (access(action.name, F_OK) != 0)
                return FAIL(error, "%s: %s", show_name(action.name).text, strerror(errno));
            TRY(visit(context, &action, error));
        }
    return STATUS_OK;
}

Status for_each_file(Session *session, const Action *action, FileVisitor visit, void *context, Error *error) {
    const char *pattern = session_text(session, action->file.path, action->file.length);
    if (!pattern) return FAIL_MEMORY(error);
    bool is_missing = action->file.kind == NAME_OF_FILE && access(pattern, F_OK) != 0;
    if (is_missing && action->file.pages && after_number_mark(pattern))
        return visit_numbered(session, *action, pattern, visit, context, error);
    glob_t matches = {0};
    bool is_pattern = is_missing && strpbrk(pattern, "*?[{");
    Status status = is_pattern && glob(pattern, GLOB_BRACE, NULL, &matches) == 0
                        ? visit_matches(session, *action, &matches, visit, context, error)
                        : visit(context, action, error);
    globfree(&matches);
    return status;
}

Status read_images(Session *session, const Action *action, Error *error) {
    if (action->file.kind == NAME_IN_MEMORY) return add_stored(session, action, error);
    return action->file.kind == NAME_OF_CANVAS ? make_canvas(session, action, error)
                                               : for_each_file(session, action, read_file, session, error);
}
