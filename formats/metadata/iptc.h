/* IPTC data: the caption, keywords and credits that photo editors and news agencies store. */
#pragma once

#include "formats/io/byte_order.h"
#include "ops/core/bytes.h"

/* A field is known by two numbers, as in 2:120 for the caption. One such as a keyword may repeat. */
typedef struct {
    int record, number;
    FileView value;
} IptcField;

/* Steps through the fields. `at` starts at 0. Returns false at the end, or at the first damage. */
bool iptc_next(const Bytes *iptc, size_t *at, IptcField *field);

/* Leaves the fields that the KEEP_ bits ask for, or nothing if there are none. Previews always go. */
Status iptc_rewrite(Bytes *iptc, unsigned keep, Error *error);

/* In a JPEG, the fields are one of Photoshop's resources. This appends them to `iptc`. */
void iptc_from_resources(const Bytes *resources, Bytes *iptc);
/* Fills `resource`, which has room for the fields and IPTC_WRAPPING bytes more, and returns its size. */
size_t iptc_to_resource(const Bytes *iptc, uint8_t *resource);
enum { IPTC_WRAPPING = 13 };
