#include "formats/webp/webp_settings.h"

#include <stdio.h>
#include <string.h>

static const char *const truths[] = {"false", "true", NULL};
static const char *const hints[] = {"default", "picture", "photo", "graph", NULL};

/* The field is a float if the setting is parsed as a real number, and otherwise an int. */
#define WHOLE(name, field, least, most)                                                                        \
    { name, 0, "N", parse_integer, offsetof(WebPConfig, field), least, most }
#define REAL(name, field, most)                                                                                \
    { name, 0, "N", parse_real, offsetof(WebPConfig, field), 0, most }
#define CHOICE(name, field, words)                                                                             \
    { name, 0, "N", parse_choice, offsetof(WebPConfig, field), .choices = (words) }

static const Option known[] = {
    CHOICE("alpha-compression", alpha_compression, truths),
    WHOLE("alpha-filtering", alpha_filtering, 0, 2),
    WHOLE("alpha-quality", alpha_quality, 0, 100),
    CHOICE("auto-filter", autofilter, truths),
    CHOICE("emulate-jpeg-size", emulate_jpeg_size, truths),
    CHOICE("exact", exact, truths),
    WHOLE("filter-sharpness", filter_sharpness, 0, 7),
    WHOLE("filter-strength", filter_strength, 0, 100),
    WHOLE("filter-type", filter_type, 0, 1),
    CHOICE("image-hint", image_hint, hints),
    CHOICE("lossless", lossless, truths),
    CHOICE("low-memory", low_memory, truths),
    WHOLE("method", method, 0, 6),
    WHOLE("near-lossless", near_lossless, 0, 100),
    WHOLE("partition-limit", partition_limit, 0, 100),
    WHOLE("partitions", partitions, 0, 3),
    WHOLE("pass", pass, 1, 10),
    WHOLE("preprocessing", preprocessing, 0, 7),
    REAL("quality", quality, 100),
    WHOLE("segments", segments, 1, 4),
    WHOLE("sns-strength", sns_strength, 0, 100),
    REAL("target-psnr", target_PSNR, 99),
    WHOLE("target-size", target_size, 0, INT32_MAX),
    CHOICE("thread-level", thread_level, truths),
    CHOICE("use-sharp-yuv", use_sharp_yuv, truths),
};
_Static_assert(COUNT_OF(known) <= MAX_WEBP_SETTINGS, "WebpSettings must have room for every setting");

static Status parse_value(const Option *setting, const char *text, double *value, Error *error) {
    int64_t whole = 0;
    int choice = 0;
    if (setting->parse == parse_real) return parse_real(setting, text, value, error);
    if (setting->parse == parse_integer)
        TRY(parse_integer(setting, text, &whole, error));
    else if (setting->choices == truths && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0))
        choice = *text - '0';
    else
        TRY(parse_choice(setting, text, &choice, error));
    *value = (double)(whole + choice);
    return STATUS_OK;
}

static Status parse_setting(char *pair, WebpSettings *settings, Error *error) {
    char *name = strsep(&pair, "=");
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(known[i].name, name) != 0) continue;
        settings->is_given[i] = true;
        Error why;
        if (parse_value(&known[i], pair ? pair : "true", &settings->values[i], &why) == STATUS_OK)
            return STATUS_OK;
        return FAIL_USAGE(error, "for %s, %s", name, why.cause);
    }
    return FAIL_USAGE(error, "libwebp has no setting '%s'; expected pairs such as method=6,alpha-quality=80",
                      name);
}

Status parse_webp_settings(const Option *option, const char *text, void *field, Error *error) {
    for (;; text++) {
        char pair[64];
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        if (length >= sizeof pair) return FAIL_USAGE(error, "a setting is too long");
        snprintf(pair, sizeof pair, "%.*s", (int)length, text);
        TRY(parse_setting(pair, field, error));
        text += length;
        if (!*text) return STATUS_OK;
    }
}

void apply_webp_settings(const WebpSettings *settings, WebPConfig *config) {
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!settings->is_given[i]) continue;
        void *field = (char *)config + known[i].offset;
        if (known[i].parse == parse_real)
            *(float *)field = (float)settings->values[i];
        else
            *(int *)field = (int)settings->values[i];
    }
}
