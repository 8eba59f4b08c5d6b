/* ImageMagick's options, as tables that drive both the parser and the manual. */
#pragma once

#include "cli/magick/action.h"

/* A word with neither `plan` nor `perform` is a setting. A table ends with an entry that has no name. */
typedef struct {
    const char *name;  /* with its sign */
    const char *value; /* its name in the manual; NULL if the word takes none */
    OptionParser parse;
    size_t offset; /* of the field in an Action */
    double min, max;
    const char *const *choices;
    const char *implied; /* is parsed in place of a value */

    /* For a second value. It is parsed once the first is in the action, and is given the whole Action. */
    const char *second_value;
    OptionParser parse_second;
    /* Optional: refuses what is well formed but not supported. */
    Status (*check)(const Action *action, Error *error);

    unsigned commands; /* bits made by ONLY_IN(); 0 for all */
    Role role;
    Planner plan;
    Effect effect;
    Performer perform;
    bool is_for_list;
    const char *help; /* Markdown; NULL to share a row of the manual with the word before */
} Word;

#define ONLY_IN(command) (1U << (command))
#define ARGUMENT(field) offsetof(Action, field)
#define SETTING(field) offsetof(Action, style.field)
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *title;
    const Word *words;
} WordGroup;
