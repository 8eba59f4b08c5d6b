#include "ops/core/cores.h"

#include <sched.h>
#include <unistd.h>

#include "ops/core/cgroup.h"
#include "ops/core/numbers.h"
#include "ops/core/pool.h"

int usable_cores(void) {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                        : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)clamp64(min64(cores, cgroup_cores(&own_cgroups)), 1, MAX_THREADS);
}
