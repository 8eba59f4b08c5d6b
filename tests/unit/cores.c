#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ops/core/cgroup.h"
#include "tests/unit/check.h"

static char root[] = "/tmp/gpuimg-cgroup-XXXXXX";

static const char *under_root(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return path;
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(under_root(name), "w");
    if (!file) abort();
    fputs(text, file);
    fclose(file);
}

static int64_t quota_for(const char *membership) {
    write_file("membership", membership);
    return cgroup_cores(&(Cgroups){under_root("membership"), root});
}

static int64_t memory_for(const char *membership) {
    write_file("membership", membership);
    return cgroup_memory_bytes(&(Cgroups){under_root("membership"), root});
}

static void test_memory_limits(void) {
    write_file("a/b/memory.max", "max\n");
    CHECK("no memory limit reads as none", memory_for("0::/a/b\n") == INT64_MAX);
    write_file("a/memory.max", "6442450944\n");
    CHECK("a parent's memory limit binds its children", memory_for("0::/a/b\n") == 6442450944);
    write_file("a/b/memory.high", "1048576\n");
    CHECK("the limit at which a group is throttled counts", memory_for("0::/a/b\n") == 1048576);
    mkdir(under_root("memory"), 0700);
    mkdir(under_root("memory/job:1"), 0700);
    write_file("memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_file("memory/job:1/memory.limit_in_bytes", "536870912\n");
    CHECK("a memory limit of cgroup v1", memory_for("5:memory:/job:1/step\n4:cpu:/a/b\n0::/\n") == 536870912);
    CHECK("another controller's group is passed over", memory_for("3:cpuset:/job:1\n") == INT64_MAX);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place) {
    return remove(path);
}

void test_cores(void) {
    if (!mkdtemp(root)) abort();
    mkdir(under_root("a"), 0700);
    mkdir(under_root("a/b"), 0700);
    mkdir(under_root("cpu"), 0700);
    write_file("a/b/cpu.max", "max 100000\n");
    CHECK("no quota reads as none", quota_for("0::/a/b\n") == INT64_MAX);
    write_file("a/b/cpu.max", "450000 100000\n");
    CHECK("a quota rounds up to whole cores", quota_for("0::/a/b\n") == 5);
    write_file("a/cpu.max", "100000 50000\n");
    CHECK("a parent's tighter quota wins", quota_for("0::/a/b\n") == 2);
    write_file("cpu/cpu.cfs_quota_us", "300000\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    CHECK("cgroup v1, in a container that sees only its own group",
          quota_for("5:memory:/x\n4:cpu,cpuacct:/docker/1\n") == 3);
    test_memory_limits();
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
