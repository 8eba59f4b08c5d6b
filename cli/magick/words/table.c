#include "cli/magick/words/table.h"

#include <strings.h>

#include "cli/magick/words/alpha.h"
#include "cli/magick/words/channels.h"
#include "cli/magick/words/filters.h"
#include "cli/magick/words/framing.h"
#include "cli/magick/words/layers.h"
#include "cli/magick/words/lists.h"
#include "cli/magick/words/metadata.h"
#include "cli/magick/words/resizing.h"
#include "cli/magick/words/settings.h"
#include "cli/magick/words/stretching.h"
#include "cli/magick/words/text.h"
#include "cli/magick/words/tone.h"
#include "cli/magick/words/turning.h"

const WordGroup *const word_groups[] = {&resizing_words,   &framing_words, &turning_words, &tone_words,
                                        &stretching_words, &channel_words, &alpha_words,   &filter_words,
                                        &list_words,       &layer_words,   &text_words,    &metadata_words,
                                        &style_words,      &file_words,    &command_words, NULL};

const Word *word_named(const char *name, MagickCommand command) {
    const Word *general = NULL;
    for (const WordGroup *const *group = word_groups; *group; group++)
        for (const Word *word = (*group)->words; word->name; word++) {
            if (strcasecmp(word->name, name) != 0) continue;
            if (word->commands & ONLY_IN(command)) return word;
            if (!word->commands) general = word;
        }
    return general;
}
