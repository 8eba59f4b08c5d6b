/* Gives the list's images their actions, and runs those as recipes when pixels are needed.
 *
 * The runner shows its own failures. A function here that fails for one leaves the error's cause empty. */
#pragma once

#include "cli/magick/images/session.h"

/* Makes an action wait for the image. It is borrowed, so it must be the script's. */
Status add_action(Session *session, ListedImage *image, const Action *action, Error *error);
/* The same for an action that was made on the way, of which the session keeps a copy. */
Status add_made_action(Session *session, ListedImage *image, Action action, Error *error);
/* Does any action to the current list. */
Status perform(Session *session, const Action *action, Error *error);

/* How a recipe ends: with an optional op, and then a file or an operand unless that op is a report. */
typedef struct {
    Step last;
    const Target *target;
    Operand *gathered;
} Ending;

/* True if two images that are still in their files have the same work ahead, so that they can be a batch. */
bool need_same_work(const ListedImage *a, const ListedImage *b);
/* How many images from the start of `list` one recipe can make in order. They may be a batch of files, unless
 * `as_one_job`. */
int64_t count_alike(ImageList list, bool as_one_job);
/* Runs one recipe, for images that are alike. */
Status run_images(Session *session, ImageList alike, Ending ending, Error *error);

/* Makes the images and keeps them in memory, as all the images of one operand. Nothing waits for them then. */
Status hold_images(Session *session, ImageList list, Error *error);
/* Makes one image and keeps it in memory, unless that has been done. */
Status hold_image(Session *session, ListedImage *image, Error *error);

/* Runs a reduction on the image, and shows its report to `inspect`. */
Status inspect_image(Session *session, const ListedImage *image, Step reduction, Inspector inspect,
                     void *context, Error *error);

typedef struct {
    Shape shape;
    Metadata metadata; /* owned */
} Description;

/* Finds what the image will be, without pixels where it can. The metadata's blocks may be left out unless
 * `needs_blocks`. `description` starts zeroed. */
Status describe_image(Session *session, const ListedImage *image, bool needs_blocks, Description *description,
                      Error *error);
