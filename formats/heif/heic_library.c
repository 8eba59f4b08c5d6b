#include "formats/heif/heic_library.h"

struct Libheif libheif;

static void load_plugins(void) {
    libheif.heif_init(NULL);
}

Library heif_library = {.purpose = "HEIC",
                        .soname = "libheif.so.1",
                        .package = "libheif1",
                        LIBRARY_FUNCTIONS(HEIF_FUNCTIONS, libheif),
                        .prepare = load_plugins};
