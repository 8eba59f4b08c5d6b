#include "ops/core/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ops/core/numbers.h"
#include "ops/core/pool.h"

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

static int64_t quota_of(const char *folder, bool unified) {
    int64_t quota[2], period[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (quota[0] <= 0) return 0;
    if (unified)
        period[0] = quota[1];
    else
        read_numbers(folder, "cpu.cfs_period_us", period);
    return period[0] > 0 ? ceil_div(quota[0], period[0]) : 0;
}

int cgroup_quota_cores(const char *membership, const char *root) {
    FILE *file = fopen(membership, "re");
    if (!file) return 0;
    int64_t tightest = 0;
    char line[PATH_MAX / 2], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        bool unified = strncmp(line, "0::", 3) == 0;
        const char *group = strstr(line, ":/");
        if (!group || !(unified || strstr(line, ":cpu,") || strstr(line, ":cpu:"))) continue;
        snprintf(folder, sizeof folder, "%s%s%s", root, unified ? "" : "/cpu", group + 1);
        /* A parent's quota binds its children. */
        for (char *cut = folder + strlen(folder); cut && cut >= folder + strlen(root);
             cut = strrchr(folder, '/')) {
            *cut = '\0';
            int64_t quota = quota_of(folder, unified);
            if (quota > 0 && (tightest == 0 || quota < tightest)) tightest = quota;
        }
    }
    fclose(file);
    return (int)min64(tightest, MAX_THREADS);
}

int usable_cores(void) {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                        : sysconf(_SC_NPROCESSORS_ONLN);
    int quota = cgroup_quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return (int)clamp64(quota > 0 ? min64(cores, quota) : cores, 1, MAX_THREADS);
}
