#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

static Status run_tool(const Tool *tool, Words words) {
    Error error;
    Status status = tool->run(words, &error);
    if (status != STATUS_OK) print_error(&error);
    return status;
}

int main(int argc, char **argv) {
    fill_closed_standard_descriptors();
    set_up_signals();
    const Tool *tool = argc > 1 ? tool_named(argv[1]) : NULL;
    Status status = tool ? run_tool(tool, (Words){argv + 2, argv + argc}) : run_native(argc - 1, argv + 1);
    if (status == STATUS_OK && fflush(stdout) != 0) {
        fprintf(stderr, "gpuimg: standard output: %s\n", strerror(errno));
        return STATUS_FAILED;
    }
    return (int)status;
}
