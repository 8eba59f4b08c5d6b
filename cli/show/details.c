#include "cli/show/details.h"

#include <math.h>
#include <stdio.h>

#include "cli/show/quote.h"
#include "formats/metadata/exif_fields.h"
#include "ops/color/icc/lcms.h"
#include "ops/measure/info.h"

static Field number_field(const char *name, double value, bool is_known) {
    Field field = {name, .is_number = true};
    if (is_known && isfinite(value)) snprintf(field.value, sizeof field.value, "%.9g", value);
    return field;
}

/* PNG counts whole pixels a metre, which makes 300 an inch 299.9994. */
static Field resolution_field(const char *name, double dpi) {
    return number_field(name, round(dpi * 100) / 100, dpi > 0);
}

static Status name_profile(const Bytes *icc, Field *field, Error *error) {
    *field = (Field){"profile"};
    return icc->size == 0 ? STATUS_OK : describe_profile(icc, field->value, sizeof field->value, error);
}

static void append_field(const Field *field, DetailsStyle style, Bytes *out) {
    bool is_known = field->value[0] != '\0';
    if (style == DETAILS_AS_HEADER) bytes_printf(out, ",%s", field->name);
    if (style == DETAILS_AS_LINES && is_known)
        bytes_printf(out, "  %s: %s\n", field->name, show_name(field->value).text);
    if (style == DETAILS_AS_CELLS) {
        bytes_printf(out, ",%s", field->is_number ? field->value : "");
        if (!field->is_number) append_csv_cell(out, field->value, "'");
    }
    if (style == DETAILS_AS_MEMBERS && is_known) {
        bytes_printf(out, ",\"%s\":%s", field->name, field->is_number ? field->value : "");
        if (!field->is_number) append_json_string(out, field->value);
    }
}

Status append_details(const Report *report, DetailsStyle style, Bytes *out, Error *error) {
    if (!is_info_of_all(report->stage->op, report->stage->params)) return STATUS_OK;
    enum { OTHER_FIELDS = 5 };
    const Metadata *metadata = report->metadata;
    Field fields[OTHER_FIELDS + EXIF_FIELD_COUNT] = {
        number_field("frames", (double)report->page_count, report->page_count > 0),
        number_field("delay_ms", metadata->timing.delay_ms, metadata->timing.is_known),
        resolution_field("x_dpi", metadata->x_dpi),
        resolution_field("y_dpi", metadata->y_dpi),
    };
    TRY(name_profile(&metadata->icc, &fields[OTHER_FIELDS - 1], error));
    TRY(exif_fields(metadata, fields + OTHER_FIELDS, error));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        append_field(&fields[i], style, out);
    return STATUS_OK;
}
