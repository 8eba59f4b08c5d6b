#include "ops/color/profile.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "ops/color/depth.h"
#include "ops/color/gray.h"
#include "ops/color/icc/recolor.h"
#include "ops/color/icc/standard.h"
#include "ops/color/widen.h"

/* About what a JPEG can hold. */
enum { MAX_PROFILE_MB = 16 };

static const Bytes srgb;

static const Option options[] = {
    {.value = "srgb|p3|FILE",
     .parse = parse_text,
     .offset = offsetof(ProfileParams, name),
     .help = "sRGB, Display P3, or an ICC file for RGB or gray"},
    {0},
};

static Status read_profile(FILE *file, ProfileParams *params, Error *error) {
    const char *path = params->name;
    Bytes *icc = &params->icc;
    uint8_t part[4096];
    for (size_t size; icc->size <= MAX_PROFILE_MB << 20 && (size = fread(part, 1, sizeof part, file)) > 0;)
        bytes_append(icc, part, size);
    if (ferror(file)) return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    TRY(bytes_status(icc, error));
    if (icc->size < 128 || memcmp(icc->data + 36, "acsp", 4) != 0)
        return FAIL(error, "%s is not an ICC profile", path);
    if (icc->size > MAX_PROFILE_MB << 20) return FAIL(error, "%s exceeds %d MB", path, MAX_PROFILE_MB);
    if (profile_channels(icc) > 0 || (params->allows_cmyk && is_cmyk_profile(icc))) return STATUS_OK;
    return FAIL(error, "%s is a profile for other channels, such as CMYK; results are RGB or gray", path);
}

static Status prepare(void *values, TellProgress tell, Error *error) {
    ProfileParams *params = values;
    if (strcasecmp(params->name, "srgb") == 0)
        return make_standard_profile(GAMUT_SRGB, false, &params->icc, error);
    if (strcasecmp(params->name, "p3") == 0)
        return make_standard_profile(GAMUT_DISPLAY_P3, false, &params->icc, error);
    FILE *file = fopen(params->name, "rbe");
    if (!file)
        return FAIL(error, "cannot read %s: %s; give srgb, p3 or an ICC file", params->name, strerror(errno));
    Status status = read_profile(file, params, error);
    fclose(file);
    return status;
}

static void release(void *params) {
    bytes_free(&((ProfileParams *)params)->icc);
}

static Status plan_recolor(Plan *plan, const Bytes *from, const Bytes *to, const char *to_name, Error *error) {
    if (bytes_equal(from, to)) return STATUS_OK;
    return plan_append(plan, (Step){&recolor_op, &(RecolorParams){from, to, to_name}}, error);
}

/* Gray goes to an RGB profile by way of sRGB, at 16 bits so that it is rounded only once. */
static Status plan_gray_to_color(Plan *plan, const Bytes *from, const Bytes *to, const char *to_name,
                                 Error *error) {
    DepthParams own_depth = {plan->shape.maxval};
    if (from->size > 0) TRY(plan_append(plan, (Step){&depth_op, &(DepthParams){MAX_MAXVAL}}, error));
    TRY(plan_recolor(plan, from, &srgb, to_name, error));
    Shape rgb = plan->shape;
    rgb.channels += 2;
    TRY(plan_append(plan, (Step){&widen_op, &rgb}, error));
    TRY(plan_recolor(plan, &srgb, to, to_name, error));
    return plan_append(plan, (Step){&depth_op, &own_depth}, error);
}

static Status plan_conversion(Plan *plan, const Bytes *to, const char *to_name, Error *error) {
    int colors = color_channels(&plan->shape);
    const Bytes *from = profile_channels(&plan->metadata.icc) == colors ? &plan->metadata.icc : &srgb;
    TRY(colors < profile_channels(to) ? plan_gray_to_color(plan, from, to, to_name, error)
                                      : plan_recolor(plan, from, to, to_name, error));
    if (profile_channels(to) == 1) TRY(plan_append(plan, (Step){&gray_op, &(GrayParams){LUMA_AVERAGE}}, error));
    bytes_free(&plan->metadata.icc);
    if (to->size > 0) bytes_append(&plan->metadata.icc, to->data, to->size);
    return bytes_status(&plan->metadata.icc, error);
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    const ProfileParams *params = step->params;
    return plan_conversion(plan, &params->icc, params->name, error);
}

const Op profile_op = {
    .name = "profile",
    .summary = "Convert the colours to another ICC profile, and embed it",
    .details = "An image without a profile counts as sRGB.\n"
               "The intent is relative colorimetric, so colours that the new profile lacks are clipped.",
    .examples = "gpuimg profile srgb in.ppm out.jpg",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ProfileParams),
    .prepare = prepare,
    .release = release,
    .expand = expand,
};

Status plan_match_profile(Plan *plan, const Bytes *icc, int color_channels, Error *error) {
    return plan_conversion(plan, profile_channels(icc) == color_channels ? icc : &srgb, NULL, error);
}

static Status untag(Plan *plan, const Step *step, Error *error) {
    return is_picture(&plan->shape) ? plan_conversion(plan, &srgb, NULL, error) : STATUS_OK;
}

const Op untag_op = {.name = "profile", .kind = OP_ROWS, .takes = TAKES_ARRAYS | TAKES_TABLES, .expand = untag};
