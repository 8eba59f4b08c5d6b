#include "cli/magick/images/comment.h"

#include <string.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/evaluate.h"
#include "formats/metadata/texts.h"

Status plan_comment(Plan *plan, const Action *action, Error *error) {
    Bytes *texts = &plan->metadata.texts;
    texts_remove(texts, COMMENT_NAME);
    if (action->text[0]) texts_add(texts, (NamedText){COMMENT_NAME, action->text}, strlen(action->text));
    return bytes_status(texts, error);
}

Status set_comment(Session *session, ListedImage *image, const char *pattern, const Style *style,
                   Error *error) {
    Action action = {.plan = plan_comment, .effect = SETS_METADATA};
    TRY(expand_for_image(session, image, pattern, style, &action.text, error));
    image->was_commented = action.text[0];
    return add_made_action(session, image, action, error);
}
