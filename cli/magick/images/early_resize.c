#include "cli/magick/images/early_resize.h"

#include "cli/magick/images/reshape.h"

static Fit fit_of(const Geometry *geometry) {
    if (geometry->is_percent)
        return (Fit){FIT_PERCENT, .percent_across = geometry->width,
                     .percent_down = geometry->has_height ? geometry->height : geometry->width};
    if (geometry->is_area) return (Fit){FIT_AREA, .area = typed_size(geometry).width};
    Size box = typed_size(geometry);
    bool covers = geometry->covers && box.width && box.height;
    return (Fit){geometry->is_exact ? FIT_EXACTLY : covers ? FIT_COVER : FIT_INSIDE, box};
}

EarlyResize find_early_resize(const ListedImage *image) {
    const Source *source = image->source;
    if (!is_in_file(image) || !source->metadata.jpeg_channels[0].across) return (EarlyResize){0};
    const Link *first = NULL;
    bool turns = false;
    for (const Link *link = image->chain; link; link = link->before) {
        if (link->action->plan == plan_auto_orient)
            turns = true;
        else if (link->action->effect != SETS_METADATA)
            first = link, turns = false;
    }
    if (!first || first->action->plan != plan_resampling_action) return (EarlyResize){0};

    Size size = size_of(&source->shape);
    if (turns && source->metadata.orientation >= 5) size = (Size){size.height, size.width};
    const Geometry *geometry = &first->action->geometry;
    Size wanted = resized_size(geometry, size);
    Fit fit = fit_of(geometry);
    /* A batch shares the fit, so it is used only for the files where it gives ImageMagick's size. */
    if (wanted.width >= size.width || wanted.height >= size.height || wanted.width < 1 || wanted.height < 1 ||
        !same_size(fitted_size(&fit, size), wanted))
        return (EarlyResize){0};
    int filter = resampling_filter(first->action, source->metadata.palette_size > 0);
    return (EarlyResize){first->length, turns, {{fit, filter}, .gravity = GRAVITY_UNSET, .keeps_dpi = true}};
}
