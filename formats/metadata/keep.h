#pragma once

/* The kinds of metadata: the words of --keep, in their order. */
enum {
    KEEP_ICC = 1 << 0,
    KEEP_DPI = 1 << 1,
    KEEP_EXIF = 1 << 2, /* without the position */
    KEEP_GPS = 1 << 3,
    KEEP_XMP = 1 << 4, /* without the position */
    KEEP_IPTC = 1 << 5,
    KEEP_TEXT = 1 << 6,
    KEEP_COPYRIGHT = 1 << 7,
    KEEP_TAGS = 1 << 8,
    KEEP_BLOCKS = KEEP_ICC | KEEP_EXIF | KEEP_GPS | KEEP_XMP | KEEP_COPYRIGHT, /* a profile, EXIF and XMP */
    KEEP_ALL = (1 << 9) - 1,
};
