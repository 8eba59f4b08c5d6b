#include "cli/magick/words/lists.h"

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/write.h"
#include "cli/magick/values/indexes.h"

static Status open_list(Session *session, const Action *action, Error *error) {
    session->starts[++session->depth] = session->count;
    return STATUS_OK;
}

static Status close_list(Session *session, const Action *action, Error *error) {
    session->depth--;
    return STATUS_OK;
}

typedef Status (*IndexUser)(Session *session, const int64_t *indexes, int64_t count, Error *error);

static Status use_indexes(Session *session, const Action *action, int64_t images, IndexUser use, Error *error) {
    Bytes indexes = {0};
    Status status = list_indexes(action->text, images, &indexes, error);
    if (status == STATUS_OK)
        status = use(session, (int64_t *)indexes.data, (int64_t)(indexes.size / sizeof(int64_t)), error);
    if (status != STATUS_OK && !error->file[0]) error_blame(error, action->name);
    bytes_free(&indexes);
    return status;
}

/* Clones come from the list outside the last parenthesis, or from the only list. */
static int64_t first_original(const Session *session) {
    return session->starts[session->depth > 0 ? session->depth - 1 : 0];
}

static Status add_clones(Session *session, const int64_t *indexes, int64_t count, Error *error) {
    if (count == 0) return FAIL(error, "there is no such image");
    for (int64_t i = 0; i < count; i++) {
        ListedImage *original = &session->images[first_original(session) + indexes[i]];
        TRY(hold_image(session, original, error));
        TRY(add_image(session, *original, error));
    }
    return STATUS_OK;
}

static Status clone_images(Session *session, const Action *action, Error *error) {
    int64_t end = session->depth > 0 ? session->starts[session->depth] : session->count;
    return use_indexes(session, action, end - first_original(session), add_clones, error);
}

static Status parse_duplicate(const Option *option, const char *text, void *field, Error *error) {
    enum { MOST_COPIES = 100000 };
    Action *action = field;
    if (!scan_whole_number(&text, &action->count) || action->count > MOST_COPIES || (*text && *text != ','))
        return FAIL_USAGE(error, "expected a count up to %d and perhaps indexes, as in 3 or 1,-2-1",
                          MOST_COPIES);
    return parse_indexes(option, *text ? text + 1 : "-1", &action->text, error);
}

static Status add_copies(Session *session, const int64_t *indexes, int64_t count, Error *error) {
    for (int64_t i = 0; i < count; i++)
        TRY(add_image(session, current_list(session).at[indexes[i]], error));
    return STATUS_OK;
}

static Status duplicate_images(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    TRY(hold_images(session, list, error));
    for (int64_t i = 0; i < action->count; i++)
        TRY(use_indexes(session, action, list.count, add_copies, error));
    return STATUS_OK;
}

static Status remove_images(Session *session, const int64_t *indexes, int64_t count, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < count; i++)
        list.at[indexes[i]].source = NULL;
    int64_t kept = 0;
    for (int64_t i = 0; i < list.count; i++)
        if (list.at[i].source) list.at[kept++] = list.at[i];
    return replace_images(session, kept, list.count - kept, NULL, 0, error);
}

static Status delete_images(Session *session, const Action *action, Error *error) {
    return use_indexes(session, action, current_list(session).count, remove_images, error);
}

static void exchange(ImageList list, int64_t a, int64_t b) {
    ListedImage first = list.at[a];
    list.at[a] = list.at[b];
    list.at[b] = first;
}

static Status exchange_two(Session *session, const int64_t *indexes, int64_t count, Error *error) {
    ImageList list = current_list(session);
    if (count != 2) return FAIL(error, "it needs two images of the list, which has %d", (int)list.count);
    exchange(list, indexes[0], indexes[1]);
    return STATUS_OK;
}

static Status swap_images(Session *session, const Action *action, Error *error) {
    return use_indexes(session, action, current_list(session).count, exchange_two, error);
}

static Status reverse_images(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    /* To reach a frame, a decoder goes through all before it. */
    if (list.at[list.count - 1].source->page > 0) TRY(hold_images(session, list, error));
    for (int64_t i = 0; i < list.count / 2; i++)
        exchange(list, i, list.count - 1 - i);
    return STATUS_OK;
}

static Status identify_list(Session *session, const Action *action, Error *error) {
    return write_list(session, &(Action){.style = action->style, .file = {NAME_OF_INFO, "-"}}, error);
}

static Status print_pattern(Session *session, const Action *action, Error *error) {
    const char *text = NULL;
    TRY(expand_for_image(session, current_list(session).at, action->text, &action->style, &text, error));
    Bytes bytes = {0};
    bytes_printf(&bytes, "%s", text);
    return write_text("-", &bytes, error);
}

#define INDEXES "INDEXES", parse_indexes, ARGUMENT(text)
#define IMPLIES(indexes) NULL, parse_indexes, ARGUMENT(text), .implied = (indexes)

static const Word words[] = {
    {"(", .role = ROLE_OPEN, .perform = open_list,
     .help = "Starts a list of its own, and adds it to the outer one."},
    {")", .role = ROLE_CLOSE, .perform = close_list},
    {"-clone", INDEXES, .role = ROLE_FREE, .perform = clone_images,
     .help = "Copies images of the outer list, such as `0`, `1-3` or `0,-1`; `+clone` copies the last."},
    {"+clone", IMPLIES("-1"), .role = ROLE_FREE, .perform = clone_images},
    {"-duplicate", "N[,INDEXES]", parse_duplicate, .perform = duplicate_images, .is_for_list = true,
     .help = "Adds N copies of those images, or of the last; `+duplicate` adds one."},
    {"+duplicate", NULL, parse_duplicate, .implied = "1", .perform = duplicate_images, .is_for_list = true},
    {"-delete", INDEXES, .perform = delete_images, .is_for_list = true, .help = "`+delete` drops the last."},
    {"+delete", IMPLIES("-1"), .perform = delete_images, .is_for_list = true},
    {"-swap", INDEXES, .perform = swap_images, .is_for_list = true, .help = "`+swap` exchanges the last two."},
    {"+swap", IMPLIES("-2,-1"), .perform = swap_images, .is_for_list = true},
    {"-reverse", .perform = reverse_images, .is_for_list = true, .help = "The whole list."},
    {"-write", "NAME", parse_output_name, ARGUMENT(file), .perform = write_and_keep, .is_for_list = true,
     .help = "Writes the list, and goes on with it."},
    {"+write", "NAME", parse_output_name, ARGUMENT(file), .perform = write_and_keep, .is_for_list = true},
    {"-identify", .perform = identify_list, .help = "As `-write info:`."},
    {"-print", "PATTERN", parse_pattern, ARGUMENT(text), .perform = print_pattern, .is_for_list = true,
     .help = "Prints it once, for the first image."},
    {0},
};

const WordGroup list_words = {"The list of images", words};
