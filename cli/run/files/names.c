#include "cli/run/files/names.h"

#include <string.h>

#include "cli/run/files/template.h"
#include "formats/table.h"

bool name_needs_image(const Target *target) {
    if (target->naming == NAMED_BY_TEMPLATE) return template_fields(target->name) & FIELDS_OF_IMAGE;
    return name_is_numbered(target);
}

bool name_is_numbered(const Target *target) {
    if (target->naming == NAMED_BY_TEMPLATE) return template_fields(target->name) & 1U << FIELD_N;
    return target->naming == NAMED_BY_PATH && !target->is_literal && after_number_mark(target->name);
}

/* True for the extensions, such as heic, whose files a batch writes in another format. */
static bool changes_format(const char *extension) {
    return is_image_extension(extension) && batch_format_for(extension) != write_format_named(extension);
}

/* The extension of a result that is named after its input; NULL for none. */
static const char *result_extension(const Target *target, const char *input_extension) {
    if (target->format_name) return target->format_name;
    if (!changes_format(input_extension)) return input_extension;
    const WriteFormat *format = batch_format_for(input_extension);
    return format == write_format_named("jpg") ? "jpg" : format->name;
}

static FieldValue text_value(const char *text, const char *end) {
    return (FieldValue){text, end ? end - text : (int64_t)strlen(text)};
}

static void fill_in_template(const Target *target, InputFile input, int64_t number, const Shape *shape,
                             Bytes *path) {
    const char *listed = input.is_from_folder ? input.name : input.path ? input.path : "";
    const char *slash = strrchr(listed, '/'), *base = slash ? slash + 1 : listed;
    const char *old = extension_of(base);
    const char *extension = template_ends_in_extension(target->name) ? result_extension(target, old) : old;
    FieldValue values[FIELD_COUNT] = {
        [FIELD_NAME] = text_value(base, old ? old - 1 : NULL),
        [FIELD_EXT] = text_value(extension ? extension : "", NULL),
        [FIELD_DIR] = slash ? text_value(listed, slash == listed ? slash + 1 : slash) : text_value(".", NULL),
        [FIELD_N] = {.value = number},
        [FIELD_WIDTH] = {.value = shape->width},
        [FIELD_HEIGHT] = {.value = shape->height},
    };
    template_fill(target->name, values, path);
    /* An input without an extension gives a result without a dot. */
    if (template_ends_in_extension(target->name) && !extension && path->size > 0) path->size--;
}

static void name_in_folder(const Target *target, InputFile input, Bytes *path) {
    const char *folder = target->name, *old = extension_of(input.name),
               *extension = result_extension(target, old);
    int stem = (int)(old ? old - 1 - input.name : (int64_t)strlen(input.name));
    bytes_printf(path, "%s%s%.*s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", stem, input.name,
                 extension ? "." : "", extension ? extension : "");
}

Status result_path(const Target *target, InputFile input, int64_t number, const Shape *shape, Bytes *path,
                   Error *error) {
    path->size = 0;
    if (target->naming == NAMED_BY_TEMPLATE)
        fill_in_template(target, input, number, shape, path);
    else if (target->naming == NAMED_IN_FOLDER)
        name_in_folder(target, input, path);
    else if (name_is_numbered(target))
        fill_in_number(target->name, number, path);
    else
        bytes_printf(path, "%s", target->naming == NAMED_AS_INPUT ? input.path : target->name);
    bytes_append(path, "", 1);
    return bytes_status(path, error);
}

Status result_format(const Target *target, InputFile input, const char *content, const WriteFormat **format,
                     Error *error) {
    *format = target->format;
    if (*format) return STATUS_OK;
    *format = write_format_named(content);
    if (target->naming == NAMED_AS_INPUT)
        return *format
                   ? STATUS_OK
                   : FAIL(error, "gpuimg cannot write %s, so it cannot replace this file; use --to", content);
    /* A misnamed file keeps its format as it keeps its name. Once either must change, the result's name
     * decides. */
    const char *extension = extension_of(input.name);
    if (changes_format(extension) || *format != batch_format_for(content))
        *format = batch_format_for(is_image_extension(extension) ? extension : content);
    return STATUS_OK;
}

void result_folder(const Target *target, Bytes *folder) {
    const char *name =
        target->naming == NAMED_IN_FOLDER || target->naming == NAMED_BY_TEMPLATE ? target->name : "";
    size_t length = target->naming == NAMED_BY_TEMPLATE ? strcspn(name, "{}") : strlen(name);
    while (target->naming == NAMED_BY_TEMPLATE && length > 0 && name[length - 1] != '/')
        length--;
    folder->size = 0;
    bytes_printf(folder, "%.*s%c", (int)length, name, '\0');
}
