#include "cli/magick/images/write.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/encoding.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/naming.h"
#include "cli/magick/images/steps.h"
#include "cli/magick/images/store.h"
#include "cli/show/messages.h"
#include "formats/io/output.h"
#include "formats/table.h"

/* Reads now the images that are still to come from a file that is about to be replaced. */
static Status rescue_images_in(Session *session, const char *path, ImageList written, Error *error) {
    struct stat file;
    if (stat(path, &file) != 0) return STATUS_OK;
    for (ListedImage *image = session->images; image < session->images + session->count; image++)
        if ((image < written.at || image >= written.at + written.count) && is_in_file(image) &&
            image->source->file.st_ino == file.st_ino && image->source->file.st_dev == file.st_dev)
            TRY(hold_image(session, image, error));
    return STATUS_OK;
}

static Status find_screen(Session *session, const ListedImage *first, Size *screen, Error *error) {
    Description description = {0};
    Status status = describe_image(session, first, false, &description, error);
    *screen = page_of(&description.metadata, size_of(&description.shape)).size;
    metadata_free(&description.metadata);
    return status;
}

/* Encodes the image into a file in memory, only to learn its size. */
static Status measure_file(Session *session, ImageList image, const Encoding *encoding, int64_t *size,
                           Error *error) {
    int fd = memfd_create("trial", MFD_CLOEXEC);
    if (fd < 0) return FAIL(error, "cannot try a quality in memory: %s", strerror(errno));
    char path[32];
    snprintf(path, sizeof path, STREAM_PATH "%d", fd);
    Status status = encode_images(session, image, encoding, NAMED_BY_PATH, path, error);
    *size = lseek(fd, 0, SEEK_END);
    close(fd);
    return status;
}

/* Finds the highest quality, up to -quality, whose file fits in jpeg:extent, or else the lowest of all. */
static Status fit_quality(Session *session, ImageList image, Encoding *encoding, Error *error) {
    const Style *style = encoding->style;
    int fitting = 1, too_high = style->quality > 0 ? (int)style->quality + 1 : 101;
    TRY(hold_images(session, image, error));
    while (fitting + 1 < too_high) {
        int64_t size = 0;
        encoding->quality = (fitting + too_high) / 2;
        TRY(measure_file(session, image, encoding, &size, error));
        *((double)size <= style->defines.jpeg_extent ? &fitting : &too_high) = encoding->quality;
    }
    encoding->quality = fitting;
    return STATUS_OK;
}

static Status write_file(Session *session, ImageList list, const Action *action, const char *path,
                         Error *error) {
    Encoding encoding;
    TRY(choose_encoding(list, &action->file, &action->style, &encoding, error));
    TRY(rescue_images_in(session, path, list, error));
    if (count_alike(list, true) < list.count) TRY(hold_images(session, list, error));
    encoding.is_animation = list.count > 1 && option_named(encoding.format->options, "delay");
    if (encoding.is_animation) TRY(find_screen(session, list.at, &encoding.screen, error));
    if (has_size_limit(&encoding)) TRY(fit_quality(session, list, &encoding, error));
    return encode_images(session, list, &encoding, NAMED_BY_PATH, path, error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

/* Images from two folders easily get one name. ImageMagick lets the later one win, and says nothing. */
static Status warn_of_namesake(Session *session, const Bytes *name, const Style *style, Error *error) {
    char *copy = session_copy(session, name->data, name->size);
    char **first = copy ? tsearch(copy, &session->filled_in_names, compare_names) : NULL;
    if (!first) return FAIL_MEMORY(error);
    if (*first != copy && !style->is_quiet)
        print_warning(copy, "it replaces an earlier result of the same name");
    return STATUS_OK;
}

/* The name's extension may have come from an escape too. */
static Status write_by_notes(Session *session, ImageList list, const Action *action, const char *path,
                             Error *error) {
    if (!has_name_escape(&action->file)) return write_file(session, list, action, path, error);
    Bytes name = {0};
    Action named = *action;
    Status status = fill_in_notes(path, list.at, &name, error);
    const char *extension = status == STATUS_OK && !named.file.format ? extension_of((char *)name.data) : NULL;
    if (extension) status = choose_output_format(&named.file, extension, strlen(extension), error);
    if (status == STATUS_OK) status = warn_of_namesake(session, &name, &action->style, error);
    if (status == STATUS_OK) status = write_file(session, list, &named, (char *)name.data, error);
    bytes_free(&name);
    return status;
}

/* The images keep their numbers if those rise, and otherwise count on from the first one's. */
static Status write_each(Session *session, ImageList list, const Action *action, Bytes *name, Error *error) {
    bool scenes_rise = true, shares_files = false;
    for (int64_t i = 1; i < list.count; i++) {
        scenes_rise &= list.at[i].scene > list.at[i - 1].scene;
        shares_files |= is_in_file(&list.at[i]) && list.at[i].source->page > 0;
    }
    /* To reach a frame, a decoder goes through all before it. */
    if (shares_files) TRY(hold_images(session, list, error));
    for (int64_t i = 0; i < list.count; i++) {
        int64_t first = action->style.first_scene;
        name_image(&action->file,
                   first > 0     ? first + i
                   : scenes_rise ? list.at[i].scene
                                 : list.at->scene + i,
                   name);
        TRY(bytes_status(name, error));
        TRY(write_by_notes(session, (ImageList){list.at + i, 1}, action, (char *)name->data, error));
    }
    return STATUS_OK;
}

Status write_text(const char *path, Bytes *text, Error *error) {
    Output output = {0};
    Status status = bytes_status(text, error);
    if (status == STATUS_OK) status = output_open(&output, path, error);
    if (status == STATUS_OK && text->size > 0) status = output_write_and_free(&output, text, error);
    if (status == STATUS_OK) status = output_commit(&output, error);
    output_close(&output);
    bytes_free(text);
    return status;
}

static Status write_info(Session *session, const Action *action, Error *error) {
    Bytes text = {0};
    Status status = describe_list(session, &action->style, &text, error);
    if (status == STATUS_OK) return write_text(action->file.path, &text, error);
    bytes_free(&text);
    return status;
}

Status write_list(Session *session, const Action *action, Error *error) {
    const FileName *file = &action->file;
    ImageList list = current_list(session);
    /* Scripts write to null: to learn whether a file is sound. */
    if (file->kind == NAME_OF_NOTHING) return hold_images(session, list, error);
    if (list.count == 0) return FAIL(error, "there is no image to write to %s", show_name(file->path).text);
    if (file->kind == NAME_OF_INFO) return write_info(session, action, error);
    if (file->kind == NAME_IN_MEMORY) return store_list(session, file, error);
    Encoding encoding;
    TRY(choose_encoding(list, file, &action->style, &encoding, error));
    bool is_one_file = list.count == 1 || (encoding.format->holds_many && !action->style.splits_files);
    if (is_one_file && !is_numbered(file)) return write_by_notes(session, list, action, file->path, error);
    Bytes name = {0};
    Status status = write_each(session, list, action, &name, error);
    bytes_free(&name);
    return status;
}

Status write_and_keep(Session *session, const Action *action, Error *error) {
    if (action->file.kind == NAME_OF_FILE) TRY(hold_images(session, current_list(session), error));
    return write_list(session, action, error);
}
