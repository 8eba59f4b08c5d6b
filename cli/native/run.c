#include "cli/native/run.h"

#include <unistd.h>

#include "cli/native/advice.h"
#include "cli/native/help.h"
#include "cli/native/parse.h"
#include "cli/native/to_recipe.h"
#include "cli/run/runner.h"
#include "cli/show/messages.h"
#include "cli/show/progress.h"
#include "cli/show/report.h"
#include "cli/show/summary.h"
#include "ops/core/clock.h"

static Status print_one_report(const Observer *observer, const Report *report, Error *error) {
    return print_report(observer->context, report, error);
}

static Status print_outcome(const Observer *observer, const char *path, const Error *failure, Error *error) {
    return print_input_outcome(observer->context, path, failure, error);
}

static Status run_recipe(const Command *command, Recipe *recipe, double started_at) {
    static Runner runner;
    static Observer observer;
    const Settings *settings = &command->options.run;
    static ReportPrinter printer;
    printer =
        (ReportPrinter){last_op(command), settings->json, settings->csv,
                        .with_path = command->path_count > 1 || settings->files_from || settings->recursive};
    observer = (Observer){print_error_with_advice,
                          print_warning,
                          print_one_report,
                          isatty(STDERR_FILENO) ? show_progress : NULL,
                          &printer,
                          print_outcome};
    runner_open(&runner, settings, &observer);
    Status status = runner_run(&runner, recipe, command->paths, input_path_count(command));
    status_line_clear();
    runner_close(&runner);
    Error error;
    if (status <= STATUS_FAILED && finish_reports(&printer, &error) != STATUS_OK) {
        print_error(&error);
        status = STATUS_FAILED;
    }
    if (command->names_method && runner.totals.used_cpu)
        print_warning(NULL, "--method picks a CUDA kernel, so it had no effect on the CPU");
    if (status <= STATUS_FAILED) print_summary(&runner.totals, clock_ms() - started_at);
    if (settings->time && (status == STATUS_OK || runner.totals.done > 0))
        print_times(&runner, clock_ms() - started_at);
    return status;
}

static Status print_help(const Command *command, Error *error) {
    if (command->options.run.version)
        print_version();
    else if (command->chains[command->chain_count - 1].step_count > 0)
        print_op_help(last_op(command));
    else if (command->help_topic)
        return print_topic_help(command->help_topic, error);
    else
        print_main_help();
    return STATUS_OK;
}

Status run_native(int count, char *const *words) {
    double started_at = clock_ms();
    Command command;
    Recipe recipe = {0};
    Error error;
    Status status = command_parse(&command, count, words, &error);
    bool runs = !command.options.run.help && !command.options.run.version;
    if (status == STATUS_OK)
        status = runs ? command_to_recipe(&command, &recipe, &error) : print_help(&command, &error);
    if (status != STATUS_OK) print_error(&error);
    if (status == STATUS_OK && runs) {
        advise(&command);
        status = run_recipe(&command, &recipe, started_at);
    }
    recipe_free(&recipe);
    command_free(&command);
    return status;
}
