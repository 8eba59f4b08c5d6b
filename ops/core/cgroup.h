/* The limits that containers and job schedulers set through cgroups, of version 1 or 2. */
#pragma once

#include <stdint.h>

typedef struct {
    const char *membership; /* a file like /proc/self/cgroup */
    const char *root;       /* where the hierarchies are mounted */
} Cgroups;

extern const Cgroups own_cgroups;

/* Each gives the tightest limit on the process's groups and their parents, or INT64_MAX if there is none.
 * A CPU quota is rounded up to whole cores. */
int64_t cgroup_cores(const Cgroups *cgroups);
int64_t cgroup_memory_bytes(const Cgroups *cgroups);
