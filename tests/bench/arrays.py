"""sum, scan, compact and sort, from the rows of `gpuimg bench`."""

import statistics
import time

import numpy as np
from harness import versus

LENGTH = 2**28


def numpy_ms(work):
    times = []
    while len(times) < 3 and sum(times) < 2000:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def arrays_beside_cub_and_numpy(bench):
    random = np.random.default_rng(1)
    ints = random.integers(-(2**31), 2**31, LENGTH, np.int32)
    floats, sparse, small = random.random(LENGTH, np.float32), ints * (ints & 1), ints.astype(np.uint8)
    sums = np.ones(LENGTH, np.int64)
    for study, panel, kind, numpy_work in (
        ("sum", "2^28 floats", "float32", floats.sum),
        ("scan", "int32", "int32", lambda: np.cumsum(ints, dtype=np.int64, out=sums)),
        ("compact", "int32", "int32", lambda: sparse[sparse != 0]),
        ("sort", "int32", "int32", lambda: np.sort(ints)),
        ("sort", "8-bit", "uint8", lambda: np.sort(small, kind="stable")),
    ):
        rows = [row for row in bench.study(study) if row["panel"].startswith(panel)]
        times = {row["method"]: row["median_ms"] for row in rows if row.get("length", LENGTH) == LENGTH}
        if "cub" in times and study != "scan":  # the default scan is CUB's
            versus(f"{study} kernel, 2^28 {kind}", times["default"], "CUB", times["cub"])
        if "CPU" in times:
            versus(f"{study} on the CPU, 2^28 {kind}", times["CPU"], "NumPy", numpy_ms(numpy_work))


def other_charts(bench):
    for study in "mandel", "reflect", "init", "enlarge":
        bench.study(study)


SECTIONS = [arrays_beside_cub_and_numpy, other_charts]
