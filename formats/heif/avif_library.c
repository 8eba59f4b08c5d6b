#include "formats/heif/avif_library.h"

#if AVIF_VERSION_MAJOR >= 1
#define ABI "16"
#else
#define ABI "15"
#endif

struct Libavif libavif;
Library avif_library = {.purpose = "AVIF",
                        .soname = "libavif.so." ABI,
                        .package = "libavif" ABI,
                        LIBRARY_FUNCTIONS(AVIF_FUNCTIONS, libavif)};

const char *avif_message(avifResult result, const avifDiagnostics *details) {
    return details->error[0] ? details->error : libavif.avifResultToString(result);
}
