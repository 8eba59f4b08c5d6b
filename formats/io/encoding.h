#pragma once

#include "formats/io/input.h"

/* Makes text that Notepad or PowerShell saved, with a byte-order mark in UTF-8 or UTF-16, read as ASCII. */
Status undo_text_encoding(Input *input, Error *error);
