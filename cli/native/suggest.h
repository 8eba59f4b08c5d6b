/* Finds what a mistyped word was meant to be. */
#pragma once

typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    int distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
