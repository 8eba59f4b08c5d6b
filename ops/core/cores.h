#pragma once

/* The cores that this process may use: its affinity, capped by the CPU quota of its cgroups. */
int usable_cores(void);

/* The tightest quota, in cores rounded up, on the cgroups that `membership` (a file like /proc/self/cgroup)
 * names under the mount point `root`; 0 if there is none. */
int cgroup_quota_cores(const char *membership, const char *root);
