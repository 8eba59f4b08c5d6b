#include "cli/server/background.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/server/address.h"
#include "cuda/backend.h"

/* A server that could not have the card has cost its starter a start of CUDA, so the next try waits this long.
 */
enum { REFUSAL_SECONDS = 300 };

static const char *const forbidding_variables[] = {
    /* A scheduler lends the card to one job, and may hand it on when the job's last command ends. */
    "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "SGE_TASK_ID", "_CONDOR_SLOT", "FLUX_JOB_ID", "OAR_JOB_ID",
    "COBALT_JOBID", "AWS_BATCH_JOB_ID",
    /* CI runners wait for stray processes, or complain of them. Most set the first. */
    "CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID", "bamboo_buildKey",
    /* NVIDIA's profilers and compute-sanitizer look for the kernels in the process that they started. */
    "CUDA_INJECTION64_PATH", "NSYS_PROFILING_SESSION_ID", "NV_NSIGHT_INJECTION_PORT_BASE",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR", "NV_SANITIZER_INJECTION_PORT_BASE"};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0;
}

/* A server would inherit such a limit, and impose it on other commands. */
static bool is_limited(void) {
    static const unsigned resources[] = {RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_AS};
    struct rlimit limit;
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return true;
    return false;
}

/* A debugger, or strace -f, would follow the server and wait for it to leave. */
static bool is_traced(void) {
    FILE *status = fopen("/proc/self/status", "re");
    if (!status) return false;
    char line[256] = "";
    while (strncmp(line, "TracerPid:", strlen("TracerPid:")) != 0 && fgets(line, sizeof line, status)) {
    }
    fclose(status);
    return strncmp(line, "TracerPid:", strlen("TracerPid:")) == 0 && strcmp(line, "TracerPid:\t0\n") != 0;
}

static bool refuse(Reason *why_not, const char *subject, const char *fact) {
    if (why_not) snprintf(why_not->text, sizeof why_not->text, "%s %s", subject, fact);
    return false;
}

bool background_server_is_allowed(double keep_warm, Reason *why_not) {
    if (keep_warm <= 0) return refuse(why_not, "GPUIMG_KEEP_WARM", "is 0");
    for (size_t i = 0; i < COUNT_OF(forbidding_variables); i++)
        if (is_set(forbidding_variables[i])) return refuse(why_not, forbidding_variables[i], "is set");
    if (is_limited()) return refuse(why_not, "ulimit", "restricts CPU time, file size or memory");
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && *runtime && *runtime != '/') return refuse(why_not, "XDG_RUNTIME_DIR", "is a relative path");
    return true;
}

/* A marker is an empty file beside the socket, whose date says when something last happened. */
typedef struct {
    char path[sizeof((Address *)0)->sun_path + 16];
} Marker;

static Marker marker_of(const Address *address, const char *event) {
    Marker marker;
    snprintf(marker.path, sizeof marker.path, "%s.%s", address->sun_path, event);
    return marker;
}

static void mark_now(const Address *address, const char *event) {
    int file = open(marker_of(address, event).path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) return;
    futimens(file, NULL);
    close(file);
}

static bool happened_within(const Address *address, const char *event, double seconds) {
    struct stat facts;
    return stat(marker_of(address, event).path, &facts) == 0 && difftime(time(NULL), facts.st_mtime) <= seconds;
}

/* Tests use it to run a background server where there is no GPU. */
static bool serves_cpu(void) {
    return is_set("GPUIMG_SERVE_CPU");
}

/* The server gets a session of its own, the root folder, fresh signals, and no descriptor but its socket. */
static bool spawn_server(int listener, double keep_warm) {
    char seconds[32];
    snprintf(seconds, sizeof seconds, "%.17g", keep_warm);
    char *words[] = {
        "gpuimg", "serve", "--background", "--idle-timeout", seconds, serves_cpu() ? "--cpu" : NULL, NULL};
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    pid_t process;
    bool spawned = posix_spawn_file_actions_adddup2(&files, listener, STDIN_FILENO) == 0 &&
                   posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                   posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) == 0 &&
                   posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1) == 0 &&
                   posix_spawn_file_actions_addchdir_np(&files, "/") == 0 &&
                   posix_spawn(&process, "/proc/self/exe", &files, &attributes, words, environ) == 0;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return spawned;
}

static bool may_have_card(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool is_hidden = visible && (!*visible || *visible == '-');
    return !is_hidden && (serves_cpu() || cuda_driver_is_likely());
}

/* Gives the server's address if one may be started. */
static bool may_start(double keep_warm, Address *address) {
    Error ignored;
    return background_server_is_allowed(keep_warm, NULL) && may_have_card() && !is_traced() &&
           server_address(SERVER_BACKGROUND, true, address, &ignored) == STATUS_OK &&
           !happened_within(address, "refused", REFUSAL_SECONDS);
}

/* The socket listens before the server exists, so that commands can queue at it while CUDA starts. */
StartOutcome start_background_server(double keep_warm) {
    Address address;
    Error ignored;
    int listener = -1;
    if (!may_start(keep_warm, &address) || listen_at(&address, &listener, &ignored) != STATUS_OK)
        return START_FAILED;
    if (listener < 0) return STARTED_ELSEWHERE;
    bool spawned = spawn_server(listener, keep_warm);
    if (!spawned) unlink(address.sun_path);
    close(listener);
    return spawned ? STARTED_HERE : START_FAILED;
}

void wish_for_background_server(double keep_warm) {
    Address address;
    if (!may_start(keep_warm, &address)) return;
    if (happened_within(&address, "wished", keep_warm))
        start_background_server(keep_warm);
    else
        mark_now(&address, "wished");
}

void discourage_background_servers(void) {
    Address address;
    Error ignored;
    if (server_address(SERVER_BACKGROUND, false, &address, &ignored) == STATUS_OK)
        mark_now(&address, "refused");
}
