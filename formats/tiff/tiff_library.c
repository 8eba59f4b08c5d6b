#include "formats/tiff/tiff_library.h"

#include <stdbool.h>
#include <string.h>

/* The version whose header we are compiled with. */
#if TIFFLIB_VERSION >= 20221213
#define SONAME "libtiff.so.6"
#define PACKAGE "libtiff6"
#else
#define SONAME "libtiff.so.5"
#define PACKAGE "libtiff5"
#endif

struct Libtiff libtiff;
static _Thread_local char last_error[200], damage[200];
static _Thread_local bool has_damage;

/* Most warnings are about harmless oddities, and only their words tell them from damage. */
__attribute__((format(printf, 2, 0))) static void on_warning(const char *module, const char *format,
                                                             va_list arguments) {
    if (has_damage) return;
    vsnprintf(damage, sizeof damage, format, arguments);
    has_damage = strstr(damage, "Corrupt") || strstr(damage, "Premature") ||
                 strstr(damage, "length mismatch") || strstr(damage, "Offsets");
}

__attribute__((format(printf, 2, 0))) static void on_error(const char *module, const char *format,
                                                           va_list arguments) {
    vsnprintf(last_error, sizeof last_error, format, arguments);
    if (!has_damage) memcpy(damage, last_error, sizeof damage);
    has_damage = true;
}

static void set_handlers(void) {
    libtiff.TIFFSetErrorHandler(on_error);
    libtiff.TIFFSetWarningHandler(on_warning);
}

static Library library = {.purpose = "TIFF",
                          .soname = SONAME,
                          .package = PACKAGE,
                          .prepare = set_handlers,
                          LIBRARY_FUNCTIONS(LIBTIFF_FUNCTIONS, libtiff)};

Status libtiff_load(Error *error) {
    return library_load(&library, error);
}

const char *libtiff_message(void) {
    return last_error[0] ? last_error : "libtiff gives no reason";
}

const char *libtiff_take_damage(void) {
    const char *complaint = has_damage ? damage : NULL;
    has_damage = false;
    return complaint;
}
