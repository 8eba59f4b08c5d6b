#include "ops/color/icc/tables.h"

#include <math.h>
#include <pthread.h>

#include "ops/color/icc/lcms.h"
#include "ops/color/icc/standard.h"
#include "ops/core/hash.h"

typedef struct {
    cmsHPROFILE handle;
    /* For a profile of a matrix and curves: */
    bool is_matrix;
    double to_xyz[3][3], from_xyz[3][3];
    const cmsToneCurve *curves[3];
} Profile;

static bool invert_matrix(double in[3][3], double out[3][3]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            out[column][row] = in[(row + 1) % 3][(column + 1) % 3] * in[(row + 2) % 3][(column + 2) % 3] -
                               in[(row + 1) % 3][(column + 2) % 3] * in[(row + 2) % 3][(column + 1) % 3];
    double determinant = in[0][0] * out[0][0] + in[0][1] * out[1][0] + in[0][2] * out[2][0];
    if (fabs(determinant) < 1e-4) return false;
    for (int i = 0; i < 9; i++)
        out[i / 3][i % 3] /= determinant;
    return true;
}

/* A profile's tables, where it has any, take precedence over its matrix. */
static bool read_matrix(Profile *profile, bool is_source) {
    static const cmsTagSignature tables[2][3] = {{cmsSigBToA0Tag, cmsSigBToA1Tag, cmsSigBToD1Tag},
                                                 {cmsSigAToB0Tag, cmsSigAToB1Tag, cmsSigDToB1Tag}},
                                 corners[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                              cmsSigBlueColorantTag},
                                 curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    for (int c = 0; c < 3; c++) {
        const cmsCIEXYZ *corner = lcms.cmsReadTag(profile->handle, corners[c]);
        profile->curves[c] = lcms.cmsReadTag(profile->handle, curves[c]);
        if (!corner || !profile->curves[c] || lcms.cmsIsTag(profile->handle, tables[is_source][c]))
            return false;
        profile->to_xyz[0][c] = corner->X, profile->to_xyz[1][c] = corner->Y, profile->to_xyz[2][c] = corner->Z;
    }
    return invert_matrix(profile->to_xyz, profile->from_xyz);
}

/* The handle stays NULL if the profile is damaged. */
static Status open_profile(const ProfilePair *pair, bool is_source, Profile *profile, Error *error) {
    const Bytes *icc = is_source ? pair->from : pair->to;
    Bytes standard = {0};
    Status status = STATUS_OK;
    if (icc->size == 0) {
        status = make_standard_profile(pair->is_gray ? GAMUT_GRAY : GAMUT_SRGB, false, &standard, error);
        icc = &standard;
    }
    if (status == STATUS_OK)
        profile->handle = lcms.cmsOpenProfileFromMem(icc->data, (cmsUInt32Number)icc->size);
    profile->is_matrix = profile->handle && profile_channels(icc) == 3 && read_matrix(profile, is_source);
    bytes_free(&standard);
    return status;
}

/* Converts floats in place. False if Little CMS cannot join the profiles. */
static bool convert_floats(cmsHPROFILE from, cmsUInt32Number from_format, cmsHPROFILE to,
                           cmsUInt32Number to_format, float *values, int64_t count) {
    cmsHTRANSFORM transform = lcms.cmsCreateTransform(from, from_format, to, to_format,
                                                      INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    if (!transform) return false;
    lcms.cmsDoTransform(transform, values, values, (cmsUInt32Number)count);
    lcms.cmsDeleteTransform(transform);
    return true;
}

/* A damaged profile can give any number, and devices differ in what they make of NaN. */
static float bounded(double value, double low, double high) {
    return (float)fmin(fmax(value, low), high);
}

static Status fill_gray(const Profile *from, const Profile *to, uint32_t maxval, ColorTables *tables,
                        Error *error) {
    float *values = (float *)bytes_extend(&tables->block, (maxval + 1) * sizeof *values);
    if (!values) return FAIL_MEMORY(error);
    for (uint32_t v = 0; v <= maxval; v++)
        values[v] = (float)v / (float)maxval;
    bool joined = convert_floats(from->handle, TYPE_GRAY_FLT, to->handle, TYPE_GRAY_FLT, values, maxval + 1);
    tables->outcome = joined ? COLORS_STAY : UNUSABLE_TARGET;
    for (uint32_t v = 0; joined && v <= maxval; v++) {
        values[v] = roundf(bounded(values[v], 0, 1) * (float)maxval);
        if (values[v] != (float)v) tables->outcome = COLORS_CHANGE;
    }
    return STATUS_OK;
}

/* Returns false if a curve has no inverse. */
static bool fill_encoding(const Profile *to, uint32_t maxval, uint8_t *block) {
    bool wide = maxval > 255;
    int32_t entries = encoding_entries(wide), step = 1 << encoding_shift(wide);
    for (int c = 0; c < 3; c++) {
        cmsToneCurve *inverse = to->is_matrix ? lcms.cmsReverseToneCurve(to->curves[c]) : NULL;
        if (to->is_matrix && !inverse) return false;
        for (int32_t i = 0; i < entries; i++) {
            /* An entry that is not interpolated stands for the middle of its range. */
            int32_t bits = bits_of_darkest(wide) + i * step + (wide ? 0 : step / 2);
            float light = 0;
            if (i > 0) memcpy(&light, &bits, sizeof light);
            light = fminf(light, 1);
            float sample =
                bounded(inverse ? lcms.cmsEvalToneCurveFloat(inverse, light) : light, 0, 1) * (float)maxval;
            if (wide)
                ((float *)block)[c * entries + i] = sample;
            else
                block[c * entries + i] = (uint8_t)(sample + .5F);
        }
        if (inverse) lcms.cmsFreeToneCurve(inverse);
    }
    return true;
}

static void fill_decoding(const Profile *from, const ColorTransform *transform, uint32_t maxval,
                          float *curves) {
    for (int c = 0; c < 3; c++)
        for (int32_t v = 0; v < transform->values; v++) {
            float share = fminf((float)v / (float)maxval, 1);
            curves[c * transform->values + v] =
                transform->grid_at ? share * (GRID_SIDE - 1)
                                   : bounded(lcms.cmsEvalToneCurveFloat(from->curves[c], share), 0, 1);
        }
}

static bool fill_grid(const Profile *from, const Profile *to, bool to_gray, cmsHPROFILE xyz, Triple *nodes) {
    enum { LAST = GRID_SIDE - 1, COUNT = GRID_SIDE * GRID_SIDE * GRID_SIDE };
    Triple *node = nodes;
    for (int red = 0; red <= LAST; red++)
        for (int green = 0; green <= LAST; green++)
            for (int blue = 0; blue <= LAST; blue++)
                *node++ = (Triple){{(float)red / LAST, (float)green / LAST, (float)blue / LAST}};
    cmsUInt32Number format = to->is_matrix ? TYPE_XYZ_FLT
                             : to_gray     ? TYPE_GRAY_FLT | EXTRA_SH(2)
                                           : TYPE_RGB_FLT;
    if (!convert_floats(from->handle, TYPE_RGB_FLT, to->is_matrix ? xyz : to->handle, format, nodes->at, COUNT))
        return false;
    for (node = nodes; node < nodes + COUNT; node++) {
        Triple found = *node;
        for (int c = 0; c < 3; c++) {
            const double *row = to->from_xyz[c];
            node->at[c] =
                to->is_matrix
                    ? bounded(row[0] * found.at[0] + row[1] * found.at[1] + row[2] * found.at[2], -100, 100)
                    : bounded(found.at[to_gray ? 0 : c], 0, 1);
        }
    }
    return true;
}

/* Returns true if it is so near to no conversion that none should be made. */
static bool join_matrices(const Profile *from, const Profile *to, float matrix[3][3]) {
    bool is_negligible = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            double sum = 0;
            for (int k = 0; k < 3; k++)
                sum += to->from_xyz[row][k] * from->to_xyz[k][column];
            matrix[row][column] = (float)sum;
            is_negligible &= fabs(sum - (row == column)) < 5e-4;
        }
        for (int level = 0; level <= 255 && is_negligible; level++) {
            float light = lcms.cmsEvalToneCurveFloat(from->curves[row], (float)level / 255);
            is_negligible = (level == 0 || light >= lcms.cmsEvalToneCurveFloat(to->curves[row],
                                                                               ((float)level - .5F) / 255)) &&
                            (level == 255 ||
                             light <= lcms.cmsEvalToneCurveFloat(to->curves[row], ((float)level + .5F) / 255));
        }
    }
    return is_negligible;
}

static Status fill_color(const Profile *from, const Profile *to, const ProfilePair *pair, cmsHPROFILE xyz,
                         ColorTables *tables, Error *error) {
    ColorTransform *transform = &tables->transform;
    bool wide = pair->maxval > 255, has_grid = !from->is_matrix || !to->is_matrix;
    tables->outcome = COLORS_STAY;
    if (!has_grid && join_matrices(from, to, transform->matrix)) return STATUS_OK;
    transform->values = wide ? (int32_t)round_up(pair->maxval + 1, 4) : 256;
    transform->decoding_at = 3 * encoding_entries(wide) * (wide ? (int32_t)sizeof(float) : 1);
    size_t size = (size_t)curve_bytes(transform);
    if (has_grid) {
        transform->grid_at = (int32_t)size;
        size += sizeof(Triple[GRID_SIDE][GRID_SIDE][GRID_SIDE]);
    }
    uint8_t *block = bytes_extend(&tables->block, size);
    if (!block) return FAIL_MEMORY(error);
    fill_decoding(from, transform, pair->maxval, (float *)(block + transform->decoding_at));
    bool is_filled = fill_encoding(to, pair->maxval, block) &&
                     (!has_grid || fill_grid(from, to, profile_channels(pair->to) == 1, xyz,
                                             (Triple *)(block + transform->grid_at)));
    tables->outcome = is_filled ? COLORS_CHANGE : UNUSABLE_TARGET;
    return STATUS_OK;
}

static Status fill(const Profile *from, const Profile *to, const ProfilePair *pair, cmsHPROFILE xyz,
                   ColorTables *tables, Error *error) {
    Triple probe = {{0}};
    bool is_readable =
        from->is_matrix ||
        (from->handle && convert_floats(from->handle, pair->is_gray ? TYPE_GRAY_FLT : TYPE_RGB_FLT, xyz,
                                        TYPE_XYZ_FLT, probe.at, 1));
    tables->outcome = is_readable ? UNUSABLE_TARGET : UNUSABLE_SOURCE;
    if (!is_readable || !to->handle) return STATUS_OK;
    return pair->is_gray ? fill_gray(from, to, pair->maxval, tables, error)
                         : fill_color(from, to, pair, xyz, tables, error);
}

static Status build(const ProfilePair *pair, ColorTables *tables, Error *error) {
    TRY(lcms_load(error));
    Profile from = {0}, to = {0};
    cmsHPROFILE xyz = lcms.cmsCreateXYZProfile();
    Status status = xyz ? open_profile(pair, true, &from, error) : FAIL_MEMORY(error);
    if (status == STATUS_OK) status = open_profile(pair, false, &to, error);
    if (status == STATUS_OK) status = fill(&from, &to, pair, xyz, tables, error);
    cmsHPROFILE opened[] = {xyz, from.handle, to.handle};
    for (size_t i = 0; i < COUNT_OF(opened); i++)
        if (opened[i]) lcms.cmsCloseProfile(opened[i]);
    return status;
}

Status get_color_tables(const ProfilePair *pair, ColorTables *tables, Error *error) {
    enum { REMEMBERED = 8 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t keys[REMEMBERED];
    static ColorTables remembered[REMEMBERED];
    static int oldest;
    uint64_t facts[] = {hash_bytes(pair->from->data, pair->from->size),
                        hash_bytes(pair->to->data, pair->to->size), pair->is_gray, pair->maxval};
    uint64_t key = hash_bytes(facts, sizeof facts) | 1;
    Status status = STATUS_OK;
    pthread_mutex_lock(&lock);
    int found = 0;
    while (found < REMEMBERED && keys[found] != key)
        found++;
    if (found == REMEMBERED) {
        found = oldest;
        oldest = (oldest + 1) % REMEMBERED;
        bytes_free(&remembered[found].block);
        remembered[found] = (ColorTables){0};
        status = build(pair, &remembered[found], error);
        keys[found] = status == STATUS_OK ? key : 0;
    }
    const ColorTables *original = &remembered[found];
    *tables = (ColorTables){original->outcome, original->transform};
    if (original->outcome == COLORS_CHANGE)
        bytes_append(&tables->block, original->block.data, original->block.size);
    pthread_mutex_unlock(&lock);
    return status == STATUS_OK ? bytes_status(&tables->block, error) : status;
}
