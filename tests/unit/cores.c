#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ops/core/cores.h"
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

static int quota_for(const char *membership) {
    write_file("membership", membership);
    return cgroup_quota_cores(under_root("membership"), root);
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
    CHECK("no quota reads as none", quota_for("0::/a/b\n") == 0);
    write_file("a/b/cpu.max", "450000 100000\n");
    CHECK("a quota rounds up to whole cores", quota_for("0::/a/b\n") == 5);
    write_file("a/cpu.max", "100000 50000\n");
    CHECK("a parent's tighter quota wins", quota_for("0::/a/b\n") == 2);
    write_file("cpu/cpu.cfs_quota_us", "300000\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    CHECK("cgroup v1, in a container that sees only its own group",
          quota_for("5:memory:/x\n4:cpu,cpuacct:/docker/1\n") == 3);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
