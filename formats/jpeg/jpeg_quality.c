#include "formats/jpeg/jpeg_quality.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

enum { BEST_QUALITY = 100 };

/* For each quality, the sum of the steps for luma, and that for chroma. */
static int standard_sums[BEST_QUALITY + 1][2];

static int sum_of(const uint16_t *steps) {
    int sum = 0;
    for (int i = 0; i < DCTSIZE2; i++)
        sum += steps[i];
    return sum;
}

static void sum_standard_tables(void) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    for (int quality = 1; quality <= BEST_QUALITY; quality++) {
        jpeg_set_quality(&jpeg, quality, TRUE);
        for (int table = 0; table < 2; table++)
            standard_sums[quality][table] = sum_of(jpeg.quant_tbl_ptrs[table]->quantval);
    }
    jpeg_destroy_compress(&jpeg);
}

int jpeg_estimate_quality(const JpegChannel channels[3], bool has_chroma) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!channels[0].across) return 0;
    pthread_once(&once, sum_standard_tables);
    int sum = sum_of(channels[0].steps) + has_chroma * sum_of(channels[1].steps), best = 0,
        least_gap = INT32_MAX;
    for (int quality = 1; quality <= BEST_QUALITY; quality++) {
        int gap = abs(standard_sums[quality][0] + has_chroma * standard_sums[quality][1] - sum);
        if (gap < least_gap) best = quality, least_gap = gap;
    }
    return best;
}
