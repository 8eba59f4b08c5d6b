#include "formats/gif/gif_library.h"

struct Giflib giflib;
Library gif_library = {.purpose = "GIF",
                       .soname = "libgif.so.7",
                       .package = "libgif7",
                       LIBRARY_FUNCTIONS(GIFLIB_FUNCTIONS, giflib)};
