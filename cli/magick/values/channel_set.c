#include "cli/magick/values/channel_set.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Returns 0 for a word that is neither a channel's name nor made of their letters. */
static unsigned channels_named(const char *word, size_t length) {
    static const struct {
        const char *name;
        unsigned bits;
    } names[] = {{"Red", CHANNEL_RED},
                 {"Green", CHANNEL_GREEN},
                 {"Blue", CHANNEL_BLUE},
                 {"Alpha", CHANNEL_ALPHA},
                 {"All", CHANNELS_OF_COLOR | CHANNEL_ALPHA},
                 {"Gray", CHANNEL_RED},
                 {"Opacity", CHANNEL_ALPHA},
                 {"Matte", CHANNEL_ALPHA}};
    static const char letters[] = "RGBA";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i].name) == length && strncasecmp(word, names[i].name, length) == 0)
            return names[i].bits;
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++) {
        const char *letter = strchr(letters, toupper((unsigned char)word[i]));
        if (!letter) return 0;
        bits |= 1U << (letter - letters);
    }
    return bits;
}

Status parse_channel_set(const Option *option, const char *text, void *field, Error *error) {
    unsigned *channels = field;
    *channels = CHANNELS_TOGETHER;
    if (strcasecmp(text, "Default") == 0) return STATUS_OK;
    do {
        size_t length = strcspn(text, ",");
        unsigned bits = channels_named(text, length);
        if (!bits) return FAIL_USAGE(error, "expected some of the letters RGBA, names as in Red,Alpha, or All");
        *channels |= bits;
        text += length;
    } while (*text++);
    return STATUS_OK;
}
