#include "cli/magick/images/naming.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "cli/run/files/template.h"
#include "formats/table.h"

bool is_numbered(const FileName *file) {
    return !file->is_literal && after_number_mark(file->path);
}

bool has_name_escape(const FileName *file) {
    return !file->is_literal && strstr(file->path, "%[");
}

Status fill_in_notes(const char *path, const ListedImage *image, Bytes *name, Error *error) {
    for (const char *after; *path; path = after ? after : path + 1) {
        if (!(after = after_name_escape(path))) {
            bytes_append(name, path, 1);
            continue;
        }
        const char *key = path + strlen("%[");
        size_t length = (size_t)(after - 1 - key);
        const Note *note = image->notes;
        while (note && (strlen(note->key) != length || strncasecmp(note->key, key, length) != 0))
            note = note->before;
        if (!note) return FAIL(error, "no -set has given the image its %.*s", (int)length, key);
        bytes_printf(name, "%s", note->text);
    }
    bytes_append(name, "", 1);
    return bytes_status(name, error);
}

void name_image(const FileName *file, int64_t scene, Bytes *name) {
    const char *path = file->path;
    const char *extension = extension_of(path), *dot = extension ? extension - 1 : strchr(path, '\0');
    name->size = 0;
    if (is_numbered(file))
        fill_in_number(path, scene, name);
    else if (strcmp(path, "-") == 0 || has_name_escape(file))
        bytes_printf(name, "%s", path);
    else
        bytes_printf(name, "%.*s-%" PRId64 "%s", (int)(dot - path), path, scene, dot);
    bytes_append(name, "", 1);
}
