#include "formats/jpeg/write/jpeg_options.h"

#include <string.h>
#include <strings.h>

/* As with ImageMagick and libvips, chroma is not halved from this quality up, where it would be the largest
 * loss. */
enum { FULL_CHROMA_QUALITY = 90 };

const JpegParams jpeg_defaults = {.quality = 90, .subsampling = CHROMA_BY_QUALITY};

static bool scan_quality(const char *text, int64_t *quality) {
    return scan_whole_number(&text, quality) && (!*text || strcmp(text, "%") == 0) && *quality >= 1 &&
           *quality <= 100;
}

static Status parse_quality(const Option *option, const char *text, void *field, Error *error) {
    int64_t quality = QUALITY_OF_INPUT;
    if (strcasecmp(text, "same") != 0 && !scan_quality(text, &quality))
        return FAIL_USAGE(error, "expected a whole number from 1 to 100, or same");
    *(int *)field = (int)quality;
    return STATUS_OK;
}

static Status parse_subsampling(const Option *option, const char *text, void *field, Error *error) {
    static const char *const with_colons[] = {"4:4:4", "4:2:2", "4:2:0"};
    for (size_t i = 0; i < COUNT_OF(with_colons); i++)
        if (strcmp(text, with_colons[i]) == 0) text = option->choices[i];
    return parse_choice(option, text, field, error);
}

#define FIELD(name) offsetof(JpegParams, name)

const Option jpeg_options[] = {
    {"quality", 0, "Q", parse_quality, FIELD(quality),
     .help = "1 to 100 (default 90), or same for a JPEG input's own tables and subsampling"},
    {"subsampling", 0, "S", parse_subsampling, FIELD(subsampling),
     .choices = (const char *const[]){"444", "422", "420", NULL},
     .help = "of chroma (default 444 from quality 90 up, and 420 below)"},
    {"progressive", .offset = FIELD(progressive),
     .help = "a file that sharpens as it loads; implies --optimize"},
    {"optimize", .offset = FIELD(optimize), .help = "the same pixels in a smaller file, written more slowly"},
    {0},
};

static void set_subsampling(struct jpeg_compress_struct *jpeg, Subsampling subsampling) {
    for (int c = 0; c < jpeg->num_components; c++) {
        jpeg->comp_info[c].h_samp_factor = c == 0 && subsampling != CHROMA_444 ? 2 : 1;
        jpeg->comp_info[c].v_samp_factor = c == 0 && subsampling == CHROMA_420 ? 2 : 1;
    }
}

static void set_quality(struct jpeg_compress_struct *jpeg, int quality) {
    jpeg_set_quality(jpeg, quality, TRUE);
    set_subsampling(jpeg, quality >= FULL_CHROMA_QUALITY ? CHROMA_444 : CHROMA_420);
}

static void copy_quality(struct jpeg_compress_struct *jpeg, const JpegChannel *channels) {
    int unit_blocks = 0;
    for (int c = 0; c < jpeg->num_components; c++) {
        jpeg_component_info *component = &jpeg->comp_info[c];
        component->h_samp_factor = channels[c].across;
        component->v_samp_factor = channels[c].down;
        unit_blocks += channels[c].across * channels[c].down;
        bool shares_table = c == 2 && memcmp(channels[1].steps, channels[2].steps, sizeof channels->steps) == 0;
        component->quant_tbl_no = shares_table ? 1 : c;
        unsigned steps[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            steps[i] = channels[c].steps[i];
        jpeg_add_quant_table(jpeg, component->quant_tbl_no, steps, 100, FALSE);
    }
    /* Only a file with a scan for each channel can have such sampling. */
    if (unit_blocks > C_MAX_BLOCKS_IN_MCU) set_subsampling(jpeg, CHROMA_420);
}

void jpeg_configure(struct jpeg_compress_struct *jpeg, const JpegParams *params, const Shape *shape,
                    const Metadata *metadata) {
    jpeg->image_width = (JDIMENSION)shape->width;
    jpeg->image_height = (JDIMENSION)shape->height;
    jpeg->input_components = shape->channels;
    jpeg->in_color_space = shape->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    if (params->quality != QUALITY_OF_INPUT)
        set_quality(jpeg, params->quality);
    else if (metadata->jpeg_channels[0].across)
        copy_quality(jpeg, metadata->jpeg_channels);
    else
        set_quality(jpeg, jpeg_defaults.quality);
    if (params->subsampling != CHROMA_BY_QUALITY) set_subsampling(jpeg, (Subsampling)params->subsampling);
    if (shape->channels == 1) set_subsampling(jpeg, CHROMA_444);
    jpeg->optimize_coding = params->optimize;
    if (params->progressive) jpeg_simple_progression(jpeg);
}
