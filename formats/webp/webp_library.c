#include "formats/webp/webp_library.h"

struct Libwebp libwebp;
struct LibwebpDemux libwebp_demux;
struct LibwebpMux libwebp_mux;

Library webp_library = {.purpose = "WebP",
                        .soname = "libwebp.so.7",
                        .package = "libwebp7",
                        LIBRARY_FUNCTIONS(WEBP_FUNCTIONS, libwebp)};
Library webp_demux_library = {.purpose = "reading WebP",
                              .soname = "libwebpdemux.so.2",
                              .package = "libwebpdemux2",
                              LIBRARY_FUNCTIONS(WEBP_DEMUX_FUNCTIONS, libwebp_demux)};
Library webp_mux_library = {.purpose = "writing WebP",
                            .soname = "libwebpmux.so.3",
                            .package = "libwebpmux3",
                            LIBRARY_FUNCTIONS(WEBP_MUX_FUNCTIONS, libwebp_mux)};
