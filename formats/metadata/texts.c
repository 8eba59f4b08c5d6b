/* Each entry is a byte for `is_latin1`, and then the name and the value as C strings. */
#include "formats/metadata/texts.h"

#include <string.h>
#include <strings.h>

void texts_add(Bytes *list, NamedText text, size_t length) {
    bytes_append(list, &(uint8_t){text.is_latin1}, 1);
    bytes_append(list, text.name, strlen(text.name) + 1);
    bytes_append(list, text.value, strnlen(text.value, length));
    bytes_append(list, "", 1);
}

bool texts_next(const Bytes *list, size_t *at, NamedText *text) {
    if (*at >= list->size || list->out_of_memory) return false;
    const char *entry = (const char *)list->data + *at, *name = entry + 1, *value = strchr(name, '\0') + 1;
    *text = (NamedText){name, value, entry[0] != 0};
    *at += (size_t)(strchr(value, '\0') + 1 - entry);
    return true;
}

bool is_comment(const NamedText *text) {
    return strcasecmp(text->name, COMMENT_NAME) == 0;
}

void texts_remove(Bytes *list, const char *name) {
    Bytes kept = {.out_of_memory = list->out_of_memory};
    NamedText text;
    for (size_t at = 0; texts_next(list, &at, &text);)
        if (strcasecmp(text.name, name) != 0) texts_add(&kept, text, strlen(text.value));
    bytes_free(list);
    *list = kept;
}
