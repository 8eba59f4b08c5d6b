/* The page docs/magick.md, made from the tables of words, keys and escapes. */
#pragma once

void print_magick_manual(void);
