#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/magick/magick.h"
#include "cli/native/run.h"
#include "cli/native/tools.h"
#include "cli/show/messages.h"
#include "formats/io/temporary.h"

static void clean_up_and_die(int number) {
    temporary_remove_all(); /* NOLINT(bugprone-signal-handler): it only unlinks */
    signal(number, SIG_DFL);
    raise(number);
}

static void set_up_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], clean_up_and_die) == SIG_IGN) signal(endings[i], SIG_IGN); /* under nohup */
    /* A closed pipe ends the run quietly, even if the parent ignores the signal. */
    signal(SIGPIPE, clean_up_and_die);
    /* A file size limit becomes a failed write with a message. */
    signal(SIGXFSZ, SIG_IGN);
}

/* Or a file that we open would take a closed one's number. They still fail when used, even as /dev/stdout. */
static void fill_closed_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/", O_PATH);
}

static Status run_command(int argc, char **argv) {
    int linked_as = magick_command_of_link(argv[0]);
    const Tool *tool = argc > 1 ? tool_named(argv[1]) : NULL;
    if (linked_as == UNSET && !tool) return run_native(argc - 1, argv + 1);
    Error error;
    Status status = linked_as == UNSET ? tool->run((Words){argv + 2, argv + argc}, &error)
                                       : run_magick((MagickCommand)linked_as, argc - 1, argv + 1, &error);
    if (status != STATUS_OK && error.cause[0]) print_error(&error);
    return status;
}

int main(int argc, char **argv) {
    fill_closed_standard_descriptors();
    set_up_signals();
    Status status = run_command(argc, argv);
    if (status == STATUS_OK && fflush(stdout) != 0) {
        fprintf(stderr, "gpuimg: standard output: %s\n", strerror(errno));
        return STATUS_FAILED;
    }
    return (int)status;
}
