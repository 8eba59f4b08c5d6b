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

static bool shrinks(Size wanted, Size size) {
    return wanted.width < size.width && wanted.height < size.height && wanted.width > 0 && wanted.height > 0;
}

static EarlyResize early_resize(const Link *link, bool turns, Fit fit, int filter) {
    return (EarlyResize){link->length, turns, {{fit, filter}, .gravity = GRAVITY_UNSET, .keeps_dpi = true}};
}

EarlyResize find_early_resize(const ListedImage *image) {
    const Source *source = image->source;
    if (!is_in_file(image) || !source->metadata.jpeg_channels[0].across) return (EarlyResize){0};
    const Link *first = NULL, *hint = NULL;
    bool turns = false;
    for (const Link *link = image->chain; link; link = link->before) {
        if (link->action->plan == plan_auto_orient)
            turns = true;
        else if (link->action->plan == plan_size_hint)
            hint = link;
        else if (link->action->effect != SETS_METADATA)
            first = link, turns = false;
    }
    Size size = size_of(&source->shape), read = hint ? hinted_size(hint->action, size) : size;
    if (!first || first->action->plan != plan_resampling_action) {
        if (!hint || !shrinks(read, size)) return (EarlyResize){0};
        return early_resize(hint, false, (Fit){FIT_EXACTLY, read}, FILTER_AREA);
    }

    if (turns && source->metadata.orientation >= 5)
        size = (Size){size.height, size.width}, read = (Size){read.height, read.width};
    const Geometry *geometry = &first->action->geometry;
    Size wanted = resized_size(geometry, read);
    if (!shrinks(wanted, size)) return (EarlyResize){0};
    /* Files of any size can share the geometry's own fit, and so be one batch, if it gives ImageMagick's size.
     */
    Fit fit = fit_of(geometry);
    if (!same_size(fitted_size(&fit, size), wanted)) {
        if (!hint) return (EarlyResize){0};
        fit = (Fit){FIT_EXACTLY, wanted};
    }
    int filter = resampling_filter(first->action, source->metadata.palette_size > 0);
    return early_resize(first, turns, fit, filter);
}

bool same_early_resize(const EarlyResize *a, const EarlyResize *b) {
    const Fit *one = &a->params.resize.fit, *other = &b->params.resize.fit;
    return a->link_number == b->link_number && one->rule == other->rule && same_size(one->box, other->box);
}
