#include "cli/run.h"

#include "cli/job.h"
#include "cli/report.h"

static const char *path_at(const Command *command, int index) {
    return index < command->path_count ? command->paths[index] : "-";
}

static Status reported(Status status, const Error *error) {
    if (status != STATUS_OK) print_error(error);
    return status;
}

/* One bad file does not stop the others. */
static Status run_reports(Runner *runner) {
    const Command *command = runner->command;
    Error error;
    if (first_op(command)->kind == OP_SOURCE) return reported(run_job(runner, NULL, NULL, &error), &error);
    Status worst = STATUS_OK;
    for (int i = 0; i < max64(command->path_count, 1) && worst <= STATUS_FAILED; i++) {
        Status status = reported(run_job(runner, path_at(command, i), NULL, &error), &error);
        if (status > worst) worst = status;
    }
    return worst;
}

Status run_command(const Command *command) {
    static Device device;
    static Runner runner;
    bool source = first_op(command)->kind == OP_SOURCE, report = last_op(command)->report != NULL;
    Error error;
    Destination out;
    if (!report)
        TRY(reported(destination_choose(&out, path_at(command, source ? 0 : 1), command, &error), &error));

    runner = runner_open(command, &device);
    device_start(&device, command);
    Status status = report
                        ? run_reports(&runner)
                        : reported(run_job(&runner, source ? NULL : path_at(command, 0), &out, &error), &error);
    device_finish_starting(&device);
    if (command->settings.time && runner.executor.backend)
        time_log_print(&runner.times, runner.executor.backend->name);
    return status;
}
