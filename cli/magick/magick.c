#include "cli/magick/magick.h"

#include <stdio.h>
#include <string.h>

#include "cli/magick/commands/compare.h"
#include "cli/magick/commands/convert.h"
#include "cli/magick/commands/each_file.h"
#include "cli/magick/commands/montage.h"
#include "cli/magick/manual.h"
#include "cli/native/help.h"
#include "cli/show/messages.h"

/* Returns UNSET for any other word. */
static int command_named(const char *word) {
    for (int command = 0; magick_commands[command]; command++)
        if (strcmp(word, magick_commands[command]) == 0) return command;
    return UNSET;
}

int magick_command_of_link(const char *path) {
    if (!path) return UNSET;
    const char *slash = strrchr(path, '/');
    return command_named(slash ? slash + 1 : path);
}

/* Some messages of the formats end in advice on gpuimg's own options, which no command here takes. */
static void cut_native_advice(char *message) {
    char *advice = strrchr(message, ';');
    if (advice && strstr(advice, " --")) *advice = '\0';
}

static void show_failure(const Error *error) {
    Error shown = *error;
    if (strncmp(error->file, STREAM_PATH, strlen(STREAM_PATH)) == 0) error_blame(&shown, "the piped input");
    cut_native_advice(shown.cause);
    if (error->cause[0]) print_error(&shown);
}

static void show_warning(const char *file, const char *text) {
    Error shown;
    error_set(&shown, "%s", text);
    cut_native_advice(shown.cause);
    print_warning(file, shown.cause);
}

static void hide_warning(const char *file, const char *text) {}

static Status inspect_report(const Observer *observer, const Report *report, Error *error) {
    const Session *session = observer->context;
    return session->inspect(report, session->inspected, error);
}

/* `differs` is for compare. */
static Status run_script(Script *script, bool *differs, Error *error) {
    static Settings settings;
    static Runner runner;
    static Session session = {&runner};
    static Observer observer = {show_failure, show_warning, inspect_report, .context = &session};
    settings = default_settings;
    settings.device = DEVICE_AUTO;
    settings.threads = script->style.threads;
    settings.memory_mb = script->style.memory_mb;
    settings.strict = script->style.is_strict;
    if (script->style.is_quiet) observer.warning = hide_warning;
    TRY(settings_resolve(&settings, error));
    runner_open(&runner, &settings, &observer);
    MagickCommand command = script->command;
    Status status = command == COMMAND_MOGRIFY     ? run_mogrify(&session, script, error)
                    : command == COMMAND_IDENTIFY  ? run_identify(&session, script, error)
                    : command == COMMAND_MONTAGE   ? run_montage(&session, script, error)
                    : command == COMMAND_COMPOSITE ? run_composite(&session, script, error)
                    : command == COMMAND_COMPARE   ? run_compare(&session, script, differs, error)
                                                   : run_convert(&session, script, error);
    runner_close(&runner);
    session_clear(&session);
    return status;
}

static bool is_word(const char *word, const char *name) {
    return word[0] == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

Status run_magick(MagickCommand command, int count, char *const *words, Error *error) {
    if (command == COMMAND_MAGICK && count > 0 && command_named(*words) > COMMAND_MAGICK)
        command = (MagickCommand)command_named(*words++), count--;
    if (count == 1 && is_word(*words, "version")) {
        /* Scripts and libraries look for the first three words. */
        printf("Version: ImageMagick 7.1.2-0 syntax, in gpuimg " VERSION ", which is not ImageMagick\n");
        return STATUS_OK;
    }
    if (count == 1 && is_word(*words, "help")) {
        print_magick_manual();
        return STATUS_OK;
    }
    Script script;
    bool differs = false;
    Status status = script_parse(&script, command, count, words, error);
    if (status == STATUS_OK) status = run_script(&script, &differs, error);
    script_free(&script);
    if (status == STATUS_OK) {
        *error = (Error){0};
        return differs ? STATUS_FAILED : STATUS_OK;
    }
    cut_native_advice(error->cause);
    /* compare keeps 1 for images that differ. */
    return status == STATUS_NO_GPU ? status : command == COMMAND_COMPARE ? STATUS_USAGE : STATUS_FAILED;
}
