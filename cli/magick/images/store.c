#include "cli/magick/images/store.h"

#include <string.h>

#include "cli/magick/images/evaluate.h"

typedef struct {
    const char *name;
    ImageList list;
} StoredList;

Status store_list(Session *session, const FileName *name, Error *error) {
    ImageList list = current_list(session);
    TRY(hold_images(session, list, error));
    StoredList stored = {name->path,
                         {session_copy(session, list.at, (size_t)list.count * sizeof *list.at), list.count}};
    if (!stored.list.at) return FAIL_MEMORY(error);
    bytes_append(&session->stored, &stored, sizeof stored);
    return bytes_status(&session->stored, error);
}

Status find_stored_list(const Session *session, const FileName *name, ImageList *list, Error *error) {
    for (size_t i = session->stored.size / sizeof(StoredList); i-- > 0;) {
        const StoredList *stored = (const StoredList *)session->stored.data + i;
        *list = stored->list;
        if (strlen(stored->name) == name->length && strncmp(stored->name, name->path, name->length) == 0)
            return STATUS_OK;
    }
    return FAIL(error, "nothing has been written to mpr:%s", show_name(name->path).text);
}
