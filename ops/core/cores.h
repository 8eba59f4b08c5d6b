#pragma once

/* The cores that this process may use: its affinity, capped by the CPU quota of its cgroups. */
int usable_cores(void);
