#include "cli/native/run.h"

#include "cli/native/report.h"
#include "cli/run/batch/batch.h"
#include "ops/core/clock.h"

static const char *path_at(const Command *command, int index) {
    return index < command->path_count ? command->paths[index] : "-";
}

static Status reported(Status status, const Error *error) {
    if (status != STATUS_OK) print_error(error);
    return status;
}

/* One bad file does not stop the others. */
static Status run_reports(Runner *runner, const InputList *inputs) {
    Error error;
    Status worst = STATUS_OK;
    for (int64_t i = 0; i < inputs->count && worst <= STATUS_FAILED; i++) {
        Status status = reported(run_job(runner, input_path(inputs, i), NULL, &error), &error);
        if (status > worst) worst = status;
    }
    return worst;
}

static Status run_with(const Command *command, const InputList *inputs, Destination *out) {
    /* Static, and never freed: the process ends sooner without. */
    static Device device;
    static Runner runner;
    Error error;
    runner = runner_open(command, &device, (int)command->settings.threads);
    runner.times.parts.set_up = clock_ms() - command->parsed_at;
    device_start(&device, command, inputs ? inputs->count : frame_count(command));
    const char *in = first_op(command)->kind == OP_SOURCE ? NULL : path_at(command, 0);
    Status status = !inputs                     ? reported(run_job(&runner, in, out, &error), &error)
                    : command->settings.out_dir ? run_batch(&runner, inputs)
                                                : run_reports(&runner, inputs);
    device_finish_starting(&device);
    if (command->settings.time && runner.times.device) time_log_print(&runner.times);
    return status;
}

Status run_command(const Command *command) {
    bool source = first_op(command)->kind == OP_SOURCE, report = last_op(command)->report != NULL;
    Error error;
    if (source && report) return run_with(command, NULL, NULL);
    Destination out;
    if (!report && !command->settings.out_dir) {
        TRY(reported(destination_choose(&out, path_at(command, source ? 0 : 1), command, &error), &error));
        return run_with(command, NULL, &out);
    }
    if (!report) TRY(reported(destination_in_batch(&out, "", command, &error), &error));
    InputList inputs = {0};
    Status status = reported(list_inputs(command, &inputs, &error), &error);
    if (status == STATUS_OK) status = run_with(command, &inputs, NULL);
    input_list_free(&inputs);
    return status;
}
