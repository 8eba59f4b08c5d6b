#include "formats/jpeg/jpeg_metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/core/exif.h"
#include "formats/metadata/iptc.h"
#include "formats/metadata/texts.h"

enum { EXIF_AND_XMP_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2, PHOTOSHOP_MARKER = JPEG_APP0 + 13 };
enum { MAX_MARKER_BYTES = 65533, MAX_ICC_BYTES = 255 * 65519 };
enum { PER_INCH = 1, PER_CM = 2 };

/* What a marker holds is told by the label that it starts with. */
typedef struct {
    int marker;
    const char *text;
    size_t size;
} Label;

static const Label exif_label = {EXIF_AND_XMP_MARKER, "Exif\0", 6};
static const Label xmp_label = {EXIF_AND_XMP_MARKER, "http://ns.adobe.com/xap/1.0/", 29};
static const Label photoshop_label = {PHOTOSHOP_MARKER, "Photoshop 3.0", 14};
static const Label comment_label = {JPEG_COM, "", 0};

void jpeg_save_metadata_markers(struct jpeg_decompress_struct *jpeg) {
    static const int markers[] = {EXIF_AND_XMP_MARKER, ICC_MARKER, PHOTOSHOP_MARKER, JPEG_COM};
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        jpeg_save_markers(jpeg, markers[i], MAX_MARKER_BYTES);
}

static bool has_label(jpeg_saved_marker_ptr marker, const Label *label) {
    return marker->marker == label->marker && marker->data_length > label->size &&
           memcmp(marker->data, label->text, label->size) == 0;
}

static void append_block(jpeg_saved_marker_ptr marker, const Label *label, Bytes *block) {
    if (has_label(marker, label))
        bytes_append(block, marker->data + label->size, marker->data_length - label->size);
}

static void read_markers(jpeg_saved_marker_ptr marker, Metadata *metadata) {
    Bytes resources = {0};
    for (; marker; marker = marker->next) {
        if (metadata->exif.size == 0) append_block(marker, &exif_label, &metadata->exif);
        if (metadata->xmp.size == 0) append_block(marker, &xmp_label, &metadata->xmp);
        append_block(marker, &photoshop_label, &resources);
        if (has_label(marker, &comment_label))
            texts_add(&metadata->texts, (NamedText){COMMENT_NAME, (const char *)marker->data},
                      marker->data_length);
        if (!metadata->orientation && has_label(marker, &exif_label))
            exif_read(marker->data + exif_label.size, marker->data_length - exif_label.size, metadata);
    }
    iptc_from_resources(&resources, &metadata->iptc);
    metadata->iptc.out_of_memory |= resources.out_of_memory;
    bytes_free(&resources);
}

/* A gray file's one table stands for chroma too, in case the result has colour. */
static void read_compression(const struct jpeg_decompress_struct *jpeg, JpegChannel *channels) {
    bool is_gray = jpeg->num_components < 3;
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[is_gray ? 0 : c];
        const JQUANT_TBL *table =
            component->quant_tbl_no < NUM_QUANT_TBLS ? jpeg->quant_tbl_ptrs[component->quant_tbl_no] : NULL;
        if (table) {
            channels[c].across = is_gray ? 1 : (uint8_t)component->h_samp_factor;
            channels[c].down = is_gray ? 1 : (uint8_t)component->v_samp_factor;
            memcpy(channels[c].steps, table->quantval, sizeof channels[c].steps);
        } else if (c > 0) { /* a file of several scans may state this table later */
            channels[c] = channels[c - 1];
        }
    }
}

void jpeg_read_metadata(struct jpeg_decompress_struct *jpeg, Metadata *metadata) {
    double per_inch = jpeg->density_unit == PER_INCH ? 1 : jpeg->density_unit == PER_CM ? CM_PER_INCH : 0;
    metadata->x_dpi = jpeg->X_density * per_inch;
    metadata->y_dpi = jpeg->Y_density * per_inch;
    read_markers(jpeg->marker_list, metadata);
    read_compression(jpeg, metadata->jpeg_channels);
    JOCTET *icc = NULL;
    unsigned icc_size = 0;
    if (jpeg_read_icc_profile(jpeg, &icc, &icc_size)) bytes_append(&metadata->icc, icc, icc_size);
    free(icc);
}

/* Writes as many markers as the data needs. */
static void write_markers(struct jpeg_compress_struct *jpeg, const Label *label, const uint8_t *data,
                          size_t size) {
    for (size_t part = 0; size > 0; size -= part) {
        part = (size_t)min64((int64_t)size, MAX_MARKER_BYTES - (int64_t)label->size);
        jpeg_write_m_header(jpeg, label->marker, (unsigned)(label->size + part));
        for (size_t i = 0; i < label->size; i++)
            jpeg_write_m_byte(jpeg, label->text[i]);
        for (size_t i = 0; i < part; i++)
            jpeg_write_m_byte(jpeg, *data++);
    }
}

/* Readers look for EXIF and XMP data in one marker only. */
static void write_one_marker(struct jpeg_compress_struct *jpeg, Encoder *encoder, const char *name,
                             const Label *label, const Bytes *block) {
    if (label->size + block->size <= MAX_MARKER_BYTES)
        write_markers(jpeg, label, block->data, block->size);
    else
        encoder_warn(encoder, "the input's %s data is dropped: it has %zu bytes, and JPEG holds %zu", name,
                     block->size, MAX_MARKER_BYTES - label->size);
}

/* The copy is in libjpeg's memory, which is freed even if the library fails while writing it. */
static void write_iptc(struct jpeg_compress_struct *jpeg, const Bytes *iptc) {
    uint8_t *resource = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, iptc->size + IPTC_WRAPPING);
    write_markers(jpeg, &photoshop_label, resource, iptc_to_resource(iptc, resource));
}

void jpeg_start_with_metadata(struct jpeg_compress_struct *jpeg, Encoder *encoder) {
    const Metadata *metadata = &encoder->metadata;
    if (metadata->x_dpi > 0 && metadata->x_dpi <= UINT16_MAX && metadata->y_dpi <= UINT16_MAX) {
        jpeg->density_unit = metadata->unit == STATED_BARE ? 0 : PER_INCH + (metadata->unit == STATED_PER_CM);
        jpeg->X_density = (UINT16)lround(in_own_unit(metadata, metadata->x_dpi));
        jpeg->Y_density = (UINT16)lround(in_own_unit(metadata, metadata->y_dpi));
    }
    jpeg_start_compress(jpeg, TRUE);
    write_one_marker(jpeg, encoder, "EXIF", &exif_label, &metadata->exif);
    write_one_marker(jpeg, encoder, "XMP", &xmp_label, &metadata->xmp);
    if (metadata->icc.size > 0 && metadata->icc.size <= MAX_ICC_BYTES)
        jpeg_write_icc_profile(jpeg, metadata->icc.data, (unsigned)metadata->icc.size);
    if (metadata->iptc.size > 0) write_iptc(jpeg, &metadata->iptc);
    NamedText text;
    for (size_t at = 0; texts_next(&metadata->texts, &at, &text);)
        if (is_comment(&text))
            write_markers(jpeg, &comment_label, (const uint8_t *)text.value, strlen(text.value));
        else if (encoder->choice.keep != KEEP_ALL)
            encoder_warn(encoder, "the input's named texts are dropped: JPEG holds only comments");
}
