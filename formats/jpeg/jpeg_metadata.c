#include "formats/jpeg/jpeg_metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/core/exif.h"

enum { LABELLED_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2 };
enum { MAX_MARKER_BYTES = 65533, MAX_ICC_BYTES = 255 * 65519 };
enum { PER_INCH = 1, PER_CM = 2 };

/* EXIF and XMP use the same marker, and each starts it with a label of its own. */
typedef struct {
    const char *name, *text;
    size_t size;
} Label;

static const Label exif_label = {"exif", "Exif\0", 6}, xmp_label = {"xmp", "http://ns.adobe.com/xap/1.0/", 29};

void jpeg_save_metadata_markers(struct jpeg_decompress_struct *jpeg) {
    jpeg_save_markers(jpeg, LABELLED_MARKER, MAX_MARKER_BYTES);
    jpeg_save_markers(jpeg, ICC_MARKER, MAX_MARKER_BYTES);
}

static bool has_label(jpeg_saved_marker_ptr marker, const Label *label) {
    return marker->marker == LABELLED_MARKER && marker->data_length > label->size &&
           memcmp(marker->data, label->text, label->size) == 0;
}

static void keep_first_block(jpeg_saved_marker_ptr marker, const Label *label, Bytes *block) {
    if (block->size == 0 && has_label(marker, label))
        bytes_append(block, marker->data + label->size, marker->data_length - label->size);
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
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        keep_first_block(marker, &exif_label, &metadata->exif);
        keep_first_block(marker, &xmp_label, &metadata->xmp);
        if (!metadata->orientation && has_label(marker, &exif_label))
            exif_read(marker->data + exif_label.size, marker->data_length - exif_label.size, metadata);
    }
    read_compression(jpeg, metadata->jpeg_channels);
    JOCTET *icc = NULL;
    unsigned icc_size = 0;
    if (jpeg_read_icc_profile(jpeg, &icc, &icc_size)) bytes_append(&metadata->icc, icc, icc_size);
    free(icc);
}

static Status write_block(struct jpeg_compress_struct *jpeg, const Label *label, const Bytes *block,
                          Error *error) {
    if (block->size == 0) return STATUS_OK;
    if (label->size + block->size > MAX_MARKER_BYTES)
        return FAIL(error, "the %s data has %zu bytes and JPEG holds %zu; leave it out of --keep", label->name,
                    block->size, MAX_MARKER_BYTES - label->size);
    jpeg_write_m_header(jpeg, LABELLED_MARKER, (unsigned)(label->size + block->size));
    for (size_t i = 0; i < label->size; i++)
        jpeg_write_m_byte(jpeg, label->text[i]);
    for (size_t i = 0; i < block->size; i++)
        jpeg_write_m_byte(jpeg, block->data[i]);
    return STATUS_OK;
}

Status jpeg_start_with_metadata(struct jpeg_compress_struct *jpeg, const Metadata *metadata, Error *error) {
    if (metadata->x_dpi > 0 && metadata->x_dpi <= UINT16_MAX && metadata->y_dpi <= UINT16_MAX) {
        jpeg->density_unit = metadata->unit == STATED_BARE ? 0 : PER_INCH + (metadata->unit == STATED_PER_CM);
        jpeg->X_density = (UINT16)lround(in_own_unit(metadata, metadata->x_dpi));
        jpeg->Y_density = (UINT16)lround(in_own_unit(metadata, metadata->y_dpi));
    }
    jpeg_start_compress(jpeg, TRUE);
    TRY(write_block(jpeg, &exif_label, &metadata->exif, error));
    TRY(write_block(jpeg, &xmp_label, &metadata->xmp, error));
    if (metadata->icc.size > 0 && metadata->icc.size <= MAX_ICC_BYTES)
        jpeg_write_icc_profile(jpeg, metadata->icc.data, (unsigned)metadata->icc.size);
    return STATUS_OK;
}
