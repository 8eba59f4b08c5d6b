#include "ops/core/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops/core/numbers.h"

const Cgroups own_cgroups = {"/proc/self/cgroup", "/sys/fs/cgroup"};

/* Reads the limit of the group in `folder`, or gives INT64_MAX. Version 2 is the unified one. */
typedef int64_t (*LimitReader)(const char *folder, bool unified);

/* Reads up to two numbers; what is missing, or is the word "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char path[PATH_MAX + 32], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file)) line[0] = '\0';
        fclose(file);
    }
    char *rest = NULL;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static int64_t cores_of(const char *folder, bool unified) {
    int64_t quota[2], period[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (quota[0] <= 0) return INT64_MAX;
    if (unified)
        period[0] = quota[1];
    else
        read_numbers(folder, "cpu.cfs_period_us", period);
    return period[0] > 0 ? ceil_div(quota[0], period[0]) : INT64_MAX;
}

static int64_t memory_of(const char *folder, bool unified) {
    int64_t most[2], throttled[2] = {0};
    read_numbers(folder, unified ? "memory.max" : "memory.limit_in_bytes", most);
    if (unified) read_numbers(folder, "memory.high", throttled);
    return min64(most[0] > 0 ? most[0] : INT64_MAX, throttled[0] > 0 ? throttled[0] : INT64_MAX);
}

static bool lists(char *controllers, const char *wanted) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0) return true;
    return false;
}

static int64_t tightest_limit(const Cgroups *cgroups, const char *controller, LimitReader limit_of) {
    int64_t tightest = INT64_MAX;
    FILE *file = fopen(cgroups->membership, "re");
    if (!file) return tightest;
    char line[PATH_MAX / 2], folder[PATH_MAX];
    /* A line is NUMBER:CONTROLLERS:GROUP, and that of version 2 lists no controllers. */
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group) continue;
        bool unified = controllers[0] == '\0';
        if (!unified && !lists(controllers, controller)) continue;
        snprintf(folder, sizeof folder, "%s%s%s%s", cgroups->root, unified ? "" : "/",
                 unified ? "" : controller, group);
        /* A parent's limit binds its children. */
        for (char *cut = folder + strlen(folder); cut && cut >= folder + strlen(cgroups->root);
             cut = strrchr(folder, '/')) {
            *cut = '\0';
            tightest = min64(tightest, limit_of(folder, unified));
        }
    }
    fclose(file);
    return tightest;
}

int64_t cgroup_cores(const Cgroups *cgroups) {
    return tightest_limit(cgroups, "cpu", cores_of);
}

int64_t cgroup_memory_bytes(const Cgroups *cgroups) {
    return tightest_limit(cgroups, "memory", memory_of);
}
